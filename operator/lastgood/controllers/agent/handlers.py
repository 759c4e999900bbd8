"""The agent's kopf handlers: which change wakes which controller.

An event only wakes a controller, which then reads the current state itself. So a missed event causes a delay,
and never a wrong decision. The handlers run in kopf's thread; see `runtime/watch.py`.
"""

from dataclasses import dataclass

import kopf

from lastgood.controllers.runtime.controller import Controller
from lastgood.controllers.runtime.watch import Memo, Registry, Watch, Watcher
from lastgood.kube.client import Client
from lastgood.kube.resources import CONTROLLER_MANAGER_NODES, SCHEDULER_NODES, SERVER_NODES

REGISTRY = Registry(
    Watch(SERVER_NODES), Watch(CONTROLLER_MANAGER_NODES, optional=True), Watch(SCHEDULER_NODES, optional=True)
)


@dataclass(frozen=True)
class AgentControllers:
    """The controller that reports on each component."""

    apiserver: Controller
    controller_manager: Controller
    scheduler: Controller


@kopf.on.event(*SERVER_NODES.gvr, registry=REGISTRY)
async def server_node_changed(memo: Memo[AgentControllers], **_: object) -> None:
    memo.controllers.apiserver.wake_threadsafe()


@kopf.on.event(*CONTROLLER_MANAGER_NODES.gvr, registry=REGISTRY)
async def controller_manager_node_changed(memo: Memo[AgentControllers], **_: object) -> None:
    memo.controllers.controller_manager.wake_threadsafe()


@kopf.on.event(*SCHEDULER_NODES.gvr, registry=REGISTRY)
async def scheduler_node_changed(memo: Memo[AgentControllers], **_: object) -> None:
    memo.controllers.scheduler.wake_threadsafe()


def watcher(client: Client, namespace: str, controllers: AgentControllers) -> Watcher:
    """Return the worker that runs these handlers."""
    return Watcher(client, namespace, REGISTRY, controllers)

"""The agent's kopf handlers: which change wakes which controller.

An event only wakes a controller, which then reads the current state itself. So a missed event causes a delay,
and never a wrong decision. The handlers run in kopf's thread; see `runtime/watch.py`.
"""

from dataclasses import dataclass

import kopf

from lastgood.controllers.runtime.controller import Controller
from lastgood.controllers.runtime.watch import Memo, Registry, Watch, Watcher
from lastgood.kube.client import Client
from lastgood.kube.resources import SERVER_NODES

REGISTRY = Registry(Watch(SERVER_NODES))


@dataclass(frozen=True)
class AgentControllers:
    reporting: Controller


@kopf.on.event(*SERVER_NODES.gvr, registry=REGISTRY)
async def server_node_changed(memo: Memo[AgentControllers], **_: object) -> None:
    memo.controllers.reporting.wake_threadsafe()


def watcher(client: Client, namespace: str, reporting: Controller) -> Watcher:
    """Return the worker that runs these handlers."""
    return Watcher(client, namespace, REGISTRY, AgentControllers(reporting))

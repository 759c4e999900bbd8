"""The operator's kopf handlers: which change wakes which controller.

An event only wakes a controller, which then reads the current state itself. So a missed event causes a delay,
and never a wrong decision. The handlers run in kopf's thread; see `runtime/watch.py`.

kopf watches every type that has a handler in the registry that it is given. A coverage-only install has no
rights to the rollout's types, so it has a registry of its own.

Always name a type with its group. Otherwise kopf scans every API group, and exits if one of them is broken.
"""

from dataclasses import dataclass
from typing import NamedTuple

import kopf

from lastgood.controllers.operator.coverage.publisher import CoveragePublisher
from lastgood.controllers.operator.maintenance import MaintenanceController
from lastgood.controllers.operator.upgrade import UpgradeController
from lastgood.controllers.runtime.controller import Controller
from lastgood.controllers.runtime.watch import Memo, Registry, Watch, Watcher
from lastgood.kube.client import Client
from lastgood.kube.namespaces import TERMINATING
from lastgood.kube.resources import (
    CONFIG_MAPS,
    CONFIGS,
    CONTROL_PLANE_LABEL,
    CONTROLLER_MANAGER_CONFIGS,
    CONTROLLER_MANAGER_NODES,
    CONTROLLER_MANAGER_REVISIONS,
    MAINTENANCES,
    NAMESPACES,
    NODES,
    REVISIONS,
    SCHEDULER_CONFIGS,
    SCHEDULER_NODES,
    SCHEDULER_REVISIONS,
    SECRETS,
    SERVER_NODES,
    VERSIONS,
)
from lastgood.kube.revisions import DIGEST_LABEL

COVERAGE_ONLY = Registry(Watch(NAMESPACES, fields=TERMINATING))
FULL = Registry(
    *COVERAGE_ONLY.watches,
    Watch(CONFIGS),
    Watch(REVISIONS),
    Watch(SERVER_NODES),
    Watch(CONTROLLER_MANAGER_CONFIGS, optional=True),
    Watch(CONTROLLER_MANAGER_REVISIONS, optional=True),
    Watch(CONTROLLER_MANAGER_NODES, optional=True),
    Watch(SCHEDULER_CONFIGS, optional=True),
    Watch(SCHEDULER_REVISIONS, optional=True),
    Watch(SCHEDULER_NODES, optional=True),
    Watch(VERSIONS, optional=True),
    Watch(MAINTENANCES, optional=True),
    Watch(NODES, labels=CONTROL_PLANE_LABEL),
    Watch(CONFIG_MAPS),
    # Helm's Secrets and the revisions' own are large, and no file comes from them.
    Watch(SECRETS, labels=f"!{DIGEST_LABEL}", fields="type!=helm.sh/release.v1"),
)


@dataclass(frozen=True)
class CoverageControllers:
    namespaces: Controller


class Rollouts(NamedTuple):
    """The rollout controller of each component."""

    apiserver: Controller
    controller_manager: Controller
    scheduler: Controller

    def wake_all(self) -> None:
        for controller in self:
            controller.wake_threadsafe()


@dataclass(frozen=True)
class AllControllers(CoverageControllers):
    server_addresses: Controller
    rollouts: Rollouts
    upgrade: UpgradeController
    maintenance: MaintenanceController

    def wake_other_work(self) -> None:
        self.upgrade.wake_if_active()
        self.maintenance.wake_if_active()


# One rollout may wait for another, so a config or a revision of any component wakes them all.
@kopf.on.event(*CONFIGS.gvr, registry=FULL)
@kopf.on.event(*CONTROLLER_MANAGER_CONFIGS.gvr, registry=FULL)
@kopf.on.event(*SCHEDULER_CONFIGS.gvr, registry=FULL)
async def config_changed(memo: Memo[AllControllers], **_: object) -> None:
    memo.controllers.rollouts.wake_all()
    memo.controllers.wake_other_work()


@kopf.on.event(*VERSIONS.gvr, registry=FULL)
async def control_plane_version_changed(memo: Memo[AllControllers], **_: object) -> None:
    memo.controllers.upgrade.controller.wake_threadsafe()
    memo.controllers.rollouts.wake_all()


@kopf.on.event(*MAINTENANCES.gvr, registry=FULL)
async def maintenance_changed(memo: Memo[AllControllers], **_: object) -> None:
    memo.controllers.maintenance.controller.wake_threadsafe()
    memo.controllers.upgrade.wake_if_active()
    memo.controllers.rollouts.wake_all()


@kopf.on.event(*REVISIONS.gvr, registry=FULL)
@kopf.on.event(*CONTROLLER_MANAGER_REVISIONS.gvr, registry=FULL)
@kopf.on.event(*SCHEDULER_REVISIONS.gvr, registry=FULL)
async def revision_changed(memo: Memo[AllControllers], **_: object) -> None:
    memo.controllers.rollouts.wake_all()


@kopf.on.event(*SERVER_NODES.gvr, registry=FULL)
async def server_node_changed(memo: Memo[AllControllers], **_: object) -> None:
    memo.controllers.rollouts.apiserver.wake_threadsafe()
    memo.controllers.server_addresses.wake_threadsafe()
    memo.controllers.wake_other_work()


@kopf.on.event(*CONTROLLER_MANAGER_NODES.gvr, registry=FULL)
async def controller_manager_node_changed(memo: Memo[AllControllers], **_: object) -> None:
    memo.controllers.rollouts.controller_manager.wake_threadsafe()
    memo.controllers.wake_other_work()


@kopf.on.event(*SCHEDULER_NODES.gvr, registry=FULL)
async def scheduler_node_changed(memo: Memo[AllControllers], **_: object) -> None:
    memo.controllers.rollouts.scheduler.wake_threadsafe()
    memo.controllers.wake_other_work()


@kopf.on.event(*NODES.gvr, registry=FULL)
async def control_plane_node_changed(memo: Memo[AllControllers], **_: object) -> None:
    memo.controllers.rollouts.wake_all()


@kopf.on.event(*CONFIG_MAPS.gvr, registry=FULL)
async def config_map_changed(memo: Memo[AllControllers], **_: object) -> None:
    memo.controllers.rollouts.wake_all()


@kopf.on.event(*SECRETS.gvr, registry=FULL)
async def secret_changed(memo: Memo[AllControllers], **_: object) -> None:
    memo.controllers.rollouts.wake_all()


@kopf.on.event(*NAMESPACES.gvr, registry=FULL)
@kopf.on.event(*NAMESPACES.gvr, registry=COVERAGE_ONLY)
async def terminating_namespace_changed(memo: Memo[CoverageControllers], **_: object) -> None:
    memo.controllers.namespaces.wake_threadsafe()


def full_watcher(
    client: Client,
    namespace: str,
    coverage: CoveragePublisher,
    rollouts: Rollouts,
    upgrade: UpgradeController,
    maintenance: MaintenanceController,
) -> Watcher:
    """Return the worker that runs all of these handlers."""
    controllers = AllControllers(
        coverage.namespaces, coverage.server_addresses, rollouts, upgrade, maintenance
    )
    return Watcher(client, namespace, FULL, controllers)


def coverage_only_watcher(client: Client, namespace: str, coverage: CoveragePublisher) -> Watcher:
    """Return the worker that runs the handlers of a coverage-only install."""
    return Watcher(client, namespace, COVERAGE_ONLY, CoverageControllers(coverage.namespaces))

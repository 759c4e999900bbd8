"""The upgrade controller: read everything, decide, publish the status, and then act.

While there is a ControlPlaneVersion, all three components have node resources, also those with no config.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from lastgood.api.args import Flags
from lastgood.api.base import SINGLETON, now
from lastgood.api.components import API_SERVER, COMPONENT_KINDS, ComponentKinds
from lastgood.api.node import Step, Target
from lastgood.api.node_version import ComponentVersion
from lastgood.api.release import Release
from lastgood.api.version import ControlPlaneVersion, VersionStatus
from lastgood.components.common.kubeadm import ClusterConfiguration
from lastgood.controllers.operator.events import emit
from lastgood.controllers.runtime.controller import Controller
from lastgood.kube.client import Client
from lastgood.kube.maintenance import has_ejected
from lastgood.kube.neighbours import read_configs
from lastgood.kube.nodes import read_nodes, sync_nodes, write_node_spec
from lastgood.kube.resources import VERSIONS
from lastgood.kube.tasks import together
from lastgood.kube.versions import find_version, read_cluster_configuration, read_kubelets
from lastgood.manifest import yaml_io
from lastgood.manifest.versions import EMULATION_FLAG
from lastgood.rollout.observation import Observations
from lastgood.rollout.state import Fleet
from lastgood.rollout.steps import Phase
from lastgood.upgrade import status
from lastgood.upgrade.goal import is_finalizing
from lastgood.upgrade.plan import decide
from lastgood.upgrade.state import Upgrade
from lastgood.upgrade.steps import AskToCheck, Assign, Decision

log = logging.getLogger(__name__)

_TICK_SECONDS = 2.0
# A trial restarts a server, and that may break the watch that would report the trial's end.
_ENDING_TICK_SECONDS = 0.25
_ENDING_SECONDS = 15
_SURROUNDINGS_SECONDS = 30  # a large cluster has thousands of kubelets


class Guards(Protocol):
    async def before_trial(self, running: Flags, target: Flags) -> None:
        """Raise the guards if this change of a server's flags may open a gap."""

    def hold_guards(self, why: str) -> None:
        """Keep the guards that are up from being lifted; or with an empty reason, allow that again."""


class _Surroundings(NamedTuple):
    """The versions of what lastgood does not upgrade."""

    kubelets: Mapping[str, Release]
    kubeadm: Release | None
    generation: int | None
    read_at: float


class UpgradeController:
    """Holds the lock `turn` as the rollout controllers do, so that only one trial runs at a time."""

    def __init__(
        self,
        client: Client,
        turn: asyncio.Lock,
        guards: Guards,
        observe: Callable[[VersionStatus | None], None],
        patches: str,
    ) -> None:
        """`patches` is the folder of kubeadm's patches on the nodes."""
        self.controller = Controller("upgrade", self._reconcile)
        self._client, self._turn, self._guards, self._observe, self._patches = (
            client,
            turn,
            guards,
            observe,
            patches,
        )
        self._observations = {name: Observations() for name in COMPONENT_KINDS}
        self._surroundings: _Surroundings | None = None
        self._may_have_asked = True  # an earlier operator may have

    def wake_if_active(self) -> None:
        """Wake the controller from any thread, unless it knows that there is no ControlPlaneVersion."""
        if self._may_have_asked:
            self.controller.wake_threadsafe()

    async def _reconcile(self) -> float | None:
        async with self._turn:
            if document := await find_version(self._client):
                self._may_have_asked = True
                return await self._reconcile_spec(ControlPlaneVersion.model_validate(document))
            if self._may_have_asked:
                await self._reconcile_without_spec()
            return None

    async def _reconcile_spec(self, desired: ControlPlaneVersion) -> float | None:
        upgrade = await self._read(desired)
        decision = decide(upgrade)
        if any(each.is_server for each in upgrade.instances):
            holds = is_finalizing(upgrade.instances)
            self._guards.hold_guards("until every server is finalized" if holds else "")
        await self._publish(desired, status.derive(upgrade, decision, self._patches))
        for action in decision.actions:
            log.info("upgrade: %s", decision.message)
            await self._act(action)
        return _requeue_seconds(upgrade, decision)

    async def _reconcile_without_spec(self) -> None:
        """Withdraw what has been asked for and has not begun. A running trial ends as usual."""
        for component in COMPONENT_KINDS.values():
            for node in await read_nodes(self._client, component):
                target = None if node.pending and node.version_change else node.spec.target
                if (spec := node.spec.changed(target=target, upgrade_check=None)) != node.spec:
                    await write_node_spec(self._client, component, node, spec)
        self._guards.hold_guards("")
        self._observe(None)
        self._may_have_asked, self._surroundings = False, None

    async def _read(self, desired: ControlPlaneVersion) -> Upgrade:
        fleets, configs, surroundings, ejected = await together(
            together(*map(self._read_fleet, COMPONENT_KINDS.values())),
            read_configs(self._client),
            self._read_surroundings(desired.metadata.generation),
            has_ejected(self._client),
        )
        return Upgrade(desired, fleets, configs, surroundings.kubelets, surroundings.kubeadm, now(), ejected)

    async def _read_fleet(self, component: ComponentKinds) -> Fleet:
        nodes = await sync_nodes(self._client, component)
        observed = self._observations[component.name].update(nodes, time.monotonic(), now())
        return Fleet(nodes, (), now(), observed=observed, component=component)

    async def _read_surroundings(self, generation: int | None) -> _Surroundings:
        known = self._surroundings
        if (
            known
            and known.generation == generation
            and time.monotonic() - known.read_at < _SURROUNDINGS_SECONDS
        ):
            return known
        kubelets, cluster = await together(
            read_kubelets(self._client), read_cluster_configuration(self._client)
        )
        document = yaml_io.document(cluster.encode())
        kubeadm = (
            Release.parse(ClusterConfiguration(document).version) if isinstance(document, dict) else None
        )
        self._surroundings = _Surroundings(kubelets, kubeadm, generation, time.monotonic())
        return self._surroundings

    async def _publish(self, desired: ControlPlaneVersion, new: VersionStatus) -> None:
        """Write the status if it has changed, and emit events for the changes."""
        if new != desired.status:
            version = desired.metadata.resource_version
            await self._client.write_status(VERSIONS, SINGLETON, new.wire(), resource_version=version)
            for event in status.events_between(desired.status, new):
                log.log(
                    logging.WARNING if event.warning else logging.INFO,
                    "upgrade: %s: %s",
                    event.reason,
                    event.message,
                )
                await emit(self._client, VERSIONS, desired.metadata.uid, event)
        self._observe(new)

    async def _act(self, action: Assign | AskToCheck) -> None:
        match action:
            case AskToCheck(node, check):
                await write_node_spec(self._client, API_SERVER, node, node.spec.changed(upgrade_check=check))
            case Assign(component, node, target):
                if component == API_SERVER:
                    await self._raise_guards(target)
                await write_node_spec(self._client, component, node, node.spec.changed(target=target))

    async def _raise_guards(self, target: Target | None) -> None:
        if target and target.version:
            await self._guards.before_trial(*map(_as_flags, (target.version.before, target.version.after)))


def _as_flags(version: ComponentVersion) -> Flags:
    """Return flags that differ between two versions exactly if they may serve different types."""
    return {EMULATION_FLAG: [str(version.effective_minor)]}


def _requeue_seconds(upgrade: Upgrade, decision: Decision) -> float | None:
    """Return the seconds after which to read again, even if no event comes."""
    if decision.actions:
        return 0
    if decision.phase is not Phase.PROGRESSING:
        return None
    is_ending = any(
        (trial := each.node.running)
        and trial.step in (Step.PROMOTE, Step.CLEAN_UP)
        and each.fleet.seen(each.node).seconds_in_step < _ENDING_SECONDS
        for each in upgrade.instances
    )
    return _ENDING_TICK_SECONDS if is_ending else _TICK_SECONDS

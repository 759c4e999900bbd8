"""The rollout controller: read everything, decide, publish the status, and take at most one action.

The status is written first, so that Ready is false before any server is touched.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Protocol

from pydantic import ValidationError

from lastgood.api.args import Flags
from lastgood.api.base import SINGLETON, now, unreadable_field
from lastgood.api.components import COMPONENT_KINDS, ComponentKinds
from lastgood.api.config import ComponentConfig, ConfigSpec, ConfigStatus, RolloutOptions
from lastgood.api.node import RevisionRef, Step, Target
from lastgood.api.revision import RevisionSpec
from lastgood.common.text import sentences
from lastgood.controllers.operator.events import emit
from lastgood.controllers.runtime.controller import LASTING_FAILURES, Controller
from lastgood.kube.aggregated import refuse_aggregated_writes
from lastgood.kube.client import ApiError, Client, Json
from lastgood.kube.maintenance import find_maintenance, has_ejected
from lastgood.kube.neighbours import find_config, read_neighbours
from lastgood.kube.nodes import read_nodes, sync_nodes, write_node_spec
from lastgood.kube.resources import resource_type
from lastgood.kube.revisions import Revisions
from lastgood.kube.sources import read_sources
from lastgood.kube.tasks import together
from lastgood.kube.versions import find_version
from lastgood.manifest.overlay import for_node
from lastgood.manifest.program import Program
from lastgood.rollout import changes, deadline, events, history, restores, status, verdicts
from lastgood.rollout.observation import Observations
from lastgood.rollout.plan import decide
from lastgood.rollout.resolve import Input, Invalid, resolve, sources
from lastgood.rollout.state import Fleet, Node, Rollout
from lastgood.rollout.steps import Action, Assign, CreateRevision, Decision, Phase, Reason, RecordStatus

log = logging.getLogger(__name__)

# Awaited before each target is written, with the flags that the node has and those that it is to get.
BeforeTrial = Callable[[Flags, Flags], Awaitable[None]]

# Back-offs and deadlines pass without an event.
_TICK_SECONDS = 2.0
# A trial restarts a server, and that may break the watch that would report the trial's end.
_ENDING_TICK_SECONDS = 0.25
_ENDING_SECONDS = 15


class Observer(Protocol):
    def observe(self, fleet: Fleet, status: ConfigStatus | None) -> None:
        """Take note of a state that was read, before any action. Without a config, the status is None."""

    def forget(self, component: ComponentKinds) -> None:
        """Take note that the component is not managed."""


class RolloutController:
    """Rolls out one component. The controllers of all components share the lock `turn`.

    Each holds it from reading the others' trials until it has requested its own, so only one does.
    """

    def __init__(
        self,
        client: Client,
        namespace: str,
        program: Program,
        turn: asyncio.Lock,
        observer: Observer,
        before_trial: BeforeTrial | None = None,
    ) -> None:
        self._component = component = COMPONENT_KINDS[program.name]
        name = f"{component.short_name} rollout" if component.elects_leader else "rollout"
        self.controller = Controller(name, self._reconcile)
        self._client = client
        self._namespace = namespace
        self._program = program
        self._turn = turn
        self._before_trial = before_trial
        self._observer = observer
        self._config_type, self._node_type = resource_type(component.config), resource_type(component.node)
        self._revisions = Revisions(client, namespace, component)
        self._observations = Observations()
        self._failures = 0
        self._lasting_error = ""

    async def _reconcile(self) -> float | None:
        client, component = self._client, self._component
        if component.elects_leader and not (
            await find_config(client, component) or await read_nodes(client, component)
        ):
            self._observer.forget(component)
            return None
        async with self._turn:
            return await self._reconcile_managed()

    async def _reconcile_managed(self) -> float | None:
        client, component = self._client, self._component
        document, revisions, nodes = await together(
            client.get(self._config_type, SINGLETON), self._revisions.read(), sync_nodes(client, component)
        )
        if not revisions:
            await self._revisions.create(history.adopted(), {})
            return 0
        observed = self._observations.update(nodes, time.monotonic(), now())
        fleet = Fleet(nodes, revisions, now(), observed=observed, component=component)
        for record in restores.unrecorded(fleet):
            await self._record(record)
        if document is None:
            return await self._reconcile_without_config(fleet)
        config, unreadable = _parsed(document)
        wanted = unreadable or await self._resolve(config.spec)
        neighbours, ejected = await together(
            read_neighbours(client, self._namespace, component), has_ejected(client)
        )
        rollout = Rollout(
            nodes,
            revisions,
            fleet.now,
            config,
            wanted,
            observed=observed,
            component=component,
            neighbours=neighbours,
            ejected=ejected,
        )
        decision = decide(rollout)
        lasting_error = self._lasting_error
        if lasting_error not in decision.message:
            decision = replace(decision, message=sentences(decision.message, lasting_error))
        derived = status.derive(rollout, decision)
        self._observer.observe(rollout, derived)
        await self._publish(config, derived)
        await self._carry_out(rollout, decision)
        return 0 if decision.action or lasting_error else _requeue_seconds(rollout, decision)

    async def _carry_out(self, rollout: Rollout, decision: Decision) -> None:
        """Take the decision's action, or clean up if it has none.

        An ApiError is raised again. If such errors persist, one is also remembered for the status.
        """
        try:
            if decision.action:
                self._log(logging.INFO, decision.message)
                await self._act(rollout, decision.action)
            else:
                await self._clean_up(rollout)
        except ApiError as error:
            self._failures += 1
            # Not on every failure: a new text causes a status write, whose event would end the back-off.
            if self._failures % LASTING_FAILURES == 0:
                self._lasting_error = f"The operator keeps trying: {error}"
            raise
        self._failures, self._lasting_error = 0, ""

    async def _reconcile_without_config(self, fleet: Fleet) -> float | None:
        """Withdraw unclaimed targets and record the verdicts of earlier trials. No new trial starts.

        A component with a leader then stops being managed: its node resources go, which tells the agents.
        They stay while there is a ControlPlaneVersion, or a maintenance is under way.
        """
        self._observer.observe(fleet, None)
        for node in fleet.nodes:
            if node.pending and node.pending.is_of_revision:
                await self._write_spec(node, None, node.spec.revision_history_limit)
        if record := verdicts.unrecorded_verdict(fleet):
            await self._record(record)
            return 0
        is_idle = not any(node.busy and fleet.live(node) for node in fleet.nodes)
        if self._component.elects_leader and is_idle and not await self._is_needed_elsewhere():
            for node in fleet.nodes:
                await self._client.delete(self._node_type, node.name, uid=node.metadata.uid)
        return None

    async def _is_needed_elsewhere(self) -> bool:
        version, maintenance = await together(find_version(self._client), find_maintenance(self._client))
        return bool(version or (maintenance and not maintenance.end))

    def _log(self, level: int, message: str) -> None:
        log.log(level, "%s%s", f"{self._component.name}: " if self._component.elects_leader else "", message)

    async def _resolve(self, spec: ConfigSpec) -> Input | Invalid:
        found = await read_sources(self._client, self._namespace, sources(spec))
        wanted = resolve(spec, found, self._namespace)
        if isinstance(wanted, Invalid):
            return wanted
        return await refuse_aggregated_writes(self._client, spec.checks) or wanted

    async def _publish(self, config: ComponentConfig, new: ConfigStatus) -> None:
        """Write the config's status if it has changed, and emit events for the changes."""
        if new == config.status:
            return
        version = config.metadata.resource_version
        await self._client.write_status(self._config_type, SINGLETON, new.wire(), resource_version=version)
        for event in events.between(config.status, new, self._component):
            self._log(logging.WARNING if event.warning else logging.INFO, f"{event.reason}: {event.message}")
            await emit(self._client, self._config_type, config.metadata.uid, event)

    async def _act(self, rollout: Rollout, action: Action) -> None:
        match action:
            case CreateRevision(number, wanted):
                await self._create_revision(rollout, number, wanted)
            case RecordStatus():
                await self._record(action)
            case Assign(node, target):
                if target:
                    await self._prepare(rollout, node, target)
                await self._write_spec(node, target, rollout.config.spec.revision_history_limit)

    async def _create_revision(self, rollout: Rollout, lowest: int, wanted: Input) -> None:
        last = rollout.latest.spec
        await self._revisions.sweep(rollout.revisions)
        number, contents = await together(
            self._revisions.free_number(lowest), self._revisions.contents(last.number)
        )
        reason = changes.describe(Input(last.snapshot, contents), wanted)
        spec = RevisionSpec(number=number, digest=wanted.digest, reason=reason, snapshot=wanted.snapshot)
        await self._revisions.create(spec, wanted.contents)

    async def _record(self, record: RecordStatus) -> None:
        metadata = record.revision.metadata
        await self._client.write_status(
            resource_type(self._component.revision),
            metadata.name,
            record.status.wire(),
            resource_version=metadata.resource_version,
        )

    async def _prepare(self, rollout: Rollout, node: Node, target: Target) -> None:
        """Sync the revisions' Secrets, and raise any guards that are needed, before a node gets a target."""
        await self._sync_secrets(rollout)
        if self._before_trial:
            running = None if node.status.overlay_missing else node.status.current
            refs = (running, target.revision)
            await self._before_trial(*(_flags(rollout, ref, self._program) for ref in refs))

    async def _write_spec(self, node: Node, target: Target | None, history_limit: int) -> None:
        spec = node.spec.changed(target=target, revision_history_limit=history_limit)
        await write_node_spec(self._client, self._component, node, spec)

    async def _clean_up(self, rollout: Rollout) -> None:
        """Apply the history limit to the nodes, the revisions and their Secrets."""
        limit = rollout.config.spec.revision_history_limit
        for node in rollout.nodes:
            if node.spec.revision_history_limit != limit:
                # A patch, which keeps whatever a later release has put into the target.
                await self._client.patch(
                    self._node_type, node.name, {"spec": {"revisionHistoryLimit": limit}}
                )
        for revision in history.surplus(rollout):
            await self._revisions.delete(revision)
            self.controller.wake()  # the next reconcile deletes its Secret
        await self._sync_secrets(rollout)

    async def _sync_secrets(self, rollout: Rollout) -> None:
        """Delete Secrets that have no revision, and recreate the newest revision's if it is missing."""
        stored, latest = await self._revisions.sweep(rollout.revisions), rollout.latest
        wanted = rollout.input
        if (
            isinstance(wanted, Input)
            and wanted.digest == latest.spec.digest
            and self._component.secret_name(latest.spec.number) not in stored
        ):
            await self._revisions.restore_files(latest.spec, wanted.contents)


def _parsed(document: Json) -> tuple[ComponentConfig, Invalid | None]:
    """Return the config, and an Invalid if its spec cannot be parsed.

    A spec that cannot be parsed is replaced with a paused one, and such a status with an empty one.
    """
    unreadable = None
    while True:
        try:
            return ComponentConfig.model_validate(document), unreadable
        except ValidationError as error:
            path = unreadable_field(error)
            if path[0] == "spec":
                unreadable = Invalid(f"this release cannot read {'.'.join(path)}; upgrade the operator")
                # Without the admin's options, not even a take-back may start.
                document = document | {"spec": ConfigSpec(rollout=RolloutOptions(paused=True))}
            elif path[0] == "status":
                document = document | {"status": ConfigStatus()}
            else:
                raise


def _requeue_seconds(rollout: Rollout, decision: Decision) -> float | None:
    """Return the seconds after which to read again, even if no event comes."""
    if decision.phase is not Phase.PROGRESSING:
        return _TICK_SECONDS if decision.reason is Reason.INCONCLUSIVE else None
    ending = any(
        node.running and node.running.step in (Step.PROMOTE, Step.CLEAN_UP) for node in rollout.nodes
    )
    return (
        _ENDING_TICK_SECONDS if ending and not deadline.overdue(rollout, _ENDING_SECONDS) else _TICK_SECONDS
    )


def _flags(fleet: Fleet, ref: RevisionRef | None, program: Program) -> Flags:
    """Return the flags of a revision's overlay for one node. A removed flag has an empty list of values."""
    if ref is None or (revision := fleet.find(ref)) is None:
        return {}
    overlay = for_node(revision.spec.snapshot, ref.overrides, program)
    return {name: [] for name in overlay.removed} | overlay.flags

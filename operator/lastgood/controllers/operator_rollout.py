"""The operator's rollout loop: read everything, decide, publish the status, and do one thing.

The status goes first, so that Ready is withdrawn before any server is touched.
"""

import logging
from collections.abc import Awaitable, Callable

from lastgood.api.args import Flags
from lastgood.api.base import SINGLETON, now
from lastgood.api.config import APIServerConfig, ConfigSpec, ConfigStatus
from lastgood.api.node import NodeSpec, RevisionRef, Target
from lastgood.api.revision import RevisionSpec
from lastgood.controllers.loop import Loop, Watch
from lastgood.kube.client import ApiError, Client, Conflict, Json
from lastgood.kube.members import sync_members
from lastgood.kube.resources import (
    CONFIG_MAPS,
    CONFIGS,
    CONTROL_PLANE_LABEL,
    EVENTS,
    NODES,
    REVISIONS,
    SECRETS,
    SERVER_NODES,
)
from lastgood.kube.revisions import DIGEST_LABEL, Revisions
from lastgood.kube.sources import read_sources
from lastgood.kube.tasks import together
from lastgood.manifest.overlay import for_node
from lastgood.rollout import changes, events, history, status, verdicts
from lastgood.rollout.plan import decide
from lastgood.rollout.resolve import Input, Invalid, resolve, sources
from lastgood.rollout.state import Fleet, Node, Rollout
from lastgood.rollout.steps import Action, Assign, Cut, Phase, Reason, Record

log = logging.getLogger(__name__)

# Awaited before each target is written, with the flags that the node has and those that it is to get.
BeforeTrial = Callable[[Flags, Flags], Awaitable[None]]
# Told of each state that was read, before anything is done about it. There is no status without a config.
Observer = Callable[[Fleet, ConfigStatus | None], None]

_WATCHES = (
    Watch(CONFIGS),
    Watch(REVISIONS),
    Watch(SERVER_NODES),
    Watch(NODES, labels=CONTROL_PLANE_LABEL),
    Watch(CONFIG_MAPS),
    # Helm's Secrets and the revisions' own are large, and no file comes from them.
    Watch(SECRETS, labels=f"!{DIGEST_LABEL}", fields="type!=helm.sh/release.v1"),
)
# Back-offs and deadlines pass without an event.
_TICK_SECONDS = 2.0


class RolloutController:
    def __init__(self, client: Client, namespace: str, before_trial: BeforeTrial, observe: Observer) -> None:
        self.loop = Loop("rollout", self._step, _WATCHES)
        self._client = client
        self._namespace = namespace
        self._before_trial = before_trial
        self._observe = observe
        self._revisions = Revisions(client, namespace)
        self._obstacle = ""

    async def _step(self) -> float | None:
        document, revisions, nodes = await together(
            self._client.get(CONFIGS, SINGLETON), self._revisions.read(), sync_members(self._client)
        )
        if not revisions:
            await self._revisions.create(history.adopted(), {})
            return 0
        if document is None:
            return await self._freeze(Fleet(nodes, revisions, now()))
        config = APIServerConfig.model_validate(document)
        rollout = Rollout(nodes, revisions, now(), config, await self._resolve(config.spec))
        decision = decide(rollout)
        derived = status.derive(rollout, decision, self._obstacle)
        self._observe(rollout, derived)
        await self._publish(config, derived)
        self._obstacle = ""
        if decision.action:
            log.info("%s", decision.message)
            try:
                await self._act(rollout, decision.action)
            except ApiError as error:
                self._obstacle = "" if isinstance(error, Conflict) else str(error)
                raise
            return 0
        await self._tidy(rollout)
        timed = decision.phase is Phase.PROGRESSING or decision.reason is Reason.INCONCLUSIVE
        return _TICK_SECONDS if timed else None

    async def _freeze(self, fleet: Fleet) -> float | None:
        """Without a config no trial starts. What came of earlier ones is still recorded."""
        self._observe(fleet, None)
        for node in fleet.nodes:
            if node.pending:
                await self._write_spec(node, None, node.spec.revision_history_limit)
        if record := verdicts.unrecorded_verdict(fleet):
            await self._record(record)
            return 0
        return None

    async def _resolve(self, spec: ConfigSpec) -> Input | Invalid:
        found = await read_sources(self._client, self._namespace, sources(spec))
        return resolve(spec, found, self._namespace)

    async def _publish(self, config: APIServerConfig, new: ConfigStatus) -> None:
        if new == config.status:
            return
        version = config.metadata.resource_version
        await self._client.write_status(CONFIGS, SINGLETON, new.wire(), resource_version=version)
        for event in events.between(config.status, new):
            log.log(logging.WARNING if event.warning else logging.INFO, "%s: %s", event.reason, event.message)
            try:
                # The events of a cluster-scoped object belong in this namespace.
                await self._client.create(EVENTS.within("default"), _event(config, event))
            except ApiError as error:
                log.info("an event was lost: %s", error)

    async def _act(self, rollout: Rollout, action: Action) -> None:
        match action:
            case Cut(number, wanted):
                await self._cut(rollout, number, wanted)
            case Record():
                await self._record(action)
            case Assign(node, target):
                if target:
                    await self._prepare(rollout, node, target)
                await self._write_spec(node, target, rollout.config.spec.revision_history_limit)

    async def _cut(self, rollout: Rollout, lowest: int, wanted: Input) -> None:
        last = rollout.latest.spec
        await self._revisions.sweep(rollout.revisions)
        number, contents = await together(
            self._revisions.free_number(lowest), self._revisions.contents(last.number)
        )
        reason = changes.describe(Input(last.snapshot, contents), wanted)
        spec = RevisionSpec(number=number, digest=wanted.digest, reason=reason, snapshot=wanted.snapshot)
        await self._revisions.create(spec, wanted.contents)

    async def _record(self, record: Record) -> None:
        metadata = record.revision.metadata
        await self._client.write_status(
            REVISIONS, metadata.name, record.status.wire(), resource_version=metadata.resource_version
        )

    async def _prepare(self, rollout: Rollout, node: Node, target: Target) -> None:
        await self._mend_secrets(rollout)
        running = None if node.status.overlay_missing else node.status.current
        await self._before_trial(_flags(rollout, running), _flags(rollout, target.revision))

    async def _write_spec(self, node: Node, target: Target | None, history_limit: int) -> None:
        spec = NodeSpec(target=target, revision_history_limit=history_limit)
        # Fails if the agent has meanwhile claimed a target, or begun to fall back by itself.
        version = node.metadata.resource_version
        await self._client.write_spec(SERVER_NODES, node.name, spec.wire(), resource_version=version)

    async def _tidy(self, rollout: Rollout) -> None:
        limit = rollout.config.spec.revision_history_limit
        for node in rollout.nodes:
            if node.spec.revision_history_limit != limit:
                await self._write_spec(node, node.spec.target, limit)
        for revision in history.surplus(rollout):
            await self._revisions.delete(revision)
            self.loop.wake()  # its Secret is next
        await self._mend_secrets(rollout)

    async def _mend_secrets(self, rollout: Rollout) -> None:
        """Delete the Secrets that no revision has, and put back the newest one's if someone deleted it."""
        stored, latest = await self._revisions.sweep(rollout.revisions), rollout.latest
        wanted = rollout.input
        if (
            isinstance(wanted, Input)
            and wanted.digest == latest.spec.digest
            and latest.metadata.name not in stored
        ):
            await self._revisions.store_files(latest.spec, wanted.contents)


def _flags(fleet: Fleet, ref: RevisionRef | None) -> Flags:
    """The flags that a revision lays over a node's base. A removed one has no values."""
    if ref is None or (revision := fleet.find(ref)) is None:
        return {}
    overlay = for_node(revision.spec.snapshot, ref.overrides)
    return {name: [] for name in overlay.removed} | overlay.flags


def _event(config: APIServerConfig, event: events.Event) -> Json:
    time = now().isoformat()
    return {
        "metadata": {"generateName": f"lastgood.{SINGLETON}-"},
        "involvedObject": CONFIGS.reference(SINGLETON, config.metadata.uid),
        "type": "Warning" if event.warning else "Normal",
        "reason": event.reason,
        "message": event.message,
        "source": {"component": "lastgood"},
        "firstTimestamp": time,
        "lastTimestamp": time,
        "count": 1,
    }

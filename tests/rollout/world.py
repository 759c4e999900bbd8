"""The inputs of the pure decisions, with a clock, changed as each decision says."""

from datetime import UTC, datetime, timedelta
from typing import Any

from lastgood.api.base import Condition, Metadata
from lastgood.api.config import APIServerConfig, ConfigSpec
from lastgood.api.node import HEARTBEAT_SECONDS, NodeSpec, Outcome, Target
from lastgood.api.revision import APIServerRevision, RevisionSpec, revision_name
from lastgood.rollout import events, history, restores, status
from lastgood.rollout.observation import Observations
from lastgood.rollout.plan import decide
from lastgood.rollout.resolve import Source, resolve
from lastgood.rollout.state import Node, Rollout
from lastgood.rollout.steps import Assign, CreateRevision, RecordStatus
from tests.rollout import agent


class World:
    def __init__(self, size: int = 3) -> None:
        self.now = datetime(2026, 1, 1, tzinfo=UTC)
        self.clock = 0.0
        self.skew: dict[str, timedelta] = {}
        self.observations = Observations()
        self.config = APIServerConfig(metadata=Metadata(name="cluster", generation=1))
        self.revisions: dict[int, APIServerRevision] = {}
        self.nodes: dict[str, Node] = {}
        self.sources: dict[Source, dict[str, bytes]] = {}
        self.silent: set[str] = set()
        self.asked: list[tuple[str, Target]] = []
        self.events: list[events.Event] = []
        self._add(history.adopted())
        for number in range(1, size + 1):
            self.join(f"cp{number}")
        self.operate()

    @property
    def rollout(self) -> Rollout:
        nodes = [self.nodes[name] for name in sorted(self.nodes)]
        wanted = resolve(self.config.spec, self.sources, "lastgood-system")
        seen = self.observations.update(nodes, self.clock, self.now)
        return Rollout(nodes, list(self.revisions.values()), self.now, self.config, wanted, observed=seen)

    @property
    def busy(self) -> list[str]:
        return [name for name, node in self.nodes.items() if node.busy]

    @property
    def numbers(self) -> list[int]:
        return [node.current_number for node in self.rollout.nodes]

    @property
    def trials(self) -> list[tuple[str, int]]:
        return [(name, target.revision.number) for name, target in self.asked]

    def condition(self, name: str) -> Condition:
        return next(each for each in self.config.status.conditions if each.type == name)

    def holds(self, name: str) -> bool:
        return self.condition(name).status == "True"

    def join(self, name: str) -> None:
        metadata = Metadata(name=name, uid=f"{name}-{self.now}")
        self.nodes[name] = Node(metadata=metadata, labels={"name": name})
        self.observe()
        self.change(name, status=agent.adopt(self.now))

    def observe(self) -> None:
        self.observations.update(list(self.nodes.values()), self.clock, self.now)

    def restart_operator(self) -> None:
        self.observations = Observations()
        self.operate()

    def apply(self, **spec: Any) -> None:
        metadata = Metadata(name="cluster", generation=(self.config.metadata.generation or 0) + 1)
        self.config = self.config.model_copy(update={"metadata": metadata, "spec": ConfigSpec(**spec)})
        self.operate()

    def change(self, name: str, **fields: Any) -> None:
        self.nodes[name] = self.nodes[name].model_copy(update=fields)

    def report(self, name: str, **fields: Any) -> None:
        self.change(name, status=self.nodes[name].status.model_copy(update=fields))

    def wait(self, seconds: int) -> None:
        """Let time pass. The operator sees each heartbeat, and acts at the end."""
        self.observe()
        for passed in range(0, seconds, HEARTBEAT_SECONDS):
            step = min(HEARTBEAT_SECONDS, seconds - passed)
            self.now += timedelta(seconds=step)
            self.clock += step
            for name in self.nodes.keys() - self.silent:
                self.report(name, last_heartbeat_time=self.now + self.skew.get(name, timedelta()))
            self.observe()
        self.operate()

    def claim(self) -> str:
        (name,) = self.busy
        node = self.nodes[name]
        if node.pending:
            self.change(name, status=agent.claim(node.status, node.pending, self.now))
            self.operate()
        return name

    def finish(self, outcome: Outcome = Outcome.PROMOTED, *details: Any) -> None:
        name = self.claim()
        self.change(name, status=agent.finish(self.nodes[name].status, self.now, outcome, *details))
        self.wait(1)

    def promote_all(self) -> None:
        for _ in range(2 * len(self.nodes) + 1):
            if self.busy:
                self.finish()
        assert not self.busy

    def operate(self) -> None:
        """Act until there is nothing to do but wait."""
        for _ in range(20):
            for note in restores.unrecorded(self.rollout):
                self.revisions[note.revision.spec.number] = note.revision.changed(status=note.status)
            rollout = self.rollout
            decision = decide(rollout)
            derived = status.derive(rollout, decision)
            self.events += events.between(self.config.status, derived)
            self.config = self.config.model_copy(update={"status": derived})
            match decision.action:
                case CreateRevision(number, wanted):
                    self._add(
                        RevisionSpec(number=number, digest=wanted.digest, reason="", snapshot=wanted.snapshot)
                    )
                case RecordStatus(revision, verdict):
                    self.revisions[revision.spec.number] = revision.model_copy(update={"status": verdict})
                case Assign(node, target):
                    self.change(node.name, spec=NodeSpec(target=target))
                    self.asked += [(node.name, target)] if target else []
                    assert len(self.busy) <= 1
                case None:
                    for revision in history.surplus(rollout):
                        del self.revisions[revision.spec.number]
                    return
        raise AssertionError(f"the operator does not come to rest: {decision}")

    def _add(self, spec: RevisionSpec) -> None:
        assert spec.number > max(self.revisions, default=0)
        metadata = Metadata(name=revision_name(spec.number))
        self.revisions[spec.number] = APIServerRevision(metadata=metadata, spec=spec)

"""The state from which a rollout is decided. All but the timers is in the API, and survives a restart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from lastgood.api.checks import DeclaredCheck
from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.config import ComponentConfig, ConfigSpec, TrialOptions
from lastgood.api.node import (
    HEARTBEAT_SECONDS,
    ComponentNode,
    Failure,
    Outcome,
    RevisionRef,
    SharedSettings,
    TrialReport,
)
from lastgood.api.revision import ComponentRevision, Verdict, digest_of
from lastgood.rollout.observation import Observed
from lastgood.rollout.resolve import Input, Invalid
from lastgood.rollout.validation import check_problems

SILENT_AFTER = timedelta(seconds=3 * HEARTBEAT_SECONDS)
# One slow answer makes a working server look unready for a moment.
BROKEN_AFTER_SECONDS = 15


class Node(ComponentNode):
    """A ComponentNode, with the labels of its Node."""

    labels: Mapping[str, str]

    @property
    def name(self) -> str:
        return self.metadata.name

    @property
    def running(self) -> TrialReport | None:
        return self.status.running

    @property
    def answer(self) -> TrialReport | None:
        """Return the trial that the node ran for the revision in its target, or None until that has ended."""
        target, trial = self.spec.target, self.status.trial
        is_answer = target and trial and trial.id == target.id and target.is_of_revision
        return trial if is_answer and not self.running else None

    @property
    def failure_of_trial(self) -> Failure | None:
        """Return the node's last failure if it is from its latest trial, and None otherwise."""
        trial, failure = self.status.trial, self.status.last_failure
        failed = trial and trial.outcome is Outcome.FAILED and failure and failure.revision == trial.revision
        return failure if failed and trial and trial.is_of_revision else None

    @property
    def current_number(self) -> int:
        return self.status.current.number if self.status.current else 0

    @property
    def last_trial_id(self) -> str:
        return self.status.trial.id if self.status.trial else ""

    def new_target_id(self, now: datetime) -> str:
        return digest_of(
            [self.metadata.uid, self.metadata.resource_version, self.last_trial_id, now.isoformat()]
        )

    def ref(self, revision: ComponentRevision) -> RevisionRef:
        """Return a reference to the revision, with the node overrides that match this node's labels."""
        overrides = [
            position
            for position, override in enumerate(revision.spec.snapshot.node_overrides)
            if override.node_selector.items() <= self.labels.items()
        ]
        return RevisionRef(number=revision.spec.number, digest=revision.spec.digest, overrides=overrides)

    def runs(self, revision: ComponentRevision) -> bool:
        return refers_to(self.status.current, revision)

    def needs(self, revision: ComponentRevision) -> bool:
        """Return whether the node needs a trial to run this revision with the right overrides."""
        return self.status.current != self.ref(revision) or self.status.overlay_missing


def refers_to(ref: RevisionRef | None, revision: ComponentRevision) -> bool:
    """Return whether the number and digest both match. After an etcd restore, numbers can be reused."""
    return ref is not None and (ref.number, ref.digest) == (revision.spec.number, revision.spec.digest)


@dataclass(frozen=True)
class Fleet:
    """The control-plane nodes, sorted by name, and the revisions, oldest first."""

    nodes: Sequence[Node]
    revisions: Sequence[ComponentRevision]
    now: datetime
    observed: Mapping[str, Observed] = field(default_factory=dict, kw_only=True)
    """By node. It is empty for a caller that reads only once, such as the command line."""
    component: ComponentKinds = field(default=API_SERVER, kw_only=True)

    @property
    def latest(self) -> ComponentRevision:
        return self.revisions[-1]

    @property
    def complete(self) -> list[ComponentRevision]:
        return [revision for revision in self.revisions if revision.status.verdict is Verdict.COMPLETE]

    @property
    def nodes_are_ahead(self) -> bool:
        """Return whether a node runs a newer revision than the API has, as after an etcd restore."""
        return any(node.current_number > self.latest.spec.number for node in self.nodes)

    def find(self, ref: RevisionRef | None) -> ComponentRevision | None:
        return next((revision for revision in self.revisions if refers_to(ref, revision)), None)

    def seen(self, node: Node) -> Observed:
        """Return how long the node has been in its state.

        Without observations, use its heartbeat's timestamp.
        """
        heartbeat = node.status.last_heartbeat_time
        age = (self.now - heartbeat).total_seconds() if heartbeat else None
        return self.observed.get(node.name) or Observed(heartbeat_age=age)

    def live(self, node: Node) -> bool:
        """Return whether the node's agent has reported recently, so that its status can be trusted."""
        age = self.seen(node).heartbeat_age
        return age is not None and age < SILENT_AFTER.total_seconds()

    def broken(self, node: Node) -> bool:
        """Return whether the node's agent keeps reporting that its server is not ready."""
        return self.live(node) and self.seen(node).unready_seconds >= BROKEN_AFTER_SECONDS

    def serving(self, node: Node) -> bool:
        return self.live(node) and node.status.ready


@dataclass(frozen=True)
class Neighbour:
    """Another component that lastgood manages, as far as a rollout must wait for it."""

    name: str
    nodes: Sequence[Node]
    config: ComponentConfig | None = None
    waits_for: Sequence[str] = ()
    """The components that its own newest revision waits for."""

    def reports(self, node: Node, now: datetime) -> bool:
        """Return whether the node's agent has reported recently, going by the node's own clock."""
        return Fleet(self.nodes, (), now).live(node)


def shared_settings(nodes: Sequence[ComponentNode]) -> dict[str, SharedSettings]:
    """Return what each node runs with that other components must agree with, by node name."""
    return {node.metadata.name: node.status.shared for node in nodes if node.status.shared}


@dataclass(frozen=True)
class Rollout(Fleet):
    """A fleet, with the config that it is to follow."""

    config: ComponentConfig
    input: Input | Invalid
    neighbours: Sequence[Neighbour] = field(default=(), kw_only=True)
    ejected: bool = field(default=False, kw_only=True)

    @property
    def options(self) -> TrialOptions:
        return trial_options(self.config.spec)

    @property
    def risks(self) -> list[str]:
        return sorted(set(self.config.spec.accept_risks))

    @property
    def checks(self) -> list[DeclaredCheck] | None:
        return trial_checks(self.config.spec)


def trial_options(spec: ConfigSpec) -> TrialOptions:
    return TrialOptions.model_validate(spec.rollout.model_dump())


def trial_checks(spec: ConfigSpec) -> list[DeclaredCheck] | None:
    """Return the checks to put in a target, or None. The API would refuse a target with invalid ones."""
    return spec.checks if spec.checks and not any(check_problems(spec.checks)) else None

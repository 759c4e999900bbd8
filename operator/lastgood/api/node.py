"""APIServerNode and its siblings: what the operator asks of one node, and what that node's agent reports.

A target names the last trial that the operator saw on the node, and is valid only while that is still the
node's last trial. So a target runs at most once, and one that an etcd restore brings back is ignored. The
agent claims a target with a status write, which fails if the spec has changed meanwhile.
"""

from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from pydantic import Field, ModelWrapValidatorHandler, ValidationError, model_validator

from lastgood.api import released
from lastgood.api.base import Metadata, Model, unreadable_field
from lastgood.api.checks import DeclaredChecks
from lastgood.api.config import ConfigWarning, FailureReason, TrialOptions
from lastgood.api.maintenance import TaskRef
from lastgood.api.node_certificates import NodeCertificates
from lastgood.api.node_version import UpgradeCheck, UpgradeCheckResult, VersionChange, VersionReport

HEARTBEAT_SECONDS = 20
LOCKED_OUT = "ClientsLockedOut"


class RevisionRef(Model):
    """A revision, as it applies to one node."""

    number: int
    """The revision's number."""
    digest: str
    """The revision's digest."""
    overrides: list[int] = Field(default_factory=list)
    """The positions in nodeOverrides that match this node."""


class Target(Model):
    """A request to try one revision, once."""

    id: str
    """Unique to this request. The trial gets the same id."""
    after: str = ""
    """The id of the node's last trial when the request was made."""
    revision: RevisionRef
    """What to install."""
    attempt: int = 1
    """Counts up while trials of this revision are inconclusive, or are refused for a cause on the node."""
    proven: bool = False
    """Every node ran this revision before. Of the rules only key safety applies, and the client checks run
    only on a base that someone else has just written."""
    options: TrialOptions = TrialOptions()
    """How to try it."""
    accept_risks: list[str] = Field(default_factory=list)
    """The refusals that the admin has overruled."""
    checks: DeclaredChecks | None = None
    """The admin's own checks, if there are any. An older agent ignores them."""
    version: VersionChange | None = None
    """Set if the node is to try another version of Kubernetes, with the revision that it runs."""
    task: TaskRef | None = None
    """Set if the node is to renew its certificates, restart the revision that it runs, or eject it."""

    @property
    def is_of_revision(self) -> bool:
        return not (self.version or self.task)


class NodeSpec(Model):
    """What the operator asks of this node."""

    target: Target | None = None
    """The latest request."""
    revision_history_limit: int = 10
    """How many revisions to keep on disk, beside those still in use."""
    upgrade_check: UpgradeCheck | None = None
    """A version to check for all of the node's components. Only an APIServerNode has it."""


class Step(StrEnum):
    PREFLIGHT = "Preflight"
    STAND_IN = "StandIn"
    SWAP = "Swap"
    JUDGE = "Judge"
    PROMOTE = "Promote"
    FALL_BACK = "FallBack"
    VERIFY = "Verify"
    CLEAN_UP = "CleanUp"
    DONE = "Done"


class Outcome(StrEnum):
    PROMOTED = "Promoted"
    UNCHANGED = "Unchanged"  # it renders to what already runs, so it is promoted without a restart
    REFUSED = "Refused"  # by a rule or by `standIn: Always`, before any restart; other options may pass
    FAILED = "Failed"  # the revision is to blame; `lastFailure` says how
    INCONCLUSIVE = (
        "Inconclusive"  # etcd was unavailable, or the node rebooted: nothing speaks against the revision
    )
    SUPERSEDED = "Superseded"  # someone else wrote the live manifest


class Availability(Model):
    """How the API answered on this node during a trial, measured on new connections to its usual address."""

    unavailable_seconds: float = 0
    """For how long clients got no answer, or a component with a leader had none."""
    unmeasured_seconds: float = 0
    """For how long nothing was measured, as while the node restarted."""


class CheckNotRun(Model):
    """A client check that could not judge the revision."""

    check: str
    """Which check."""
    message: str
    """Why it could not."""


class CheckReport(Model):
    """How many client checks judged a revision, and which could not."""

    ran: int = 0
    """How many checks compared the new server's answer with the old server's."""
    not_run: list[CheckNotRun] = Field(default_factory=list)
    """The checks that could not, which stop no change."""
    declared: list[str] | None = None
    """The target's checks that this report covers, run or not. An older agent leaves it unset."""


class TrialReport(Model):
    """How a trial stands or ended."""

    id: str
    """The id of the target; a new one if the node began it by itself, to fix a server that is down."""
    revision: RevisionRef
    """The revision on trial."""
    version: VersionChange | None = None
    """Set if another version of Kubernetes is on trial. Its failure is not the revision's."""
    task: TaskRef | None = None
    """Set if it is a task of a maintenance, such as a restart. Its failure is not the revision's."""
    step: Step
    """The step being taken. Every trial is at Preflight until its monitor runs, also with the pre-flight off.
    Done means that the trial has also cleaned up."""
    outcome: Outcome | None = None
    """How it ended."""
    message: str = ""
    """Why it ended so."""
    stand_in: str = ""
    """Whether a stand-in answered during the swap, and why not if none did."""
    stand_in_used: bool | None = None
    """Whether new connections were steered to a stand-in. An older agent leaves it unset."""
    retriable: bool = False
    """Whether it was refused for a cause on the node, and may pass later with the same spec."""
    waits_for: list[str] | None = None
    """The components that must change first, if it was refused for no other cause."""
    availability: Availability | None = None
    """Whether the API kept answering. Unset if the trial needed no monitor."""
    checks: CheckReport | None = None
    """Which client checks ran. Unset until the new server has faced them."""
    start_time: datetime
    """When it began."""
    step_time: datetime
    """When the current step began."""

    @property
    def is_of_revision(self) -> bool:
        return not (self.version or self.task)


class Failure(Model):
    """A revision that failed on this node."""

    revision: RevisionRef
    """The revision."""
    reason: FailureReason
    """How it failed."""
    errors: list[str]
    """What went wrong, in the server's own words where it left any."""
    time: datetime
    """When it failed."""
    fallback_count: int = 0
    """How often the node fell back from it."""
    risk: str | None = None
    """The entry of acceptRisks that lets the revision be tried again; empty if none does. An older agent
    leaves it unset."""

    @property
    def accepted_by(self) -> str:
        """Return the acceptRisks entry for this failure. An older agent puts it only in `errors`."""
        return released.risk_in(self.errors) if self.risk is None else self.risk


class Keys(Model):
    """Fingerprints of the encryption keys, token keys and issuers of one configuration."""

    writes: list[str] = Field(default_factory=list)
    """What it encrypts, signs and issues with."""
    reads: list[str] = Field(default_factory=list)
    """What it can decrypt and accepts."""


class KeyRecord(Model):
    """What a node can read, and what may ever have been written."""

    running: Keys = Keys()
    """The keys of the last known good configuration."""
    ledger: list[str] = Field(default_factory=list)
    """Every write key of every revision that began a trial, failed ones too. Never pruned."""


class DriftState(StrEnum):
    WAITING = "Waiting"
    ADOPTED = "Adopted"
    SET_ASIDE = "SetAside"


class Drift(Model):
    """A change to the live manifest that lastgood did not make: an upgrade, or a hand edit."""

    state: DriftState
    """Waiting until its author has finished; then Adopted as the base, or SetAside if it stays broken."""
    since: datetime
    """When it was noticed."""
    changes: list[str] = Field(default_factory=list)
    """How it differs from the last known good manifest."""
    message: str
    """What becomes of it, and why."""


class LockOut(Model):
    """Signs that a promoted server refuses clients which the old one served."""

    message: str
    """What they lost, and what to do."""
    risk: str
    """The entry of acceptRisks that lets the rollout go on."""


class ClientReport(Model):
    """How real clients have fared since a change to authentication, authorization or admission."""

    compared: bool = False
    """Whether the first comparison with their earlier traffic is over, or failed. The next node waits."""
    lock_out: LockOut | None = None
    """Set while some seem to be locked out. The revision then goes to no further node."""


class SharedSettings(Model):
    """The settings that must agree between components. An empty list means none, or unknown."""

    feature_gates: dict[str, bool] = Field(default_factory=dict)
    """The gates that its flags name."""
    service_ranges: list[str] = Field(default_factory=list)
    """The ranges of the Services' addresses."""
    token_keys: list[str] = Field(default_factory=list)
    """Fingerprints of the token keys that a server accepts, or that a controller manager signs with."""
    client_cas: list[str] = Field(default_factory=list, alias="clientCAs")
    """Fingerprints of the CAs whose clients a server accepts, or with which a controller manager signs."""
    server_cas: list[str] = Field(default_factory=list, alias="serverCAs")
    """Fingerprints of the CAs behind a server's certificate, or that a controller manager gives to pods."""


class PublishedBase(Model):
    """What a preview needs of the last known good revision on a node."""

    manifest: str
    """The base in YAML, without annotations, the values of variables, and whatever else could be secret."""
    file_digests: dict[str, str] = Field(default_factory=dict)
    """The SHA-256 digest of each of the revision's files that is not secret."""


class EjectionReport(Model):
    """What `lastgood eject` needs to know of a node."""

    kubernetes_dir: str
    """The folder that holds `lastgood/`, and gets `ejected/`."""
    patches: list[str] = Field(default_factory=list)
    """The files in `ejected/patches/`."""
    dependents: list[str] = Field(default_factory=list)
    """The components whose manifests mount something from `lastgood/`."""


class LeaderReport(Model):
    """An instance that holds its component's Lease."""

    image: str
    """The image that it runs."""
    controllers: list[str] | None = None
    """The controllers that a controller manager has started."""


class NodeStatus(Model):
    """What this node's agent reports."""

    last_heartbeat_time: datetime | None = None
    """When the agent last reported."""
    address: str = ""
    """The server's own address and port."""
    ready: bool = False
    """Whether the real server is ready. A stand-in does not count."""
    current: RevisionRef | None = None
    """The last known good revision."""
    overlay_missing: bool = False
    """Someone replaced the manifest with one that lacks the current revision, which needs a new trial."""
    highest_revision: int = 0
    """The highest number that this node has seen."""
    hold: str = ""
    """Why this node cannot start a trial now; empty if it can."""
    restart_risks: list[str] = Field(default_factory=list)
    """Why the server would not start again: a file that it needs is gone, or would not survive a reboot."""
    warnings: list[ConfigWarning] = Field(default_factory=list)
    """What is legitimate but probably not meant in the current revision, as this node runs it."""
    clients: ClientReport | None = None
    """How real clients fare with the current revision. Unset if they are not watched."""
    restored_by_hand: bool = False
    """Whether an admin restored the current revision on the node, and no trial has replaced it since."""
    trial: TrialReport | None = None
    """The running trial, or else the last one."""
    last_failure: Failure | None = None
    """The last revision that failed here. It stays after a later success."""
    drift: Drift | None = None
    """The latest change to the live manifest that lastgood did not make."""
    keys: KeyRecord | None = None
    """What key safety needs to know of this node."""
    shared: SharedSettings | None = None
    """What the other components must agree with. An older agent leaves it unset."""
    leader: LeaderReport | None = None
    """Set while this node's controller manager or scheduler is the leader, outside a trial."""
    version: VersionReport | None = None
    """The version of Kubernetes. Unset if the image's tag names none, or the agent is older."""
    upgrade_check: UpgradeCheckResult | None = None
    """The answer to the latest check of a version that has ended."""
    base: PublishedBase | None = None
    """For `lastgood diff` without access to the node. An older agent leaves it unset."""
    certificates: NodeCertificates | None = None
    """The certificates of all of the node's components. Only an APIServerNode has them."""
    ejection: EjectionReport | None = None
    """Only an APIServerNode has it. An older agent leaves it unset."""

    @property
    def running(self) -> TrialReport | None:
        """Return the trial in progress, or None. A trial is in progress until it has cleaned up."""
        return self.trial if self.trial and self.trial.step is not Step.DONE else None

    @property
    def stood_in_for(self) -> bool:
        """Return whether the real server is not ready, and a stand-in answers in its place."""
        if self.ready or not (trial := self.running):
            return False
        if trial.stand_in_used is None:
            return released.stand_in_was_used(trial.stand_in)
        return trial.stand_in_used


class ComponentNode(Model):
    """The fields of every kind that stands for one component on one node."""

    metadata: Metadata
    spec: NodeSpec = NodeSpec()
    status: NodeStatus = NodeStatus()

    @model_validator(mode="wrap")
    @classmethod
    def _hold_if_unreadable(cls, document: Any, parse: ModelWrapValidatorHandler[Self]) -> Self:
        """Drop each field that cannot be parsed, and report a hold in its place.

        Every program lists all nodes, so one unreadable node must not make the list fail.
        """
        while True:
            try:
                return parse(document)
            except ValidationError as error:
                path = unreadable_field(error)
                if len(path) < 2 or path[0] not in ("spec", "status") or path[1] not in document[path[0]]:
                    raise
            kind = document.get("kind", "APIServerNode")
            hold = f"this release cannot read {'.'.join(path)} of its {kind}; upgrade lastgood"
            readable = {name: value for name, value in document[path[0]].items() if name != path[1]}
            document = document | {path[0]: readable}
            document["status"] = document.get("status", {}) | {"hold": hold}

    @property
    def pending(self) -> Target | None:
        """Return the target, if the agent has yet to claim it."""
        target, trial = self.spec.target, self.status.trial
        return target if target and target.after == (trial.id if trial else "") else None

    @property
    def busy(self) -> bool:
        """Return whether a trial is pending or running, so that a stand-in may answer at this address."""
        return bool(self.pending or self.status.running)

    @property
    def version_change(self) -> VersionChange | None:
        """Return the change of version that is pending or on trial, if there is one."""
        trying = self.status.running or self.pending
        return trying.version if trying else None

    @property
    def task(self) -> TaskRef | None:
        """Return the task of a maintenance that is pending or on trial, if there is one."""
        trying = self.status.running or self.pending
        return trying.task if trying else None


class APIServerNode(ComponentNode):
    """One control-plane node: the operator writes the spec, and that node's agent the status."""


class ControllerManagerNode(ComponentNode):
    """One node's kube-controller-manager. It exists while there is a ControllerManagerConfig."""


class SchedulerNode(ComponentNode):
    """One node's kube-scheduler. It exists while there is a SchedulerConfig."""

"""APIServerConfig and its siblings: a component's desired configuration, and the status of its rollout."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from lastgood.api.base import Condition, Metadata, Model
from lastgood.api.checks import DeclaredChecks
from lastgood.api.constraints import FILE_NAMES, HAS_ONE_SOURCE, DataKey, NodePath, ObjectName, schema
from lastgood.api.settings import Settings


class KeyRef(Model):
    """One key of an object in lastgood's namespace."""

    name: ObjectName
    """The object's name."""
    key: DataKey
    """The key whose value becomes the file."""


class FileSource(Model):
    """Where a file's content comes from. Set exactly one field."""

    content: str | None = None
    """The file's text. Anyone who can read this resource can read it."""
    config_map_key_ref: KeyRef | None = None
    """A key of a ConfigMap in lastgood's namespace."""
    secret_key_ref: KeyRef | None = None
    """A key of a Secret in lastgood's namespace."""
    host_path: NodePath | None = None
    """A file on each node, copied when a revision reaches that node. It never enters etcd."""


Files = Annotated[dict[str, Annotated[FileSource, schema(**HAS_ONE_SOURCE)]], FILE_NAMES]
AcceptedRisks = Annotated[list[Annotated[str, schema(maxLength=1024)]], schema(maxItems=64)]


class StandIn(StrEnum):
    AUTO = "Auto"
    ALWAYS = "Always"
    NEVER = "Never"


class TrialOptions(Model):
    """How a node runs a trial: the supervised restart that tests a revision and falls back if it fails."""

    startup_timeout_seconds: int = Field(default=120, ge=10, le=1800)
    """How long a new instance may take to start, to get ready, and as a leader to pass its checks."""
    soak_seconds: int = Field(default=10, ge=0, le=3600)
    """How long a new instance must stay ready before its revision becomes the last known good one."""
    drain_seconds: int = Field(default=6, ge=0, le=120)
    """How long the old server may take, at most, to finish its requests after it has closed its port."""
    stand_in: StandIn = StandIn.AUTO
    """Whether a temporary second server, the stand-in, answers clients during the restart. Auto restarts
    without one if memory is short or connections cannot be steered to it. Always refuses the trial in those
    cases."""
    preflight: bool = True
    """Whether to test the new configuration first, in a second instance that can change nothing."""


class RolloutOptions(TrialOptions):
    """How revisions are rolled out to the nodes. Changing this creates no revision."""

    paused: bool = False
    """If true, the operator starts no new trial. A running one finishes, and nodes still fall back."""


class ConfigSpec(Settings):
    """What the component should run with on every control-plane node."""

    files: Files = Field(default_factory=dict)
    """Files by name, such as `audit.yaml` or `policies/pods.yaml`. The server finds them, read-only, under
    /etc/lastgood. At most 1 MiB in all."""
    rollout: RolloutOptions = RolloutOptions()
    """How revisions are rolled out to the nodes. Changing this creates no revision."""
    accept_risks: AcceptedRisks = Field(default_factory=list)
    """Entries that overrule a safety rule's refusal. Copy each from the refusal's message. An entry applies
    to the change that was refused, and again when that revision is put back on after an upgrade."""
    checks: DeclaredChecks = Field(default_factory=list)
    """Your own requests, which a new server must answer as expected. Changing them creates no revision."""
    revision_history_limit: int = Field(default=10, ge=1, le=100)
    """How many revisions to keep, in the API and on each node, in addition to those still in use."""


class FailureReason(StrEnum):
    """How a revision failed on a node."""

    FELL_BACK = "OperandFailedFallback"
    PREFLIGHT_FAILED = "PreflightFailed"
    INSTALLER_FAILED = "InstallerFailed"
    FALLBACK_FAILED = "FallbackFailed"


class TrialSummary(Model):
    """How a trial ended, and how it affected clients. A figure that was not measured is unset."""

    id: str
    """The trial's id, as in the node's own resource."""
    revision: int
    """The revision that was tried."""
    version: str | None = None
    """The version of Kubernetes that was tried, if the trial was part of an upgrade."""
    operation: str | None = None
    """Renew or Restart, if the trial was part of a maintenance."""
    outcome: str
    """How it ended, as in the node's own resource."""
    end_time: datetime
    """When the trial finished its clean-up."""
    unavailable_seconds: float | None = None
    """For how long clients got no answer on this node, or a component with a leader had none."""
    unmeasured_seconds: float | None = None
    """For how long nothing was measured, as while the node restarted."""
    checks_run: int | None = None
    """How many client checks compared the new server with the old one."""
    checks_not_run: list[str] | None = None
    """The client checks that could not run, each with the cause."""


class NodeProgress(Model):
    """The rollout's state on one node. The fields about a failure stay after a later success."""

    node_name: str
    """The name of the node."""
    current_revision: int = 0
    """The revision that the node runs."""
    target_revision: int = 0
    """The revision that the node is installing; 0 if none."""
    hold: str | None = None
    """Why the node cannot start a trial now."""
    drift: str | None = None
    """What lastgood did about the latest outside change to the manifest, such as an upgrade or an edit."""
    drift_changes: list[str] | None = None
    """What that outside change altered in the manifest."""
    stand_in: str | None = None
    """Whether a stand-in answered clients during the node's latest trial, and if not, why."""
    restart_risks: list[str] | None = None
    """Why the node's server would fail to start if it restarted. Unset if the agent does not check this."""
    last_trial: TrialSummary | None = None
    """The last trial that ended on this node. It stays while the next one runs."""
    last_failed_revision: int | None = None
    """The last revision that failed on this node."""
    last_failed_reason: FailureReason | None = None
    """How that revision failed."""
    last_failed_revision_errors: list[str] | None = None
    """What went wrong, quoted from the server's log where possible."""
    last_failed_time: datetime | None = None
    """When that revision failed."""
    last_fallback_count: int | None = None
    """How often this node fell back from that revision."""


class Waiting(Model):
    """Since when the rollout has made no progress. The deadline for Stalled counts from then."""

    state: str
    """A digest of the rollout's state. A change of it counts as progress."""
    since: datetime
    """When the digest last changed."""


class ConfigWarning(Model):
    """Something about a configuration that is legitimate, but probably not meant. It stops nothing."""

    reason: str
    """What it is, as one word for programs."""
    message: str
    """What follows from it, and how to fix it."""


class ConfigStatus(Model):
    """The state of the rollout."""

    observed_generation: int = -1
    """The generation that this status is about."""
    latest_available_revision: int = 0
    """The newest revision."""
    latest_available_revision_reason: str = ""
    """Why the newest revision was created."""
    ready_replicas: int = 0
    """On how many nodes the component is ready."""
    node_statuses: list[NodeProgress] = Field(default_factory=list)
    """One entry for each control-plane node."""
    warnings: list[ConfigWarning] = Field(default_factory=list)
    """What is legitimate but probably not meant in the configuration that any node runs. Each is listed
    once; the nodes' own resources show where it applies."""
    waiting: Waiting | None = None
    """Since when the rollout has made no progress. Unset while it waits for nothing."""
    conditions: list[Condition] = Field(default_factory=list)
    """Available, Progressing and Degraded, and also Ready and Stalled for tools that use kstatus."""


class ComponentConfig(Model):
    """The fields of every kind of config. The CRD of a component with a leader lacks those of a server."""

    metadata: Metadata
    spec: ConfigSpec = ConfigSpec()
    status: ConfigStatus = ConfigStatus()


class APIServerConfig(ComponentConfig):
    """What every kube-apiserver of this cluster should run with. There is one, named `cluster`."""


class ControllerManagerConfig(ComponentConfig):
    """What every kube-controller-manager of this cluster should run with. There is at most one, named
    `cluster`. Without it, lastgood leaves that component alone."""


class SchedulerConfig(ComponentConfig):
    """What every kube-scheduler of this cluster should run with. There is at most one, named `cluster`.
    Without it, lastgood leaves that component alone."""

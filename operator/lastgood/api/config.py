"""APIServerConfig: what should run, and how the rollout stands."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from lastgood.api.base import Condition, Metadata, Model
from lastgood.api.constraints import FILE_NAMES, HAS_ONE_SOURCE, DataKey, NodePath, ObjectName, schema
from lastgood.api.settings import Settings


class KeyRef(Model):
    """One key of an object in lastgood's namespace."""

    name: ObjectName
    """The object's name."""
    key: DataKey
    """The key whose value becomes the file."""


class FileSource(Model):
    """Where a file comes from: exactly one of these."""

    content: str | None = None
    """The file itself. Anyone who can read this resource can read it."""
    config_map_key_ref: KeyRef | None = None
    """A key of a ConfigMap in lastgood's namespace."""
    secret_key_ref: KeyRef | None = None
    """A key of a Secret in lastgood's namespace."""
    host_path: NodePath | None = None
    """A file on each node, copied when a revision reaches that node. It never enters etcd."""


Files = Annotated[dict[str, Annotated[FileSource, schema(**HAS_ONE_SOURCE)]], FILE_NAMES]


class StandIn(StrEnum):
    AUTO = "Auto"
    ALWAYS = "Always"
    NEVER = "Never"


class TrialOptions(Model):
    """How a node tries a revision."""

    startup_timeout_seconds: int = Field(default=120, ge=10, le=1800)
    """How long a new server may take to start, and then again to get ready."""
    soak_seconds: int = Field(default=10, ge=0, le=3600)
    """How long a new server must stay ready before it is promoted."""
    drain_seconds: int = Field(default=6, ge=0, le=120)
    """How long the old server may take, at most, to finish its requests after it has closed its port."""
    stand_in: StandIn = StandIn.AUTO
    """Whether a second server answers during the swap. Auto goes without where memory is short or
    steering does not work; Always refuses to."""
    preflight: bool = True
    """Whether to start the new configuration beside the running server first, cut off from etcd."""


class RolloutOptions(TrialOptions):
    """How revisions reach the nodes. A change here cuts no revision."""

    paused: bool = False
    """Start no further trial. One that is running ends as usual."""


class ConfigSpec(Settings):
    """What every kube-apiserver should run with."""

    files: Files = Field(default_factory=dict)
    """Files by name, such as `audit.yaml` or `policies/pods.yaml`. The server finds them, read-only, under
    /etc/lastgood. At most 1 MiB in all."""
    rollout: RolloutOptions = RolloutOptions()
    """How revisions reach the nodes. A change here cuts no revision."""
    accept_risks: Annotated[list[Annotated[str, schema(maxLength=1024)]], schema(maxItems=64)] = Field(
        default_factory=list
    )
    """Entries that overrule a refusal, as the refusal spells them. Each is bound to one change."""
    revision_history_limit: int = Field(default=10, ge=1, le=100)
    """How many revisions to keep, in the API and on each node, beside those still in use."""


class FailureReason(StrEnum):
    """How a revision failed on a node."""

    FELL_BACK = "OperandFailedFallback"
    PREFLIGHT_FAILED = "PreflightFailed"
    INSTALLER_FAILED = "InstallerFailed"
    FALLBACK_FAILED = "FallbackFailed"


class TrialSummary(Model):
    """How a trial ended, and what clients met. A figure that the node did not measure is unset."""

    id: str
    """The trial's id, as in the APIServerNode."""
    revision: int
    """The revision that was tried."""
    outcome: str
    """How it ended, as in the APIServerNode."""
    end_time: datetime
    """When it had cleaned up."""
    unavailable_seconds: float | None = None
    """For how long clients got no answer on this node."""
    unmeasured_seconds: float | None = None
    """For how long nothing was measured, as while the node restarted."""
    checks_run: int | None = None
    """How many client checks judged the revision."""
    checks_not_run: list[str] | None = None
    """The checks that could not, each with its cause."""


class NodeProgress(Model):
    """Where one node stands. The fields of a failure stay after a later success."""

    node_name: str
    """The node."""
    current_revision: int = 0
    """The revision that it runs."""
    target_revision: int = 0
    """The revision that it is installing; 0 if none."""
    hold: str | None = None
    """Why it cannot start a trial now."""
    drift: str | None = None
    """What became of the latest change to its manifest that lastgood did not make."""
    drift_changes: list[str] | None = None
    """What that change was."""
    stand_in: str | None = None
    """Whether a stand-in answered during its latest trial, and why not if none did."""
    restart_risks: list[str] | None = None
    """Why its server would not start again. Unset if its agent does not look."""
    last_trial: TrialSummary | None = None
    """The last trial that ended here. It stays while the next one runs."""
    last_failed_revision: int | None = None
    """The last revision that failed here."""
    last_failed_reason: FailureReason | None = None
    """How it failed."""
    last_failed_revision_errors: list[str] | None = None
    """What went wrong, in the server's own words where it left any."""
    last_failed_time: datetime | None = None
    """When it failed."""
    last_fallback_count: int | None = None
    """How often this node fell back from that revision."""


class Waiting(Model):
    """How long the rollout has stood still. It stalls by a deadline that runs from here."""

    state: str
    """A digest of what would count as progress."""
    since: datetime
    """When that last changed."""


class ConfigStatus(Model):
    """How the rollout stands."""

    observed_generation: int = -1
    """The generation that this status is about."""
    latest_available_revision: int = 0
    """The newest revision."""
    latest_available_revision_reason: str = ""
    """Why it was cut."""
    ready_replicas: int = 0
    """How many servers are ready."""
    node_statuses: list[NodeProgress] = Field(default_factory=list)
    """One entry for each control-plane node."""
    waiting: Waiting | None = None
    """How long the rollout has stood still; unset while it waits for nothing."""
    conditions: list[Condition] = Field(default_factory=list)
    """Available, Progressing and Degraded; Ready and Stalled as kstatus reads them."""


class APIServerConfig(Model):
    """What every kube-apiserver of this cluster should run with. There is one, named `cluster`."""

    metadata: Metadata
    spec: ConfigSpec = ConfigSpec()
    status: ConfigStatus = ConfigStatus()

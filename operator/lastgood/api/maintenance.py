"""ControlPlaneMaintenance: a request to renew certificates, restart components or eject, and its state."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from lastgood.api.base import Condition, Metadata, Model
from lastgood.api.config import AcceptedRisks, Waiting
from lastgood.api.constraints import ObjectName, schema

ComponentName = Annotated[str, schema(enum=["kube-apiserver", "kube-controller-manager", "kube-scheduler"])]


class Operation(StrEnum):
    RENEW = "Renew"
    RESTART = "Restart"
    # The steps of an eject, in order.
    COPY = "Copy"  # the files and keys out of lastgood's folder
    MOVE = "Move"  # a manifest to the copies
    UPLOAD = "Upload"  # kubeadm's configuration; the operator does this itself
    VERIFY = "Verify"  # that kubeadm renders what runs


RESTARTING = (Operation.RESTART, Operation.MOVE)
_NOUNS = {Operation.RENEW: "renewal", Operation.VERIFY: "verification"}


class TaskRef(Model):
    """The task of a maintenance that a node is to carry out. The revision stays the same."""

    id: str
    """Identifies the request, and the task in it."""
    operation: Operation
    """What to do."""
    due: list[str] = Field(default_factory=list)
    """The certificates for whose sake it renews. If there are any, no certificate is replaced by one that
    expires earlier, and none at all unless these would last longer."""


class MaintenanceSpec(Model):
    """What to do once. Every change of the spec is a new request."""

    renew_certificates: bool = False
    """Renew kubeadm's certificates, and restart what does not load the new ones by itself."""
    only_if_due: bool = False
    """Renew only on nodes where a certificate is due, and never to an earlier expiry."""
    restart: Annotated[list[ComponentName], schema(maxItems=3)] = Field(default_factory=list)
    """The components to restart in any case, with nothing changed."""
    nodes: Annotated[list[ObjectName], schema(maxItems=64)] = Field(default_factory=list)
    """The nodes to do it on. Empty means all control-plane nodes."""
    eject: bool = False
    """Hand everything back to kubeadm, on all nodes; the fields above are then ignored. Unless that fails,
    lastgood rolls nothing out and renews nothing until this object is deleted."""
    accept_risks: AcceptedRisks = Field(default_factory=list)
    """Entries that overrule the refusal of a restart. Copy each from the refusal's message."""
    reason: Annotated[str, schema(maxLength=1024)] = ""
    """Any text. Change it to do the same again."""


class TaskState(StrEnum):
    PENDING = "Pending"
    DONE = "Done"
    SKIPPED = "Skipped"
    FAILED = "Failed"


class Task(Model):
    """One step of the request, on one node."""

    node_name: str
    """The name of the node. Empty for the update of kubeadm's configuration."""
    operation: Operation
    """What is done."""
    component: str = ""
    """The component that is restarted."""
    state: TaskState = TaskState.PENDING
    """How it stands."""
    message: str = ""
    """How it ended."""

    def __str__(self) -> str:
        if self.operation is Operation.UPLOAD:
            return "the update of kubeadm-config"
        what = _NOUNS.get(self.operation, self.operation.lower())
        what += f" of {self.component}" if self.component else ""
        return f"the {what} on {self.node_name}"


class MaintenanceStatus(Model):
    """The state of the latest request."""

    observed_generation: int = -1
    """The generation that this status is about."""
    tasks: list[Task] = Field(default_factory=list)
    """The steps, in order. A node that joins later gets none."""
    waiting: Waiting | None = None
    """Since when the present task has made no progress. Unset once the request has ended."""
    conditions: list[Condition] = Field(default_factory=list)
    """Ready, Progressing and Stalled. A stalled request has ended, and nothing more is done for it."""


class ControlPlaneMaintenance(Model):
    """The latest request to renew certificates, restart components or eject. There is at most one, named
    `cluster`. `lastgood certs renew`, `lastgood restart`, `lastgood eject` and automatic renewal write it."""

    metadata: Metadata
    spec: MaintenanceSpec = MaintenanceSpec()
    status: MaintenanceStatus = MaintenanceStatus()

    @property
    def is_observed(self) -> bool:
        return self.status.observed_generation == self.metadata.generation

    @property
    def end(self) -> Condition | None:
        """Return the condition Ready or Stalled once the request has ended, and None until then."""
        ends = (
            each for each in self.status.conditions if each.type != "Progressing" and each.status == "True"
        )
        return next(ends, None) if self.is_observed else None

    @property
    def has_ejected(self) -> bool:
        """Return whether an eject is under way or done, so that nothing may use lastgood's folder again."""
        return self.spec.eject and not (self.end and self.end.type == "Stalled")

"""ControlPlaneVersion: the version of Kubernetes that the control plane should run."""

from typing import Annotated

from pydantic import Field

from lastgood.api.base import Condition, Metadata, Model
from lastgood.api.config import AcceptedRisks, ConfigWarning, Waiting
from lastgood.api.constraints import schema
from lastgood.api.release import PATTERN

ReleaseName = Annotated[str, schema(pattern=PATTERN, maxLength=16)]


class VersionSpec(Model):
    """The version of kube-apiserver, kube-controller-manager and kube-scheduler."""

    version: ReleaseName
    """The release to run, such as v1.34.3. A new minor version emulates the old one until it is finalized.
    Until then, setting this back undoes the upgrade."""
    finalize: ReleaseName | None = None
    """Set this to the same release to end the emulation, which cannot be undone. It names the release, so
    that it cannot carry over to the next upgrade."""
    accept_risks: AcceptedRisks = Field(default_factory=list)
    """Entries that overrule a refusal. Copy each from the refusal's message."""
    retry: Annotated[str, schema(maxLength=256)] = ""
    """Any text. Change it to try again a version that has failed."""


class InstanceVersion(Model):
    """The version of one component on one node."""

    node_name: str
    """The name of the node."""
    component: str
    """The name of the component."""
    version: str = ""
    """The release that it runs. Empty until its agent has reported that."""
    emulated_version: str = ""
    """The minor version that lastgood makes it emulate."""


class RemainingStep(Model):
    """A part of an upgrade that is left to the admin."""

    name: str
    """Which part: kubeadm, certificates, etcd or kubelets."""
    message: str
    """Where to run the commands, and what they do."""
    commands: list[str]
    """What to run, as root."""


class VersionStatus(Model):
    """The state of the upgrade."""

    observed_generation: int = -1
    """The generation that this status is about."""
    version: str = ""
    """The release that every instance runs. Empty while they differ."""
    emulated_version: str = ""
    """The minor version that some instance still emulates."""
    rollback_version: str = ""
    """The value of spec.version that undoes the upgrade. Empty if none does."""
    instances: list[InstanceVersion] = Field(default_factory=list)
    """One entry for each component on each control-plane node."""
    warnings: list[ConfigWarning] = Field(default_factory=list)
    """What to put right before finalizing."""
    remaining_steps: list[RemainingStep] = Field(default_factory=list)
    """What is left to do by hand after the upgrade, in order."""
    waiting: Waiting | None = None
    """Since when the upgrade has made no progress. Unset while it waits for nothing."""
    conditions: list[Condition] = Field(default_factory=list)
    """Ready, Progressing and Stalled."""


class ControlPlaneVersion(Model):
    """The version of Kubernetes that this cluster's control plane should run. There is at most one, named
    `cluster`. Without it, lastgood changes no version."""

    metadata: Metadata
    spec: VersionSpec
    status: VersionStatus = VersionStatus()

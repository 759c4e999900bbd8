"""The part of a node's resources that is about the version of Kubernetes."""

from datetime import datetime

from pydantic import Field

from lastgood.api.base import Model
from lastgood.api.config import ConfigWarning, FailureReason
from lastgood.api.release import Release, minor_of


class ComponentVersion(Model):
    """The version that one instance runs."""

    binary: str
    """The release in its image's tag, such as v1.34.3."""
    emulated: str = ""
    """The minor version that lastgood makes it emulate, such as 1.33. Empty if there is none."""

    @property
    def release(self) -> Release:
        return Release.parse(self.binary) or Release(0, 0)

    @property
    def effective_minor(self) -> int:
        """Return the minor version that it behaves as, by which version skew is judged."""
        return minor_of(self.emulated) or self.release.minor

    def __str__(self) -> str:
        return f"{self.binary} emulating {self.emulated}" if self.emulated else self.binary


class VersionChange(Model):
    """What a trial of another version changes. The revision stays the same."""

    before: ComponentVersion
    """What the instance runs, and falls back to."""
    after: ComponentVersion
    """What it tries. If the two are equal, the trial restarts nothing, and only ends probation."""
    terms: str
    """A digest of the spec's version, acceptRisks and retry. A failure counts until it changes."""
    generation: int = 0
    """The generation of the ControlPlaneVersion that asked for it."""

    @property
    def goes_back(self) -> bool:
        return self.after.release < self.before.release

    @property
    def finalizes(self) -> bool:
        """Return whether the instance begins to behave as a later minor version."""
        return self.after.effective_minor > self.before.effective_minor

    @property
    def skips_emulation(self) -> bool:
        return self.finalizes and not self.before.emulated


class VersionFailure(Model):
    """A trial of another version that failed or was refused."""

    change: VersionChange
    """What was tried."""
    reason: FailureReason | None = None
    """How it failed. Unset if it was refused."""
    message: str
    """What went wrong."""


class VersionReport(Model):
    """Which version an instance runs, and which it can return to."""

    running: ComponentVersion
    """The version of the last known good manifest."""
    manifest: str
    """Identifies that manifest. A check is valid only for the manifest that it was made from."""
    earlier: list[str] = Field(default_factory=list)
    """The releases that lastgood upgraded it from, and whose manifests the node keeps. Newest first."""
    finalize_begun: bool = False
    """Whether this binary has been started without emulation, even if that trial failed."""
    fallback: ComponentVersion | None = None
    """The other version that it falls back to, if it keeps crashing during probation."""
    failure: VersionFailure | None = None
    """The last trial of another version that did not pass."""


class UpgradeCheck(Model):
    """A request to check a version for all components of a node, with no restart."""

    version: ComponentVersion
    """What they are to run."""
    terms: str
    """Identifies the generation of the ControlPlaneVersion that asked for it."""
    attempt: int = 1
    """Counts up each time that the same check is asked for."""
    accept_risks: list[str] = Field(default_factory=list)
    """The refusals that the admin has overruled."""


class UpgradeCheckResult(Model):
    """A node's answer to a check of a version."""

    request: UpgradeCheck
    """What was asked."""
    time: datetime
    """When the check ended."""
    manifests: dict[str, str] = Field(default_factory=dict)
    """The manifest of each component that was checked."""
    problems: list[str] = Field(default_factory=list)
    """Why the node cannot take the version, each with the fix. Empty if it can."""
    cannot_emulate: str = ""
    """Why emulation is not supported with this node's configuration. It was then checked without."""
    warnings: list[ConfigWarning] = Field(default_factory=list)
    """What finalizing would take away from clients."""

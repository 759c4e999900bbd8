"""The version of Kubernetes in a manifest, and the marks that an upgrade leaves in a base."""

from lastgood.api.base import GROUP
from lastgood.api.node_version import ComponentVersion
from lastgood.api.release import Release, minor_of
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Manifest
from lastgood.manifest.risk import Risk, RuleRefusal, entry_of

EMULATION_FLAG = "emulated-version"
EMULATION_ANNOTATION = f"{GROUP}/emulation"  # tells lastgood's flag from one that the admin has set
# kubeadm drops this when it writes a manifest, so that nothing can roll its upgrades back.
UPGRADED_FROM_ANNOTATION = f"{GROUP}/upgraded-from"

_ENDS_EMULATION = Risk(
    EMULATION_FLAG,
    f"it would change the --{EMULATION_FLAG} that keeps the way back from an upgrade open",
    "Finalize the upgrade or roll it back first",
)


def _split(image: str) -> tuple[str, str]:
    """Return an image's repository and its tag, without any digest."""
    name = image.partition("@")[0]
    repository, colon, tag = name.rpartition(":")
    return (repository, tag) if colon and "/" not in tag else (name, "")


def release_of(manifest: Manifest) -> Release | None:
    return Release.parse(_split(manifest.image)[1])


def repository_of(manifest: Manifest) -> str:
    return _split(manifest.image)[0]


def own_emulation(manifest: Manifest) -> str:
    """Return the minor version that lastgood's own flag makes it emulate, or an empty string."""
    marked = manifest.annotations.get(EMULATION_ANNOTATION, "")
    return marked if manifest.flags.get(EMULATION_FLAG) == [marked] else ""


def under_own_emulation(found: list[RuleRefusal], change: str, *, is_overridden: bool) -> list[RuleRefusal]:
    """Return the rules' refusals as they apply to lastgood's own flag: it may stay, and must not change."""
    others = [each for each in found if each.entry != entry_of(EMULATION_FLAG, change)]
    return [*others, _ENDS_EMULATION.refusal(change)] if is_overridden else others


def version_of(manifest: Manifest) -> ComponentVersion | None:
    """Return the version that a manifest runs, or None if its image's tag names no release."""
    if not (release := release_of(manifest)):
        return None
    emulated = own_emulation(manifest)
    # A node that joins with lastgood's patches may be told to emulate the version that it is.
    is_older = (minor_of(emulated) or release.minor) < release.minor
    return ComponentVersion(binary=str(release), emulated=emulated if is_older else "")


def effective_minor(manifest: Manifest) -> int | None:
    """Return the minor version that it behaves as, whoever has set its emulation."""
    emulated = (item.removeprefix("kube=") for item in EffectiveConfig(manifest.flags).items(EMULATION_FLAG))
    return next(filter(None, map(minor_of, (*emulated, _split(manifest.image)[1]))), None)


def ended_emulation(old: Manifest, new: Manifest) -> int | None:
    """Return the minor version that `new` behaves as, if `old` runs its binary with lastgood's emulation."""
    version = version_of(old)
    has_ended = version and version.emulated and effective_minor(new) == version.release.minor
    return version.release.minor if version and has_ended else None


def emulating(base: Manifest, emulated: str) -> Manifest:
    """Return the base with lastgood's flag set to this minor version, or without it if that is empty."""
    result = base.copy()
    if emulated or own_emulation(base):
        result.set_flags({EMULATION_FLAG: [emulated] if emulated else []})
    result.annotate(EMULATION_ANNOTATION, emulated or None)
    return result


def with_release(base: Manifest, release: Release) -> Manifest:
    """Return the base with another tag on its image, and nothing else changed."""
    result = base.copy()
    result.container["image"] = f"{repository_of(base)}:{release}"
    return result

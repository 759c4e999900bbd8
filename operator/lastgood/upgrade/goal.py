"""Which version the instances are to run next, and whether version skew and their history allow it."""

from collections.abc import Iterator, Mapping, Sequence

from lastgood.api.config import ConfigWarning
from lastgood.api.node_version import ComponentVersion
from lastgood.api.release import Release, series
from lastgood.common.text import few
from lastgood.rollout.steps import Reason
from lastgood.upgrade.state import Instance
from lastgood.upgrade.steps import Decision, UpgradeReason, stall

OLDEST_TARGET = 32  # the first minor version that can emulate the one before
KUBELET_MINORS = 3  # how far a kubelet may be behind the servers


def committed_minor(instances: Sequence[Instance]) -> int:
    """Return the latest minor version that any server has behaved as. There is no way back below it."""
    return max(
        each.version.release.minor if each.report.finalize_begun else each.version.effective_minor
        for each in instances
        if each.is_server
    )


def goal_of(instances: Sequence[Instance], release: Release, *, may_finalize: bool) -> ComponentVersion:
    """Return what all instances are to run next. Finalizing begins only once all run the new binary."""
    committed, final = committed_minor(instances), ComponentVersion(binary=str(release))
    if release.minor <= committed or (
        may_finalize and all(each.version.release == release for each in instances)
    ):
        return final
    return final.changed(emulated=series(committed))


def is_finalizing(instances: Sequence[Instance]) -> bool:
    """Return whether some server has run without emulation, while some server still runs with it."""
    committed = committed_minor(instances)
    return any(
        each.is_server and each.version.emulated and each.version.effective_minor < committed
        for each in instances
    )


def can_return_to(instances: Sequence[Instance], release: Release) -> bool:
    """Return whether every instance that is newer than this release can go back to it."""
    was_run = any(str(release) in (each.version.binary, *each.report.earlier) for each in instances)
    return release.minor >= committed_minor(instances) and all(
        str(release) in each.report.earlier or (was_run and bool(each.version.emulated))
        for each in instances
        if each.version.release > release
    )


def rollback_release(instances: Sequence[Instance]) -> Release | None:
    """Return the release that undoes the latest upgrade, if that is still possible."""
    earlier = (Release.parse(name) for each in instances for name in each.report.earlier[:1])
    return max((each for each in earlier if each and can_return_to(instances, each)), default=None)


def refusal(
    instances: Sequence[Instance], release: Release, kubelets: Mapping[str, Release]
) -> Decision | None:
    """Return a stall if the control plane may not move to this release. None of these can be overruled."""
    committed = committed_minor(instances)
    ahead = [each for each in instances if each.version.release > release]
    lowest = min(instances, key=lambda each: each.version.effective_minor)
    if ahead and not can_return_to(instances, release):
        return _no_way_back(ahead, release, committed)
    if not ahead and release.minor < OLDEST_TARGET:
        message = (
            f"lastgood upgrades to {series(OLDEST_TARGET)} and later. Use `kubeadm upgrade` for {release}"
        )
        return stall(UpgradeReason.UNSUPPORTED, message)
    if release.minor > lowest.version.effective_minor + 1:
        next_minor = series(lowest.version.effective_minor + 1)
        fix = f"Finalize {lowest.version.binary}" if lowest.version.emulated else f"Upgrade to {next_minor}"
        message = f"{lowest} runs {lowest.version}, and an upgrade to {release} would skip a minor version"
        return stall(UpgradeReason.VERSION_SKEW, f"{message}. {fix} first")
    if newer := _kubelets_outside(kubelets, 0, release.minor):
        message = f"a kubelet must not be newer than the servers, so {release} is too old for {newer}"
        return stall(UpgradeReason.VERSION_SKEW, f"{message}. Downgrade or remove those nodes first")
    return None


def kubelet_refusal(
    instances: Sequence[Instance], goal: ComponentVersion, kubelets: Mapping[str, Release]
) -> Decision | None:
    """Return a stall if the servers would leave a kubelet too far behind."""
    minor = goal.effective_minor
    if minor > committed_minor(instances) and (message := _too_old(kubelets, minor)):
        return stall(UpgradeReason.VERSION_SKEW, message)
    return None


def kubelet_warnings(goal: ComponentVersion, kubelets: Mapping[str, Release]) -> Iterator[ConfigWarning]:
    """Yield what the kubelets' versions will keep from being finalized or undone."""
    if not goal.emulated:
        return
    if message := _too_old(kubelets, goal.release.minor):
        yield ConfigWarning(reason="KubeletTooOld", message=f"the upgrade cannot be finalized yet: {message}")
    if newer := _kubelets_outside(kubelets, 0, goal.effective_minor):
        yield ConfigWarning(
            reason="KubeletTooNew",
            message=f"the servers behave as {goal.emulated}, which does not support the kubelets of {newer}, "
            "and those prevent a rollback. Upgrade kubelets only after finalizing",
        )


def _too_old(kubelets: Mapping[str, Release], minor: int) -> str:
    oldest = minor - KUBELET_MINORS
    names = _kubelets_outside(kubelets, oldest, None)
    return (
        names
        and f"{series(minor)} needs kubelets of {series(oldest)} or later. Upgrade those of {names} first"
    )


def _kubelets_outside(kubelets: Mapping[str, Release], lowest: int, highest: int | None) -> str:
    found = sorted(kubelets.items())
    return few(
        [f"{name} ({each})" for name, each in found if not lowest <= each.minor <= (highest or each.minor)]
    )


def _no_way_back(ahead: Sequence[Instance], release: Release, committed: int) -> Decision:
    newest = max(ahead, key=lambda each: each.version.release)
    fix = f"Set spec.version to {newest.version.binary}, or delete the ControlPlaneVersion"
    if release.minor < committed:
        return stall(
            UpgradeReason.FINALIZED,
            f"there is no way back to {release}: the upgrade to {series(committed)} is finalized, since "
            "a server has run without emulation, and may have stored what "
            f"{series(release.minor)} cannot read. {fix}",
        )
    return stall(
        Reason.NODES_AHEAD,
        f"{newest} runs {newest.version}, and lastgood goes back only to a version that it has itself "
        f"upgraded from, which {release} is not. {fix}",
    )

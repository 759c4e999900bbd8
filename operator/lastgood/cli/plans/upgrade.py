"""What `lastgood upgrade` writes, and the plan that it shows first. Pure."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lastgood.api.node_version import ComponentVersion
from lastgood.api.release import Release, series
from lastgood.api.version import VersionSpec
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.common.text import some
from lastgood.upgrade import goal as goals
from lastgood.upgrade.state import Instance


class UpgradeRequest(NamedTuple):
    release: Release | None = None
    rollback: bool = False
    finalize: bool = False


class UpgradePlan(NamedTuple):
    release: Release
    finalizes: bool
    """Whether spec.finalize is set, so that the admin must confirm."""
    lines: Sequence[str]
    """Empty if the instances run the version already."""


def plan(
    request: UpgradeRequest,
    spec: VersionSpec | None,
    instances: Sequence[Instance],
    kubelets: Mapping[str, Release],
) -> UpgradePlan:
    """Return the plan, or fail if the operator would refuse it outright."""
    release = _release_for(request, spec, instances)
    first = goals.goal_of(instances, release, may_finalize=request.finalize)
    last = first.changed(emulated="") if request.finalize else first
    if all(each.version == last for each in instances):
        return UpgradePlan(release, False, [])
    if refusal := goals.refusal(instances, release, kubelets) or goals.kubelet_refusal(
        instances, last, kubelets
    ):
        raise CommandFailed(refusal.message, Exit.NO)
    finalizes = request.finalize and any(each.version.effective_minor < release.minor for each in instances)
    return UpgradePlan(release, finalizes, _lines(instances, first, last))


def _release_for(request: UpgradeRequest, spec: VersionSpec | None, instances: Sequence[Instance]) -> Release:
    if request.release:
        return request.release
    newest, desired = (
        max(each.version.release for each in instances),
        Release.parse(spec.version if spec else ""),
    )
    if request.finalize:
        if desired and desired < newest and goals.can_return_to(instances, desired):
            raise CommandFailed(
                f"a rollback to {desired} is under way; to finalize {newest}, name it", Exit.NO
            )
        return max(desired or newest, newest)
    if desired and desired < newest and goals.can_return_to(instances, desired):
        return desired  # the rollback is under way
    if desired and desired > newest:
        return newest  # no instance has moved yet, or all were taken back
    earlier = (Release.parse(name) for each in instances for name in each.report.earlier[:1])
    if not (release := goals.rollback_release(instances) or max(filter(None, earlier), default=None)):
        raise CommandFailed(
            f"there is nothing to roll back: the manifests of {newest} are not from lastgood's upgrade",
            Exit.NO,
        )
    return release


def _lines(instances: Sequence[Instance], first: ComponentVersion, last: ComponentVersion) -> list[str]:
    now = some(list(dict.fromkeys(str(each.version) for each in instances)))
    nodes = some(sorted({each.node.name for each in instances}))
    goes_back = any(each.version.release > first.release for each in instances)
    order = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"][:: -1 if goes_back else 1]
    steps = [
        f"Check {nodes}. That restarts nothing.",
        f"Restart {', then '.join(order)} as {first}, one trial at a time.",
        *([f"Restart them once more as {last}, with no emulation."] if last != first else []),
    ]
    numbered = [f"  {number}. {step}" for number, step in enumerate(steps, 1)]
    return [f"From {now} to {last}:", *numbered, _way_back(instances, last, goes_back=goes_back)]


def _way_back(instances: Sequence[Instance], goal: ComponentVersion, *, goes_back: bool) -> str:
    oldest = min(each.version.effective_minor for each in instances)
    if goes_back:
        return "What was written meanwhile stays readable, and you can upgrade again."
    if goal.effective_minor > oldest:
        return f"This cannot be undone: from the first server on, there is no way back to {series(oldest)}."
    until = "until you finalize it" if goal.emulated else "until kubeadm next rewrites the manifests"
    return f"A failure takes everything back, and `lastgood upgrade --rollback` undoes it {until}."

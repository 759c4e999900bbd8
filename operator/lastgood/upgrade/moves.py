"""Chooses the next instance to move to a version, in the order that version skew demands."""

from collections.abc import Sequence
from dataclasses import replace

from lastgood.api.config import ConfigSpec
from lastgood.api.node import Outcome, RevisionRef, Target
from lastgood.api.node_version import ComponentVersion, VersionChange
from lastgood.common.text import sentences
from lastgood.rollout.advance import check_preconditions, pause_without_verdict
from lastgood.rollout.state import trial_checks, trial_options
from lastgood.rollout.steps import Phase, Reason
from lastgood.upgrade.state import Instance, Upgrade
from lastgood.upgrade.steps import AnyReason, Assign, Decision, UpgradeReason, wait


def move(
    upgrade: Upgrade, goal: ComponentVersion, behind: Sequence[Instance], *, after_failure: bool = False
) -> Decision:
    """Return the decision to start the next trial, or to wait until it can start. No trial may be running."""
    instance = _next(goal, behind)
    if server := _may_fall_below(upgrade, goal, instance):
        if not server.node.status.ready:
            return wait(f"{server} is not ready, and may yet fall back to {server.report.fallback}")
        message = f"ending the probation of {server}, so that it cannot fall back to {server.report.fallback}"
        target = _target(upgrade, server, server.version, 1)
        return Decision(
            Phase.PROGRESSING,
            UpgradeReason.FINALIZING,
            message,
            [Assign(server.fleet.component, server.node, target)],
        )
    if _spec_of(upgrade, instance).rollout.paused:
        kind = instance.fleet.component.config.__name__
        return Decision(Phase.PAUSED, Reason.PAUSED, f"{instance} waits until the {kind} is no longer paused")
    if not (preconditions := check_preconditions(instance.fleet, instance.node)).ok:
        return wait(f"{instance} cannot start its trial: {preconditions.message}")
    attempts = _attempts_without_verdict(upgrade, instance, goal)
    if pause := _back_off(instance, attempts):
        return pause
    target = _target(upgrade, instance, goal, attempts + 1)
    reason = reason_of(_change(upgrade, instance, goal), after_failure=after_failure)
    actions = [Assign(instance.fleet.component, instance.node, target)]
    return Decision(Phase.PROGRESSING, reason, f"asking {instance} to try {goal}", actions)


def reason_of(change: VersionChange, *, after_failure: bool) -> AnyReason:
    if change.goes_back:
        return Reason.TAKING_BACK if after_failure else UpgradeReason.ROLLING_BACK
    return (
        UpgradeReason.FINALIZING if change.before.binary == change.after.binary else UpgradeReason.UPGRADING
    )


def _next(goal: ComponentVersion, behind: Sequence[Instance]) -> Instance:
    """Return the instance that goes next: the servers first on the way up, and last on the way back.

    Within a component, one that is not ready goes first, since the others would wait for it. So does a
    broken server on the way back: the others on its node need it, and they do not behave as a later version.
    """
    ahead = [each for each in behind if each.version.release > goal.release]
    broken = [each for each in ahead if each.is_server and each.fleet.broken(each.node)]
    ordered = broken or ahead[::-1] or list(behind)
    return min(
        (each for each in ordered if each.component == ordered[0].component),
        key=lambda each: each.node.status.ready,
    )


def _may_fall_below(upgrade: Upgrade, goal: ComponentVersion, moving: Instance) -> Instance | None:
    """Return a server whose probation must end before this instance stops behaving as the old version.

    Once one server has, none may return to the old binary. Once another component has, none may return to
    emulation either.
    """
    if goal.effective_minor <= moving.version.effective_minor:
        return None
    for each in upgrade.instances:
        if each.is_server and each != moving and (fallback := each.report.fallback):
            minor = fallback.release.minor if moving.is_server else fallback.effective_minor
            if minor < goal.effective_minor:
                return each
    return None


def _spec_of(upgrade: Upgrade, instance: Instance) -> ConfigSpec:
    config = upgrade.configs.get(instance.component)
    return config.spec if config else ConfigSpec()


def _attempts_without_verdict(upgrade: Upgrade, instance: Instance, goal: ComponentVersion) -> int:
    target, trial = instance.node.spec.target, instance.node.status.trial
    if not (target and trial and trial.id == target.id and target.version):
        return 0
    is_same = (target.version.after, target.version.terms) == (goal, upgrade.terms)
    return target.attempt if is_same and trial.outcome is not Outcome.PROMOTED else 0


def _back_off(instance: Instance, attempts: int) -> Decision | None:
    """Return a decision to wait after attempts without a verdict, or None if the next one is due."""
    if not attempts or not (trial := instance.node.status.trial):
        return None
    seconds, slowly = pause_without_verdict(attempts)
    if instance.fleet.seen(instance.node).seconds_since_trial >= seconds:
        return None
    message = sentences(
        f"attempt {attempts} of {instance} ended without a verdict: {trial.message}",
        f"The version is not to blame, and is tried again after {seconds} s",
    )
    waiting = Decision(Phase.PROGRESSING, Reason.INCONCLUSIVE, message)
    return replace(waiting, phase=Phase.STALLED) if slowly else waiting


def _change(upgrade: Upgrade, instance: Instance, goal: ComponentVersion) -> VersionChange:
    return VersionChange(
        before=instance.version, after=goal, terms=upgrade.terms, generation=upgrade.generation
    )


def _target(upgrade: Upgrade, instance: Instance, goal: ComponentVersion, attempt: int) -> Target:
    node, spec = instance.node, _spec_of(upgrade, instance)
    change = _change(upgrade, instance, goal)
    return Target(
        id=node.new_target_id(upgrade.now),
        after=node.last_trial_id,
        revision=node.status.current or RevisionRef(number=0, digest=""),
        version=change,
        attempt=attempt,
        proven=change.goes_back,  # nothing may hold up the return to a version that has run
        options=trial_options(spec),
        accept_risks=upgrade.risks,
        checks=None if change.goes_back else trial_checks(spec),
    )

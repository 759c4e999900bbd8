"""Decides the next step of an upgrade from what the nodes report.

    check every node -> servers -> controller managers -> schedulers -> rest -> finalize, in the same order

A failure before finalizing takes every instance back, in reverse order. `goal.py` chooses the version,
`checks.py` has it checked, and `moves.py` chooses the instance.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lastgood.api.config import FailureReason
from lastgood.api.node_version import ComponentVersion, VersionFailure
from lastgood.common.text import sentences, some
from lastgood.rollout import explain
from lastgood.rollout.deadline import trial_seconds
from lastgood.rollout.neighbours import EJECTED, NO_DEADLINE_SECONDS
from lastgood.rollout.steps import Phase, Reason
from lastgood.upgrade import goal as goals
from lastgood.upgrade.checks import checked_goal, refreshes
from lastgood.upgrade.moves import move, reason_of
from lastgood.upgrade.state import Instance, Upgrade
from lastgood.upgrade.steps import Assign, Decision, UpgradeReason, from_node, stall, wait

_RETRY = "Once the cause is fixed, run `lastgood upgrade {}`, or change spec.retry"


def decide(upgrade: Upgrade) -> Decision:
    """Choose what happens next. Nothing is asked for while any instance is in a trial."""
    if decision := _during_trial(upgrade) or _await_reports(upgrade):
        return decision
    instances, release = upgrade.instances, upgrade.release
    if failures := _failures(upgrade):
        return _after_failure(upgrade, failures)
    goal = goals.goal_of(instances, release, may_finalize=upgrade.may_finalize)
    if not (behind := [each for each in instances if each.version != goal]):
        return _settle(upgrade, goal)
    if upgrade.ejected:
        return Decision(Phase.PAUSED, Reason.PAUSED, f"{release} waits: {EJECTED}")
    if decision := (
        _await_other_writers(upgrade, goal)
        or goals.refusal(instances, release, upgrade.kubelets)
        or goals.kubelet_refusal(instances, goal, upgrade.kubelets)
    ):
        return decision
    checked = checked_goal(upgrade, goal, behind)
    if isinstance(checked, Decision):
        return _in_turn(upgrade, checked)
    too_old = goals.kubelet_refusal(instances, checked, upgrade.kubelets)  # it may have lost its emulation
    return too_old or _in_turn(upgrade, move(upgrade, checked, behind))


def what_runs(instances: Sequence[Instance]) -> str:
    """Return a sentence that says which instances run which version."""
    by_version = defaultdict(list)
    for each in instances:
        by_version[str(each.version)].append(str(each))
    if len(by_version) == 1:
        return f"The control plane runs {next(iter(by_version))}"
    return "What runs: " + "; ".join(
        f"{version} for {some(names, shown=3)}" for version, names in by_version.items()
    )


def _during_trial(upgrade: Upgrade) -> Decision | None:
    """Return the decision while a trial of a version is requested or running, and otherwise None."""
    for each in upgrade.instances:
        node = each.node
        if not (change := node.version_change):
            continue
        reason = reason_of(change, after_failure=bool(_failures(upgrade)))
        if not (trial := node.running):
            if (change.terms, change.generation) != (upgrade.terms, upgrade.generation):
                message = f"withdrawing {change.after} from {each}, which has not begun"
                return Decision(
                    Phase.PROGRESSING, reason, message, [Assign(each.fleet.component, node, None)]
                )
            return Decision(Phase.PROGRESSING, reason, f"waiting for {each} to take up {change.after}")
        failure = each.report.failure
        if failure and failure.change == change and failure.reason is FailureReason.FALLBACK_FAILED:
            return stall(failure.reason, sentences(_describe(each, failure)))
        message = f"{each} is trying {change.after}, at step {trial.step}"
        if not (reporting := explain.check_reporting(each.fleet, node)).ok:
            return Decision(Phase.PROGRESSING, reason, f"{message}, but {reporting.message}")
        seconds = trial_seconds(node.spec.target.options) if node.spec.target else NO_DEADLINE_SECONDS
        return Decision(Phase.PROGRESSING, reason, message, deadline_seconds=seconds)
    return None


def _await_reports(upgrade: Upgrade) -> Decision | None:
    if not all(fleet.nodes for fleet in upgrade.fleets):
        return wait("no Node has the label node-role.kubernetes.io/control-plane")
    for fleet in upgrade.fleets:
        for node in fleet.nodes:
            if node.status.version:
                continue
            what = f"the version of {fleet.component.name} on {node.name} is not known"
            if node.status.current:
                return wait(f"{what}: its image's tag names no release, or its agent is of an older lastgood")
            return wait(f"{what}: {node.status.hold or 'its agent has yet to report it'}")
    return None


def _await_other_writers(upgrade: Upgrade, goal: ComponentVersion) -> Decision | None:
    """Return a wait while someone else may be changing a manifest, as `kubeadm upgrade` does."""
    for each in upgrade.instances:
        if not (no_hold := explain.check_no_hold(each.node)).ok:
            return wait(f"{goal} waits for {each.component}: {no_hold.message}")
        if each.node.status.overlay_missing:
            kind = each.fleet.component.config.__name__
            return wait(f"{goal} waits for {each} to get its overlay back, which needs a {kind}")
    return None


def _in_turn(upgrade: Upgrade, decision: Decision) -> Decision:
    """Return the decision, or a wait if it would ask for something during the trial of a revision."""
    busy = next((each for each in upgrade.instances if each.node.busy), None)
    if not (busy and decision.actions):
        return decision
    if decision.phase is Phase.STALLED:
        return replace(decision, actions=())
    message = f"waiting for the trial of {busy} to end"
    return Decision(Phase.PROGRESSING, Reason.WAITING_FOR_COMPONENT, message, (), NO_DEADLINE_SECONDS)


def _failures(upgrade: Upgrade) -> list[tuple[Instance, VersionFailure]]:
    """Return the failures under the present spec. That of a take-back comes after the one that caused it."""
    found = [(each, each.report.failure) for each in upgrade.instances]
    current = [
        (each, failure) for each, failure in found if failure and failure.change.terms == upgrade.terms
    ]
    return sorted(current, key=lambda pair: pair[1].change.goes_back)


def _describe(instance: Instance, failure: VersionFailure) -> str:
    how = (
        "failed"
        if failure.reason in (FailureReason.FELL_BACK, FailureReason.FALLBACK_FAILED)
        else "was refused"
    )
    return f"{failure.change.after} {how} for {instance}: {from_node(failure.message)}"


def _after_failure(upgrade: Upgrade, failures: Sequence[tuple[Instance, VersionFailure]]) -> Decision:
    """Return the next step in taking the instances back, or a stall once none has to move or can."""
    instances, (_, first) = upgrade.instances, failures[0]
    told = sentences(*(_describe(*pair) for pair in failures))
    before = first.change.before
    ahead = [each for each in instances if each.version.release > before.release]
    is_stuck = any(failure.change.goes_back for _, failure in failures)
    if ahead and not is_stuck and goals.can_return_to(instances, before.release):
        goal = goals.goal_of(instances, before.release, may_finalize=False)
        decision = _in_turn(upgrade, move(upgrade, goal, ahead, after_failure=True))
        return replace(decision, message=sentences(told, f"Going back: {decision.message}"))
    guards = (
        "The guards stay up, and the old binary can no longer be restored"
        if goals.is_finalizing(instances)
        else ""
    )
    retry = _RETRY.format(
        "--rollback" if is_stuck else "--finalize" if first.change.finalizes else upgrade.release
    )
    return stall(first.reason or Reason.REFUSED, sentences(told, what_runs(instances), guards, retry))


def _settle(upgrade: Upgrade, goal: ComponentVersion) -> Decision:
    """Return the decision once all instances run the goal: Ready, or wait until they are."""
    message = what_runs(upgrade.instances)
    for each in upgrade.instances:
        if not (serving := explain.check_serving(each.fleet, each.node)).ok and not each.node.busy:
            return wait(f"{message}, but {serving.message}")
    if not goal.emulated:
        return Decision(Phase.READY, UpgradeReason.UP_TO_DATE, sentences(message))
    advice = (
        "`lastgood upgrade --finalize` ends the emulation, and until then `--rollback` undoes the upgrade"
    )
    return Decision(
        Phase.READY, UpgradeReason.EMULATING, sentences(message, advice), refreshes(upgrade, goal)
    )

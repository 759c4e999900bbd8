"""Decides the next step of a rollout from the observed state.

First a goal is chosen. It is the newest revision, unless that has failed or was refused: then nodes are taken
back to the last complete revision, which is the last that all nodes ran. `advance` then moves the nodes to
the goal, one at a time.

A target that its agent has not claimed yet is withdrawn unless the same one would be written again. That is
how a pause or a newer revision stops it.
"""

from dataclasses import replace

from lastgood.api.config import FailureReason
from lastgood.api.node import Outcome, Step, Target, TrialReport
from lastgood.api.revision import ComponentRevision, Verdict
from lastgood.common.text import sentences
from lastgood.rollout import explain, neighbours, restores, verdicts
from lastgood.rollout.advance import advance, ask_again
from lastgood.rollout.deadline import overdue, trial_seconds
from lastgood.rollout.resolve import Input, Invalid, sources
from lastgood.rollout.state import Node, Rollout
from lastgood.rollout.steps import (
    Action,
    Assign,
    CreateRevision,
    Decision,
    Phase,
    Reason,
    RecordStatus,
    progress,
    stall,
)

# How long to wait for silent agents before creating a revision, since they may have seen higher numbers.
REPORT_SECONDS = 30


def decide(rollout: Rollout) -> Decision:
    """Choose what happens next. No trial is requested while any node is in one, of any component."""
    if waiting := neighbours.wait_for_other_work(rollout):
        return waiting
    decision = neighbours.in_turn(rollout, _decide(rollout))
    return _still_refused(rollout, _with_pending(rollout, decision))


def _with_pending(rollout: Rollout, decision: Decision) -> Decision:
    """Return the decision, unless a node has an unclaimed target: then wait for that, or withdraw it."""
    for node in rollout.nodes:
        if pending := node.pending:
            if _repeats_target(decision.action, node, pending):
                message = (
                    f"waiting for the agent on {node.name} to take up revision {pending.revision.number}"
                )
                return replace(decision, message=message, action=None)
            message = f"withdrawing revision {pending.revision.number} from {node.name}, which has not begun"
            return progress(Reason.ROLLING_OUT, message, Assign(node, None))
    return decision


def _still_refused(rollout: Rollout, decision: Decision) -> Decision:
    """Return the decision, but keep it Stalled while a node that refused is being asked again.

    That lasts until the new trial is past the steps that can refuse, so the status does not flap.
    """
    shown, generation = rollout.config.status, rollout.config.metadata.generation
    stalled = next((each for each in shown.conditions if each.type == "Stalled"), None)
    if not stalled or (stalled.status, stalled.reason) != ("True", Reason.REFUSED):
        return decision
    if shown.observed_generation != generation or decision.phase is not Phase.PROGRESSING:
        return decision
    match decision.action:
        case Assign(_, target):
            retrying = target is not None and target.attempt > 1
        case RecordStatus(_, status):
            retrying = status.refusal is not None
        case CreateRevision():
            retrying = False
        case None:
            retrying = any(rollout.live(node) and _may_refuse_again(node) for node in rollout.nodes)
    return Decision(Phase.STALLED, Reason.REFUSED, stalled.message, decision.action) if retrying else decision


def _may_refuse_again(node: Node) -> bool:
    target, trial = node.spec.target, node.running
    if target is None or target.attempt == 1:
        return False
    if trial is None or trial.id != target.id:
        return bool(node.pending)
    return trial.step in (Step.PREFLIGHT, Step.STAND_IN) or trial.outcome is Outcome.REFUSED


def _decide(rollout: Rollout) -> Decision:
    if record := verdicts.unrecorded_verdict(rollout, rollout.risks) or verdicts.unrecorded_refusal(rollout):
        return progress(
            Reason.ROLLING_OUT, f"recording the outcome of revision {record.revision.spec.number}", record
        )
    if isinstance(rollout.input, Input) and _needs_revision(rollout, rollout.input):
        return _create_revision(rollout, rollout.input)
    for node in rollout.nodes:
        if trial := node.running:
            return _await_trial(rollout, node, trial)
    if isinstance(rollout.input, Invalid):
        return _despite_invalid(rollout, rollout.input)
    if not rollout.nodes:
        return progress(Reason.WAITING, "no Node has the label node-role.kubernetes.io/control-plane")
    if rollout.nodes_are_ahead:
        return _nodes_ahead(rollout)
    if verdicts.has_unknown_verdict(rollout.latest):
        return _unknown_verdict(rollout)
    if rollout.latest.status.verdict is Verdict.FAILED or verdicts.is_refused(rollout):
        return _take_back(rollout)
    return advance(rollout, rollout.latest, Reason.ROLLING_OUT) or _settle(rollout)


def _repeats_target(action: Action | None, node: Node, pending: Target) -> bool:
    """Return whether the action would give the node the target that it already has."""
    if not (isinstance(action, Assign) and action.node.name == node.name and action.target):
        return False
    return action.target.changed(id=pending.id, attempt=pending.attempt) == pending


def _needs_revision(rollout: Rollout, wanted: Input) -> bool:
    latest = rollout.latest.spec
    # After an etcd restore the spec may be old. A change of a Secret alone must not roll that spec out.
    if rollout.nodes_are_ahead and wanted.snapshot == latest.snapshot and sources(rollout.config.spec):
        return False
    return wanted.digest != latest.digest


def _create_revision(rollout: Rollout, wanted: Input) -> Decision:
    """Return the decision to create a revision, numbered above any that a node has reported.

    While an agent is silent, the decision is to wait, for up to REPORT_SECONDS.
    """
    for node in rollout.nodes:
        if not (reporting := explain.check_reporting(rollout, node)).ok and not overdue(
            rollout, REPORT_SECONDS
        ):
            return progress(Reason.WAITING, f"waiting to create a revision: {reporting.message}")
    seen = [max(node.status.highest_revision, node.current_number) for node in rollout.nodes]
    number = max([rollout.latest.spec.number, *seen]) + 1
    return progress(Reason.ROLLING_OUT, f"creating revision {number}", CreateRevision(number, wanted))


def _await_trial(rollout: Rollout, node: Node, trial: TrialReport) -> Decision:
    """Return the decision to wait for a running trial, or a stall if its fallback has failed.

    The deadline of the wait fits the trial's options.
    """
    # Such a trial does not end until someone fixes the node. It keeps its stand-in up meanwhile.
    if (failure := node.failure_of_trial) and failure.reason is FailureReason.FALLBACK_FAILED:
        return stall(failure.reason, sentences(verdicts.failure_message(node.name, failure)))
    reason = Reason.TAKING_BACK if trial.revision.number < node.current_number else Reason.ROLLING_OUT
    message = f"{node.name} is trying revision {trial.revision.number}, at step {trial.step}"
    if trial.outcome in (Outcome.SUPERSEDED, Outcome.INCONCLUSIVE):
        message += f" ({trial.message})"
    if not (reporting := explain.check_reporting(rollout, node)).ok:
        return progress(reason, f"{message}, but {reporting.message}")
    options = node.spec.target.options if node.spec.target else rollout.options
    if not (no_hold := explain.check_no_hold(node)).ok:
        return progress(
            reason, f"{message}, but {no_hold.message}", deadline_seconds=trial_seconds(options, 1)
        )
    return progress(reason, message, deadline_seconds=trial_seconds(options))


def _despite_invalid(rollout: Rollout, invalid: Invalid) -> Decision:
    """Return the decision for an invalid spec, which starts no new rollout.

    Nodes are still taken back after a failure, and a new node still gets the revision that the others run.
    """
    message = f"the spec was refused, and restarts nothing: {invalid.message}"
    is_settled = rollout.latest.status.verdict or verdicts.is_refused(rollout)
    if is_settled and (decision := _move_back(rollout)) and decision.action:
        return replace(decision, message=sentences(decision.message, message))
    return stall(Reason.INVALID_SPEC, sentences(message, explain.what_runs(rollout)))


def _nodes_ahead(rollout: Rollout) -> Decision:
    message = sentences(
        f"the API knows no revision above {rollout.latest.spec.number}, as after an etcd restore or a "
        "reinstall, so the spec may be out of date and no node is rolled back to it",
        explain.what_runs(rollout, still=False),
        "Apply the spec that you want, or change spec.forceRedeploymentReason to roll out this one",
    )
    return stall(Reason.NODES_AHEAD, message)


def _unknown_verdict(rollout: Rollout) -> Decision:
    latest = rollout.latest
    message = sentences(
        f"revision {latest.spec.number} is not tried, as this operator's release does not understand its "
        f"verdict, {latest.status.verdict}",
        latest.status.message,
        explain.what_runs(rollout),
        f"Upgrade the operator, or run `{rollout.component.command('retry')}`",
    )
    return stall(Reason.REFUSED, message)


def _take_back(rollout: Rollout) -> Decision:
    """Return the next step after the newest revision failed or was refused: take back, retry or stall."""
    status = rollout.latest.status
    if not status.verdict and (waiting := neighbours.wait_for_agreement(rollout)):
        return waiting
    if decision := _move_back(rollout):
        return replace(decision, message=sentences(status.message, decision.message))
    for node in rollout.nodes:
        may_pass = status.refusal and status.refusal.retriable and status.refusal.node == node.name
        if may_pass and (retry := ask_again(rollout, node, rollout.latest)):
            return retry
    # The messages of a refusal and of a failed fallback already say what to do.
    fix = (
        explain.suggest_fix(rollout.latest)
        if status.reason not in (None, FailureReason.FALLBACK_FAILED)
        else ""
    )
    message = sentences(status.message, explain.what_runs(rollout), fix)
    return stall(status.reason or Reason.REFUSED, message)


def _move_back(rollout: Rollout) -> Decision | None:
    """Return the next step in taking nodes back to a complete revision, or None if none has to move."""
    if (goal := _take_back_goal(rollout)) is None:
        return None
    # Do not undo a manual restore, and do not restart nodes that still run a later complete revision.
    later = [each for each in rollout.complete if each.spec.number > goal.spec.number]
    spared = [
        node.name
        for node in rollout.nodes
        if restores.is_restored(rollout, node) or any(map(node.runs, later))
    ]
    return advance(rollout, goal, Reason.TAKING_BACK, spared)


def _take_back_goal(rollout: Rollout) -> ComponentRevision | None:
    """Return the last complete revision that no admin has left by a manual restore.

    Return None if a later revision may be the right one instead: one that a node runs and the API has lost,
    or one whose verdict this release does not know.
    """
    if not (candidates := restores.take_back_candidates(rollout)):
        return None
    goal = candidates[-1]
    later = (each for each in rollout.revisions if each.spec.number > goal.spec.number)
    if any(map(verdicts.has_unknown_verdict, later)):
        return None
    lost = (node for node in rollout.nodes if rollout.find(node.status.current) is None)
    return None if any(node.current_number >= goal.spec.number for node in lost) else goal


def _settle(rollout: Rollout) -> Decision:
    """Return the decision once all nodes run the newest revision: Ready, or wait for their servers."""
    message = explain.what_runs(rollout, still=False)
    if all(map(rollout.serving, rollout.nodes)):
        return Decision(Phase.READY, Reason.ROLLED_OUT, message)
    return progress(Reason.WAITING, message)

"""The config's status. All conditions are derived here, from one decision, so they cannot disagree."""

from dataclasses import replace

from lastgood.api.config import ConfigStatus, FailureReason, NodeProgress, TrialSummary
from lastgood.common.text import sentences
from lastgood.rollout import deadline, explain, lock_outs, measured, verdicts, warnings
from lastgood.rollout.conditions import ConditionState, conditions_of
from lastgood.rollout.neighbours import NO_DEADLINE_SECONDS
from lastgood.rollout.state import Node, Rollout
from lastgood.rollout.steps import Decision, Phase, Reason


def derive(rollout: Rollout, decision: Decision) -> ConfigStatus:
    """Return the status for this decision, which counts as a stall once its deadline has passed."""
    has_deadline = decision.phase is Phase.PROGRESSING and decision.deadline_seconds != NO_DEADLINE_SECONDS
    waiting = deadline.waiting(rollout) if has_deadline else None
    if waiting and deadline.overdue(rollout, decision.deadline_seconds):
        message = sentences(
            f"no progress in {decision.deadline_seconds} s: {decision.message}",
            "The rollout goes on by itself once that is fixed",
        )
        decision = replace(decision, phase=Phase.STALLED, reason=Reason.NO_PROGRESS, message=message)
    ready = sum(1 for node in rollout.nodes if rollout.serving(node))
    states = {
        "Available": _available(rollout, ready),
        "Progressing": _in_phase(decision, Phase.PROGRESSING),
        "Degraded": _degraded(rollout, decision),
        "Ready": ConditionState(decision.phase is Phase.READY, decision.reason, decision.message),
        "Stalled": _in_phase(decision, Phase.STALLED),
    }
    is_ready = decision.phase is Phase.READY
    warned = {node.name: lock_outs.unaccepted_warnings(node.status, rollout.risks) for node in rollout.nodes}
    return ConfigStatus(
        observed_generation=rollout.config.metadata.generation or 0,
        latest_available_revision=rollout.latest.spec.number,
        latest_available_revision_reason=rollout.latest.spec.reason,
        ready_replicas=ready,
        node_statuses=[_progress(node, _last_trial(rollout, node)) for node in rollout.nodes],
        warnings=[*warnings.merged(warned), *(warnings.missing_gates(rollout) if is_ready else [])],
        waiting=waiting,
        conditions=conditions_of(
            states, rollout.config.status.conditions, rollout.now, rollout.config.metadata.generation
        ),
    )


def _available(rollout: Rollout, ready: int) -> ConditionState:
    what = "instances" if rollout.component.elects_leader else "servers"
    message = f"{ready} of {len(rollout.nodes)} {what} are ready"
    if ready:
        return ConditionState(True, Reason.SERVERS_READY, message)
    for node in rollout.nodes:
        if rollout.live(node) and node.status.stood_in_for:
            return ConditionState(
                True, Reason.STAND_IN_ANSWERS, f"{message}, and a stand-in answers on {node.name}"
            )
    return ConditionState(False, Reason.NO_SERVER_READY, message)


def _in_phase(decision: Decision, phase: Phase) -> ConditionState:
    is_true = decision.phase is phase
    return ConditionState(is_true, decision.reason, decision.message if is_true else "")


def _degraded(rollout: Rollout, decision: Decision) -> ConditionState:
    """Return the Degraded condition.

    A restart risk always appears in the message, even during a trial. It is the reason only if nothing else
    is wrong.
    """
    trouble = _trouble(rollout, decision)
    risks = [
        explain.restart_risk(node.name, node.status.restart_risks, rollout.component)
        for node in rollout.nodes
    ]
    if not any(risks):
        return trouble
    reason = trouble.reason if trouble.is_true else Reason.RESTART_AT_RISK
    advice = f"Fix that before {rollout.component.instance} or its node restarts"
    return ConditionState(True, reason, sentences(trouble.message, *risks, advice))


def _trouble(rollout: Rollout, decision: Decision) -> ConditionState:
    """Return the most serious problem of any node: a failed revision, an unready server, or a hold."""
    for node in rollout.nodes:
        if decision.phase is not Phase.READY and (failed := _unresolved_failure(node)):
            return failed
    for node in rollout.nodes:
        # A trial takes its server down by design, and a new agent needs a moment.
        serving = explain.check_serving(rollout, node)
        if node.status.last_heartbeat_time and not node.busy and not serving.ok:
            return ConditionState(True, Reason.NODE_NOT_READY, serving.message)
    for node in rollout.nodes:
        if not node.pending and not (no_hold := explain.check_no_hold(node)).ok:
            return ConditionState(True, Reason.NODE_HELD, no_hold.message)
    return ConditionState(False, Reason.AS_EXPECTED)


def _unresolved_failure(node: Node) -> ConditionState | None:
    """Return Degraded if the node's latest trial failed, or if it is still behind a revision that failed."""
    failure = node.status.last_failure
    if not failure or not (node.failure_of_trial or failure.revision.number > node.current_number):
        return None
    reason = Reason.FALLBACK if failure.reason is FailureReason.FELL_BACK else failure.reason
    runs = f"The last known good revision of {node.name} is {node.current_number}"
    return ConditionState(True, reason, sentences(verdicts.failure_message(node.name, failure), runs))


def _last_trial(rollout: Rollout, node: Node) -> TrialSummary | None:
    """Return the node's last finished trial. While another runs, take it from the published status."""
    statuses = rollout.config.status.node_statuses
    published = next((each.last_trial for each in statuses if each.node_name == node.name), None)
    if node.running:
        return published
    ended = measured.ended_trial(node)
    if ended and published and published.id == ended.id and not node.answer:
        # Its target is gone, and with it the list of declared checks that an older agent has ignored.
        return ended.changed(checks_not_run=published.checks_not_run)
    return ended


def _progress(node: Node, last_trial: TrialSummary | None) -> NodeProgress:
    installing, trial, failure = node.running or node.pending, node.status.trial, node.status.last_failure
    drift = node.status.drift
    progress = NodeProgress(
        node_name=node.name,
        current_revision=node.current_number,
        target_revision=installing.revision.number if installing and installing.is_of_revision else 0,
        hold=node.status.hold or None,
        drift=f"{drift.state}: {drift.message}" if drift else None,
        drift_changes=drift.changes if drift else None,
        stand_in=(trial.stand_in or None) if trial and not node.pending else None,
        restart_risks=measured.restart_risks(node.status),
        last_trial=last_trial,
    )
    if failure is None:
        return progress
    return progress.changed(
        last_failed_revision=failure.revision.number,
        last_failed_reason=failure.reason,
        last_failed_revision_errors=failure.errors,
        last_failed_time=failure.time,
        last_fallback_count=failure.fallback_count,
    )

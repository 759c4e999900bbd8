"""Derives Kubernetes events from a change of the config's status."""

from collections.abc import Iterator
from typing import NamedTuple

from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.config import ConfigStatus, NodeProgress, TrialSummary
from lastgood.api.node import Outcome
from lastgood.common.text import sentences, some
from lastgood.rollout import explain, measured
from lastgood.rollout.steps import Reason

_PROMOTIONS = (Outcome.PROMOTED, Outcome.UNCHANGED)


class Event(NamedTuple):
    reason: str
    message: str
    warning: bool = False


def between(old: ConfigStatus, new: ConfigStatus, component: ComponentKinds = API_SERVER) -> Iterator[Event]:
    if (number := new.latest_available_revision) != old.latest_available_revision:
        yield Event(Reason.REVISION_CUT, f"revision {number}: {new.latest_available_revision_reason}")
    before = {node.node_name: node for node in old.node_statuses}
    for node in new.node_statuses:
        if node.node_name in before:
            yield from _on_node(before[node.node_name], node, component)
    for warning in new.warnings:
        if warning not in old.warnings:
            yield Event(warning.reason, warning.message, True)
    if (outcome := _outcome(new)) and outcome != _outcome(old):
        yield outcome


def _on_node(old: NodeProgress, new: NodeProgress, component: ComponentKinds) -> Iterator[Event]:
    name = new.node_name
    if new.target_revision not in (0, old.target_revision):
        yield Event(Reason.TRIAL_REQUESTED, f"{name} tries revision {new.target_revision}")
    if new.drift and (new.drift, new.drift_changes) != (old.drift, old.drift_changes):
        changes = some(new.drift_changes or [], "; ")
        message = sentences(
            f"someone else changed the manifest on {name}", new.drift, changes and f"Changes: {changes}"
        )
        yield Event(Reason.DRIFT, message, True)
    if new.stand_in not in (None, old.stand_in):
        yield Event(Reason.STAND_IN, f"stand-in on {name}: {new.stand_in}")
    failed = (new.last_failed_revision, new.last_failed_time) != (
        old.last_failed_revision,
        old.last_failed_time,
    )
    if failed and new.last_failed_reason:
        errors = "; ".join(new.last_failed_revision_errors or [])
        yield Event(new.last_failed_reason, f"revision {new.last_failed_revision} on {name}: {errors}", True)
    if risks := [risk for risk in new.restart_risks or [] if risk not in (old.restart_risks or [])]:
        yield Event(Reason.RESTART_AT_RISK, explain.restart_risk(name, risks, component), True)
    # A promotion is reported when its trial has ended, since only then are the figures final.
    told_by_trial = {new.target_revision}
    if trial := _newly_ended(old, new):
        yield _of_trial(name, trial, component)
        if trial.outcome in _PROMOTIONS:
            told_by_trial.add(trial.revision)
    if new.current_revision not in (0, old.current_revision, *told_by_trial):
        yield Event(Reason.NODE_UPDATED, f"{name} now runs revision {new.current_revision}")


def _newly_ended(old: NodeProgress, new: NodeProgress) -> TrialSummary | None:
    """Return the node's last trial if it ended between the two statuses."""
    trial = new.last_trial
    if trial is None:
        return None
    if old.last_trial is None:
        # An older release published no trials, and one that ended under it needs no event.
        return trial if trial.revision == old.target_revision else None
    return trial if trial.id != old.last_trial.id else None


def _of_trial(name: str, trial: TrialSummary, component: ComponentKinds) -> Event:
    tried = measured.subject(trial)
    if trial.outcome in _PROMOTIONS and not trial.operation:
        reason, what = Reason.NODE_UPDATED.value, f"{name} now runs {tried}"
    else:
        reason, what = (
            Reason.TRIAL_ENDED,
            f"the trial of {tried} on {name} ended as {trial.outcome}",
        )
    # Every change of leader takes a moment, so that is no reason for a warning.
    had_outage = bool(trial.unavailable_seconds) and not component.elects_leader
    return Event(reason, sentences(what, measured.describe(trial, component)), had_outage)


def _outcome(status: ConfigStatus) -> Event | None:
    """Return the event for a rollout that is ready, paused or stalled, or None while it is progressing."""
    conditions = {condition.type: condition for condition in status.conditions}
    if not conditions or conditions["Progressing"].status == "True":
        return None
    return Event(
        conditions["Ready"].reason, conditions["Ready"].message, conditions["Stalled"].status == "True"
    )

"""Summarizes what a node measured in a trial, and describes it in words.

An agent of an older release measures nothing. Its figures stay unset, and are never shown as zero.
"""

from lastgood.api.config import TrialSummary
from lastgood.api.node import NodeStatus, Outcome, TrialReport
from lastgood.common.text import sentences

_NAMED_CHECKS = 6


def restart_risks(status: NodeStatus) -> list[str] | None:
    """Return why the server would not start again, or None if the agent is too old to check that."""
    return status.restart_risks if "restart_risks" in status.model_fields_set else None


def ended_trial(status: NodeStatus) -> TrialSummary | None:
    """Summarize the node's trial if it has cleaned up. Until then its figures can still grow."""
    return _summary(status.trial) if status.trial and not status.running else None


def _summary(trial: TrialReport) -> TrialSummary:
    availability, checks = trial.availability, trial.checks
    return TrialSummary(
        id=trial.id,
        revision=trial.revision.number,
        outcome=trial.outcome or "",
        end_time=trial.step_time,
        unavailable_seconds=availability.unavailable_seconds if availability else None,
        unmeasured_seconds=availability.unmeasured_seconds if availability else None,
        checks_run=checks.ran if checks else None,
        checks_not_run=[f"{each.check}: {each.message}" for each in checks.not_run] if checks else None,
    )


def describe(trial: TrialSummary) -> str:
    """Return sentences on whether the API kept answering, and on which checks ran."""
    return sentences(_availability(trial), _checks(trial))


def seconds(amount: float) -> str:
    """Format a duration so that a short one does not read as zero."""
    return f"{max(amount, 0.1):.1f} s"


def _availability(trial: TrialSummary) -> str:
    unavailable, unmeasured = trial.unavailable_seconds, trial.unmeasured_seconds
    if unavailable is None:
        return "Availability was not measured"
    if unavailable and unmeasured:
        return (
            f"Clients got no answer for {seconds(unavailable)}, and {seconds(unmeasured)} were not measured"
        )
    if unavailable:
        return f"Clients got no answer for {seconds(unavailable)}"
    if unmeasured:
        return f"Availability was not measured for {seconds(unmeasured)}; otherwise clients got answers"
    return "There was no outage"


def _checks(trial: TrialSummary) -> str:
    if trial.checks_run is None:
        # Any other trial may have ended before there was a server to check.
        return "The node did not report which checks ran" if trial.outcome == Outcome.PROMOTED else ""
    if not trial.checks_run and not trial.checks_not_run:
        return "No checks were needed, because the revision has run before"
    ran = "1 check ran" if trial.checks_run == 1 else f"{trial.checks_run} checks ran"
    if not trial.checks_not_run:
        return ran
    count, named = len(trial.checks_not_run), "; ".join(trial.checks_not_run[:_NAMED_CHECKS])
    if count <= _NAMED_CHECKS:
        return f"{ran}, and {count} could not: {named}"
    # A node cuts a long list short, so its length is only a lower bound.
    return f"{ran}, and at least {count} could not, among them: {named}"

"""Summarizes what a node measured in a trial, and describes it in words.

An agent of an older release measures nothing. Its figures stay unset, and are never shown as zero.
"""

from lastgood.api.checks import described
from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.config import TrialSummary
from lastgood.api.maintenance import RESTARTING, Operation
from lastgood.api.node import ComponentNode, NodeStatus, Outcome, Target, TrialReport
from lastgood.common.text import sentences, some

_NAMED_CHECKS = 6
_SUBJECTS: dict[str, str] = {Operation.RENEW: "new certificates", Operation.RESTART: "a restart"}
_NOT_REPORTED = "the node did not report on it; if its agent is of an older release, upgrade that"


def restart_risks(status: NodeStatus) -> list[str] | None:
    """Return why the server would not start again, or None if the agent is too old to check that."""
    return status.restart_risks if "restart_risks" in status.model_fields_set else None


def ended_trial(node: ComponentNode) -> TrialSummary | None:
    """Summarize the node's trial if it has cleaned up. Until then its figures can still grow."""
    trial = node.status.trial
    return _summary(trial, node.spec.target) if trial and not node.status.running else None


def _not_run(trial: TrialReport, target: Target | None) -> list[str] | None:
    """Return the checks that did not run, or None if that is unknown.

    An older agent ignores the declared checks, so each counts as not run unless the report covers it.
    """
    checks = trial.checks
    asked = target.checks if target and target.id == trial.id and trial.outcome is Outcome.PROMOTED else None
    covered = checks.declared if checks else None
    ignored = [
        f"{described(check.name)}: {_NOT_REPORTED}"
        for check in asked or []
        if check.name not in (covered or [])
    ]
    if checks is None:
        return ignored or None
    return ignored + [f"{each.check}: {each.message}" for each in checks.not_run]


def _summary(trial: TrialReport, target: Target | None) -> TrialSummary:
    availability, checks = trial.availability, trial.checks
    return TrialSummary(
        id=trial.id,
        revision=trial.revision.number,
        version=str(trial.version.after) if trial.version else None,
        operation=trial.task.operation if trial.task else None,
        outcome=trial.outcome or "",
        end_time=trial.step_time,
        unavailable_seconds=availability.unavailable_seconds if availability else None,
        unmeasured_seconds=availability.unmeasured_seconds if availability else None,
        checks_run=checks.ran if checks else None,
        checks_not_run=_not_run(trial, target),
    )


def describe(trial: TrialSummary, component: ComponentKinds = API_SERVER) -> str:
    """Return sentences on whether the component kept working, and on which checks ran."""
    if trial.operation and trial.operation not in RESTARTING:
        return "Nothing was restarted for it."
    return sentences(_leadership(trial) if component.elects_leader else _availability(trial), _checks(trial))


def subject(trial: TrialSummary) -> str:
    """Return what was tried, as in "the trial of revision 3"."""
    if trial.operation:
        return _SUBJECTS.get(trial.operation, "an eject")
    return trial.version or f"revision {trial.revision}"


def seconds(amount: float) -> str:
    """Format a duration so that a short one does not read as zero."""
    return f"{max(amount, 0.1):.1f} s"


def _leadership(trial: TrialSummary) -> str:
    leaderless, unmeasured = trial.unavailable_seconds, trial.unmeasured_seconds
    if leaderless is None:
        return ""  # the trial needed no monitor, and restarted nothing
    gap = f"There was no leader for {seconds(leaderless)}" if leaderless else "There was always a leader"
    return f"{gap}, and {seconds(unmeasured)} were not measured" if unmeasured else gap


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
    if trial.checks_run is None and trial.checks_not_run:
        return f"The node did not report which checks ran. Not run: {some(trial.checks_not_run, '; ')}"
    if trial.checks_run is None:
        # Any other trial may have ended before there was a server to check.
        return "The node did not report which checks ran" if trial.outcome == Outcome.PROMOTED else ""
    if not trial.checks_run and not trial.checks_not_run:
        return (
            f"No checks were needed, because the {'version' if trial.version else 'revision'} has run before"
        )
    ran = "1 check ran" if trial.checks_run == 1 else f"{trial.checks_run} checks ran"
    if not trial.checks_not_run:
        return ran
    count, named = len(trial.checks_not_run), "; ".join(trial.checks_not_run[:_NAMED_CHECKS])
    if count <= _NAMED_CHECKS:
        return f"{ran}, and {count} could not: {named}"
    # A node cuts a long list short, so its length is only a lower bound.
    return f"{ran}, and at least {count} could not, among them: {named}"

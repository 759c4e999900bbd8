"""Whether a leader does its work, compared with the leader before it. Pure."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from pydantic import Field

from lastgood.api.base import Model
from lastgood.api.node import CheckNotRun, CheckReport
from lastgood.common.text import some
from lastgood.manifest.risk import entry_of

CONTROLLERS_RISK = "controllers-lost"
CONTROLLERS_CHECK = "it runs the controllers that ran before"


class WorkState(StrEnum):
    PASSED = "Passed"
    PENDING = "Pending"  # the check's objects exist, and the leader has not done its part
    BLOCKED = "Blocked"  # the API refuses the check's own requests, which says nothing about the leader


class WorkResult(Model):
    """Where one check stands. This is a disk format, as part of the journal."""

    check: str
    """What it shows if it passes. The results of two leaders are matched by this."""
    risk: str
    """Its name in acceptRisks."""
    state: WorkState
    message: str = ""


class WorkBaseline(Model):
    """What the leader did before the swap."""

    results: list[WorkResult] = Field(default_factory=list)
    controllers: list[str] | None = None
    """None if they are unknown, or the component has none."""


class Shortfall(NamedTuple):
    """A check that passed before the change, and has not passed since."""

    result: WorkResult
    entry: str
    """The entry of acceptRisks that accepts it."""


def shortfalls(
    before: WorkBaseline, after: Sequence[WorkResult], change: str, accepted: Collection[str]
) -> list[Shortfall]:
    """Return the checks that the new leader has yet to pass, except those that the admin has accepted."""
    passed = {each.check for each in before.results if each.state is WorkState.PASSED}
    missed = (each for each in after if each.check in passed and each.state is not WorkState.PASSED)
    return [
        Shortfall(each, entry) for each in missed if (entry := entry_of(each.risk, change)) not in accepted
    ]


def compare_controllers(before: Collection[str], after: Collection[str]) -> WorkResult:
    """Return the result of the check on controllers. A leader lists none until it has started them all."""
    state, message = WorkState.PASSED, ""
    if lost := sorted(set(before) - set(after)):
        state = WorkState.PENDING
        message = f"it does not run {some(lost)}" if after else "it has started no controller"
    return WorkResult(check=CONTROLLERS_CHECK, risk=CONTROLLERS_RISK, state=state, message=message)


def report(before: WorkBaseline, after: Sequence[WorkResult]) -> CheckReport:
    """Return how many checks judged the new leader, counting that it led, and which could not."""
    earlier = {each.check: each for each in before.results}
    not_run = []
    for each in after:
        then = earlier.get(each.check)
        if each.state is WorkState.BLOCKED:
            not_run.append(CheckNotRun(check=each.check, message=each.message))
        elif each.state is WorkState.PENDING and then and then.state is not WorkState.PASSED:
            message = f"it failed with the old leader already: {then.message}"
            not_run.append(CheckNotRun(check=each.check, message=message))
        elif each.state is WorkState.PENDING:
            not_run.append(CheckNotRun(check=each.check, message=f"it was not waited for: {each.message}"))
    return CheckReport(ran=1 + len(after) - len(not_run), not_run=not_run)

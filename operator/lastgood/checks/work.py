"""Whether a leader does its work, compared with the leader before it. Pure."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from pydantic import Field

from lastgood.api.base import Model
from lastgood.api.node import CheckNotRun, CheckReport
from lastgood.common.text import some
from lastgood.manifest.risk import entry_of

UNPROVEN_RISK = "not-leading"
CONTROLLERS_RISK = "controllers-lost"
CONTROLLERS_CHECK = "it runs the controllers that ran before"


class WorkState(StrEnum):
    PASSED = "Passed"
    PENDING = "Pending"  # the check's objects exist, and the leader has not done its part
    BLOCKED = "Blocked"  # the API refuses the check's own requests, which says nothing about the leader
    SKIPPED = "Skipped"  # there is nothing to compare with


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
    """Empty if they are unknown, and None if the component has none."""

    @property
    def had_leader(self) -> bool:
        return any(each.state is WorkState.PASSED for each in self.results)

    @property
    def is_blocked(self) -> bool:
        return bool(self.results) and all(each.state is WorkState.BLOCKED for each in self.results)


class Shortfall(NamedTuple):
    """A check that the new leader must pass, and has not."""

    result: WorkResult
    entry: str
    """The entry of acceptRisks that accepts it."""


def shortfalls(
    before: WorkBaseline, after: Sequence[WorkResult], change: str, accepted: Collection[str]
) -> list[Shortfall]:
    """Return the checks that the new leader has yet to pass, except those that the admin has accepted."""
    missed = (each for each in after if _falls_short(before, each))
    return [
        Shortfall(each, entry) for each in missed if (entry := entry_of(each.risk, change)) not in accepted
    ]


def _falls_short(before: WorkBaseline, now: WorkResult) -> bool:
    """Return whether the check holds the new leader up. Only what a working old leader shows excuses it."""
    if now.state in (WorkState.PASSED, WorkState.SKIPPED):
        return False
    then = next((each.state for each in before.results if each.check == now.check), None)
    if then is WorkState.PASSED or not before.had_leader:
        return True
    return now.state is WorkState.PENDING and then is not WorkState.PENDING


def compare_controllers(
    before: Collection[str], after: Collection[str], *, only_gates_differ: bool = False
) -> WorkResult:
    """Return the result of the check on controllers. A leader lists none until it has started them all."""
    state, message = WorkState.PASSED, ""
    if not after:
        state, message = WorkState.PENDING, "it has started no controller"
    elif not before:
        state, message = WorkState.SKIPPED, "no leader of this version was seen before the change"
    elif (lost := sorted(set(before) - set(after))) and only_gates_differ:
        state, message = WorkState.SKIPPED, f"{some(lost)} went with a feature gate"
    elif lost:
        state, message = WorkState.PENDING, f"it does not run {some(lost)}"
    return WorkResult(check=CONTROLLERS_CHECK, risk=CONTROLLERS_RISK, state=state, message=message)


def report(before: WorkBaseline, after: Sequence[WorkResult]) -> CheckReport:
    """Return how many checks judged the new leader, counting that it led, and which could not."""
    earlier = {each.check: each for each in before.results}
    not_run = []
    for each in after:
        then = earlier.get(each.check)
        if each.state in (WorkState.BLOCKED, WorkState.SKIPPED):
            not_run.append(CheckNotRun(check=each.check, message=each.message))
        elif each.state is WorkState.PENDING and then and then.state is WorkState.PENDING:
            message = f"it failed with the old leader already: {then.message}"
            not_run.append(CheckNotRun(check=each.check, message=message))
        elif each.state is WorkState.PENDING:
            not_run.append(CheckNotRun(check=each.check, message=f"it was not waited for: {each.message}"))
    return CheckReport(ran=1 + len(after) - len(not_run), not_run=not_run)

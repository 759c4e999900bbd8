"""The answers to the admin's declared checks, and the verdict on each. Pure.

An answer holds a status and a few facts about the reply, and never any text from a response's body.
"""

from enum import Enum, auto
from http import HTTPStatus
from typing import NamedTuple

from pydantic import Field

from lastgood.api.base import Model
from lastgood.api.checks import DeclaredCheck, Expectation


class PreparedCheck(Model):
    """A declared check as the agent leaves it for the monitor."""

    check: DeclaredCheck
    secret: str = Field(default="", repr=False)
    """The token, or the client's secret."""
    obstacle: str = ""
    """Why it cannot be asked, such as a missing Secret."""


class DeclaredAnswer(Model):
    """How one server answered a declared check."""

    expect: Expectation | None = None
    obstacle: str = ""
    """Why it was not asked. The fields below are then unset."""
    status: int = 0
    """The HTTP status; 0 if there was none."""
    error: str = ""
    """Why there was no status."""
    seconds: float = 0
    is_expected_user: bool | None = None
    """None if no user is expected, or the server did not say who the client is."""
    indirect: bool = False
    """Whether a webhook or an aggregated API failed behind the server."""

    @property
    def is_failure_to_serve(self) -> bool:
        """Return whether the server timed out, throttled or failed, which says nothing about the client."""
        return self.status in (0, HTTPStatus.TOO_MANY_REQUESTS) or self.status >= 500

    @property
    def said(self) -> str:
        return str(self.status) if self.status else f"no answer ({self.error})"


class DeclaredRound(Model):
    """One server's answers to the declared checks."""

    answers: dict[str, DeclaredAnswer] = Field(default_factory=dict)
    """By the check's name."""
    server_was_ready: bool = False
    """Set only for the old server."""
    deadline_seconds: float = 0


class Finding(Enum):
    PASSED = auto()
    FAILED = auto()
    NOT_RUN = auto()


class Verdict(NamedTuple):
    name: str
    finding: Finding
    why: str = ""
    indirect: bool = False


def verdicts(before: DeclaredRound | None, after: DeclaredRound | None) -> list[Verdict]:
    """Return the verdict on each declared check that the new server has faced."""
    return [
        Verdict(name, *_judge(before or DeclaredRound(), name, now), now.indirect)
        for name, now in (after.answers if after else {}).items()
    ]


def _judge(before: DeclaredRound, name: str, now: DeclaredAnswer) -> tuple[Finding, str]:
    if now.obstacle:
        return Finding.NOT_RUN, now.obstacle
    then = before.answers.get(name) or DeclaredAnswer(obstacle="the trial has no answer from it")
    finding, why = _against_expectation(now.expect, then, now) if now.expect else _against_old(then, now)
    if finding is not Finding.FAILED:
        return finding, why
    if not before.server_was_ready:
        return (
            Finding.NOT_RUN,
            f"it {why}, but no declared check stops a change to a server that was not ready",
        )
    if now.is_failure_to_serve and not then.obstacle:
        if then.is_failure_to_serve and _shortfall(now.expect, then):
            return Finding.NOT_RUN, f"it got {now.said}, but got {then.said} from the old server already"
        if then.seconds >= before.deadline_seconds / 2 and now.seconds >= then.seconds:
            slow = f"took {then.seconds:.1f} s on the old one already"
            return Finding.NOT_RUN, f"it timed out on the new server, but {slow}"
    return finding, why


def _against_old(then: DeclaredAnswer, now: DeclaredAnswer) -> tuple[Finding, str]:
    if then.obstacle:
        return Finding.NOT_RUN, f"it was not asked of the old server: {then.obstacle}"
    if then.is_failure_to_serve:  # a change that cures this must not fail for it
        return Finding.NOT_RUN, f"it failed on the old server already: {then.said}"
    if now.status == then.status:
        return Finding.PASSED, ""
    return Finding.FAILED, f"got {now.said}, and got {then.said} before the change"


def _against_expectation(
    expect: Expectation, then: DeclaredAnswer, now: DeclaredAnswer
) -> tuple[Finding, str]:
    """Judge by `expect` even if the old server fails it: the change may be what is meant to make it pass."""
    if why := _shortfall(expect, now):
        if not then.obstacle and _shortfall(expect, then):
            why += (
                " (the old server fails it too; if this change is not meant to fix that, correct the check)"
            )
        return Finding.FAILED, why
    if expect.user and now.is_expected_user is None:
        return Finding.NOT_RUN, "the server did not answer the SelfSubjectReview that tells who the client is"
    return Finding.PASSED, ""


def _shortfall(expect: Expectation | None, answer: DeclaredAnswer) -> str:
    """Return how an answer falls short of what is expected, or an empty string if it does not."""
    if expect is None:
        return ""
    if expect.status and answer.status != expect.status:
        return f"got {answer.said}, and expects {expect.status}"
    if not answer.status:
        return f"got {answer.said}"
    if answer.is_expected_user is False:
        return f'got {answer.said}, and the server does not know the client as "{expect.user}"'
    return ""

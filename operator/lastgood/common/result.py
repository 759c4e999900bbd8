"""The outcome of a test that can pass or fail."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    ok: bool
    message: str = ""
    """Why it failed. This is for people, and no decision reads it."""


OK = Result(ok=True)


def failed(message: str) -> Result:
    return Result(ok=False, message=message)

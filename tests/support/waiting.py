"""Waiting for something to become so, and checking that it stays so."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_PAUSE_SECONDS = 0.1


def eventually(probe: Callable[[], T | None], what: str = "", seconds: float = 60) -> T:
    """The first truthy result. The deadline only ends a hung test, so it is generous."""
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"not within {seconds:g} s: {what or probe}")
        time.sleep(_PAUSE_SECONDS)
    return result


def throughout(probe: Callable[[], object], what: str, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while True:
        assert probe(), f"no longer so: {what}"
        if time.monotonic() > deadline:
            return
        time.sleep(_PAUSE_SECONDS)

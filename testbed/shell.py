"""Running programs, and waiting for what they report."""

import shlex
import subprocess
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

PROJECT = Path(__file__).resolve().parents[1]
WORK = PROJECT / ".work"

T = TypeVar("T")


class CommandFailed(Exception):
    def __init__(self, command: list[str], complaint: str) -> None:
        super().__init__(f"{shlex.join(command)[:500]}\n{complaint}")
        self.complaint = complaint


def run(
    *command: str | Path,
    stdin: str = "",
    check: bool = True,
    timeout: float = 600,
    env: Mapping[str, str] | None = None,
) -> str:
    """Run a command, and return its standard output. Raise CommandFailed if it fails and `check` is on."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, input=stdin.encode(), capture_output=True, timeout=timeout, env=env)
    except subprocess.TimeoutExpired:
        raise CommandFailed(words, f"did not end within {timeout} s") from None
    if check and done.returncode:
        raise CommandFailed(words, (done.stderr or done.stdout).decode(errors="replace"))
    return done.stdout.decode(errors="replace")


def wait_for(what: str, look: Callable[[], T | None], timeout: float = 120, every: float = 0.5) -> T:
    """Poll `look`, and return its first true value.

    A failed command counts as "not yet", because the API may be restarting.
    """
    deadline = time.monotonic() + timeout
    while True:
        failure = None
        try:
            if found := look():
                return found
        except CommandFailed as error:
            failure = error
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout:.0f} s for {what}") from failure
        time.sleep(every)

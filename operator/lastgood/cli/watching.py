"""Follows a rollout, an upgrade or a maintenance until it has an outcome, and shows it meanwhile."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.live import Live

from lastgood.cli.cluster.admin import PreconditionFailed
from lastgood.cli.maintenance_summary import MaintenanceSummary
from lastgood.cli.outcome import CommandFailed
from lastgood.cli.output import Format, note, print_json, print_line
from lastgood.cli.states import RolloutState
from lastgood.cli.summary import RolloutSummary
from lastgood.cli.upgrade_summary import UpgradeSummary
from lastgood.kube.client import ApiError

Summary = RolloutSummary | UpgradeSummary | MaintenanceSummary
S = TypeVar("S", bound=Summary)

_POLL_SECONDS = 0.5
_QUIET_SECONDS = 2  # shorter errors are not shown: a server that has just started asks clients to retry
# Without a stand-in, one server that fails its trial is unavailable for two start-up timeouts.
_OUTAGE_SECONDS = 900


async def wait_for_outcome(
    read: Callable[[], Awaitable[S]],
    show: Callable[[S], None],
    seconds: float | None = None,
) -> S:
    """Poll until the rollout is no longer progressing or `seconds` pass, and return the last summary.

    API errors are tolerated for a while, because the rollout restarts the very server that is polled.
    """
    summary = await read()
    began = answered = time.monotonic()
    warned = False
    while True:
        show(summary)
        if summary.state is not RolloutState.PROGRESSING or (seconds and time.monotonic() - began >= seconds):
            return summary
        await asyncio.sleep(_POLL_SECONDS)
        try:
            summary, answered, warned = await read(), time.monotonic(), False
        except (ApiError, PreconditionFailed) as error:
            if time.monotonic() - answered > _OUTAGE_SECONDS:
                raise CommandFailed(f"the API has not answered for {_OUTAGE_SECONDS} s: {error}") from None
            if not warned and time.monotonic() - answered > _QUIET_SECONDS:
                note(f"waiting for the API to answer again: {error}")
                warned = True


def on_change(
    show_changed: Callable[[Summary], None], key: Callable[[Summary], object]
) -> Callable[[Summary], None]:
    """Return a display that calls `show_changed` only when the summary's `key` has changed."""
    last: object = None

    def show(summary: Summary) -> None:
        nonlocal last
        if (new := key(summary)) != last:
            show_changed(summary)
        last = new

    return show


def progress_lines(indent: str = "") -> Callable[[Summary], None]:
    """Return a display that prints each new message of a rollout, and each trial that it sees end."""
    message = ""
    known_trials: set[str] | None = None

    def show(summary: Summary) -> None:
        nonlocal message, known_trials
        trials = summary.ended_trials()
        if known_trials is None:
            known_trials = set(trials)
        for trial in trials:
            if trial not in known_trials:
                known_trials.add(trial)
                print_line(indent + trial)
        if summary.message != message and summary.state is RolloutState.PROGRESSING:
            print_line(indent + summary.message)
        message = summary.message

    return show


@contextmanager
def display(output: Format) -> Iterator[Callable[[Summary], None]]:
    """Yield a function that shows a summary: a live page on a terminal, or else a line for each change."""
    console = Console(highlight=False)
    if output is Format.JSON:
        yield on_change(
            lambda summary: print_json(summary.wire(), one_line=True), lambda summary: summary.wire()
        )
    elif console.is_terminal:
        with Live(console=console, transient=True, auto_refresh=False) as live:
            yield lambda summary: live.update(summary.page(), refresh=True)
    else:
        yield progress_lines()

"""`lastgood status`, and the wait for a rollout's outcome that other commands use too."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from rich.console import Console
from rich.live import Live

from lastgood.api.components import COMPONENT_KINDS
from lastgood.cli.cluster.admin import AdminClient, KindUnavailable, PreconditionFailed
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Format, note, print_json, print_line, warn
from lastgood.cli.summary import RolloutState, RolloutSummary
from lastgood.kube.client import ApiError

_POLL_SECONDS = 0.5
_QUIET_SECONDS = 2  # shorter errors are not shown: a server that has just started asks clients to retry
# Without a stand-in, one server that fails its trial is unavailable for two start-up timeouts.
_OUTAGE_SECONDS = 900


async def show_status(
    invocation: Invocation,
    admin: AdminClient,
    *,
    watch: bool,
    seconds: float | None = None,
    with_others: bool = False,
) -> Exit:
    """Print the component's rollout, and return its exit code. `with_others` lists the rest below it."""
    read = partial(_read_with_others if with_others else read_summary, admin)
    if watch:
        with _display(invocation.output) as show:
            summary = await wait_for_outcome(read, show, seconds)
    else:
        summary = await read()
    if invocation.output is Format.TABLE:
        print_line(summary.page())
    elif not watch:
        print_json(summary.wire())
    for why in summary.unread:
        warn(why)
    return summary.exit


async def read_summary(admin: AdminClient) -> RolloutSummary:
    # The nodes are read last, so that they are at least as recent as the config's status.
    stored = await admin.stored()
    return RolloutSummary(stored.config if stored else None, await admin.nodes(), admin.component)


async def _read_with_others(admin: AdminClient) -> RolloutSummary:
    """Return the summary with each other component that has a config. No error in those makes it fail."""
    summary = await read_summary(admin)
    others, unread = [], []
    for component in (each for each in COMPONENT_KINDS.values() if each is not admin.component):
        other = AdminClient(admin.client, component)
        try:
            if stored := await other.stored():
                others.append(RolloutSummary(stored.config, await other.nodes(), component))
        except KindUnavailable:
            continue  # an older chart, or a role that was written for kube-apiserver alone
        except (ApiError, PreconditionFailed) as error:
            unread.append(f"{component.name} is not shown: {error}")
    return replace(summary, others=others, unread=unread)


async def wait_for_outcome(
    read: Callable[[], Awaitable[RolloutSummary]],
    show: Callable[[RolloutSummary], None],
    seconds: float | None = None,
) -> RolloutSummary:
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
    display: Callable[[RolloutSummary], None], key: Callable[[RolloutSummary], object]
) -> Callable[[RolloutSummary], None]:
    """Return a display that calls `display` only when the summary's `key` has changed."""
    last: object = None

    def show(summary: RolloutSummary) -> None:
        nonlocal last
        if (new := key(summary)) != last:
            display(summary)
        last = new

    return show


def progress_lines(indent: str = "") -> Callable[[RolloutSummary], None]:
    """Return a display that prints each new message of a rollout, and each trial that it sees end."""
    message = ""
    known_trials: set[str] | None = None

    def show(summary: RolloutSummary) -> None:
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
def _display(output: Format) -> Iterator[Callable[[RolloutSummary], None]]:
    """Yield a function that shows a summary: a live page on a terminal, or else a line for each change."""
    console = Console(highlight=False)
    if output is Format.JSON:
        yield on_change(lambda summary: print_json(summary.wire(), one_line=True), RolloutSummary.wire)
    elif console.is_terminal:
        with Live(console=console, transient=True, auto_refresh=False) as live:
            yield lambda summary: live.update(summary.page(), refresh=True)
    else:
        yield progress_lines()

"""`lastgood status`, and the wait for an outcome that other commands share."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live

from lastgood.cli.cluster.admin import Admin, PreconditionFailed
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Format, note, say, say_json
from lastgood.cli.session import Session
from lastgood.cli.summary import RolloutSummary, State
from lastgood.kube.client import ApiError, Client

_POLL_SECONDS = 0.5
_BLIP_SECONDS = 2  # a server that has just started asks some clients to come again
# Without a stand-in, one server that fails its trial is unavailable for two start-up timeouts.
_OUTAGE_SECONDS = 900


async def show_status(session: Session, client: Client, *, watch: bool, seconds: float | None = None) -> Exit:
    admin = Admin(client)
    if watch:
        with _display(session.output) as show:
            standing = await outcome(admin, show, seconds)
    else:
        standing = await look(admin)
    if session.output is Format.TABLE:
        say(standing.page())
    elif not watch:
        say_json(standing.wire())
    return standing.exit


async def look(admin: Admin) -> RolloutSummary:
    # The nodes are read last, so that they are no older than an outcome.
    stored = await admin.stored()
    return RolloutSummary(stored.config if stored else None, await admin.nodes())


async def outcome(
    admin: Admin, show: Callable[[RolloutSummary], None], seconds: float | None = None
) -> RolloutSummary:
    """Wait while the rollout goes on. It restarts the server that is asked, so errors are sat out."""
    standing = await look(admin)
    began = answered = time.monotonic()
    told = False
    while True:
        show(standing)
        if standing.state is not State.PROGRESSING or (seconds and time.monotonic() - began >= seconds):
            return standing
        await asyncio.sleep(_POLL_SECONDS)
        try:
            standing, answered, told = await look(admin), time.monotonic(), False
        except (ApiError, PreconditionFailed) as error:
            if time.monotonic() - answered > _OUTAGE_SECONDS:
                raise CommandFailed(f"the API has not answered for {_OUTAGE_SECONDS} s: {error}") from None
            if not told and time.monotonic() - answered > _BLIP_SECONDS:
                note(f"waiting for the API to answer again: {error}")
                told = True


def on_change(
    say_it: Callable[[RolloutSummary], None], key: Callable[[RolloutSummary], object]
) -> Callable[[RolloutSummary], None]:
    last: object = None

    def show(standing: RolloutSummary) -> None:
        nonlocal last
        if (new := key(standing)) != last:
            say_it(standing)
        last = new

    return show


def progress_lines(indent: str = "") -> Callable[[RolloutSummary], None]:
    """Return a display that prints each new message of a rollout, and each trial that it sees end."""
    message = ""
    known_trials: set[str] | None = None

    def show(standing: RolloutSummary) -> None:
        nonlocal message, known_trials
        trials = standing.ended_trials()
        if known_trials is None:
            known_trials = set(trials)
        for trial in trials:
            if trial not in known_trials:
                known_trials.add(trial)
                say(indent + trial)
        if standing.message != message and standing.state is State.PROGRESSING:
            say(indent + standing.message)
        message = standing.message

    return show


@contextmanager
def _display(output: Format) -> Iterator[Callable[[RolloutSummary], None]]:
    """A page that is redrawn on a terminal, and a line for each change in a pipe."""
    console = Console(highlight=False)
    if output is Format.JSON:
        yield on_change(lambda standing: say_json(standing.wire(), one_line=True), RolloutSummary.wire)
    elif console.is_terminal:
        with Live(console=console, transient=True, auto_refresh=False) as live:
            yield lambda standing: live.update(standing.page(), refresh=True)
    else:
        yield progress_lines()

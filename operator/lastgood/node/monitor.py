"""The static pod that runs one trial and then removes itself. It never needs an API."""

import logging
import signal
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Self

from pydantic import ConfigDict, Field

from lastgood.api.base import Model
from lastgood.checks.credentials import Kit
from lastgood.common import logs
from lastgood.host import disk
from lastgood.manifest.trial_pods import Companion
from lastgood.node.layout import Layout
from lastgood.node.site import Site
from lastgood.node.store.journal import Damaged, Journal, Trial
from lastgood.node.trial import lost_journal
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.runner import Runner
from lastgood.node.trial.telemetry import WatchedClock, observed

log = logging.getLogger(__name__)


class Briefing(Model):
    """What the agent leaves for the monitor, which can read neither the API nor the node's other files."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    kit: Kit | None = None
    secrets: list[bytes] = Field(default_factory=list)
    """Files of the node that a server may quote in an error."""
    log_format: str = Field(default_factory=logs.chosen_format)
    """That of the agent, which makes the briefing."""
    journal: Journal | None = None
    """As it was when the trial began."""

    @classmethod
    def read(cls, path: Path) -> Self:
        """Without one, a trial can still be judged by readiness, and taken back."""
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValueError):
            return cls()


def read_journal(site: Site) -> Journal:
    """Return the journal. One that is lost during a trial is rebuilt, since a candidate may be live."""
    try:
        if site.journal.exists():
            return site.journal.read()
    except Damaged:
        if not Briefing.read(site.layout.briefing).journal:
            raise
    return lost_journal.rebuilt(site, Briefing.read(site.layout.briefing).journal or Journal())


def monitor(
    site: Site, beside: Callable[[Trial], AbstractContextManager[None]] = lambda _: nullcontext()
) -> None:
    """Run the journal's trial to its end, with the context `beside` open, and clean up."""
    with site.journal.locked(wait=True):
        journal = read_journal(site)
        if trial := journal.running:
            briefing = Briefing.read(site.layout.briefing)
            site.probe.kit = briefing.kit
            with beside(trial):
                if not briefing.kit:
                    log.warning("%s is missing or damaged, so no client check can run", site.layout.briefing)
                Runner(site, Recorder(site, journal, trial, briefing.secrets)).run()
        sweep(site)


def has_leftovers(site: Site) -> bool:
    layout = site.layout
    return any(
        path.exists() for path in (layout.briefing, layout.heartbeat, *map(layout.companion, Companion))
    )


def sweep(site: Site) -> None:
    """Remove whatever a trial puts on the node. The monitor goes last, so that it can start over."""
    site.steering.remove()
    disk.release(site.layout.manifests)
    disk.release(site.layout.home)
    disk.remove(site.layout.briefing)
    site.layout.heartbeat.unlink(missing_ok=True)
    for companion in (Companion.PREFLIGHT, Companion.STAND_IN, Companion.MONITOR):
        disk.remove(site.layout.companion(companion))


def main() -> None:
    layout, clock = Layout.from_environment(), WatchedClock()
    logs.set_up(Briefing.read(layout.briefing).log_format)
    site = Site.real(layout, clock)
    monitor(site, partial(observed, site, clock))
    signal.pause()  # the kubelet would restart a monitor that exits before it has seen the manifest go


if __name__ == "__main__":
    main()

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
from lastgood.checks.credentials import CheckCredentials
from lastgood.common import logs
from lastgood.host import disk
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.layout import NodeLayout
from lastgood.node.site import Site
from lastgood.node.store.journal import DamagedJournal, Journal, Trial
from lastgood.node.trial import lost_journal
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.runner import Runner
from lastgood.node.trial.telemetry import WatchedClock, observed

log = logging.getLogger(__name__)


class MonitorConfig(Model):
    """What the agent leaves for the monitor, which can read neither the API nor the node's other files."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    kit: CheckCredentials | None = None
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
    except DamagedJournal:
        if not MonitorConfig.read(site.layout.monitor_config).journal:
            raise
    return lost_journal.rebuilt(site, MonitorConfig.read(site.layout.monitor_config).journal or Journal())


def monitor(
    site: Site, beside: Callable[[Trial], AbstractContextManager[None]] = lambda _: nullcontext()
) -> None:
    """Run the journal's trial to its end, with the context `beside` open, and clean up."""
    with site.journal.locked(wait=True):
        journal = read_journal(site)
        if trial := journal.running:
            briefing = MonitorConfig.read(site.layout.monitor_config)
            site.probe.credentials = briefing.kit
            with beside(trial):
                if not briefing.kit:
                    log.warning(
                        "%s is missing or damaged, so no client check can run", site.layout.monitor_config
                    )
                Runner(site, Recorder(site, journal, trial, briefing.secrets)).run()
        sweep(site)


def has_leftovers(site: Site) -> bool:
    layout = site.layout
    return any(
        path.exists() for path in (layout.monitor_config, layout.heartbeat, *map(layout.trial_pod, TrialPod))
    )


def sweep(site: Site) -> None:
    """Remove whatever a trial puts on the node. The monitor goes last, so that it can start over."""
    site.steering.remove()
    disk.release(site.layout.manifests)
    disk.release(site.layout.home)
    disk.remove(site.layout.monitor_config)
    site.layout.heartbeat.unlink(missing_ok=True)
    for companion in (TrialPod.PREFLIGHT, TrialPod.STAND_IN, TrialPod.MONITOR):
        disk.remove(site.layout.trial_pod(companion))


def main() -> None:
    layout, clock = NodeLayout.from_environment(), WatchedClock()
    logs.set_up(MonitorConfig.read(layout.monitor_config).log_format)
    site = Site.real(layout, clock)
    monitor(site, partial(observed, site, clock))
    signal.pause()  # the kubelet would restart a monitor that exits before it has seen the manifest go


if __name__ == "__main__":
    main()

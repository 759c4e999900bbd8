"""What runs beside a trial in the monitor: its kept log, the availability meter and the heartbeat."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from lastgood.api.node import Availability, Step
from lastgood.components.base import AnyProbe, LeaderProbe
from lastgood.host.clock import Clock
from lastgood.host.kubelet import Kubelet
from lastgood.node.handover.steering import Steering
from lastgood.node.layout import NodeLayout
from lastgood.node.store import heartbeat
from lastgood.node.store.heartbeat import Heartbeat
from lastgood.node.store.journal import Trial
from lastgood.node.store.monitor_logs import MonitorLogs
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial import availability
from lastgood.node.trial.availability import ProbingMeter

_BLOCKED_SECONDS = 300  # longer than any one call of a trial takes, also on a starved CPU


class WatchedClock(Clock):
    """A clock that records when the trial last slept. Every step sleeps often, so a long gap means a hang."""

    def __init__(self) -> None:
        self.last_wait = self.uptime()

    def sleep(self, seconds: float) -> None:
        self.last_wait = self.uptime()
        super().sleep(seconds)


@dataclass(frozen=True)
class Telemetry:
    layout: NodeLayout
    store: RevisionStore
    kubelet: Kubelet
    steering: Steering
    meter: ProbingMeter
    clock: WatchedClock

    @contextmanager
    def observe(self, trial: Trial, probe: AnyProbe) -> Iterator[None]:
        """Measure availability and write heartbeats while the block runs, and keep the log from now on.

        The heartbeats stop while the trial seems to hang, so that the agent replaces this monitor.
        """
        logging.getLogger().addHandler(MonitorLogs(self.layout).handler(trial.id, trial.revision.number))
        clock, boot = self.clock, self.kubelet.boot()

        def beat(measured: Availability | None) -> Heartbeat:
            return Heartbeat(trial_id=trial.id, boot=boot, uptime=clock.uptime(), availability=measured)

        def next_beat() -> Heartbeat | None:
            if clock.uptime() - clock.last_wait >= _BLOCKED_SECONDS:
                return None
            return beat(availability.of_clients(self.meter.reading, self.steering.incidents()))

        last_beat = heartbeat.read(self.layout.heartbeat)
        so_far = measured_before(trial, last_beat, beat(None), step_age=clock.since(trial.step_time))
        is_available = probe.has_leader if isinstance(probe, LeaderProbe) else probe.answers_clients
        self.meter.start(partial(is_available, self.store.folder(trial.fallback).manifest), so_far)
        clock.last_wait = clock.uptime()
        try:
            with heartbeat.beating(self.layout.heartbeat, next_beat):
                yield
        finally:
            self.meter.stop()


def measured_before(trial: Trial, last: Heartbeat | None, now: Heartbeat, *, step_age: float) -> Availability:
    """Return the availability that earlier monitors of this trial measured. The gap since is unmeasured."""
    if last and last.availability and (last.trial_id, last.boot) == (now.trial_id, now.boot):
        return availability.plus(last.availability, unmeasured=now.uptime - last.uptime)
    if trial.step is Step.PREFLIGHT and not trial.monitors:
        return Availability()  # nothing has been touched yet
    return availability.plus(trial.availability or Availability(), unmeasured=max(0, step_age))

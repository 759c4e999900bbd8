"""Reads a server's counters during its probation, if its change was about access."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lastgood.checks.traffic import Counters, Stage, rates_between
from lastgood.components.base import ServerProbe
from lastgood.host.clock import Clock
from lastgood.node.agent import lost_clients
from lastgood.node.agent.lost_clients import Seen
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.store.traffic import TrafficWatch

_FIRST_SECONDS, _EVERY_SECONDS = 10, 30


class _Readings(NamedTuple):
    first: Counters
    latest: Counters
    uptime: float


@dataclass
class TrafficWatcher:
    store: RevisionStore
    probe: ServerProbe
    clock: Clock
    _change: tuple[int, str] | None = field(default=None, init=False)
    _readings: _Readings | None = field(default=None, init=False)
    _due: float = field(default=0, init=False)

    def poll(self, watch: TrafficWatch) -> TrafficWatch:
        """Return the watch with the server's latest counters, if a reading is due."""
        now = self.clock.uptime()
        if self._change != (watch.revision, watch.change):
            self._change, self._readings, self._due = (watch.revision, watch.change), None, now
        if now < self._due:
            return watch
        earlier, self._readings = self._readings, None
        self._due = now + (_EVERY_SECONDS if earlier or watch.compared else _FIRST_SECONDS)
        if not (latest := self.probe.read_counters(self.store.good().manifest)):
            return watch.changed(compared=True)  # the rollout must not wait for it
        self._readings = _Readings(latest, latest, now)
        if not earlier:
            return watch
        seconds = now - earlier.uptime
        if not (rates := rates_between(earlier.latest, latest, seconds, Stage(watch.usual.stage))):
            return watch.changed(compared=True)
        self._readings = _Readings(earlier.first, latest, now)
        return lost_clients.with_reading(watch, Seen(earlier.first, latest, rates, seconds))

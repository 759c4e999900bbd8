"""Tells whether this node's controller manager or scheduler leads, and why it may have stopped."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lastgood.api.node import LeaderReport
from lastgood.components.base import LeaderProbe
from lastgood.host.clock import Clock
from lastgood.manifest.pod import Manifest

_EVERY_SECONDS = 3


@dataclass
class LeadershipWatcher:
    probe: LeaderProbe
    clock: Clock
    _report: LeaderReport | None = field(default=None, init=False)
    _due: float = field(default=0, init=False)

    def report(self, server: Manifest | None) -> LeaderReport | None:
        """Return the report if the instance leads. Pass None while it is not ready, or is on trial."""
        if not server:
            self._report, self._due = None, 0
        elif self.clock.uptime() >= self._due:
            self._report, self._due = self._look(server), self.clock.uptime() + _EVERY_SECONDS
        return self._report

    def was_restarted_on_purpose(self, exit_log: Sequence[str]) -> bool:
        """Return whether it exited because lastgood took its Lease, for a guard or for a trial."""
        if not (self.probe.lost_leadership(exit_log) and (election := self.probe.election())):
            return False
        lease = self.probe.read_lease(election)
        return lease is not None and lease.was_taken_from(self.probe.host_name)

    def _look(self, server: Manifest) -> LeaderReport | None:
        if election := self.probe.election():
            lease = self.probe.read_lease(election)
            if not (lease and lease.is_held_on(self.probe.host_name)):
                return None
        controllers = self.probe.controllers(server)
        is_starting = controllers == []
        return None if is_starting else LeaderReport(image=server.image, controllers=controllers)

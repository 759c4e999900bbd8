"""Passes a component's Lease to a new instance on this node, with never two leaders.

Every write is a compare-and-swap, and the Lease is freed in only two cases. Its holder was a process on this
node, and none runs here any more. Or a placeholder has held it until a whole lease duration after the last
renewal, and until client-go has made that holder exit.

Any standby may take a free Lease, and the first to ask wins. Each asks every few seconds, and at once if that
is overdue. So this node's instance is paused for those seconds, while it is a standby and the placeholder
keeps everyone out. It is resumed just as the Lease is freed.
"""

import logging
import math
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from lastgood.checks.lease import Election, Lease
from lastgood.components.base import LeaderProbe
from lastgood.host.clock import Clock
from lastgood.host.kubelet import Kubelet
from lastgood.manifest.pod import Manifest

log = logging.getLogger(__name__)

_SPARE_SECONDS = 5  # by which a placeholder outlasts its purpose. It expires by itself if the monitor dies.
_WRITES = 5  # the leader's own renewal may come between a read and a write
_LONGEST_PAUSE_SECONDS = 60  # the kubelet kills an instance that fails its probes for 80 s


class Standing(Enum):
    """Where this node's instance stands in the election."""

    LEADS = auto()
    WAITS = auto()  # for an answer of the API, or for a renewal that shows who holds the Lease
    IGNORES = auto()  # the Lease is free, and it has not taken it yet
    FOLLOWS = auto()  # another instance leads, or a placeholder
    COORDINATED = auto()  # the API server chooses the leader, and has chosen another


class _Plan(NamedTuple):
    placeholder: tuple[str, str]
    pause_at: float
    """The uptime at which to pause this node's instance. At the end of the pause, the Lease may be freed."""
    pause_seconds: float


@dataclass
class LeaseHandover:
    election: Election
    server: Manifest
    """Any manifest of the component. Only the pod's name counts."""
    has_standbys: bool
    longest_overrun: float
    """For how long a leader with either revision may act after its last renewal."""
    probe: LeaderProbe
    kubelet: Kubelet
    clock: Clock
    _lease: Lease = field(default_factory=Lease, init=False)
    _unchanged_since: float = field(default=0, init=False)
    _dead: tuple[str, str] | None = field(default=None, init=False)
    """The last renewal by a process of this node that has ended."""
    _first_seen: tuple[str, str] | None = field(default=None, init=False)
    """The renewal that was there when the present process was first seen."""

    def observe(self) -> Lease | None:
        """Read the Lease, and return it, or None if the API does not answer."""
        if not (lease := self.probe.read_lease(self.election)):
            return None
        if lease.renewal != self._lease.renewal or not self._unchanged_since:
            self._unchanged_since = self.clock.uptime()
        self._lease = lease
        # The order is the proof: the holder had started before the read, and no process is left after it.
        if not self.kubelet.processes(self.kubelet.pods(self.server)):
            self._first_seen = None
            if lease.is_held_on(self.probe.host_name):
                self._dead = lease.renewal
        return lease

    def release_if_dead(self) -> None:
        """Free the Lease if its holder has ended on this node, which saves a whole lease duration."""
        if (lease := self.observe()) and self._is_abandoned(lease) and self._write(lease.released()):
            log.info("freed the Lease of %s, which has ended", lease.holder)

    def standing(self) -> Standing:
        """Return where the instance that runs now stands. Call `forget_process` when another replaces it."""
        if not (lease := self.observe()):
            return Standing.WAITS
        self._first_seen = self._first_seen or lease.renewal
        if not lease.holder:
            return Standing.IGNORES
        if lease.is_held_on(self.probe.host_name) and not self._is_abandoned(lease):
            is_new = lease.renewal not in (self._first_seen, self._dead)
            return Standing.LEADS if is_new else Standing.WAITS
        return Standing.COORDINATED if lease.is_coordinated else Standing.FOLLOWS

    def forget_process(self) -> None:
        self._first_seen = None

    def hand_over(self) -> None:
        """Take the Lease from another instance, and free it for this node's as soon as that is safe.

        This takes up to a lease duration. `standing` then tells whether it has worked.
        """
        for _ in range(_WRITES):
            if self.standing() is not Standing.FOLLOWS:
                return
            if self._is_abandoned(self._lease) and not self.has_standbys:
                self.release_if_dead()
            elif plan := self._hold_placeholder():
                self._release_while_paused(plan)
                return

    def _hold_placeholder(self) -> _Plan | None:
        """Put a placeholder into the Lease, and return what to do then; or None if a renewal came first."""
        lease, now = self._lease, self.clock.uptime()
        is_dead = self._is_abandoned(lease)
        safe_at = self._unchanged_since + (
            0 if is_dead else max(lease.duration_seconds, self.longest_overrun + 1)
        )
        pause = min(self.election.longest_pause, _LONGEST_PAUSE_SECONDS) + 0.1
        # An instance here that has just lost the Lease may still be acting, and must be left to exit.
        may_be_acting = not lease.has_leader and lease.was_taken_from(self.probe.host_name)
        pause_at = max(now, safe_at if may_be_acting else safe_at - pause)
        seconds = math.ceil(pause_at + pause - now)
        placeholder = lease.with_placeholder(
            seconds + _SPARE_SECONDS, self.clock.now(), holder_is_dead=is_dead
        )
        if not self._write(placeholder):
            return None
        log.info("took the Lease from %s, and frees it in %d s", lease.holder, seconds)
        return _Plan(placeholder.renewal, pause_at, pause)

    def _release_while_paused(self, plan: _Plan) -> None:
        self._sleep_until(plan.pause_at)
        pods = self.kubelet.pods(self.server)
        if not (held := self.observe()) or held.renewal != plan.placeholder:
            return  # it may have expired, and a leader must never be paused
        try:
            self.kubelet.pause(pods)
            self._sleep_until(self.clock.uptime() + plan.pause_seconds)
            self._write(held.released())
        finally:
            self.kubelet.resume(pods)

    def _is_abandoned(self, lease: Lease) -> bool:
        if lease.renewal != self._dead:
            return False
        # Should another node have the same host name, its leader gives itself away by renewing.
        silence = self.clock.uptime() - self._unchanged_since
        return not self.has_standbys or silence > self.election.retry_seconds + 1

    def _write(self, lease: Lease) -> bool:
        return self.probe.write_lease(self.election, lease)

    def _sleep_until(self, uptime: float) -> None:
        while (left := uptime - self.clock.uptime()) > 0:
            self.clock.sleep(min(left, 0.5))

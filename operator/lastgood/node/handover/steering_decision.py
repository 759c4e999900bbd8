"""Whether new connections should go to the stand-in now, from what has been seen of both servers."""

from typing import NamedTuple

from lastgood.node.handover.steering_rules import Counts

DROPPED = "a firewall dropped the connections that were steered to it"

UNREADY_SECONDS = 1.5
KILL_SECONDS = 5
_DROP_SAMPLES = 3  # a port scanner tries once or twice
_DROPS_FORGOTTEN_SECONDS = 10


class Observation(NamedTuple):
    listening: bool = True
    """Whether the stand-in has its port open."""
    has_been_ready: bool = True
    """Whether the stand-in's present process has passed a readiness probe."""
    unready_seconds: float = 0
    """The seconds since the stand-in last passed a readiness probe."""
    real_ready_seconds: float | None = None
    """For how much of that time the real server has been ready without a break. None if it is not ready."""
    dropping: bool = False
    """Whether a firewall drops steered connections."""


class SteeringDecision(NamedTuple):
    steer: bool
    cause: str = ""
    """Why connections are not steered, as a clause for the status."""
    kill: bool = False
    give_up: bool = False


def decide(seen: Observation) -> SteeringDecision:
    """Return whether to steer new connections to the stand-in.

    A stand-in that may still answer is abandoned only if the real server is ready.
    """
    if seen.dropping and seen.real_ready_seconds is not None:
        return SteeringDecision(False, DROPPED, give_up=True)
    if not seen.listening:
        return SteeringDecision(False, "it stopped listening")
    if not seen.has_been_ready:  # until then it gives false 403s
        return SteeringDecision(False, "it restarted")
    if seen.unready_seconds >= UNREADY_SECONDS and seen.real_ready_seconds is not None:
        # Clients that keep a connection to it reconnect only when that breaks.
        return SteeringDecision(False, "it stopped answering", kill=seen.real_ready_seconds >= KILL_SECONDS)
    return SteeringDecision(True)


class Drops(NamedTuple):
    """The evidence that a firewall drops steered connections which it would otherwise allow."""

    counts: Counts = Counts()
    samples: int = 0
    """How many readings of the counters have shown new drops."""
    first: float = 0
    last: float = 0

    @property
    def are_lasting(self) -> bool:
        return self.samples >= _DROP_SAMPLES

    def after(self, counts: Counts, now: float) -> "Drops":
        """Return the evidence with one more reading of the counters."""
        known = counts.dropped_of_known > max(self.counts.dropped_of_known, 0)
        others = counts.dropped_of_others > max(self.counts.dropped_of_others, 0)
        # A firewall is meant to drop strangers. That counts only while it has let no client at all through.
        if known or (others and not counts.passed):
            return Drops(counts, self.samples + 1, self.first if self.samples else now, now)
        if now - self.last >= _DROPS_FORGOTTEN_SECONDS:
            return Drops(counts)
        return self._replace(counts=counts)

"""The progress deadline: how long a rollout has made no progress.

The start time is kept in the config's status, so a restart of the operator does not reset it. It is the time
of the last progress that the operator saw. Heartbeats and the nodes' own step times are not used: after an
outage of the API they are all old, although no node is at fault.
"""

from datetime import datetime, timedelta

from lastgood.api.config import TrialOptions, Waiting
from lastgood.api.revision import digest_of
from lastgood.rollout.state import Node, Rollout
from lastgood.rollout.steps import PROGRESS_DEADLINE_SECONDS

# A busy node stretches its own deadlines up to this many times. See `lastgood.host.clock`.
_MAX_SLOWDOWN = 5


def waiting(rollout: Rollout) -> Waiting:
    """Return a digest of the rollout's progress, and the time since which it has not changed."""
    nodes = [_progress_of(rollout, node) for node in rollout.nodes]
    state = digest_of([rollout.config.metadata.generation, rollout.latest.spec.number, nodes])
    return waiting_since(state, rollout.config.status.waiting, rollout.now)


def waiting_since(state: str, published: Waiting | None, now: datetime) -> Waiting:
    # A start time in the future was written by another clock, and would delay the deadline.
    if published and published.state == state and published.since <= now:
        return published
    return Waiting(state=state, since=now)


def trial_seconds(options: TrialOptions, slowdown: int = _MAX_SLOWDOWN) -> int:
    """Return how long one step of a trial may take.

    It may wait for the kubelet, for the old server to end, and for a new one to start or get ready.
    """
    longest = PROGRESS_DEADLINE_SECONDS + options.drain_seconds + options.startup_timeout_seconds
    return slowdown * longest + options.soak_seconds


def overdue(rollout: Rollout, seconds: int) -> bool:
    """Return whether the rollout has made no progress for this many seconds."""
    # The wall clock may have been set forward since a step that this operator saw begin.
    if any(rollout.seen(node).seconds_in_step < seconds for node in rollout.nodes):
        return False
    return rollout.now >= waiting(rollout).since + timedelta(seconds=seconds)


def _progress_of(rollout: Rollout, node: Node) -> list[object]:
    """Return the facts about a node whose change counts as progress."""
    # Readiness, holds and unclaimed targets are left out: if they flap, the deadline must still come.
    trial = node.status.trial
    return [
        node.name,
        node.current_number,
        trial and [trial.id, trial.step],
        bool(node.running and rollout.live(node)),
    ]

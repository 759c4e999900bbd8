"""How long a rollout has stood still.

The time is kept in the config's status, so a restart of the operator does not reset it. It runs from the last
change of anything that counts as progress, and not from a heartbeat or from the start of a step: after an
outage of the API those are all old at once, through no node's fault.
"""

from datetime import timedelta

from lastgood.api.config import Waiting
from lastgood.api.revision import digest_of
from lastgood.rollout.state import Node, Rollout


def waiting(rollout: Rollout) -> Waiting:
    nodes = [_progress_of(rollout, node) for node in rollout.nodes]
    state = digest_of([rollout.config.metadata.generation, rollout.latest.spec.number, nodes])
    known = rollout.config.status.waiting
    # A start that lies ahead was written by another clock, and would put the deadline off.
    if known and known.state == state and known.since <= rollout.now:
        return known
    return Waiting(state=state, since=rollout.now)


def overdue(rollout: Rollout, seconds: int) -> bool:
    # The wall clock may have been set forward since a step that this operator saw begin.
    if any(rollout.seen(node).seconds_in_step < seconds for node in rollout.nodes):
        return False
    return rollout.now >= waiting(rollout).since + timedelta(seconds=seconds)


def _progress_of(rollout: Rollout, node: Node) -> list[object]:
    # Readiness, holds and unclaimed targets are left out: if they flap, the deadline must still come.
    trial = node.status.trial
    return [
        node.name,
        node.current_number,
        trial and [trial.id, trial.step],
        bool(node.running and rollout.live(node)),
    ]

"""Measures how long each node has been in its state, by the operator's own monotonic clock.

A time in a node's status comes from that node's clock, which may be wrong or may jump. So the operator uses
the time at which it saw the status change. After a restart it has seen no change, and waits for one.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from lastgood.api.node import HEARTBEAT_SECONDS, ComponentNode, NodeStatus

# The operator reads more often than this. After a longer gap it cannot tell when a change was made.
_GAP_SECONDS = 2 * HEARTBEAT_SECONDS


@dataclass(frozen=True)
class Observed:
    """How long one node has been in its state. The defaults describe a node that was only just seen."""

    heartbeat_age: float | None = None
    """Seconds since the last heartbeat; None if there has been none."""
    heartbeat_confirmed: bool = False
    """Whether that heartbeat was seen to arrive. Otherwise its age is a guess from two clocks."""
    unready_seconds: float = 0
    """From the first to the latest of an unbroken run of reports that the server is not ready."""
    seconds_since_trial: float = 0
    """Since the last trial was seen to have ended."""
    seconds_in_step: float = math.inf
    """Since a trial was seen to reach its current step. Infinite if it was there at first sight."""


@dataclass(frozen=True)
class _NodeHistory:
    status: NodeStatus
    heartbeat_at: float
    confirmed: bool
    readiness_since: float
    trial_since: float
    step_since: float = -math.inf


class Observations:
    def __init__(self) -> None:
        self._records: dict[tuple[str, str | None], _NodeHistory] = {}
        self._last_read = 0.0

    def update(self, nodes: Sequence[ComponentNode], clock: float, now: datetime) -> Mapping[str, Observed]:
        """Record the nodes as they were just read, and return the durations for each, by name."""
        earlier, self._records = self._records, {}
        watched, self._last_read = clock - self._last_read <= _GAP_SECONDS, clock
        for node in nodes:
            key, record = (node.metadata.name, node.metadata.uid), _first_sight(node.status, clock, now)
            if key in earlier:
                record = _continued(earlier[key], record, clock, watched=watched)
            self._records[key] = record
        return {name: _observed(record, clock) for (name, _), record in self._records.items()}


def _first_sight(status: NodeStatus, clock: float, now: datetime) -> _NodeHistory:
    age = max(0, (now - (status.last_heartbeat_time or now)).total_seconds())
    return _NodeHistory(status, clock - age, confirmed=False, readiness_since=clock, trial_since=clock)


def _continued(old: _NodeHistory, new: _NodeHistory, clock: float, *, watched: bool) -> _NodeHistory:
    """Return the new record, with the times of whatever has not changed since the old one."""
    before, after = old.status.last_heartbeat_time, new.status.last_heartbeat_time
    if after == before:
        new = replace(new, heartbeat_at=old.heartbeat_at, confirmed=old.confirmed)
    elif watched and after and (before is None or after > before):  # an etcd restore brings back older ones
        new = replace(new, heartbeat_at=clock, confirmed=True)
    if _trial(old.status) == _trial(new.status):
        new = replace(new, trial_since=old.trial_since)
        if watched and old.status.ready == new.status.ready and before:
            new = replace(new, readiness_since=old.readiness_since)
    return replace(new, step_since=old.step_since if _step(old.status) == _step(new.status) else clock)


def _trial(status: NodeStatus) -> tuple[str, bool]:
    return status.trial.id if status.trial else "", bool(status.running)


def _step(status: NodeStatus) -> tuple[str, str] | None:
    return (status.trial.id, status.trial.step) if status.trial else None


def _observed(record: _NodeHistory, clock: float) -> Observed:
    status = record.status
    return Observed(
        heartbeat_age=clock - record.heartbeat_at if status.last_heartbeat_time else None,
        heartbeat_confirmed=record.confirmed,
        unready_seconds=0 if status.ready else max(0, record.heartbeat_at - record.readiness_since),
        seconds_since_trial=clock - record.trial_since,
        seconds_in_step=clock - record.step_since,
    )

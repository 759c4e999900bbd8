"""Whether the API answers during a trial, measured as a client meets it.

The meter opens a new connection to the node's usual address several times a second. Unlike lastgood's other
probes it is steered and gated, so it reaches whichever server a client would, or none.
For a component with a leader, it asks instead whether there is one.
"""

import threading
import time
from collections.abc import Callable
from typing import Protocol

from lastgood.api.node import Availability
from lastgood.node.handover.steering import Incidents

_EVERY_SECONDS = 0.25
_TIMEOUT_SECONDS = 3.0
_LONGEST_ROUND_SECONDS = _TIMEOUT_SECONDS + 2


def with_round(total: Availability, seconds: float, *, answered: bool) -> Availability:
    """Return the total after one more request, which ended `seconds` after the previous one.

    A longer gap than a request can take means that the monitor was paused, and counts as unmeasured.
    """
    if seconds > _LONGEST_ROUND_SECONDS:
        known = 0 if answered else _TIMEOUT_SECONDS
        return plus(total, unavailable=known, unmeasured=seconds - known)
    return total if answered else plus(total, unavailable=seconds)


def plus(total: Availability, *, unavailable: float = 0, unmeasured: float = 0) -> Availability:
    return Availability(
        unavailable_seconds=round(total.unavailable_seconds + unavailable, 2),
        unmeasured_seconds=round(total.unmeasured_seconds + unmeasured, 2),
    )


def of_clients(measured: Availability | None, incidents: Incidents) -> Availability | None:
    """Return the meter's reading, plus the time in which a firewall dropped other clients' packets."""
    return measured and plus(measured, unavailable=incidents.dropped_seconds)


class Meter(Protocol):
    @property
    def reading(self) -> Availability | None:
        """Return the total so far, or None if nothing is being measured."""


class ProbingMeter:
    def __init__(self) -> None:
        self.reading: Availability | None = None
        self._stopped = threading.Event()

    def start(self, is_answered: Callable[[float], bool], so_far: Availability) -> None:
        """Measure on a thread. `is_answered` makes one request with the timeout that it is given."""
        self.reading = so_far
        threading.Thread(target=self._measure, args=(is_answered, so_far), name="meter", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _measure(self, is_answered: Callable[[float], bool], total: Availability) -> None:
        last = time.monotonic()
        while not self._stopped.wait(_EVERY_SECONDS):
            answered = is_answered(_TIMEOUT_SECONDS)
            began, last = last, time.monotonic()
            self.reading = total = with_round(total, last - began, answered=answered)

"""Keeps few requests in flight while the server is quick, and lets more start when some hang.

Each request in flight needs a connection of its own, and a TLS handshake costs more than most checks.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LANES = 3
_PATIENCE_SECONDS = 0.2


class Lanes:
    """Limits concurrent requests. A request that hangs stops counting towards the limit."""

    def __init__(self) -> None:
        self._freed = threading.Condition()
        self._held_until: dict[int, float] = {}  # by thread

    @contextmanager
    def one(self) -> Iterator[None]:
        """Wait for a free slot, and hold it until the block ends or has taken too long."""
        with self._freed:
            while (seconds := self._seconds_to_wait()) > 0:
                self._freed.wait(seconds)
            self._held_until[threading.get_ident()] = time.monotonic() + _PATIENCE_SECONDS
        try:
            yield
        finally:
            with self._freed:
                del self._held_until[threading.get_ident()]
                self._freed.notify()

    def _seconds_to_wait(self) -> float:
        ends = sorted(self._held_until.values())
        return ends[-_LANES] - time.monotonic() if len(ends) >= _LANES else 0

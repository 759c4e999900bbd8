"""Tracks the health of the stand-in and the real server in the background, so that callers never block."""

import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from lastgood.host import sockets
from lastgood.node.handover.steering_decision import UNREADY_SECONDS, Observation
from lastgood.node.handover.steering_rules import Route, checked

log = logging.getLogger(__name__)

PROBE_SECONDS = 0.4
_IDLE_SECONDS = 0.1
_LONGEST_LOOK_SECONDS = 0.3


class Servers(NamedTuple):
    """How steering looks at the two servers. A readiness probe may block for a few seconds."""

    real_is_ready: Callable[[], bool]
    stand_in_is_ready: Callable[[], bool]
    stand_in_pid: Callable[[], int | None]
    kill_stand_in: Callable[[], None]


class ServerObserver:
    """Probes each server on a thread of its own until `ended` is set.

    Time is counted between calls of `look`, and a long gap counts as a short one. So if this process was
    starved or stopped, the time that it missed does not count against the stand-in.
    """

    def __init__(self, route: Route, servers: Servers, ended: threading.Event, *, ready: bool) -> None:
        self._route, self._servers, self._ended = route, servers, ended
        self._stand_in = checked(route.stand_in)
        self._lock = threading.Lock()
        self._looked = time.monotonic()
        self._pid: int | None = None
        self._has_been_ready = ready
        self._unready_seconds = 0.0
        self._real_matters = False
        self._real_ready_seconds: float | None = None
        self._real_silent_seconds = 0.0
        self.has_heard = False
        """Whether a probe of the stand-in has returned."""
        for probe in (self._probe_stand_in, self._probe_real):
            threading.Thread(target=self._repeat, args=(probe,), name="steering-probe", daemon=True).start()

    def assume_ready(self) -> None:
        """Record that the stand-in has been ready, as observed by another process."""
        with self._lock:
            self._has_been_ready = True

    def look(self, *, dropping: bool) -> Observation:
        """Advance the timers by the time since the last call, and return the state of both servers."""
        # The kernel's list can skip a socket while others come and go, so a miss is checked again.
        listening = any(sockets.is_listening(self._stand_in, self._route.stand_in.port) for _ in range(2))
        real_has_gone = self._real_ready_seconds is not None and not real_is_listening(self._route)
        now = time.monotonic()
        passed, self._looked = min(now - self._looked, _LONGEST_LOOK_SECONDS), now
        with self._lock:
            self._has_been_ready &= listening
            self._unready_seconds += passed
            self._real_silent_seconds += passed
            self._real_matters = dropping or self._unready_seconds >= UNREADY_SECONDS / 2
            if real_has_gone or not self._real_matters or self._real_silent_seconds >= UNREADY_SECONDS:
                self._real_ready_seconds = None
            elif self._real_ready_seconds is not None:
                self._real_ready_seconds += passed
            return Observation(
                listening, self._has_been_ready, self._unready_seconds, self._real_ready_seconds, dropping
            )

    def kill_stand_in(self) -> None:
        with self._lock:
            self._real_ready_seconds = 0  # if it survives, wait the full time before killing it again
        self._servers.kill_stand_in()

    def _repeat(self, probe: Callable[[], float]) -> None:
        pause = 0.0
        while not self._ended.wait(pause):
            try:
                pause = probe()
            except Exception as error:  # a server that cannot be asked counts as one that does not answer
                log.warning("a readiness probe failed: %s", error)
                pause = PROBE_SECONDS

    def _probe_stand_in(self) -> float:
        if pid := self._servers.stand_in_pid():
            with self._lock:
                self._has_been_ready &= self._pid in (None, pid)
                self._pid = pid
        ready = self._servers.stand_in_is_ready()
        with self._lock:
            if ready:
                self._has_been_ready, self._unready_seconds = True, 0
            self.has_heard = True
        return PROBE_SECONDS

    def _probe_real(self) -> float:
        if not self._real_matters:
            return _IDLE_SECONDS
        ready = self._servers.real_is_ready()
        with self._lock:
            self._real_ready_seconds = (self._real_ready_seconds or 0) if ready else None
            self._real_silent_seconds = 0
        return PROBE_SECONDS


def real_is_listening(route: Route) -> bool:
    return any(sockets.is_listening(bind, route.port) for bind in route.binds())

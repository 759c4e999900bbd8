"""A level-triggered controller: one function that reads the current state and acts on it.

Events only wake a controller and carry no data. So a missed event causes a delay and never a wrong decision,
and a reconcile that an outage interrupts is simply run again.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress

from lastgood.controllers.runtime import backoff
from lastgood.controllers.runtime.backoff import Backoff
from lastgood.kube.client import AlreadyExists, ApiError, Conflict, Denied, Unreachable

log = logging.getLogger(__name__)

RESYNC_SECONDS = 30.0
RETRY_SECONDS = 0.5
# A lost race is routine. This many failures in a row are not.
LASTING_FAILURES = 5
# A trial may make the only server unavailable for about this long, which needs no warning.
_EXPECTED_OUTAGE_SECONDS = 180.0
# Far above the deadlines of a reconcile's API calls, so that an outage never counts as a hang.
_HUNG_SECONDS = 300.0


class Controller:
    """Calls `reconcile` at the start, when woken, and after the seconds that the last call returned.

    If it returns None, the next call comes with the periodic resync. If it raises, it is called again after a
    pause, which grows while it keeps failing in the same way.
    """

    def __init__(self, name: str, reconcile: Callable[[], Awaitable[float | None]]) -> None:
        self.name = name
        self._reconcile = reconcile
        self._woken = asyncio.Event()
        self._event_loop: asyncio.AbstractEventLoop | None = None
        self._last_start = time.monotonic()
        self._waiting_since: float | None = None
        self._pauses: dict[Backoff, Iterator[float]] = {}
        self._conflicts = 0

    def wake(self) -> None:
        """Ask for a reconcile soon. If one is running, another follows it."""
        self._woken.set()

    def wake_threadsafe(self) -> None:
        """Wake the controller from another thread, such as kopf's."""
        if self._event_loop:  # otherwise it has not started, and it reconciles when it does
            self._event_loop.call_soon_threadsafe(self.wake)

    @property
    def hung(self) -> bool:
        return time.monotonic() - self._last_start > _HUNG_SECONDS

    async def run(self) -> None:
        self._event_loop = asyncio.get_running_loop()
        while True:
            self._woken.clear()
            self._last_start = time.monotonic()
            delay = await self._attempt()
            with suppress(TimeoutError):
                async with asyncio.timeout(RESYNC_SECONDS if delay is None else min(delay, RESYNC_SECONDS)):
                    await self._woken.wait()

    async def _attempt(self) -> float | None:
        """Reconcile once, and return the seconds until the next time. Errors are logged and not raised."""
        waiting_since, self._waiting_since = self._waiting_since or self._last_start, None
        extra = {"loop": self.name}
        try:
            delay = await self._reconcile()
        except Conflict as error:
            self._conflicts += 1
            if self._conflicts >= LASTING_FAILURES:
                log.warning(
                    "%s meets a lasting conflict, and keeps trying: %s", self.name, error, extra=extra
                )
            # Reading again fixes a stale write at once, but a name that is taken usually stays taken.
            return self._pause(backoff.REFUSAL if isinstance(error, AlreadyExists) else backoff.CONFLICT)
        except (Unreachable, Denied) as error:
            self._waiting_since = waiting_since
            expected = time.monotonic() - waiting_since < _EXPECTED_OUTAGE_SECONDS
            log.log(
                logging.INFO if expected else logging.WARNING,
                "%s is waiting for the API: %s",
                self.name,
                error,
            )
            return self._pause(backoff.OUTAGE)
        except ApiError as error:
            log.warning("%s was refused by the API, and keeps trying: %s", self.name, error, extra=extra)
            return self._pause(backoff.REFUSAL)
        except Exception:
            # The other controllers must keep running, and this one may succeed once the state changes.
            log.exception("%s failed, and keeps trying", self.name, extra=extra)
            return self._pause(backoff.FAULT)
        self._pauses.clear()
        self._conflicts = 0
        return delay

    def _pause(self, kind: Backoff) -> float:
        return next(self._pauses.setdefault(kind, iter(kind)))

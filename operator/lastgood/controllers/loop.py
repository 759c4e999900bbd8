"""A control loop: one step that reads the state anew each time, run whenever there may be work.

Events only wake a loop and carry no data. So a missed event costs time and never correctness, and a step
that an outage cuts short is simply run again.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from lastgood.kube.client import ApiError, Conflict, Denied, Unreachable
from lastgood.kube.resources import Resource

log = logging.getLogger(__name__)

RESYNC_SECONDS = 30.0
RETRY_SECONDS = 0.5
_CONFLICT_SECONDS = 0.02
_FAULT_SECONDS = 5.0
# A trial may take the only server away for about this long, and that is no cause for a warning.
_EXPECTED_OUTAGE_SECONDS = 180.0
# Far above the deadlines of a step's API calls, so that an outage never counts as a hang.
_HUNG_SECONDS = 300.0


@dataclass(frozen=True)
class Watch:
    """Objects whose changes wake a loop: cluster-scoped ones, or those in lastgood's namespace."""

    resource: Resource
    labels: str = ""
    fields: str = ""


class Loop:
    """Runs `step` at the start, when woken, and after the seconds that it returns (None: no hurry)."""

    def __init__(
        self, name: str, step: Callable[[], Awaitable[float | None]], watches: Sequence[Watch] = ()
    ) -> None:
        self.name = name
        self.watches = watches
        self._step = step
        self._woken = asyncio.Event()
        self._last_start = time.monotonic()
        self._waiting_since: float | None = None

    def wake(self) -> None:
        """Run the step soon. If it is running, it runs once more."""
        self._woken.set()

    @property
    def hung(self) -> bool:
        return time.monotonic() - self._last_start > _HUNG_SECONDS

    async def run(self) -> None:
        while True:
            self._woken.clear()
            self._last_start = time.monotonic()
            delay = await self._attempt()
            with suppress(TimeoutError):
                async with asyncio.timeout(RESYNC_SECONDS if delay is None else min(delay, RESYNC_SECONDS)):
                    await self._woken.wait()

    async def _attempt(self) -> float | None:
        waiting_since, self._waiting_since = self._waiting_since or self._last_start, None
        own = {"loop": self.name}
        try:
            return await self._step()
        except Conflict:
            return _CONFLICT_SECONDS
        except (Unreachable, Denied) as error:
            self._waiting_since = waiting_since
            expected = time.monotonic() - waiting_since < _EXPECTED_OUTAGE_SECONDS
            log.log(
                logging.INFO if expected else logging.WARNING,
                "%s is waiting for the API: %s",
                self.name,
                error,
            )
            return RETRY_SECONDS
        except ApiError as error:
            log.warning("%s was refused by the API, and keeps trying: %s", self.name, error, extra=own)
            return RETRY_SECONDS
        except Exception:
            # The other loops of this program must go on, and the next state may be one that this can handle.
            log.exception("%s failed, and keeps trying", self.name, extra=own)
            return _FAULT_SECONDS

"""Time on a node whose clock may be stepped, and whose CPU may be starved.

The wall clock is only for timestamps that people read. Waits are measured by the time since boot, which
nobody can set. A deadline judges the speed of another process, so it is stretched on a busy node, and it
leaves out the time in which this process did not run and so observed nothing.
"""

import os
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

MAX_SLOWDOWN = 5
_LONGEST_LAP_SECONDS = 10
# A starting server keeps every core busy by itself, and that must not buy it more time.
_USUAL_TASKS_PER_CORE = 2


def slowdown_of(runnable_tasks: int, cores: int) -> float:
    """Return how many times longer than usual work may take under that load."""
    return min(max(1, runnable_tasks / (_USUAL_TASKS_PER_CORE * cores)), MAX_SLOWDOWN)


class Clock:
    def now(self) -> datetime:
        return datetime.now(UTC)

    def since(self, moment: datetime) -> float:
        """Return the seconds since a wall-clock time. Use it only where no uptime was recorded."""
        return (self.now() - moment).total_seconds()

    def uptime(self) -> float:
        """Return the seconds since boot, which are the same for every process on the node."""
        return time.clock_gettime(time.CLOCK_BOOTTIME)

    def slowdown(self) -> float:
        """Return the factor by which to stretch deadlines under the node's current load."""
        runnable_tasks = Path("/proc/loadavg").read_text().split()[3].partition("/")[0]
        return slowdown_of(int(runnable_tasks), os.cpu_count() or 1)

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def sleep_allowing_for_load(self, seconds: float, every: float = 0.1) -> None:
        """Give another process this long for its work, or longer on a busy node."""
        for _ in self.ticks(seconds, every):
            pass

    def ticks(self, seconds: float, every: float = 0.1) -> Iterator[float]:
        """Yield the elapsed seconds, first at once and then at each interval, until the deadline.

        The seconds are a `Stopwatch`'s, so on a busy node the wait is up to MAX_SLOWDOWN times as long.
        """
        waited = Stopwatch(self)
        while (passed := waited.read()) <= seconds:
            yield passed
            self.sleep(every)


class Stopwatch:
    """The time that counts towards a deadline. With `allows_for_load`, it runs slower on a busy node.

    Read it often: a gap between readings counts as ten seconds at most.
    """

    def __init__(self, clock: Clock, *, allows_for_load: bool = True) -> None:
        self._clock, self._allows_for_load = clock, allows_for_load
        self._last_reading = clock.uptime()
        self._seconds = 0.0

    def read(self) -> float:
        now = self._clock.uptime()
        lap = min(now - self._last_reading, _LONGEST_LAP_SECONDS)
        self._seconds += lap / self._clock.slowdown() if self._allows_for_load else lap
        self._last_reading = now
        return self._seconds

    def restart(self) -> None:
        self._last_reading, self._seconds = self._clock.uptime(), 0.0

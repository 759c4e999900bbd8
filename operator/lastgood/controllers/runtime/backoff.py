"""Pauses between retries."""

import random
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Backoff:
    """Endless pauses, in seconds, that double up to a limit. Jitter keeps clients from retrying in step."""

    first: float
    limit: float

    def __iter__(self) -> Iterator[float]:
        longest = self.first
        while True:
            yield random.uniform(longest / 2, longest)
            longest = min(2 * longest, self.limit)


# The limit is low because a trial may restart the only server, and should be reported soon after.
OUTAGE = Backoff(0.25, 2)
CONFLICT = Backoff(0.02, 10)
REFUSAL = Backoff(0.5, 10)
FAULT = Backoff(2, 10)

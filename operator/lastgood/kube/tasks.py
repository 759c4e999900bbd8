"""`together`: an `asyncio.gather` that leaves no call running when it returns or raises."""

import asyncio
from collections.abc import Awaitable
from typing import TYPE_CHECKING

__all__ = ["together"]

_GRACE_SECONDS = 2  # a call that is cancelled as it connects leaves its socket open


async def _together(*calls: Awaitable[object]) -> list[object]:
    """Return the results of concurrent calls. If one fails, stop the others before raising its error."""
    tasks = list(map(asyncio.ensure_future, calls))
    try:
        return await asyncio.gather(*tasks)
    except Exception:
        await asyncio.wait(tasks, timeout=_GRACE_SECONDS)
        raise
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


if TYPE_CHECKING:
    from asyncio import gather as together  # for its overloads, which keep the type of each result
else:
    together = _together

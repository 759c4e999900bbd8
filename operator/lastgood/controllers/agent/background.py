"""Work that a target needs before it can be claimed, and that takes too long to hold up the status."""

import asyncio
import logging
from collections.abc import Callable

from lastgood.common.result import Result, failed

log = logging.getLogger(__name__)


class BackgroundWork:
    """Runs one piece of work at a time in a thread, and keeps the last result."""

    def __init__(self, what: str, expected: tuple[type[Exception], ...], on_end: Callable[[], None]) -> None:
        """`expected` are the errors whose messages are written for the admin."""
        self._what, self._expected, self._on_end = what, expected, on_end
        self._task: asyncio.Task[Result] | None = None
        self._target_id = ""

    @property
    def is_running(self) -> bool:
        return self._task is not None and not self._task.done()

    def result_for(self, target_id: str) -> Result | None:
        task = self._task
        return task.result() if task and task.done() and self._target_id == target_id else None

    def start(self, target_id: str, work: Callable[[], str]) -> None:
        """Start work that returns what it has done."""
        self._target_id, self._task = target_id, asyncio.create_task(asyncio.to_thread(self._run, work))
        self._task.add_done_callback(lambda _: self._on_end())

    def forget(self) -> None:
        self._task = None

    def _run(self, work: Callable[[], str]) -> Result:
        try:
            log.info("%s", done := work())
            return Result(ok=True, message=done)
        except self._expected as error:
            log.warning("%s", error)
            return failed(str(error))
        except Exception as error:  # the operator must not wait for an answer in vain
            log.exception("%s failed", self._what)
            return failed(f"{self._what} ended with {type(error).__name__}. See the agent's log")

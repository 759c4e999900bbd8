"""Keeps the log quiet while the API is away."""

import logging
from collections.abc import Hashable

_QUIET_SECONDS = 60.0


def install(handler: logging.Handler) -> None:
    handler.addFilter(RetryNoise())
    # Below this level kopf reports every event, and may quote objects.
    logging.getLogger("kopf").setLevel(logging.WARNING)


class RetryNoise(logging.Filter):
    """Lets each line of code that reports a retry speak once a minute. An outage would flood the log."""

    _SOURCES = ("kopf", "lastgood.controllers.runtime.controller", "lastgood.controllers.runtime.watch")

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[Hashable, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if not record.name.startswith(self._SOURCES):
            return True
        text = str(record.msg)
        if text.startswith("OS signals are ignored"):
            return False  # by kopf's thread, as they should be
        if text.startswith("Request attempt"):
            # The loops tell of an outage. Only a 403 is news, as a right to watch may be missing.
            if "APIForbiddenError" not in text:
                return False
            record.levelno, record.levelname = logging.INFO, "INFO"  # a starting server says 403 too
        # Each loop has its own turn for a fault, or one that keeps failing would hide those of the others.
        line = (record.pathname, record.lineno, record.levelno, getattr(record, "loop", None))
        if line in self._last and record.created - self._last[line] < _QUIET_SECONDS:
            return False
        self._last[line] = record.created
        return True

"""Keeps retries from flooding the log while the API is unavailable."""

import logging
from collections.abc import Hashable

from lastgood.controllers.runtime import controller, watch

_QUIET_SECONDS = 60.0


def install(handler: logging.Handler) -> None:
    handler.addFilter(RetryNoise())
    # Below this level kopf reports every event, and may quote objects.
    logging.getLogger("kopf").setLevel(logging.WARNING)


class RetryNoise(logging.Filter):
    """Limits all records of kopf, the watcher and the controllers' loop, whatever their level.

    Each line of code passes one record a minute for each level, and its errors are counted per controller.
    kopf's notice about signals is dropped, and so are its retries, except that a 403 passes as INFO.
    """

    _SOURCES = ("kopf", controller.log.name, watch.log.name)

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[Hashable, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if not record.name.startswith(self._SOURCES):
            return True
        # Reading kopf's text is unavoidable: these records carry no exception and no code, and share their
        # loggers with records that matter. If kopf rewords them, they are logged once a minute.
        text = str(record.msg)
        if text.startswith("OS signals are ignored"):
            return False  # expected, since kopf is not in the main thread
        if text.startswith("Request attempt"):
            # The controllers already log an outage. A 403 is kept, since a right to watch may be missing.
            if "APIForbiddenError" not in text:
                return False
            record.levelno, record.levelname = logging.INFO, "INFO"  # a starting server says 403 too
        # Errors are limited per controller, or one that keeps failing would hide those of the others.
        line = (record.pathname, record.lineno, record.levelno, getattr(record, "loop", None))
        if line in self._last and record.created - self._last[line] < _QUIET_SECONDS:
            return False
        self._last[line] = record.created
        return True

"""Logs as text or JSON, and kept quiet while the API is away."""

import logging
import time

from pythonjsonlogger.json import JsonFormatter

FORMATS = ("text", "json")

_QUIET_SECONDS = 60.0


def set_up(log_format: str) -> None:
    formatter: logging.Formatter
    if log_format == "json":
        names = {"levelname": "level", "name": "logger"}
        formatter = JsonFormatter("%(levelname)s %(name)s %(message)s", rename_fields=names, timestamp="time")
    else:
        formatter = logging.Formatter(
            "%(asctime)s.%(msecs)03dZ %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S"
        )
        formatter.converter = time.gmtime
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    handler.addFilter(RetryNoise())
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.captureWarnings(True)
    # Below this level kopf reports every event, and may quote objects.
    logging.getLogger("kopf").setLevel(logging.WARNING)


class RetryNoise(logging.Filter):
    """Lets each line of code that reports a retry speak once a minute. An outage would flood the log."""

    _SOURCES = ("kopf", "lastgood.controllers.loop", "lastgood.controllers.watching")

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[tuple[str, int], float] = {}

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
        line = (record.pathname, record.lineno)
        if line in self._last and record.created - self._last[line] < _QUIET_SECONDS:
            return False
        self._last[line] = record.created
        return True

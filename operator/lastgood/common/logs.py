"""Logging as text or JSON, shared by the operator, the agent and the monitor."""

import logging
import sys
import time

from pydantic import BaseModel, field_validator
from pythonjsonlogger.json import JsonFormatter

from lastgood.common.environment import read_environment

log = logging.getLogger(__name__)


class LogSettings(BaseModel, frozen=True, defer_build=True):
    log_format: str = "text"

    @field_validator("log_format")
    @classmethod
    def _require_known(cls, value: str) -> str:
        if value not in ("text", "json"):
            raise ValueError("set it to text or json")
        return value


def chosen_format() -> str:
    """Return the format that LASTGOOD_LOG_FORMAT names: `text` or `json`."""
    return read_environment(LogSettings).log_format


def set_up(log_format: str) -> logging.Handler:
    """Send logs, warnings and uncaught exceptions to one handler, and return that handler."""
    handler = logging.StreamHandler()
    handler.setFormatter(_json() if log_format == "json" else text_formatter())
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: log.critical("the program has crashed", exc_info=error)
    return handler


def _json() -> logging.Formatter:
    names = {"levelname": "level", "name": "logger"}
    return JsonFormatter("%(levelname)s %(name)s %(message)s", rename_fields=names, timestamp="time")


def text_formatter() -> logging.Formatter:
    formatter = logging.Formatter("%(asctime)s.%(msecs)03dZ %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S")
    formatter.converter = time.gmtime
    return formatter

"""Logs as text or JSON, alike in the operator, the agent and the monitor."""

import logging
import os
import sys
import time

from pythonjsonlogger.json import JsonFormatter

log = logging.getLogger(__name__)

FORMAT_VARIABLE = "LASTGOOD_LOG_FORMAT"
FORMATS = ("text", "json")


def chosen_format() -> str:
    return os.environ.get(FORMAT_VARIABLE) or "text"


def set_up(log_format: str) -> logging.Handler:
    """Send everything through one handler, warnings and a last traceback too."""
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

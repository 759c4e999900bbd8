"""The settings that the chart gives the operator and the agent, as environment variables."""

import os

from lastgood.common import logs


class CannotStart(Exception):
    """The environment is not as the program needs it."""


def setting(name: str, default: str | None = None) -> str:
    """One without a default is required."""
    value = os.environ.get(name) or default
    if value is None:
        raise CannotStart(f"set {name}")
    return value


def switch(name: str) -> bool:
    """On unless it says `false`."""
    value = setting(name, "true")
    if value.lower() not in ("true", "false"):
        raise CannotStart(f"{name} is {value!r}; set it to true or false")
    return value.lower() == "true"


def port(name: str) -> int:
    value = setting(name)
    if not (value.isdecimal() and 0 < int(value) < 2**16):
        raise CannotStart(f"{name} is {value!r}; set it to a port from 1 to 65535")
    return int(value)


def seconds(name: str, default: int) -> int:
    value = setting(name, str(default))
    if not value.isdecimal():
        raise CannotStart(f"{name} is {value!r}; set it to a whole number of seconds")
    return int(value)


def log_format() -> str:
    if (value := logs.chosen_format()) not in logs.FORMATS:
        raise CannotStart(f"{logs.FORMAT_VARIABLE} is {value!r}; set it to {' or '.join(logs.FORMATS)}")
    return value

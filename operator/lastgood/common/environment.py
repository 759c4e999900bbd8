"""Settings from the environment. The field `stand_in_port` is the variable LASTGOOD_STAND_IN_PORT."""

import os
from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

M = TypeVar("M", bound=BaseModel)


class InvalidEnvironment(Exception):
    """A variable is missing or has a bad value. The message names the variable and the fix."""


def _parse_switch(value: object) -> bool:
    if (text := str(value).lower()) not in ("true", "false"):
        raise ValueError("set it to true or false")
    return text == "true"


def _parse_port(value: object) -> int:
    if not ((text := str(value)).isdecimal() and 0 < int(text) < 2**16):
        raise ValueError("set it to a port from 1 to 65535")
    return int(text)


def _parse_seconds(value: object) -> int:
    if not (text := str(value)).isdecimal():
        raise ValueError("set it to a whole number of seconds")
    return int(text)


# Field types whose errors tell the admin what to write instead.
Switch = Annotated[bool, BeforeValidator(_parse_switch)]
Port = Annotated[int, BeforeValidator(_parse_port)]
Seconds = Annotated[int, BeforeValidator(_parse_seconds)]


def variable_of(field: str) -> str:
    return f"LASTGOOD_{field.upper()}"


def read_environment(model: type[M]) -> M:
    """Return the model with each field read from its variable. An empty variable counts as unset."""
    given = {field: value for field in model.model_fields if (value := os.environ.get(variable_of(field)))}
    try:
        return model.model_validate(given, by_alias=False, by_name=True)
    except ValidationError as error:
        problem = error.errors()[0]
        field = str(problem["loc"][0])
        if field not in given:
            raise InvalidEnvironment(f"set {variable_of(field)}") from None
        fix = problem["ctx"]["error"] if problem["type"] == "value_error" else problem["msg"]
        raise InvalidEnvironment(f"{variable_of(field)} is {given[field]!r}; {fix}") from None

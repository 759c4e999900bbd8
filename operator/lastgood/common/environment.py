"""Settings from the environment. The field `stand_in_port` is the variable LASTGOOD_STAND_IN_PORT."""

import os
from typing import TypeVar

from pydantic import BaseModel, ValidationError

M = TypeVar("M", bound=BaseModel)


class InvalidEnvironment(Exception):
    """A variable is missing or has a bad value. The message names it."""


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
        raise InvalidEnvironment(f"{variable_of(field)} is {given[field]!r}: {problem['msg']}") from None

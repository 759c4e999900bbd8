"""What every resource shares."""

from datetime import UTC, datetime
from enum import StrEnum
from functools import partial
from typing import Any, Literal, Self, TypeVar, final, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

GROUP = "lastgood.dev"
VERSION = "v1alpha1"
API_VERSION = f"{GROUP}/{VERSION}"
SINGLETON = "cluster"

E = TypeVar("E", bound=StrEnum)


def member(kind: type[E], value: str) -> E:
    """Return the enum member with this value.

    For an unknown value, return a new object that holds the value and equals no member.
    """
    try:
        return kind(value)
    except ValueError:
        unknown = str.__new__(kind, value)
        unknown._name_ = unknown._value_ = value
        return unknown


def is_known(value: StrEnum) -> bool:
    """Return whether this release knows the value. It may have been written by a later one."""
    return value in list(type(value))


def _parse_member(kind: type[StrEnum], value: object) -> object:
    return member(kind, value) if isinstance(value, str) else value


class Model(BaseModel):
    """Immutable, and camelCase on the wire. Releases can mix.

    An unknown field is ignored. An unknown value of an enum is kept, and is written back as it came.
    """

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        frozen=True,
        defer_build=True,  # each program pays only for the models that it uses
    )

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        for field in cls.model_fields.values():
            for kind in (field.annotation, *get_args(field.annotation)):
                if isinstance(kind, type) and issubclass(kind, StrEnum):
                    field.metadata = [*field.metadata, BeforeValidator(partial(_parse_member, kind))]

    @final
    def changed(self, **fields: object) -> Self:
        """Return a copy with other values in these fields. `tools/mypy_models.py` checks each call."""
        if unknown := fields.keys() - type(self).model_fields.keys():
            raise TypeError(f"{type(self).__name__} has no field {', '.join(sorted(unknown))}")
        return self.model_copy(update=fields)

    def wire(self) -> dict[str, Any]:
        """Return this model as JSON for the API, without the fields that are None."""
        return self.model_dump(mode="json", exclude_none=True)


class Metadata(Model):
    name: str
    uid: str | None = None
    resource_version: str | None = None
    generation: int | None = None
    creation_timestamp: datetime | None = None


class Condition(Model):
    """One aspect of a resource's state."""

    type: str
    """Which aspect."""
    status: Literal["True", "False", "Unknown"]
    """Whether it holds."""
    reason: str
    """Why, as one word for programs."""
    message: str = ""
    """Why, for people."""
    last_transition_time: datetime
    """When the status last changed."""
    observed_generation: int | None = Field(default=None, ge=0)
    """The generation that it was derived from."""


def unreadable_field(error: ValidationError) -> tuple[str, ...]:
    """Return the path of the first field that a model could not read."""
    return tuple(map(str, error.errors()[0]["loc"]))


def now() -> datetime:
    """Return the time, in the whole seconds that the API keeps."""
    return datetime.now(UTC).replace(microsecond=0)

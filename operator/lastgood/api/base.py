"""What every resource shares."""

from datetime import UTC, datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

GROUP = "lastgood.dev"
VERSION = "v1alpha1"
API_VERSION = f"{GROUP}/{VERSION}"
SINGLETON = "cluster"


class Model(BaseModel):
    """Immutable, and camelCase on the wire. Unknown fields are ignored, so that releases can mix."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        frozen=True,
        defer_build=True,  # each program pays only for the models that it uses
    )

    def changed(self, **fields: object) -> Self:
        """A copy with other values in these fields."""
        return self.model_copy(update=fields)

    def wire(self) -> dict[str, Any]:
        """This model as the API takes it."""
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


def now() -> datetime:
    """The time, in the whole seconds that the API keeps."""
    return datetime.now(UTC).replace(microsecond=0)

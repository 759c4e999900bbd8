"""Constraints that the API server enforces through the CRDs.

They go into the schema only, and pydantic does not check them. So whatever the API has stored can be read,
also when it was stored under the schema of another release.
"""

from typing import Annotated, Any

from pydantic import Field

MAX_FILES = 64
_DATA_KEY = r"[A-Za-z0-9_.-]{1,253}"


def schema(**keywords: Any) -> Any:
    """OpenAPI keywords for an `Annotated` type."""
    return Field(json_schema_extra=keywords)


def rule(expression: str, message: str) -> dict[str, Any]:
    """A CEL rule, as keywords for `schema`."""
    return {"x-kubernetes-validations": [{"rule": expression, "message": message}]}


def keys_matching(pattern: str, message: str, *, at_most: int) -> Any:
    """Constrain the keys of a map. The message gets the first offending key in front of it."""
    matches = f"key.matches(r'^({pattern})$')"
    validation = {
        "rule": f"self.all(key, {matches})",
        "messageExpression": f"'\"%s\" {message}'.format([self.filter(key, !{matches})[0]])",
        "message": f"a key {message}",
    }
    return schema(maxProperties=at_most, **{"x-kubernetes-validations": [validation]})


NodePath = Annotated[
    str,
    schema(
        maxLength=4095,
        **rule(
            r"self.startsWith('/') && !self.matches(r'/\.\.(/|$)|\x00')",
            'must be an absolute path with no ".." in it',
        ),
    ),
]
ObjectName = Annotated[str, schema(maxLength=253, pattern=r"^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$")]
DataKey = Annotated[str, schema(pattern=f"^{_DATA_KEY}$")]
Quantity = Annotated[
    int | str,
    schema(minimum=0, pattern=r"^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"),
]
Quantities = Annotated[
    dict[str, Quantity],
    keys_matching(
        r"cpu|memory|ephemeral-storage|hugepages-[0-9A-Za-z]+|[a-z0-9.-]+/[A-Za-z0-9_.-]+",
        "is not a resource; use a name such as cpu or memory",
        at_most=16,
    ),
]
# A name is also a key of the revision's Secret, and one component of a path on the node.
FILE_NAMES = keys_matching(
    r"[A-Za-z0-9_-][A-Za-z0-9_.-]{0,252}",
    "is not a file name; use up to 253 letters, digits, dashes, underscores and dots, with no dot first",
    at_most=MAX_FILES,
)

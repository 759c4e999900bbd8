"""Constraints that the API server enforces through the CRDs.

They go into the schema only, and pydantic does not check them. So whatever the API has stored can be read,
also when it was stored under the schema of another release.
"""

from collections.abc import Sequence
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


def _key_rule(holds: str, message: str) -> dict[str, str]:
    """Return a CEL rule for each `key` of a map. The message gets the first offending key in front of it."""
    return {
        "rule": f"self.all(key, {holds})",
        "messageExpression": f"'\"%s\" {message}'.format([self.filter(key, !({holds}))[0]])",
        "message": f"a key {message}",
    }


def keys_matching(pattern: str, message: str, *, at_most: int, also: Sequence[dict[str, str]] = ()) -> Any:
    """Constrain the keys of a map, by a pattern and perhaps by more rules."""
    validations = [_key_rule(f"key.matches(r'^({pattern})$')", message), *also]
    return schema(maxProperties=at_most, **{"x-kubernetes-validations": validations})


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
# A name is a path below the revision's folder on the node. No part of it starts with a dot, so it cannot
# leave that folder. It is also made into a key of the revision's Secret, which has at most 253 characters.
_FILE_NAME = "[A-Za-z0-9_-][A-Za-z0-9_.-]{0,252}"
_IN_FOLDERS = "([A-Za-z0-9_-][A-Za-z0-9_.-]{0,39}/){1,3}[A-Za-z0-9_-][A-Za-z0-9_.-]{0,99}"
NO_KEY_IS_A_FOLDER = _key_rule(
    "!self.exists(other, other.startsWith(key + '/'))",
    "is both a file and the folder of another file; rename one of them",
)
FILE_NAMES = keys_matching(
    f"{_FILE_NAME}|{_IN_FOLDERS}",
    "is not a file name; write name or folder/name in letters, digits, dashes, underscores and dots, with no "
    "dot first. The limit is 253 characters, or 3 folders of 40 and a name of 100",
    at_most=MAX_FILES,
    also=[NO_KEY_IS_A_FOLDER],
)

"""Constraints that the API server enforces through the CRDs.

They go into the schema only, and pydantic does not check them. So lastgood can read whatever the API has
stored, even under the schema of another release.

Each CEL rule is declared together with a Python function that makes the same test. With those,
`lastgood check --offline` applies the rules without an API server.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from lastgood.api.base import SINGLETON

MAX_FILES = 64
_DATA_KEY = r"[A-Za-z0-9_.-]{1,253}"


class Violation(NamedTuple):
    """One way in which a value breaks a CEL rule."""

    message: str
    key: str | None = None
    """The offending key, if the rule is about the keys of a map. The message continues after it."""


# The Python form of each declared rule, by its CEL expression.
_PYTHON_RULES: dict[str, Callable[[Any], list[Violation]]] = {}


def violations(expression: str, value: Any) -> list[Violation]:
    """Return how a value breaks the rule with this CEL expression, by running the rule's Python form."""
    return _PYTHON_RULES[expression](value)


def schema(**keywords: Any) -> Any:
    """Return an annotation that adds these OpenAPI keywords to an `Annotated` type."""
    return Field(json_schema_extra=keywords)


def rule(expression: str, message: str, *, holds: Callable[[Any], bool] | None = None) -> dict[str, Any]:
    """Declare a CEL rule, and return it as keywords for `schema`.

    `holds` is the same test in Python. Every rule of a config needs one.
    """
    if holds:
        _PYTHON_RULES[expression] = lambda value: [] if holds(value) else [Violation(message)]
    return {"x-kubernetes-validations": [{"rule": expression, "message": message}]}


def _key_rule(test: str, message: str, *, holds: Callable[[str, Collection[str]], bool]) -> dict[str, str]:
    """Declare a CEL test for each `key` of a map, and return it as an entry of x-kubernetes-validations.

    `holds` is the same test in Python, given one key and all the keys. The API puts the first offending key
    in front of the message.
    """
    expression = f"self.all(key, {test})"
    _PYTHON_RULES[expression] = lambda keys: [Violation(message, key) for key in keys if not holds(key, keys)]
    return {
        "rule": expression,
        "messageExpression": f"'\"%s\" {message}'.format([self.filter(key, !({test}))[0]])",
        "message": f"a key {message}",
    }


def keys_matching(pattern: str, message: str, *, at_most: int, also: Sequence[dict[str, str]] = ()) -> Any:
    """Return an annotation that limits a map's size, and its keys to a pattern. `also` adds more rules."""
    matches = _key_rule(
        f"key.matches(r'^({pattern})$')", message, holds=lambda key, _: bool(re.fullmatch(pattern, key))
    )
    return schema(maxProperties=at_most, **{"x-kubernetes-validations": [matches, *also]})


HAS_SINGLETON_NAME = rule(
    f"self.metadata.name == '{SINGLETON}'",
    f'metadata.name must be "{SINGLETON}"',
    holds=lambda root: (root.get("metadata") or {}).get("name") == SINGLETON,
)
HAS_ONE_SOURCE = rule(
    "[has(self.content), has(self.configMapKeyRef), has(self.secretKeyRef), has(self.hostPath)]"
    ".exists_one(given, given)",
    "give exactly one of content, configMapKeyRef, secretKeyRef and hostPath",
    holds=lambda source: len(source.keys() & {"content", "configMapKeyRef", "secretKeyRef", "hostPath"}) == 1,
)
# It compares with the stored object, so only the API can apply it.
IS_IMMUTABLE = rule("self == oldSelf", "a revision is immutable; change the config")
_IS_ABSOLUTE_PATH = rule(
    r"self.startsWith('/') && !self.matches(r'/\.\.(/|$)|\x00')",
    'must be an absolute path with no ".." in it',
    holds=lambda path: path.startswith("/") and ".." not in path.split("/") and "\0" not in path,
)

NodePath = Annotated[str, schema(maxLength=4095, **_IS_ABSOLUTE_PATH)]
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
    holds=lambda key, keys: not any(other.startswith(f"{key}/") for other in keys),
)
FILE_NAMES = keys_matching(
    f"{_FILE_NAME}|{_IN_FOLDERS}",
    "is not a file name; write name or folder/name in letters, digits, dashes, underscores and dots, with no "
    "dot first. The limit is 253 characters, or 3 folders of 40 and a name of 100",
    at_most=MAX_FILES,
    also=[NO_KEY_IS_A_FOLDER],
)

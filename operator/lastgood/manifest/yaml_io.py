"""Reading and writing YAML so that it means the same to the kubelet as it does here.

The kubelet removes the running server if it cannot decode the manifest. So reading follows Go's rules, which
are in `yaml_scalars`, and writing quotes every string that a parser could take for something else.
"""

import json
import re
import sys
from contextlib import suppress
from functools import lru_cache
from typing import Any

import yaml

from lastgood.manifest.yaml_scalars import TAG_PREFIX, TYPED_TAGS, Scalar, parse_unquoted

_PLAIN = re.compile(r"(--|/)?[A-Za-z][A-Za-z0-9_./=:,@+-]*[A-Za-z0-9]")
_NOT_STRINGS = {"yes", "no", "on", "off", "true", "false", "null"}
_UNQUOTED_TAG = "tag:lastgood.dev:unquoted"


class _Loader(yaml.composer.Composer, yaml.CSafeLoader):
    """Parses with libyaml, of which Go's parser is a port.

    `Composer` builds the tree in Python, where deep nesting raises RecursionError. In C it would crash.
    """

    def __init__(self, data: bytes) -> None:
        yaml.CSafeLoader.__init__(self, data)
        yaml.composer.Composer.__init__(self)

    def resolve(self, kind: type[yaml.Node], value: str | None, implicit: tuple[bool, bool]) -> str:
        """Return the tag for a node that has none. This replaces PyYAML's rules for unquoted scalars."""
        if kind is not yaml.ScalarNode:
            return TAG_PREFIX + ("seq" if kind is yaml.SequenceNode else "map")
        is_unquoted, _ = implicit
        if not is_unquoted:
            return f"{TAG_PREFIX}str"
        return f"{TAG_PREFIX}merge" if value == "<<" else _UNQUOTED_TAG

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Return a map in which a number or boolean key is a string, as Kubernetes converts it."""
        entries = super().construct_mapping(node, deep).items()
        return {json.dumps(key) if isinstance(key, int | float) else key: value for key, value in entries}


def _construct_string(loader: _Loader, node: yaml.ScalarNode) -> str:
    return loader.construct_scalar(node)


def _construct_unquoted(loader: _Loader, node: yaml.ScalarNode) -> Scalar:
    return parse_unquoted(loader.construct_scalar(node))


def _construct_typed(loader: _Loader, node: yaml.ScalarNode) -> Scalar:
    value = _construct_unquoted(loader, node)
    if isinstance(value, str):
        raise ValueError(f"a value does not fit its tag, {node.tag}")
    return value


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _represent_string(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    plain = _PLAIN.fullmatch(text) and text.lower() not in _NOT_STRINGS
    return dumper.represent_scalar(f"{TAG_PREFIX}str", text, style=None if plain else '"')


_Loader.add_constructor(_UNQUOTED_TAG, _construct_unquoted)
for _tag in TYPED_TAGS:
    _Loader.add_constructor(TAG_PREFIX + _tag, _construct_typed)
for _tag in ("timestamp", "value", "merge"):  # as values, these are strings to Kubernetes
    _Loader.add_constructor(TAG_PREFIX + _tag, _construct_string)
_Dumper.add_representer(str, _represent_string)


def load(data: bytes) -> Any:
    """Return the content of a file as Kubernetes reads it: as JSON, or else its first YAML document."""
    with suppress(ValueError):
        return json.loads(data)
    return _Loader(data).get_data()


def document(data: bytes | None) -> Any:
    """Return the content of a file as `load` does, or None if it is missing or cannot be parsed."""
    try:
        return load(data or b"")
    except (yaml.YAMLError, ValueError, RecursionError):
        return None


def dump(value: object) -> bytes:
    """Return the value as YAML that the kubelet reads back unchanged."""
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, width=sys.maxsize).encode()


@lru_cache(maxsize=16)
def pod_name(data: bytes) -> str | None:
    """Return the `metadata.name` in a file, or None if it has none. The file may hold anything."""
    try:
        return str(document(data)["metadata"]["name"])
    except (LookupError, TypeError):
        return None

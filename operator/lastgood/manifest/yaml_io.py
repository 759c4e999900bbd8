"""YAML that means the same to the kubelet as it does here.

The kubelet's parser and PyYAML disagree about bare words: `y`, `1e3` and `0o7` are strings to one and
not to the other. A manifest that the kubelet cannot decode removes the running server, so whatever is
not plainly a word is written in quotes.
"""

import json
import re
import sys
from contextlib import suppress
from functools import lru_cache
from typing import Any

import yaml
from yaml._yaml import CParser

_PLAIN = re.compile(r"(--|/)?[A-Za-z][A-Za-z0-9_./=:,@+-]*[A-Za-z0-9]")
_NOT_STRINGS = {"yes", "no", "on", "off", "true", "false", "null"}


class _Loader(yaml.composer.Composer, CParser, yaml.constructor.SafeConstructor, yaml.resolver.Resolver):
    """Go's parser is a port of libyaml's. Nodes are composed in Python, where deep nesting cannot crash."""

    def __init__(self, data: bytes) -> None:
        CParser.__init__(self, data)
        yaml.composer.Composer.__init__(self)
        yaml.constructor.SafeConstructor.__init__(self)
        yaml.resolver.Resolver.__init__(self)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _string(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    plain = _PLAIN.fullmatch(text) and text.lower() not in _NOT_STRINGS
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=None if plain else '"')


for _tag in ("timestamp", "value"):  # to Kubernetes, 2026-13-01 and = are plain text
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)
_Dumper.add_representer(str, _string)


def load(data: bytes) -> Any:
    """Read a file as Kubernetes does: JSON, or the first document of YAML."""
    with suppress(ValueError):
        return json.loads(data)
    return _Loader(data).get_data()


def document(data: bytes | None) -> Any:
    """The same, but None for a file that is missing or unreadable."""
    try:
        return load(data or b"")
    except (yaml.YAMLError, ValueError, RecursionError):
        return None


def dump(value: object) -> bytes:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, width=sys.maxsize).encode()


@lru_cache(maxsize=16)
def pod_name(data: bytes) -> str | None:
    """The name of the pod in any file, if it holds one."""
    try:
        return str(document(data)["metadata"]["name"])
    except (LookupError, TypeError):
        return None

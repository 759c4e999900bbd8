"""YAML that means the same to the kubelet as it does here.

The kubelet's parser and PyYAML disagree about bare words: `y`, `1e3` and `0o7` are strings to one and
not to the other. A manifest that the kubelet cannot decode removes the running server, so whatever is
not plainly a word is written in quotes.
"""

import re
import sys
from functools import lru_cache
from typing import Any

import yaml

_PLAIN = re.compile(r"(--|/)?[A-Za-z][A-Za-z0-9_./=:,@+-]*[A-Za-z0-9]")
_NOT_STRINGS = {"yes", "no", "on", "off", "true", "false", "null"}


class _Loader(yaml.SafeLoader):
    """Keeps a date as the text that it is to Kubernetes."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _string(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    plain = _PLAIN.fullmatch(text) and text.lower() not in _NOT_STRINGS
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=None if plain else '"')


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
_Dumper.add_representer(str, _string)


def load(data: bytes) -> Any:
    """Read YAML or JSON. Raises yaml.YAMLError."""
    if data.lstrip().startswith(b"{"):
        data = data.replace(b"\t", b" ")  # JSON may be indented with tabs, and has no raw one in a string
    return yaml.load(data, _Loader)


def dump(document: object) -> bytes:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=sys.maxsize).encode()


@lru_cache(maxsize=16)
def pod_name(data: bytes) -> str | None:
    """The name of the pod in any file, if it holds one."""
    try:
        return str(load(data)["metadata"]["name"])
    except (yaml.YAMLError, LookupError, TypeError):
        return None

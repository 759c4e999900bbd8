"""Reads a component's configuration files, which may have any shape, or be no YAML at all."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from lastgood.manifest.yaml_io import document

_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_DURATION_PART = re.compile(r"(\d+\.?\d*|\.\d+)(h|[mun]?s|m)")


@lru_cache(maxsize=16)  # the same few files are read every few seconds
def parse_file(content: bytes | None) -> object:
    """Return a file's document, or None. The result is shared, and must not be changed."""
    try:
        return document(content)
    except (AttributeError, LookupError, TypeError):  # PyYAML, on a value that does not fit its tag
        return None


def field_of(value: object, *names: str) -> object:
    """Return a nested field of a document, or None."""
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def in_use_of(kubeconfig: object) -> tuple[object, object]:
    """Return the cluster and the user of a kubeconfig's current context. Either may be None."""

    def entry(kind: str, name: object) -> object:
        entries = field_of(kubeconfig, f"{kind}s")
        for each in entries if isinstance(entries, list) else []:
            if (field_of(each, "name") or "") == (name or ""):
                return field_of(each, kind)
        return None

    context = entry("context", field_of(kubeconfig, "current-context"))
    return entry("cluster", field_of(context, "cluster")), entry("user", field_of(context, "user"))


def host_of(cluster: object) -> str:
    """Return the host and port of a kubeconfig's cluster, as the server's metrics spell them."""
    try:
        return urlsplit(str(field_of(cluster, "server") or "")).netloc.rpartition("@")[2]
    except ValueError:
        return ""


def seconds_of(duration: object) -> float:
    """Return a duration of Go's, such as "1m30s", in seconds. Anything else is 0."""
    text = re.sub("[\u00b5\u03bc]", "u", str(duration))  # Go takes both signs for micro
    if not re.fullmatch(rf"[-+]?(?:{_DURATION_PART.pattern})+", text):
        return 0
    seconds = sum(float(amount) * _UNIT_SECONDS[unit] for amount, unit in _DURATION_PART.findall(text))
    return -seconds if text.startswith("-") else seconds

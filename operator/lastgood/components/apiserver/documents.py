"""Reads the server's configuration files, which may have any shape, or be no YAML at all."""

from functools import lru_cache

from lastgood.manifest.yaml_io import document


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

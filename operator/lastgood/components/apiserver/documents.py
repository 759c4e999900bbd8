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

"""Small pieces of messages."""

from collections.abc import Sequence

_SHOWN = 6


def some(items: Sequence[str], separator: str = ", ") -> str:
    """A list that stays short however many items it has."""
    rest = [f"and {len(items) - _SHOWN} more"] if len(items) > _SHOWN else []
    return separator.join([*items[:_SHOWN], *rest])


def sentences(*parts: str) -> str:
    """Join the parts that are not empty, each with one full stop."""
    return " ".join(part if part.endswith(".") else f"{part}." for part in map(str.strip, parts) if part)

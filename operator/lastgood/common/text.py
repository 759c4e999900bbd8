"""Small pieces of messages."""

from collections.abc import Sequence


def some(items: Sequence[str], separator: str = ", ", *, shown: int = 6, total: int = 0) -> str:
    """Join the first `shown` items, and add "and N more" for the rest.

    Pass `total` if `items` is itself only the start of a longer list.
    """
    rest = max(total, len(items)) - shown
    return separator.join([*items[:shown], *([f"and {rest} more"] if rest > 0 else [])])


def few(names: Sequence[str], total: int = 0) -> str:
    """Join the first three names, and add "and N more" for the rest."""
    return some(names, shown=3, total=total)


def sentences(*parts: str) -> str:
    """Join the parts that are not empty, each with one full stop."""
    return " ".join(part if part.endswith(".") else f"{part}." for part in map(str.strip, parts) if part)

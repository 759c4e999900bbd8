"""Small pieces of messages."""

from collections.abc import Sequence


def some(items: Sequence[str], separator: str = ", ", *, shown: int = 6, total: int = 0) -> str:
    """A list that stays short. `total` is how many there are, if `items` are only the first."""
    rest = max(total, len(items)) - shown
    return separator.join([*items[:shown], *([f"and {rest} more"] if rest > 0 else [])])


def few(names: Sequence[str], total: int = 0) -> str:
    """A shorter one, for names as long as those of types."""
    return some(names, shown=3, total=total)


def sentences(*parts: str) -> str:
    """Join the parts that are not empty, each with one full stop."""
    return " ".join(part if part.endswith(".") else f"{part}." for part in map(str.strip, parts) if part)

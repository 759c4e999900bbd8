"""Long lists in short messages."""

from collections.abc import Sequence

_NAMED = 3


def few(names: Sequence[str], total: int = 0) -> str:
    """`total` is how many there are, if `names` are only the first."""
    rest = max(total, len(names)) - _NAMED
    return ", ".join(names[:_NAMED]) + (f" and {rest} more" if rest > 0 else "")

"""Long lists in short messages."""

from collections.abc import Sequence

_NAMED = 3


def few(names: Sequence[str]) -> str:
    rest = len(names) - _NAMED
    return ", ".join(names[:_NAMED]) + (f" and {rest} more" if rest > 0 else "")

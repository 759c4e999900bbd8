"""A service that a configuration makes the server call."""

from typing import NamedTuple


class Backend(NamedTuple):
    name: str
    flags: tuple[str, ...]
    """The flags that bring it in."""
    error: str
    """A regular expression for the errors that the server logs when a call fails."""
    fix: str
    blocks: bool = False
    """Whether every request waits for it, even the server's own."""

"""The kinds of error that a server reports about itself, and which of them a change has brought. Pure."""

from collections.abc import Iterable

from pydantic import Field

from lastgood.api.base import Model


class ServerError(Model):
    """One kind of error in a server's counters or log."""

    id: str
    description: str
    count: int
    quote: str = Field(default="", exclude=True)
    """The latest such line of the log. It is not redacted, and so is never stored."""

    def __str__(self) -> str:
        return f"{self.description}: {self.quote}" if self.quote else self.description


def new_kinds(before: Iterable[ServerError], after: Iterable[ServerError]) -> list[ServerError]:
    """Return the errors that the new server has had more than once, and the old server never."""
    known = {error.id for error in before}
    return [error for error in after if error.id not in known and error.count > 1]


def recurring(earlier: Iterable[ServerError], later: Iterable[ServerError]) -> list[ServerError]:
    """Return the errors that happened again between two readings of one server."""
    counts = {error.id: error.count for error in earlier}
    # A count from the log can also fall, because only the log's end is read.
    return [error for error in later if error.id in counts and error.count > counts[error.id]]

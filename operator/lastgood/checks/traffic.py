"""What a server has done with its real clients' requests, by its own counters. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple, Self

WITH_TOKEN = "logins with a token"
"""A kind of request that overlaps all the others, which are named by verb and resource."""


class Stage(IntEnum):
    """Where a request can be refused, in the order in which it gets there."""

    AUTHENTICATION = 1
    AUTHORIZATION = 2
    ADMISSION = 3


class AccessChange(NamedTuple):
    """The part of a change that decides who may do what."""

    stage: Stage
    """The first stage that it touches. It cannot be the cause of a refusal at an earlier one."""
    settings: list[str]


class Tokens(NamedTuple):
    accepted: int = 0
    refused: int = 0


@dataclass(frozen=True)
class Counters:
    """One reading of a server's counters, which start at zero with its process."""

    served: Mapping[str, int] = field(default_factory=dict)
    """Successful requests by kind. It leaves out lastgood's own, and those that need no credential."""
    refused: Mapping[Stage, int] = field(default_factory=dict)
    """Anyone can raise these."""
    issuers: Mapping[str, Tokens] = field(default_factory=dict)
    """By an id of the issuer that is the same on every server."""

    def without(self, kind: str) -> Self:
        return replace(self, served={each: count for each, count in self.served.items() if each != kind})


class Rates(NamedTuple):
    """Requests per second."""

    served: Mapping[str, float]
    refused: float


def rates_between(first: Counters, last: Counters, seconds: float, stage: Stage) -> Rates | None:
    """Return the rates between two readings, or None if the server has restarted in between.

    Only refusals at this stage or a later one count.
    """
    served = {
        kind: last.served.get(kind, 0) - first.served.get(kind, 0) for kind in {*first.served, *last.served}
    }
    refused = [last.refused.get(each, 0) - first.refused.get(each, 0) for each in Stage if each >= stage]
    if seconds <= 0 or any(count < 0 for count in (*served.values(), *refused)):
        return None
    return Rates({kind: count / seconds for kind, count in served.items() if count}, sum(refused) / seconds)

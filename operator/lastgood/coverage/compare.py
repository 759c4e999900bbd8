"""Finds the types in which the servers differ.

If a server is unready or an API is stale, its types are unknown, which is not the same as absent. A server
that cannot be read is assumed to keep its built-in types, since it will most likely come back with them. Its
CRDs and aggregated APIs are not compared, since it reloads those from etcd when it starts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from lastgood.coverage.discovery import Served, ServedType, built_in, united


@dataclass(frozen=True)
class ServerView:
    """What is known of one server."""

    name: str
    address: str
    version: str = ""
    ready: bool = False
    served: Served | None = None
    observed: datetime | None = None
    problem: str = "it has not been read yet"
    """Why `served` may be out of date. Empty if the last read succeeded."""
    predates_trial: bool = False
    """Whether a trial has begun on the server's node since the server was last read."""


class Difference(NamedTuple):
    type: ServedType
    served_by: list[str]
    missing_on: list[str]
    unknown_on: list[str]


def without_deleted_types(views: Sequence[ServerView]) -> list[ServerView]:
    """Return the views, without the CRDs and aggregated types that only unreadable servers still list."""
    current = [view.served for view in views if view.served and not view.problem]
    if not current or len(current) == len(views):
        return list(views)
    alive = united(current).types

    def trimmed(served: Served) -> Served:
        return Served({key: each for key, each in served.types.items() if key in alive or built_in(key[0])})

    return [
        replace(view, served=trimmed(view.served)) if view.served and view.problem else view for view in views
    ]


def differences(views: Sequence[ServerView]) -> list[Difference]:
    """Return, sorted, the types that one server serves and another is known to lack."""
    views = without_deleted_types(views)
    sets = [view.served for view in views if view.served]
    types = united(sets).types
    found = []
    for key in sorted({key for served in sets for key in types.keys() - served.types.keys()}):
        difference = Difference(types[key], [], [], [])
        for view in views:
            if view.served and key in view.served.types:
                difference.served_by.append(view.name)
            elif _would_list(view, key[0]):
                difference.missing_on.append(view.name)
            else:
                difference.unknown_on.append(view.name)
        if difference.missing_on:
            found.append(difference)
    return found


def _would_list(view: ServerView, group_version: str) -> bool:
    """Return whether a type's absence from this view proves that the server lacks it."""
    if view.served is None or group_version in view.served.stale:
        return False
    return not view.problem or built_in(group_version)


def stale_apis(views: Sequence[ServerView]) -> dict[str, list[str]]:
    """Return each aggregated API that does not answer, with the servers that cannot reach it."""
    found: dict[str, list[str]] = {}
    for view in views:
        if view.served and not view.problem:
            for group_version in view.served.stale:
                found.setdefault(group_version, []).append(view.name)
    return dict(sorted(found.items()))

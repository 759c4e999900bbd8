"""Finds a type by a name that a user typed."""

from collections.abc import Iterable
from difflib import get_close_matches

from lastgood.coverage.discovery import ServedType


class UnknownResource(Exception):
    """No server serves a resource of that name."""


def resolve(typed: str, known: Iterable[ServedType]) -> ServedType:
    """Return the type that kubectl would choose for this name, or raise UnknownResource.

    `apps/v1/daemonsets` is accepted too. `known` must be in discovery's order, which puts the preferred group
    and version first.
    """
    types = sorted(known, key=lambda each: bool(each.group))
    for each in types:
        names = (each.resource, each.kind.lower(), *each.short_names)
        suffixes = ("", f".{each.group}", f".{each.version}.{each.group}", f".{each.version}")
        spellings = {"/".join(each.key), *(name + suffix for name in names for suffix in suffixes)}
        if typed.lower() in spellings:
            return each
    close = get_close_matches(
        typed.lower(), {name for each in types for name in (each.resource, each.name)}, 1
    )
    hint = f"Did you mean {close[0]}?" if close else "`lastgood coverage --all` lists the types."
    raise UnknownResource(f"no server that could be read serves a resource named {typed!r}. {hint}")

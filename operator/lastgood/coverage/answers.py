"""What one server's answer to a GET really says.

Three kinds of 404 look alike. Only one whose Status names the object is about the object, and even that
counts only from a server that is ready.
"""

import json
from collections.abc import Iterable
from difflib import get_close_matches
from enum import StrEnum
from http import HTTPStatus

from lastgood.coverage.discovery import Type


class Verdict(StrEnum):
    FOUND = "found"
    OBJECT_MISSING = "object missing"
    NOT_SERVED = "type not served here"
    STARTING = "still starting"
    REFUSED = "refused"
    UNAVAILABLE = "unavailable"
    NO_ANSWER = "no answer"

    @property
    def true(self) -> bool:
        """Whether a client may believe what this answer says about the object."""
        return self in (Verdict.FOUND, Verdict.OBJECT_MISSING)


class UnknownResource(Exception):
    """No server serves a resource of that name."""


def judge(status: int, body: bytes, *, ready: bool) -> tuple[Verdict, str]:
    """The verdict, and the server's own words."""
    if status == HTTPStatus.OK:
        return Verdict.FOUND, ""
    try:
        document = json.loads(body)
        message, named = str(document["message"]), (document.get("details") or {}).get("name")
    except (ValueError, KeyError, TypeError):
        message, named = body.decode(errors="replace").strip().partition("\n")[0][:200], None
    if not ready and status != HTTPStatus.UNAUTHORIZED:
        return Verdict.STARTING, message
    if status == HTTPStatus.NOT_FOUND:
        return Verdict.OBJECT_MISSING if named else Verdict.NOT_SERVED, message
    busy = status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS
    return Verdict.UNAVAILABLE if busy else Verdict.REFUSED, message


def resolve(typed: str, known: Iterable[Type]) -> Type:
    """The type that kubectl would take for this name, or one given as `apps/v1/daemonsets`.

    `known` is in discovery's order, which puts the preferred group and version first.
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

"""Classifies one server's answer to a GET of an object.

A 404 can mean that the object is missing, that the server lacks the type, or that it is still starting. It
means the first only if its Status names the object and the server is ready.
"""

import json
from enum import StrEnum
from http import HTTPStatus


class ProbeVerdict(StrEnum):
    FOUND = "found"
    OBJECT_MISSING = "object missing"
    NOT_SERVED = "type not served here"
    STARTING = "still starting"
    REFUSED = "refused"
    UNAVAILABLE = "unavailable"
    NO_ANSWER = "no answer"

    @property
    def true(self) -> bool:
        """Return whether a client may trust what this answer says about the object."""
        return self in (ProbeVerdict.FOUND, ProbeVerdict.OBJECT_MISSING)


def judge(status: int, body: bytes, *, ready: bool) -> tuple[ProbeVerdict, str]:
    """Return what the answer means, and the server's error message if there is one."""
    if status == HTTPStatus.OK:
        return ProbeVerdict.FOUND, ""
    try:
        document = json.loads(body)
        message, named = str(document["message"]), (document.get("details") or {}).get("name")
    except (ValueError, KeyError, TypeError):
        message, named = body.decode(errors="replace").strip().partition("\n")[0][:200], None
    if not ready and status != HTTPStatus.UNAUTHORIZED:
        return ProbeVerdict.STARTING, message
    if status == HTTPStatus.NOT_FOUND:
        return ProbeVerdict.OBJECT_MISSING if named else ProbeVerdict.NOT_SERVED, message
    busy = status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS
    return ProbeVerdict.UNAVAILABLE if busy else ProbeVerdict.REFUSED, message

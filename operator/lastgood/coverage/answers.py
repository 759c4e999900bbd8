"""What one server's answer to a GET really says.

Three kinds of 404 look alike. Only one whose Status names the object is about the object, and even that
counts only from a server that is ready.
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
        """Whether a client may believe what this answer says about the object."""
        return self in (ProbeVerdict.FOUND, ProbeVerdict.OBJECT_MISSING)


def judge(status: int, body: bytes, *, ready: bool) -> tuple[ProbeVerdict, str]:
    """The verdict, and the server's own words."""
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

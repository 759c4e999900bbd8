"""Finds out through a server whether it can reach an issuer, without having a real token.

A TokenReview of a token with a made-up signature returns the authenticator's error, which shows how far it
came. The server's words are all that tells these errors apart.
"""

import base64
import json
import time
import uuid
from enum import Enum, auto
from typing import NamedTuple

from lastgood.checks.credentials import Identity, IssuerCheck
from lastgood.checks.http import Reply
from lastgood.checks.quotes import without_issuers_body
from lastgood.checks.session import Request
from lastgood.components.apiserver.reviews import TOKEN_REVIEWS

_LONGEST_ERROR = 300


class IssuerState(Enum):
    HAS_KEYS = auto()  # it has just fetched them, or has them in its cache
    KEYS_UNREACHABLE = auto()  # it has read the discovery document, but cannot fetch the keys now
    NOT_INITIALIZED = auto()  # it has not been able to read the discovery document since it started
    UNKNOWN = auto()


_STATES = {
    "authenticator not initialized": IssuerState.NOT_INITIALIZED,
    "fetching keys": IssuerState.KEYS_UNREACHABLE,
    "failed to verify": IssuerState.HAS_KEYS,
}


class IssuerReview(NamedTuple):
    state: IssuerState
    error: str


def request_for(issuer: IssuerCheck) -> Request:
    """Return a review that makes the server fetch the issuer's keys, since it knows no key of this id."""
    header = {"alg": issuer.algorithm, "kid": f"lastgood-check-{uuid.uuid4().hex}"}
    claims = {
        "iss": issuer.url,
        "aud": issuer.audience,
        "sub": "lastgood-check",
        "exp": int(time.time()) + 600,
    }
    parts = (json.dumps(header).encode(), json.dumps(claims).encode(), b"no signature")
    token = b".".join(base64.urlsafe_b64encode(part).rstrip(b"=") for part in parts).decode()
    return Request(Identity.KUBELET, TOKEN_REVIEWS, "POST", {"spec": {"token": token}})


def read_review(reply: Reply) -> IssuerReview:
    if not reply.ok:
        return IssuerReview(IssuerState.UNKNOWN, str(reply))
    error = str(reply.json().get("status", {}).get("error", ""))
    state = next((state for words, state in _STATES.items() if words in error), IssuerState.UNKNOWN)
    # The errors of the other authenticators come first.
    own = " ".join(error[max(0, error.find("oidc: ")) :].removesuffix("]").split())
    return IssuerReview(state, without_issuers_body(own)[:_LONGEST_ERROR])

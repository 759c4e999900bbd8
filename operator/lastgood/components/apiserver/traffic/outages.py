"""Finds an outage of a service that verifies clients, which only the older of two servers can ride out.

That one has the issuer's keys or the webhook's answers in memory. Its clients then succeed on it and fail on
the newer one, just as if the change had locked them out.
"""

import re
from collections.abc import Iterator

from lastgood.checks.credentials import CheckCredentials, Identity
from lastgood.checks.session import CheckSession, Request
from lastgood.components.apiserver import reviews
from lastgood.components.apiserver.logins.review import IssuerState, read_review, request_for
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Manifest

_HAD_KEYS = (IssuerState.HAS_KEYS, IssuerState.KEYS_UNREACHABLE)
_LACKS_KEYS = (IssuerState.NOT_INITIALIZED, IssuerState.KEYS_UNREACHABLE)
# Only the server's words tell a webhook that cannot be called from one that says no.
_CALL_FAILED = re.compile(
    r'Post "|an error on the server|the server (?:is currently|was) unable|deadline exceeded'
)


def find_outage(old: Manifest, new: Manifest, credentials: CheckCredentials, slowdown: float) -> str:
    """Return a clause that names such a service, or an empty string if there is none."""
    with (
        CheckSession(old.address, credentials, slowdown=slowdown) as on_old,
        CheckSession(new.address, credentials, slowdown=slowdown) as on_new,
    ):
        if not on_old.known(Identity.KUBELET):
            return ""
        return next(_issuers(on_old, on_new), "") or next(_webhooks(on_old, old), "")


def _issuers(on_old: CheckSession, on_new: CheckSession) -> Iterator[str]:
    """Yield each issuer that the new server lacks keys of. One that is new, or long dead, costs nobody."""
    for issuer in on_new.credentials.issuers:
        lacks_keys = read_review(on_new.request(request_for(issuer))).state in _LACKS_KEYS
        if lacks_keys and read_review(on_old.request(request_for(issuer))).state in _HAD_KEYS:
            yield f"the issuer {issuer.url} cannot be reached"


def _webhooks(on_old: CheckSession, old: Manifest) -> Iterator[str]:
    """Yield each webhook that the old server cannot call either."""
    config = EffectiveConfig(old.flags)
    has_token_webhook = config.value("authentication-token-webhook-config-file")
    if has_token_webhook and _call_fails(on_old, reviews.of_unknown_token(Identity.KUBELET), "error"):
        yield "the token webhook cannot be reached"
    may_have_webhook = config.value("authorization-config") or "Webhook" in config.items("authorization-mode")
    if may_have_webhook and _call_fails(on_old, reviews.of_unknown_user(Identity.KUBELET), "evaluationError"):
        yield "an authorization webhook cannot be reached"


def _call_fails(session: CheckSession, review: Request, error_field: str) -> bool:
    reply = session.request(review)
    error = reply.json().get("status", {}).get(error_field, "") if reply.ok else reply.text
    return not reply.status or bool(_CALL_FAILED.search(str(error)))  # the server waits for one that hangs

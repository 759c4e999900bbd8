"""Reviews of a token and of a user that no cache holds, so that the server has to call its webhooks."""

import uuid

from lastgood.checks.credentials import Identity
from lastgood.checks.session import Request

TOKEN_REVIEWS = "/apis/authentication.k8s.io/v1/tokenreviews"
ACCESS_REVIEWS = "/apis/authorization.k8s.io/v1/subjectaccessreviews"


def of_unknown_token(who: Identity) -> Request:
    """Return a review whose `status.error` holds the error of a token webhook."""
    return Request(who, TOKEN_REVIEWS, "POST", {"spec": {"token": _new_name()}})


def of_unknown_user(who: Identity) -> Request:
    """Return a review whose `status.evaluationError` holds the error of an authorization webhook."""
    pods = {"verb": "get", "version": "v1", "resource": "pods", "namespace": "default"}
    spec = {"user": _new_name(), "groups": ["system:authenticated"], "resourceAttributes": pods}
    return Request(who, ACCESS_REVIEWS, "POST", {"spec": spec})


def _new_name() -> str:
    return f"lastgood-check-{uuid.uuid4().hex}"

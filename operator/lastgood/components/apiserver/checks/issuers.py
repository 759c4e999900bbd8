"""Whether the server can reach its OIDC issuers.

Failing to reach one counts against a revision only if the revision changes the way to it. Otherwise the
issuer is new or is down, no fallback would help, and the admin gets a warning.
"""

import time
from http import HTTPStatus

from lastgood.api.config import ConfigWarning
from lastgood.checks.credentials import Identity
from lastgood.checks.http import Reply
from lastgood.checks.results import RegressionKind
from lastgood.checks.session import Action, CheckSession
from lastgood.components.apiserver.logins.review import IssuerState, read_review, request_for


def check_issuers(session: CheckSession) -> list[ConfigWarning]:
    """Note an answer for each issuer that is reached in a new way, and return warnings about the others."""
    warnings = []
    for issuer in session.credentials.issuers:
        action = Action(
            f"reach-issuer/{issuer.url}", f"reviewing a token of {issuer.url}", RegressionKind.ISSUER
        )
        check, began = action.by(Identity.KUBELET), time.monotonic()
        if not session.known(Identity.KUBELET):
            session.skipped[check.description] = session.lack(Identity.KUBELET)
            continue
        review = read_review(session.request(request_for(issuer)))
        works = review.state is IssuerState.HAS_KEYS
        if issuer.is_rerouted:
            reply = Reply(HTTPStatus.OK if works else HTTPStatus.BAD_GATEWAY, review.error.encode())
            session.note(check, reply, time.monotonic() - began)
        if not works:
            message = (
                f"kube-apiserver cannot verify tokens of {issuer.url}, so its users cannot log in: "
                f"{review.error}. Check the URL and the CA"
            )
            warnings.append(ConfigWarning(reason="IssuerUnreachable", message=message))
    return warnings

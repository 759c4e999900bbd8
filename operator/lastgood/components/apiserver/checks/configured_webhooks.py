"""Whether the server can call the audit, authentication and authorization webhooks that its flags name.

Most of these fail in silence: the server is ready, and loses audit events or turns a user away.
"""

import time
from http import HTTPStatus
from textwrap import shorten
from typing import NamedTuple

from lastgood.api.config import ConfigWarning
from lastgood.checks.credentials import Identity, WebhookCheck, WebhookRole
from lastgood.checks.http import MAX_QUOTE, Reply, no_answer
from lastgood.checks.quotes import without_webhooks_body
from lastgood.checks.results import Check, RegressionKind
from lastgood.checks.session import CheckSession
from lastgood.components.apiserver import reviews
from lastgood.components.apiserver.metric_names import CALLS
from lastgood.components.common.metrics import Metrics

_STARTED = "process_start_time_seconds"
METRICS = (CALLS, _STARTED)

_NO_RESPONSE = "<error>"  # the value of the label `code`
_START_SECONDS = 10  # the first batch begins when the server has started, and must then be sent
_LOSSES = {
    WebhookRole.AUDIT: "audit events are lost",
    WebhookRole.AUTHENTICATION: "its users cannot log in",
    WebhookRole.AUTHORIZATION: "the requests that it decides fail",
}
_PASSED = Reply(HTTPStatus.OK, b"")


class WebhookFindings(NamedTuple):
    warnings: list[ConfigWarning]
    wait_seconds: float
    """How much longer the first batch of a changed audit webhook may take."""


def check_configured_webhooks(session: CheckSession, metrics: Metrics | None) -> WebhookFindings:
    """Note an answer for each webhook that can count against the change, and warn of any that fails.

    The metrics must be from after the round's other requests, which make the server call these webhooks.
    """
    warnings, wait_seconds = [], 0.0
    for webhook in session.credentials.webhooks:
        name = f"the {webhook.role} webhook of --{webhook.flag}"
        check = Check(f"call-{webhook.role}-webhook", f"calling {name}", RegressionKind.BACKEND)
        is_old_server, began = session.baseline is None, time.monotonic()
        if webhook.role is WebhookRole.AUTHORIZATION:
            reply = _review_access(session)
        elif metrics is None:
            reply = None
        elif is_old_server:  # a webhook that it has never called, or does not have, has not failed
            reply = _outcome_of_calls(metrics, webhook.old_host) or _PASSED
        else:
            reply = _outcome_of_calls(metrics, webhook.host)
        if reply is None:
            session.skipped[check.description] = "the server's answers and metrics show no call of it"
            if metrics and webhook.is_rerouted:
                wait_seconds = max(wait_seconds, _until_first_batch(metrics, webhook))
            continue
        session.note(check, reply if _can_fail_revision(webhook) else _PASSED, time.monotonic() - began)
        if not reply.ok:
            message = f"kube-apiserver cannot call {name}, so {_LOSSES[webhook.role]}. It got {reply}"
            warnings.append(ConfigWarning(reason="BackendUnreachable", message=message))
    return WebhookFindings(warnings, wait_seconds)


def _can_fail_revision(webhook: WebhookCheck) -> bool:
    """Return whether a failure of this webhook may be the change's fault, and makes things worse."""
    match webhook.role:
        case WebhookRole.AUTHORIZATION:  # the old server is asked too, just before the swap
            return True
        case WebhookRole.AUDIT:
            return webhook.is_rerouted
        case WebhookRole.AUTHENTICATION:  # a new one has no users yet
            return webhook.is_rerouted and bool(webhook.old_host)


def _review_access(session: CheckSession) -> Reply | None:
    """Review the access of a user whom no authorizer has cached or allows. Return None if that fails."""
    if not session.known(Identity.KUBELET):
        return None
    reply = session.request(reviews.of_unknown_user(Identity.KUBELET))
    if not reply.ok:  # a webhook that hangs holds the review up too
        return None if reply.status else reply
    error = reply.json().get("status", {}).get("evaluationError")
    return _failure(shorten(without_webhooks_body(str(error)), MAX_QUOTE)) if error else _PASSED


def _outcome_of_calls(metrics: Metrics, host: str) -> Reply | None:
    """Return success if any call of a host has succeeded, failure if all have failed, and else None."""
    codes = sorted({sample.labels["code"] for sample in metrics.of(CALLS, host=host, method="POST")})
    if not codes:
        return None
    if any(code.startswith("2") for code in codes):
        return _PASSED
    if statuses := [code for code in codes if code != _NO_RESPONSE]:
        return _failure(f"the status {', '.join(statuses)}")
    return _failure("no response: the server cannot connect, or does not trust the certificate")


def _failure(error: str) -> Reply:
    return no_answer(
        f"{error}. Make it reachable from every control-plane node, or correct its address and credentials"
    )


def _until_first_batch(metrics: Metrics, webhook: WebhookCheck) -> float:
    started = next((sample.value for sample in metrics.of(_STARTED)), 0)
    return started + _START_SECONDS + webhook.batch_seconds - time.time() if webhook.batch_seconds else 0

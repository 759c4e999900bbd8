"""Asks the running server, before a trial, which issuers are in use and whether it can still reach them."""

import hashlib
import http.client
import re
import ssl
import urllib.request
from collections.abc import Collection, Iterable

from lastgood.checks.credentials import CheckCredentials, Identity, IssuerCheck
from lastgood.checks.session import CheckSession
from lastgood.common.result import OK, Result, failed
from lastgood.components.apiserver.logins import risks
from lastgood.components.apiserver.logins.issuers import Issuer, issuers_of
from lastgood.components.apiserver.logins.review import IssuerState, read_review, request_for
from lastgood.components.apiserver.readiness import check_ready
from lastgood.components.base import Inspection
from lastgood.manifest.change import Change
from lastgood.manifest.risk import Risk

_LOGINS = b"apiserver_authentication_jwt_authenticator_latency_seconds_count"
_SUCCESSES = re.compile(r'jwt_issuer_hash="sha256:([0-9a-f]+)",result="success"\} (?!0$)', re.MULTILINE)
_METRICS_DEADLINES = 3  # a large cluster has many megabytes of metrics


def inspect_logins(
    change: Change, credentials: CheckCredentials, used_before: Collection[str], slowdown: float
) -> Inspection:
    """Return the risks to logins, and the issuers in use. With no issuer configured, this asks nothing.

    A server counts logins only since it started, so `used_before` adds those that earlier servers saw.
    """
    old, new = issuers_of(change.running) or {}, issuers_of(change.candidate)
    in_use, address = {url for url in used_before if url in old}, change.running_manifest.address
    if not old or new is None or not check_ready(address, credentials).ok:  # nothing may block a repair
        return Inspection(in_use=sorted(in_use))
    with CheckSession(address, credentials, slowdown=slowdown) as session:
        counted = _counted_logins(session, old)
        in_use |= counted or set()
        # If the counters cannot be read, any issuer may be in use.
        at_stake = [old[url] for url in (old if counted is None else sorted(in_use))]
        found = [
            risks.changed_logins(issuer, new.get(issuer.url))
            or _outage(session, change, issuer, new[issuer.url])
            for issuer in at_stake
        ]
    return Inspection([risk for risk in found if risk], sorted(in_use))


def issuer_checks(change: Change) -> list[IssuerCheck]:
    """Return a check for each of the candidate's issuers."""
    old = issuers_of(change.running) or {}
    return [
        _check_of(issuer).changed(is_rerouted=url in old and _is_rerouted(change, old[url], issuer))
        for url, issuer in (issuers_of(change.candidate) or {}).items()
    ]


def _check_of(issuer: Issuer) -> IssuerCheck:
    return IssuerCheck(url=issuer.url, audience=next(iter(issuer.audiences), ""), algorithm=issuer.algorithm)


def _is_rerouted(change: Change, old: Issuer, new: Issuer) -> bool:
    before = risks.route_to(old, change.running_manifest, change.running)
    return before != risks.route_to(new, change.candidate_manifest, change.candidate)


def _counted_logins(session: CheckSession, urls: Iterable[str]) -> set[str] | None:
    """Return the issuers whose tokens the server has accepted, or None if its metrics cannot be read."""
    for who in session.known(Identity.ADMIN, Identity.SUPER_ADMIN):
        with session.connect(who) as connection:
            reply = connection.request(
                "/metrics",
                _METRICS_DEADLINES * session.deadline_seconds,
                accept="text/plain",
                only_lines=_LOGINS,
            )
        if reply.ok:
            hashes = _SUCCESSES.findall(reply.text)
            return {url for url in urls if hashlib.sha256(url.encode()).hexdigest() in hashes}
    return None


def _outage(session: CheckSession, change: Change, old: Issuer, new: Issuer) -> Risk | None:
    """Return the risk if the running server lives on keys that a new one could not fetch."""
    if _is_rerouted(change, old, new) or not session.known(Identity.KUBELET):  # the change may be the fix
        return None
    review = read_review(session.request(request_for(_check_of(old))))
    if review.state is IssuerState.NOT_INITIALIZED:
        return None  # nobody can log in now either
    if review.state is IssuerState.KEYS_UNREACHABLE:
        return risks.issuer_down(old, review.error)
    # The server does not ask again for keys that the issuer has allowed it to cache.
    if risks.is_reached_directly(old, change.running_manifest):
        answers = _check_answers(old.discovery_url, session.deadline_seconds)
        return None if answers.ok else risks.issuer_down(old, answers.message)
    return None


def _check_answers(url: str, seconds: float) -> Result:
    """Return whether an HTTPS URL answers with success. No secret is sent, so TLS is not verified."""
    if not url.startswith("https://"):
        return OK
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    )
    try:
        opener.open(url, timeout=seconds).close()
    except urllib.error.HTTPError as error:
        error.close()
        return failed(str(error))
    except (OSError, ValueError, http.client.HTTPException) as error:
        return failed(str(getattr(error, "reason", error)))
    return OK

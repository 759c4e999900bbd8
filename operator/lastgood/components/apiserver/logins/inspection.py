"""Asks the running server, before a trial, which issuers are in use and whether it can still reach them."""

import hashlib
import http.client
import ssl
import urllib.request
from collections.abc import Collection, Iterable, Iterator

from lastgood.api.config import ConfigWarning
from lastgood.checks.credentials import Identity, IssuerCheck
from lastgood.common.result import OK, Result, failed
from lastgood.components.apiserver.bindings import read_grants
from lastgood.components.apiserver.logins import names, risks
from lastgood.components.apiserver.logins.issuers import Issuer, issuers_of
from lastgood.components.apiserver.logins.review import IssuerReview, IssuerState, read_review, request_for
from lastgood.components.apiserver.metric_names import LOGINS
from lastgood.components.apiserver.network import has_network_of_node
from lastgood.components.apiserver.reader import ServerReader
from lastgood.manifest.change import Change
from lastgood.manifest.risk import Risk

_TURNED_AWAY = (401, 403, 429)  # a firewall in front of an issuer may let only known programs in


def still_configured(change: Change, used_before: Collection[str]) -> set[str]:
    """Return those of the issuers that the running server may still have."""
    old = issuers_of(change.running)
    return {url for url in used_before if old is None or url in old}


def counted_issuers(change: Change, server: ServerReader) -> set[str] | None:
    """Return the issuers whose tokens the server has accepted, or None if its metrics cannot be read."""
    if not (old := issuers_of(change.running)):
        return set()
    if (samples := server.counters(LOGINS, result="success")) is None:
        return None
    hashes = {each.labels.get("jwt_issuer_hash") for each in samples}
    return {url for url in old if f"sha256:{hashlib.sha256(url.encode()).hexdigest()}" in hashes}


def inspect_logins(
    change: Change, server: ServerReader, in_use: Collection[str] | None
) -> Iterator[Risk | ConfigWarning]:
    """Yield what would happen to logins and to their role bindings. With no issuer, this asks nothing.

    `in_use` is None if any issuer may be in use.
    """
    old, new = issuers_of(change.running), issuers_of(change.candidate)
    if old is None or (old and new is None):
        server.gaps.append("the issuers of --authentication-config (the agent cannot read the file)")
    if not old or new is None:
        return
    for issuer in (each for url, each in old.items() if in_use is None or url in in_use):
        successor = new.get(issuer.url)
        if risk := risks.changed_logins(issuer, successor) or _outage(
            server, change, issuer, new[issuer.url]
        ):
            yield risk
    yield from _lost_names(server, old.values(), new)


def issuer_checks(change: Change) -> list[IssuerCheck]:
    """Return a check for each of the candidate's issuers."""
    old = issuers_of(change.running) or {}
    return [
        _check_of(issuer).changed(is_rerouted=url in old and _is_rerouted(change, old[url], issuer))
        for url, issuer in (issuers_of(change.candidate) or {}).items()
    ]


def _check_of(issuer: Issuer) -> IssuerCheck:
    audience, algorithm = next(iter(issuer.audiences), ""), next(iter(issuer.algorithms), "RS256")
    return IssuerCheck(url=issuer.url, audience=audience, algorithm=algorithm)


def _is_rerouted(change: Change, old: Issuer, new: Issuer) -> bool:
    before = risks.route_to(old, change.running_manifest, change.running)
    return before != risks.route_to(new, change.candidate_manifest, change.candidate)


def _review(server: ServerReader, issuer: Issuer) -> IssuerReview:
    if server.is_out_of_time or not server.session.known(Identity.KUBELET):
        return IssuerReview(IssuerState.UNKNOWN, "")
    return read_review(server.session.request(request_for(_check_of(issuer))))


def _lost_names(
    server: ServerReader, old: Iterable[Issuer], new: dict[str, Issuer]
) -> Iterator[Risk | ConfigWarning]:
    renamings = [
        renaming
        for issuer in old
        if (changed := names.renamings(issuer, new))
        and _review(server, issuer).state is not IssuerState.NOT_INITIALIZED  # it has no users to lose
        for renaming in changed
    ]
    grants = read_grants(server) if renamings else set()
    yield from filter(None, (names.stranded_bindings(each, grants) for each in renamings))


def _outage(server: ServerReader, change: Change, old: Issuer, new: Issuer) -> Risk | None:
    """Return the risk if the running server lives on keys that a new one could not fetch."""
    if _is_rerouted(change, old, new):  # the change may be the fix
        return None
    review = _review(server, old)
    if review.state is IssuerState.NOT_INITIALIZED:
        return None  # nobody can log in now either
    if review.state is IssuerState.KEYS_UNREACHABLE:
        return risks.issuer_down(old, review.error)
    # The server does not ask again for keys that the issuer has allowed it to cache.
    if not old.egress and has_network_of_node(change.running_manifest) and not server.is_out_of_time:
        answers = _check_answers(old.discovery_url, server.session.deadline_seconds)
        return None if answers.ok else risks.issuer_down(old, answers.message)
    if review.state is IssuerState.UNKNOWN:
        server.gaps.append(f"the issuer {old.url} (the server did not say whether it can reach it)")
    return None


def _check_answers(url: str, seconds: float) -> Result:
    """Return whether an HTTPS URL is served. No secret is sent, so TLS is not verified."""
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
        return OK if error.code in _TURNED_AWAY else failed(str(error))
    except (OSError, ValueError, http.client.HTTPException) as error:
        return failed(str(getattr(error, "reason", error)))
    return OK

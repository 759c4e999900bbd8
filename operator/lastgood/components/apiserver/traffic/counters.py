"""Reads from a server's metrics what it has done with its clients' requests.

A success is evidence against a change once it is lost, so none may count that an outsider can produce.
`authentication_attempts` and `authorization_attempts_total` count anonymous requests as successes, and so
serve only for refusals. `apiserver_request_total` never sees those, because it is counted behind the filters.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from lastgood.api.base import GROUP
from lastgood.checks.credentials import CheckCredentials, Identity
from lastgood.checks.http import connect
from lastgood.checks.results import DEADLINE_SECONDS
from lastgood.checks.traffic import WITH_TOKEN, Counters, Stage, Tokens
from lastgood.manifest.pod import Manifest

_REQUESTS = "apiserver_request_total"
_TOKEN_CACHE = "authentication_token_cache_request_total"
_ISSUERS = "apiserver_authentication_jwt_authenticator_latency_seconds_count"
_AUTHENTICATION = "authentication_attempts"
_AUTHORIZATION = "authorization_attempts_total"
_ADMISSION = "apiserver_admission_step_admission_duration_seconds_count"
_LINES = tuple(
    f"{name}{{".encode()
    for name in (_REQUESTS, _TOKEN_CACHE, _ISSUERS, _AUTHENTICATION, _AUTHORIZATION, _ADMISSION)
)
_SAMPLE = re.compile(r"^(\w+)\{(.*)\} (\d[\d.e+]*)$", re.MULTILINE)
_LABEL = re.compile(r'(\w+)="((?:[^"\\]|\\.)*)"')

_NO_EVIDENCE = (
    "GET nodes",  # the monitor measures availability so
    "GET configmaps",  # anyone may read cluster-info
    # Anyone can make a kubelet or an aggregated API ask for these.
    "POST tokenreviews.authentication.k8s.io",
    "POST subjectaccessreviews.authorization.k8s.io",
)


def read_counters(server: Manifest, credentials: CheckCredentials, slowdown: float) -> Counters | None:
    """Return the server's counters, or None if its metrics cannot be read."""
    for who in (Identity.ADMIN, Identity.SUPER_ADMIN):
        if who in credentials.clients:
            with connect(server.address, credentials.clients[who], credentials) as connection:
                reply = connection.request(
                    "/metrics", DEADLINE_SECONDS * slowdown, accept="text/plain", only_lines=_LINES
                )
            if reply.ok:
                has_webhook = bool(server.value("authentication-token-webhook-config-file"))
                return parse(reply.text, has_token_webhook=has_webhook)
            if not reply.status:
                break
    return None


def parse(metrics: str, *, has_token_webhook: bool) -> Counters:
    """Return the counters in a server's metrics."""
    served: Counter[str] = Counter()
    refused: Counter[Stage] = Counter()
    tokens: Counter[tuple[str, bool]] = Counter()
    cache_hits = 0
    for name, labels, count in _samples(metrics):
        if name == _REQUESTS and (kind := _kind_served(labels)):
            served[kind] += count
        elif name == _TOKEN_CACHE and labels.get("status") == "hit":
            cache_hits += count
        elif name == _ISSUERS:
            tokens[labels.get("jwt_issuer_hash", ""), labels.get("result") == "success"] += count
        elif stage := _stage_refused(name, labels):
            refused[stage] += count
    issuers = {issuer: Tokens(tokens[issuer, True], tokens[issuer, False]) for issuer, _ in tokens}
    # A good token is verified once in ten seconds, and is a hit in between. A bad one is never cached,
    # except by the cache of a token webhook, which counts into the same metric.
    if not has_token_webhook:
        served[WITH_TOKEN] = cache_hits + sum(each.accepted for each in issuers.values())
    return Counters(dict(served), dict(refused), issuers)


def _samples(metrics: str) -> Iterator[tuple[str, dict[str, str], int]]:
    for name, labels, value in _SAMPLE.findall(metrics):
        yield name, dict(_LABEL.findall(labels)), int(float(value))


def _kind_served(labels: Mapping[str, str]) -> str | None:
    """Return a name such as "PATCH deployments.apps/scale", or None if these requests are no evidence."""
    verb, resource, group = (labels.get(name, "") for name in ("verb", "resource", "group"))
    # A watch is counted when it ends. A 404 may be the server's own look-up of a revoked token's pod.
    if not resource or group == GROUP or verb == "WATCH" or not labels.get("code", "").startswith("2"):
        return None
    kind = f"{verb} {resource}.{group}" if group else f"{verb} {resource}"
    if subresource := labels.get("subresource"):
        return f"{kind}/{subresource}"
    return None if kind in _NO_EVIDENCE else kind


def _stage_refused(name: str, labels: Mapping[str, str]) -> Stage | None:
    if name == _AUTHENTICATION and labels.get("result") != "success":
        return Stage.AUTHENTICATION
    if name == _AUTHORIZATION and labels.get("result") != "allowed":
        return Stage.AUTHORIZATION
    if name == _ADMISSION and labels.get("rejected") == "true":
        return Stage.ADMISSION
    return None

"""Reads from a server's metrics what it has done with its clients' requests.

A success is evidence against a change once it is lost, so none may count that an outsider can produce.
`authentication_attempts` and `authorization_attempts_total` count anonymous requests as successes, and so
serve only for refusals. `apiserver_request_total` never sees those, because it is counted behind the filters.
"""

from collections import Counter
from collections.abc import Mapping

from lastgood.api.base import GROUP
from lastgood.checks.credentials import CheckCredentials
from lastgood.checks.results import DEADLINE_SECONDS
from lastgood.checks.traffic import WITH_TOKEN, Counters, Stage, Tokens
from lastgood.components.apiserver.metric_names import LOGINS, REQUESTS
from lastgood.components.common.metrics import Metrics, read_metrics
from lastgood.manifest.pod import Manifest

_TOKEN_CACHE = "authentication_token_cache_request_total"
_AUTHENTICATION = "authentication_attempts"
_AUTHORIZATION = "authorization_attempts_total"
_ADMISSION = "apiserver_admission_step_admission_duration_seconds_count"
_METRICS = (REQUESTS, _TOKEN_CACHE, LOGINS, _AUTHENTICATION, _AUTHORIZATION, _ADMISSION)

_NO_EVIDENCE = (
    "GET nodes",  # the monitor measures availability so
    "GET configmaps",  # anyone may read cluster-info
    # Anyone can make a kubelet or an aggregated API ask for these.
    "POST tokenreviews.authentication.k8s.io",
    "POST subjectaccessreviews.authorization.k8s.io",
)


def read_counters(server: Manifest, credentials: CheckCredentials, slowdown: float) -> Counters | None:
    """Return the server's counters, or None if its metrics cannot be read."""
    if not (metrics := read_metrics(server.address, credentials, _METRICS, DEADLINE_SECONDS * slowdown)):
        return None
    return _counters(
        metrics, has_token_webhook=bool(server.value("authentication-token-webhook-config-file"))
    )


def _counters(metrics: Metrics, *, has_token_webhook: bool) -> Counters:
    served: Counter[str] = Counter()
    refused: Counter[Stage] = Counter()
    tokens: Counter[tuple[str, bool]] = Counter()
    cache_hits = 0
    for name, labels, value in metrics.samples:
        count = int(value)
        if name == REQUESTS and (kind := _kind_served(labels)):
            served[kind] += count
        elif name == _TOKEN_CACHE and labels.get("status") == "hit":
            cache_hits += count
        elif name == LOGINS:
            tokens[labels.get("jwt_issuer_hash", ""), labels.get("result") == "success"] += count
        elif stage := _stage_refused(name, labels):
            refused[stage] += count
    issuers = {issuer: Tokens(tokens[issuer, True], tokens[issuer, False]) for issuer, _ in tokens}
    # A good token is verified once in ten seconds, and is a hit in between. A bad one is never cached,
    # except by the cache of a token webhook, which counts into the same metric.
    if not has_token_webhook:
        served[WITH_TOKEN] = cache_hits + sum(each.accepted for each in issuers.values())
    return Counters(dict(served), dict(refused), issuers)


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

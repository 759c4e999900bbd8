"""What two surveys say about a change. Pure."""

from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from pydantic import Field

from lastgood.api.base import Model
from lastgood.manifest.risk import entry_of, how_to_accept

DEADLINE_SECONDS = 5.0
"""How long one check may take on a node that is not busy."""

_NAMED = 5
# A server crawls if a lone read takes a tenth of the deadline, and ten times as long as before.
_CRAWL_OF_DEADLINE, _CRAWL_FACTOR = 0.1, 10


class RegressionKind(StrEnum):
    """The kinds of harm, causes before their effects. The first that is found is reported."""

    TLS = "ServingCertificateRejected"
    OTHER_CLUSTER = "OtherCluster"
    PROBES = "ProbesFail"
    LOAD_BALANCER = "HealthCheckFails"
    AUTHENTICATION = "AuthenticationLost"
    AUTHORIZATION = "AuthorizationLost"
    OPENED = "AccessOpened"
    SECRETS = "SecretsUnreadable"
    NOT_SERVED = "TypeNotServed"
    UNREADABLE = "TypeUnreadable"
    ADMISSION = "PodsRefused"
    KUBELET = "KubeletUnreachable"
    AGGREGATION = "AggregatedAPIUnreachable"
    BURST = "BurstRefused"


class _Kind(NamedTuple):
    summary: str
    risk: str = ""  # its name in acceptRisks; none where nobody can want this


_KINDS = {
    RegressionKind.TLS: _Kind("clients no longer trust the serving certificate", "tls-name-lost"),
    RegressionKind.OTHER_CLUSTER: _Kind("another cluster's data is behind the server"),
    RegressionKind.PROBES: _Kind("the kubelet's probes fail, so it would keep killing the server"),
    RegressionKind.LOAD_BALANCER: _Kind(
        "a load balancer that checks /healthz would drop the server", "healthz-lost"
    ),
    RegressionKind.AUTHENTICATION: _Kind("a client can no longer authenticate", "authentication-lost"),
    RegressionKind.AUTHORIZATION: _Kind("a client is no longer authorized", "authorization-lost"),
    RegressionKind.OPENED: _Kind("access that was denied is now allowed", "access-opened"),
    RegressionKind.SECRETS: _Kind("Secrets can no longer be read"),
    RegressionKind.NOT_SERVED: _Kind("a type that has objects is no longer served", "type-not-served"),
    RegressionKind.UNREADABLE: _Kind("stored objects can no longer be read"),
    RegressionKind.ADMISSION: _Kind("pods are no longer admitted", "pods-refused"),
    RegressionKind.KUBELET: _Kind("logs and exec are cut off from the kubelet", "kubelet-unreachable"),
    RegressionKind.AGGREGATION: _Kind("an aggregated API is cut off", "aggregated-api-unreachable"),
    RegressionKind.BURST: _Kind("requests are throttled or go unanswered", "burst-refused"),
}

# For any other question, silence says nothing about what was asked.
_ABOUT_CONNECTING = (
    RegressionKind.TLS,
    RegressionKind.PROBES,
    RegressionKind.KUBELET,
    RegressionKind.AGGREGATION,
)


class CheckAnswer(Model):
    """How the server answered one question."""

    reason: str
    """The harm, should this answer turn for the worse. Text, so that releases can read each other's."""
    status: int
    """The HTTP status; 0 if there was none."""
    said: str = ""
    """The status with the server's words, if it failed."""
    seconds: float | None = None
    """How long it took; None if an earlier release asked."""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_comparable(self) -> bool:
        """Tell whether this is the answer that the check hopes for. No other can turn for the worse."""
        return self.status in (401, 403) if self.reason == RegressionKind.OPENED else self.ok


class CheckResults(Model):
    """What one server answered at one time. It holds no credential and no object's content."""

    answers: dict[str, CheckAnswer] = Field(default_factory=dict)
    """By question. One that could not be put, for want of a credential or of an earlier answer, is absent."""
    skipped: dict[str, str] = Field(default_factory=dict)
    """Why a question could not be put, unless it does not apply to this cluster."""
    deadline_seconds: float = DEADLINE_SECONDS
    """How long each answer was waited for, at least."""
    read_seconds: float | None = None
    """The quickest of a few reads while no other check ran; None if they failed."""
    cluster: str = ""
    """The UID of the namespace kube-system; empty if nobody could read it."""
    served: list[str] | None = None
    """The built-in types in discovery; None if that could not be read."""
    populated: list[str] = Field(default_factory=list)
    """Those that have objects."""
    crds: list[str] | None = None
    """The CRDs in discovery; None if that could not be read."""


class Regression(NamedTuple):
    reason: RegressionKind
    message: str
    entry: str  # what overrules it in acceptRisks; empty if nothing does
    indirect: bool  # a webhook or an aggregated API failed, whose pods may need time after an outage


def find_regression(
    before: CheckResults, after: CheckResults, change: str = "", accepted: Collection[str] = ()
) -> Regression | None:
    """The first harm that the change did and the admin has not accepted.

    `change` is the digest that binds entries of acceptRisks to this change. Without it none is offered.
    """
    findings = list(_findings(before, after))
    for reason in RegressionKind:
        kind = _KINDS[reason]
        entry = entry_of(kind.risk, change) if kind.risk and change else ""
        evidence = [text for found, text in findings if found is reason]
        if evidence and not (entry and entry in accepted):
            message = f"{kind.summary}: {evidence[0]}"
            if len(evidence) > 1:
                message += f" (and {len(evidence) - 1} more like it)"
            indirect = reason is RegressionKind.AGGREGATION or all(
                "failed calling webhook" in e for e in evidence
            )
            return Regression(
                reason, f"{message}. {how_to_accept(entry)}" if entry else message, entry, indirect
            )
    return None


def listing_of(name: str) -> str:
    """Return what the check of a built-in type does."""
    return f"listing one of the {name}"


def is_inconclusive_timeout(before: CheckResults, then: CheckAnswer, now: CheckAnswer) -> bool:
    """Tell whether a check timed out that was near its deadline already, so that any server might have."""
    if then.seconds is None or now.seconds is None or then.seconds < before.deadline_seconds / 2:
        return False
    # The server's own timeouts, such as a webhook's or its queue's, end in an error.
    return (now.status in (0, 429) or now.status >= 500) and now.seconds >= then.seconds


def _findings(before: CheckResults, after: CheckResults) -> Iterator[tuple[RegressionKind, str]]:
    if before.cluster and after.cluster and before.cluster != after.cluster:
        yield (
            RegressionKind.OTHER_CLUSTER,
            f"the namespace kube-system with the UID {before.cluster} is not found; it has {after.cluster}",
        )
    if after.served is not None and (gone := sorted(set(before.populated) - set(after.served))):
        more = f" and {len(gone) - _NAMED} more" if len(gone) > _NAMED else ""
        yield (
            RegressionKind.NOT_SERVED,
            f"discovery lacks {', '.join(gone[:_NAMED])}{more}, so clients get 404",
        )
    for question, now in after.answers.items():
        then = before.answers.get(question)
        if (
            then
            and not is_inconclusive_timeout(before, then, now)
            and (finding := _compared(question, then, now))
        ):
            yield finding
    if crawl := _crawl(before, after):
        yield RegressionKind.BURST, crawl


def _crawl(before: CheckResults, after: CheckResults) -> str | None:
    """Return the evidence that every request is slow now, as behind an authorizer that times out."""
    then, now = before.read_seconds, after.read_seconds
    if then is None or now is None:
        return None
    if now < max(after.deadline_seconds * _CRAWL_OF_DEADLINE, then * _CRAWL_FACTOR):
        return None
    return f"reading a namespace takes {now:.3f} s at best, and took {then:.3f} s"


def _compared(question: str, then: CheckAnswer, now: CheckAnswer) -> tuple[RegressionKind, str] | None:
    reason = RegressionKind(now.reason)
    if reason is RegressionKind.OPENED:
        opened = then.status in (401, 403) and now.ok
        return (reason, f"{question} succeeds, and got {then.said}") if opened else None
    if not then.ok or now.ok:
        return None
    if reason is RegressionKind.AUTHORIZATION and (now.status == 401 or "system:anonymous" in now.said):
        reason = RegressionKind.AUTHENTICATION
    elif now.status == 429 or (now.status == 0 and reason not in _ABOUT_CONNECTING):
        reason = RegressionKind.BURST
    return reason, f"{question} got {now.said}"

"""The results of a round of checks, and the regressions between two rounds. Pure."""

from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from pydantic import Field

from lastgood.api.base import Model
from lastgood.api.config import ConfigWarning
from lastgood.checks.admission import PackedRound
from lastgood.checks.declared import DeclaredRound, Finding, verdicts
from lastgood.checks.errors import ServerError
from lastgood.common.text import some
from lastgood.manifest.risk import entry_of, how_to_accept

DEADLINE_SECONDS = 5.0
"""How long one check may take on a node that is not busy."""

_NAMED = 5
# A server has become slow if a single read takes a tenth of the deadline, and ten times as long as before.
_SLOW_SHARE_OF_DEADLINE, _SLOW_FACTOR = 0.1, 10


class RegressionKind(StrEnum):
    """The kinds of regression, causes before their effects. The first that is found is reported."""

    TLS = "ServingCertificateRejected"
    OTHER_CLUSTER = "OtherCluster"
    PROBES = "ProbesFail"
    LOAD_BALANCER = "HealthCheckFails"
    AUTHENTICATION = "AuthenticationLost"
    AUTHORIZATION = "AuthorizationLost"
    ISSUER = "IssuerUnreachable"
    BACKEND = "BackendUnreachable"
    OPENED = "AccessOpened"
    SECRETS = "SecretsUnreadable"
    NOT_SERVED = "TypeNotServed"
    UNREADABLE = "TypeUnreadable"
    WEBHOOK = "WebhookUnreachable"
    ADMISSION = "PodsRefused"
    CANNOT_RUN = "PodsCannotRun"
    IMAGES = "ImagesCannotBePulled"
    KUBELET = "KubeletUnreachable"
    AGGREGATION = "AggregatedAPIUnreachable"
    BURST = "BurstRefused"
    ERRORS = "NewServerErrors"
    DECLARED = "DeclaredCheckFailed"


class _Kind(NamedTuple):
    summary: str
    risk: str = ""  # its name in acceptRisks; empty if it cannot be accepted


_KINDS = {
    RegressionKind.TLS: _Kind("clients no longer trust the serving certificate", "tls-name-lost"),
    RegressionKind.OTHER_CLUSTER: _Kind("another cluster's data is behind the server"),
    RegressionKind.PROBES: _Kind("the kubelet's probes fail, so it would keep killing the server"),
    RegressionKind.LOAD_BALANCER: _Kind(
        "a load balancer that checks /healthz would drop the server", "healthz-lost"
    ),
    RegressionKind.AUTHENTICATION: _Kind("a client can no longer authenticate", "authentication-lost"),
    RegressionKind.AUTHORIZATION: _Kind("a client is no longer authorized", "authorization-lost"),
    RegressionKind.ISSUER: _Kind("the server can no longer reach an OIDC issuer", "issuer-unreachable"),
    RegressionKind.BACKEND: _Kind("a webhook that the flags name fails", "backend-unreachable"),
    RegressionKind.OPENED: _Kind("access that was denied is now allowed", "access-opened"),
    RegressionKind.SECRETS: _Kind("Secrets can no longer be read"),
    RegressionKind.NOT_SERVED: _Kind("a type that has objects is no longer served", "type-not-served"),
    RegressionKind.UNREADABLE: _Kind("stored objects can no longer be read"),
    RegressionKind.WEBHOOK: _Kind("an admission webhook no longer answers", "webhook-unreachable"),
    RegressionKind.ADMISSION: _Kind("pods are no longer admitted", "pods-refused"),
    RegressionKind.CANNOT_RUN: _Kind("new pods could no longer run", "pods-cannot-run"),
    RegressionKind.IMAGES: _Kind("new pods would need images that cannot be pulled", "images-not-pulled"),
    RegressionKind.KUBELET: _Kind("logs and exec are cut off from the kubelet", "kubelet-unreachable"),
    RegressionKind.AGGREGATION: _Kind("an aggregated API is cut off", "aggregated-api-unreachable"),
    RegressionKind.BURST: _Kind("requests are throttled or go unanswered", "burst-refused"),
    RegressionKind.ERRORS: _Kind("the server keeps having errors that the old one had not", "server-errors"),
    RegressionKind.DECLARED: _Kind("spec.checks is not met"),  # each check has an entry of its own
}

# These checks test connectivity. When any other check gets no answer, that is reported as overload.
_ABOUT_CONNECTING = (
    RegressionKind.TLS,
    RegressionKind.PROBES,
    RegressionKind.BACKEND,
    RegressionKind.KUBELET,
    RegressionKind.AGGREGATION,
)
_ABOUT_OTHER_SERVERS = (RegressionKind.BACKEND, RegressionKind.AGGREGATION)


class Check(NamedTuple):
    id: str
    """Stays the same in every release. Answers from before and after a change are matched by it."""
    description: str
    kind: RegressionKind
    """The regression that it finds if its answer gets worse."""
    type_name: str = ""
    """The built-in type that it lists, if it lists one."""


class CheckAnswer(Model):
    """How the server answered one check."""

    id: str = ""
    """The check's id. It is empty in results from the release 41fca6f."""
    type_name: str = ""
    reason: str
    """The check's `RegressionKind`, as text, so that releases can read each other's."""
    status: int
    """The HTTP status; 0 if there was none."""
    said: str = ""
    """The status and the server's error message, if the request failed."""
    seconds: float | None = None
    """How long the request took. It is None in results from an earlier release."""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def was_unauthenticated(self) -> bool:
        # A server that does not accept a client certificate treats the request as anonymous.
        return self.status == 401 or "system:anonymous" in self.said

    @property
    def came_from_webhook(self) -> bool:
        # Only the server's own words tell a webhook's failure from any other internal error.
        return "failed calling webhook" in self.said

    @property
    def is_comparable(self) -> bool:
        """Return whether the check got the answer that it expects. Only such an answer can regress."""
        return self.status in (401, 403) if self.reason == RegressionKind.OPENED else self.ok


class CheckResults(Model):
    """What one server answered at one time. It holds no credential and no object's content."""

    answers: dict[str, CheckAnswer] = Field(default_factory=dict)
    """By the check's description. A check that lacked a credential or an earlier answer is absent."""
    skipped: dict[str, str] = Field(default_factory=dict)
    """Why a check could not run, by its description. One that does not apply to this cluster is absent."""
    deadline_seconds: float = DEADLINE_SECONDS
    """How long each answer was waited for, at least."""
    read_seconds: float | None = None
    """The quickest of a few reads while no other check ran; None if they failed."""
    cluster: str = ""
    """The UID of the namespace kube-system; empty if nobody could read it."""
    served: list[str] | None = None
    """The built-in types in discovery; None if that could not be read."""
    populated: list[str] = Field(default_factory=list)
    """The built-in types that have at least one object."""
    crds: list[str] | None = None
    """The CRDs in discovery; None if that could not be read."""
    warnings: list[ConfigWarning] = Field(default_factory=list)
    """What this round found that is no regression. A promoted server's are reported in `status.warnings`."""
    errors: list[ServerError] | None = None
    """The kinds of error that the server reports about itself; None if they could not be read."""
    wait_seconds: float = 0
    """How much longer it may take until a check that did not run can."""
    admission: PackedRound | None = None
    """What became of the cluster's pod templates and webhooks; None if they were not tried."""
    declared: DeclaredRound | None = None
    """The answers to the admin's own checks; None if there are none."""

    def answer_to(self, check_id: str, description: str) -> CheckAnswer | None:
        """Return the answer to a check.

        Results from the release 41fca6f have no ids, and match by description.
        """
        if check_id and any(answer.id for answer in self.answers.values()):
            return next((answer for answer in self.answers.values() if answer.id == check_id), None)
        return self.answers.get(description)


class _Evidence(NamedTuple):
    kind: RegressionKind
    text: str
    came_from_webhook: bool = False
    logged_as: str = ""


class Regression(NamedTuple):
    reason: RegressionKind
    message: str
    entry: str  # the acceptRisks entry that accepts it; empty if it cannot be accepted
    indirect: bool  # a webhook or an aggregated API failed, whose pods may need time after an outage
    logged_as: str = ""  # words of the error, if only the server's log has it


def find_regression(
    before: CheckResults, after: CheckResults, change: str = "", accepted: Collection[str] = ()
) -> Regression | None:
    """Return the first regression that the change caused and the admin has not accepted.

    `change` is the digest that binds entries of acceptRisks to this change. Without it none is offered.
    """
    findings = list(_evidence(before, after))
    for reason in RegressionKind:
        kind = _KINDS[reason]
        entry = entry_of(kind.risk, change) if kind.risk and change else ""
        evidence = [found for found in findings if found.kind is reason]
        if evidence and not (entry and entry in accepted):
            message = f"{kind.summary}: {evidence[0].text}"
            if len(evidence) > 1:
                message += f" (and {len(evidence) - 1} more like it)"
            indirect = reason in _ABOUT_OTHER_SERVERS or all(e.came_from_webhook for e in evidence)
            message = f"{message}. {how_to_accept(entry)}" if entry else message
            return Regression(reason, message, entry, indirect, evidence[0].logged_as)
    return _declared_regression(before, after, change, accepted)


def error_regression(
    errors: Sequence[ServerError], change: str, accepted: Collection[str]
) -> Regression | None:
    """Return the regression that these new kinds of error are, unless the admin has accepted it."""
    kind = _KINDS[RegressionKind.ERRORS]
    if not errors or (entry := entry_of(kind.risk, change)) in accepted:
        return None
    message = f"{kind.summary}: {some(list(map(str, errors)), '; ', shown=3)}. {how_to_accept(entry)}"
    return Regression(RegressionKind.ERRORS, message, entry, indirect=False)


def _declared_regression(
    before: CheckResults, after: CheckResults, change: str, accepted: Collection[str]
) -> Regression | None:
    """Return the declared checks that failed and that the admin has not accepted, each with its entry."""
    failed = [
        (verdict, entry)
        for verdict in verdicts(before.declared, after.declared)
        if verdict.finding is Finding.FAILED
        and (entry := entry_of(f"check-{verdict.name}", change)) not in accepted
    ]
    if not failed:
        return None
    told = [
        f'"{verdict.name}" {verdict.why}.' + (f" {how_to_accept(entry)}" if change else "")
        for verdict, entry in failed
    ]
    message = f"{_KINDS[RegressionKind.DECLARED].summary}: {some(told, ' ', shown=_NAMED)}"
    indirect = all(verdict.indirect for verdict, _ in failed)
    return Regression(RegressionKind.DECLARED, message, failed[0][1] if change else "", indirect)


def is_inconclusive_timeout(before: CheckResults, then: CheckAnswer, now: CheckAnswer) -> bool:
    """Return whether a check timed out that was nearly as slow on the old server, which proves nothing."""
    if then.seconds is None or now.seconds is None or then.seconds < before.deadline_seconds / 2:
        return False
    # The server's own timeouts, such as a webhook's or its queue's, end in an error.
    return (now.status in (0, 429) or now.status >= 500) and now.seconds >= then.seconds


def _evidence(before: CheckResults, after: CheckResults) -> Iterator[_Evidence]:
    if before.cluster and after.cluster and before.cluster != after.cluster:
        yield _Evidence(
            RegressionKind.OTHER_CLUSTER,
            f"the namespace kube-system with the UID {before.cluster} is not found; it has {after.cluster}",
        )
    if after.served is not None and (gone := sorted(set(before.populated) - set(after.served))):
        yield _Evidence(
            RegressionKind.NOT_SERVED,
            f"discovery lacks {some(gone, shown=_NAMED)}, so clients get 404",
        )
    for description, now in after.answers.items():
        then = before.answer_to(now.id, description)
        if (
            then
            and not is_inconclusive_timeout(before, then, now)
            and (finding := _compared(description, then, now))
        ):
            yield finding
    for harm in after.admission.harms if after.admission else ():
        yield _Evidence(RegressionKind(harm.reason), harm.text, harm.came_from_webhook, harm.logged_as)
    if slowdown := _general_slowdown(before, after):
        yield _Evidence(RegressionKind.BURST, slowdown)


def _general_slowdown(before: CheckResults, after: CheckResults) -> str | None:
    """Return a message if all requests have become slow, as they do behind an authorizer that times out."""
    then, now = before.read_seconds, after.read_seconds
    if then is None or now is None:
        return None
    if now < max(after.deadline_seconds * _SLOW_SHARE_OF_DEADLINE, then * _SLOW_FACTOR):
        return None
    return f"reading a namespace takes {now:.3f} s at best, and took {then:.3f} s"


def _compared(description: str, then: CheckAnswer, now: CheckAnswer) -> _Evidence | None:
    """Return the evidence of a regression between two answers to one check, or None if there is none."""
    reason = RegressionKind(now.reason)
    if reason is RegressionKind.OPENED:
        opened = then.status in (401, 403) and now.ok
        return _Evidence(reason, f"{description} succeeds, and got {then.said}") if opened else None
    if not then.ok or now.ok:
        return None
    if reason is RegressionKind.AUTHORIZATION and now.was_unauthenticated:
        reason = RegressionKind.AUTHENTICATION
    elif now.status == 429 or (now.status == 0 and reason not in _ABOUT_CONNECTING):
        reason = RegressionKind.BURST
    return _Evidence(reason, f"{description} got {now.said}", now.came_from_webhook)

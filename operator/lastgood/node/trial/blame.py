"""Decides whose fault it is that a candidate did not pass. Every step of a trial uses this. Pure.

A failed revision stops the rollout until the admin acts, and other nodes are rolled back from it. So a
revision fails only on evidence against it. Any other trouble makes the trial inconclusive, and the operator
retries it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Self

from lastgood.api.node import Outcome
from lastgood.checks.quotes import without_webhooks_body
from lastgood.checks.results import Regression, RegressionKind
from lastgood.host import container_log


class Symptom(Enum):
    NOT_STARTED = auto()  # the kubelet ran no process
    PORT_TAKEN = auto()
    DIED = auto()  # it was killed, or ran out of memory or file descriptors
    EXITED = auto()  # with an error of its own
    NOT_READY = auto()
    FAILED_CHECK = auto()
    UNPROVEN = auto()  # it got no chance to lead, or to pass its checks


@dataclass(frozen=True)
class ServerFailure:
    """What was seen of a server. The message and the log are not redacted."""

    symptom: Symptom
    message: str
    log: Sequence[str] = field(default=(), repr=False)
    risk: str = ""
    """The entry of acceptRisks that would accept this failure, if one would."""
    unanswered: bool = False
    """Whether a check failed because the server, or something that it calls, did not answer."""

    @classmethod
    def of_exit(cls, program: str, log: Sequence[str]) -> Self:
        """Return the failure of a server that exited with this log."""
        if not (error := container_log.last_error(log)):
            return cls(Symptom.DIED, f"{program} ended with no error in its log", log)
        symptom = Symptom.EXITED
        if container_log.found_port_taken(log):
            symptom = Symptom.PORT_TAKEN
        elif container_log.ran_out_of_resources(log):
            symptom = Symptom.DIED
        return cls(symptom, f"{program} exited: {error}", log)

    @classmethod
    def of_no_start(cls, what: str, seconds: float) -> Self:
        why = f"the kubelet did not start its {what} within {seconds:.0f} s; see the kubelet's log"
        return cls(Symptom.NOT_STARTED, why)

    @classmethod
    def of_regression(cls, program: str, regression: Regression, log: Sequence[str]) -> Self:
        why = f"{program} got ready but failed the check {regression.reason}: {regression.message}"
        logged = [error for error in container_log.errors(log) if regression.logged_as in error]
        if regression.logged_as and logged:
            why += f" Its log says: {container_log.excerpt(without_webhooks_body(logged[-1]))}"
        timed_out = regression.reason in (RegressionKind.KUBELET, RegressionKind.BURST)
        return cls(Symptom.FAILED_CHECK, why, log, regression.entry, regression.indirect or timed_out)


@dataclass(frozen=True)
class Circumstances:
    """What else was going on when a server failed."""

    dependency: str = ""
    """The name of the component's dependency, such as etcd."""
    in_preflight: bool = False
    dependency_unavailable: bool = False
    """True if the dependency was unavailable at any time while the server was watched."""
    kubelet_stopped: bool = False
    reproduced: bool = False
    """True if it failed twice, and the last known good configuration started in between."""
    fallback_fails_alike: bool = False
    """True if the last known good configuration exits with the same error."""


class Culprit(Enum):
    REVISION = auto()
    DEPENDENCY = auto()
    KUBELET = auto()
    PORT = auto()
    NODE = auto()
    NODE_FILES = auto()
    CLUSTER = auto()


def blame(symptom: Symptom, circumstances: Circumstances) -> Culprit:
    """Return what is at fault."""
    if symptom is Symptom.PORT_TAKEN:
        return Culprit.PORT
    if circumstances.fallback_fails_alike:
        return Culprit.NODE_FILES
    if symptom is Symptom.EXITED and circumstances.in_preflight:
        return Culprit.REVISION  # a pre-flight does not use the dependency
    # Without etcd the kubelet's own requests hang too, and it can be a minute late with a pod.
    if circumstances.dependency_unavailable:
        return Culprit.DEPENDENCY
    if symptom is Symptom.UNPROVEN:
        return Culprit.CLUSTER
    if circumstances.reproduced:
        return Culprit.REVISION
    if symptom is Symptom.NOT_STARTED:
        return Culprit.KUBELET
    if symptom is Symptom.DIED and circumstances.kubelet_stopped:
        return Culprit.KUBELET
    if symptom is Symptom.DIED and circumstances.in_preflight:
        return Culprit.NODE
    return Culprit.REVISION


@dataclass(frozen=True)
class Incident:
    """A failure together with its circumstances."""

    failure: ServerFailure
    circumstances: Circumstances

    @property
    def culprit(self) -> Culprit:
        return blame(self.failure.symptom, self.circumstances)


def cannot_reach(dependency: str) -> str:
    return f"the last known good configuration cannot reach {dependency} either"


def outcome_of(incident: Incident) -> tuple[Outcome, str]:
    """Return the outcome of a trial that ends over this incident, and its message."""
    if incident.culprit is Culprit.REVISION:
        return Outcome.FAILED, incident.failure.message
    cause = {
        Culprit.DEPENDENCY: cannot_reach(incident.circumstances.dependency),
        Culprit.KUBELET: "the kubelet is slow or stopped",
        Culprit.PORT: "another program holds a port that it needs",
        Culprit.NODE: "the node may be short of memory",
        Culprit.NODE_FILES: "the last known good configuration fails in the same way on this node",
        Culprit.CLUSTER: "it could not be proven as the leader",
    }[incident.culprit]
    return (
        Outcome.INCONCLUSIVE,
        f"{cause}, so this does not count against the revision: {incident.failure.message}",
    )

"""Whose fault it is that a candidate did not pass. Every step of a trial asks here.

A failed revision is never tried again, and other nodes are taken back from it. So a revision is failed only
by evidence against it, and any other trouble makes the trial inconclusive, which the operator retries.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Self

from lastgood.api.node import Outcome
from lastgood.host import container_log

ETCD_UNAVAILABLE = "the last known good configuration cannot reach etcd either"


class Symptom(Enum):
    NOT_STARTED = auto()  # the kubelet ran no process
    PORT_TAKEN = auto()
    DIED = auto()  # it was killed, or ran out of memory or file descriptors
    EXITED = auto()  # with an error of its own
    NOT_READY = auto()
    FAILED_CHECK = auto()


@dataclass(frozen=True)
class ServerFailure:
    """What was seen of a server. The message and the log are not redacted."""

    symptom: Symptom
    message: str
    log: Sequence[str] = field(default=(), repr=False)

    @classmethod
    def of_exit(cls, log: Sequence[str]) -> Self:
        """Describe a server that ended with this log."""
        if not (error := container_log.last_error(log)):
            return cls(Symptom.DIED, "kube-apiserver ended with no error in its log", log)
        symptom = Symptom.EXITED
        if container_log.found_port_taken(log):
            symptom = Symptom.PORT_TAKEN
        elif container_log.ran_out_of_resources(log):
            symptom = Symptom.DIED
        return cls(symptom, f"kube-apiserver exited: {error}", log)


@dataclass(frozen=True)
class Circumstances:
    in_preflight: bool = False
    etcd_unavailable: bool = False
    """At any time while the server was watched."""
    kubelet_stopped: bool = False
    reproduced: bool = False
    """It happened twice, and the last known good configuration started in between."""
    fallback_fails_alike: bool = False
    """The last known good configuration exits with the same error."""


class Culprit(Enum):
    REVISION = auto()
    ETCD = auto()
    KUBELET = auto()
    PORT = auto()
    NODE = auto()
    NODE_FILES = auto()


def blame(symptom: Symptom, circumstances: Circumstances) -> Culprit:
    """Return what is at fault."""
    if symptom is Symptom.PORT_TAKEN:
        return Culprit.PORT
    if circumstances.fallback_fails_alike:
        return Culprit.NODE_FILES
    if symptom is Symptom.EXITED and circumstances.in_preflight:
        return Culprit.REVISION  # a pre-flight needs no etcd
    # Without etcd the kubelet's own requests hang too, and it can be a minute late with a pod.
    if circumstances.etcd_unavailable:
        return Culprit.ETCD
    if circumstances.reproduced:
        return Culprit.REVISION
    if symptom is Symptom.NOT_STARTED:
        return Culprit.KUBELET
    if symptom is Symptom.DIED and circumstances.kubelet_stopped:
        return Culprit.KUBELET
    if symptom is Symptom.DIED and circumstances.in_preflight:
        return Culprit.NODE
    return Culprit.REVISION


_EXCUSES = {
    Culprit.ETCD: ETCD_UNAVAILABLE,
    Culprit.KUBELET: "the kubelet is slow or stopped",
    Culprit.PORT: "another program holds a port that it needs",
    Culprit.NODE: "the node may be short of memory",
    Culprit.NODE_FILES: "the last known good configuration fails in the same way on this node",
}


def outcome_of(culprit: Culprit, message: str) -> tuple[Outcome, str]:
    """Return how the trial ends, and what it says of a finding with that message."""
    if culprit is Culprit.REVISION:
        return Outcome.FAILED, message
    excuse = _EXCUSES[culprit]
    return Outcome.INCONCLUSIVE, f"{excuse}, so this does not count against the revision: {message}"

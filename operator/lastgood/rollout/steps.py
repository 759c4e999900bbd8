"""The types of a rollout's decision: a phase, a reason, a message and at most one action."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from lastgood.api.config import FailureReason
from lastgood.api.node import LOCKED_OUT, Target
from lastgood.api.revision import ComponentRevision, RevisionStatus
from lastgood.rollout.resolve import Input
from lastgood.rollout.state import Node

PROGRESS_DEADLINE_SECONDS = 120


class Reason(StrEnum):
    """The reasons of conditions and events, beside those of `FailureReason`. See docs/status.md."""

    ROLLED_OUT = "RolledOut"  # every node runs the newest revision
    ROLLING_OUT = "RollingOut"  # a revision is being created, tried or recorded
    TAKING_BACK = "TakingBack"  # nodes return to the last complete revision
    WAITING = "WaitingForNode"  # for an agent, a server or a hold
    WAITING_FOR_COMPONENT = "WaitingForComponent"  # for another component's trial, or for its settings
    WAITING_FOR_UPGRADE = "WaitingForUpgrade"  # a node tries another version of Kubernetes
    WAITING_FOR_MAINTENANCE = "WaitingForMaintenance"  # a node renews its certificates, or restarts
    PAUSED = "Paused"  # there is work, and spec.rollout.paused forbids it
    CLIENTS_LOCKED_OUT = LOCKED_OUT  # paused, because a promoted server seems to refuse real clients
    INVALID_SPEC = "InvalidSpec"  # no revision can be created from the spec
    REFUSED = "Refused"  # a node would not try the revision as things are configured
    INCONCLUSIVE = "Inconclusive"  # trials end without a verdict
    NODES_AHEAD = "NodesAhead"  # nodes run a revision that the API has lost
    NO_PROGRESS = "ProgressDeadlineExceeded"  # nothing has moved for too long

    SERVERS_READY = "ServersReady"
    STAND_IN_ANSWERS = "StandInAnswers"
    NO_SERVER_READY = "NoServerReady"
    AS_EXPECTED = "AsExpected"
    FALLBACK = "StaticPodFallbackRevisionDegraded"  # a node fell back, and has taken no revision since
    NODE_NOT_READY = "NodeNotReady"  # outside a trial, a server is not ready or an agent is silent
    NODE_HELD = "NodeHeld"  # a node cannot start a trial, or cannot go on with one
    RESTART_AT_RISK = "RestartAtRisk"  # a server runs, but would not start again

    REVISION_CUT = "RevisionCut"
    TRIAL_REQUESTED = "TrialRequested"
    STAND_IN = "StandIn"
    DRIFT = "Drift"
    NODE_UPDATED = "NodeUpdated"
    TRIAL_ENDED = "TrialEnded"  # without a promotion, whose event is NodeUpdated


class Phase(Enum):
    READY = auto()
    PROGRESSING = auto()
    PAUSED = auto()
    STALLED = auto()


@dataclass(frozen=True)
class CreateRevision:
    """Create a revision with this number, or the next free one."""

    number: int
    input: Input


@dataclass(frozen=True)
class RecordStatus:
    """Write a revision's status, such as its verdict."""

    revision: ComponentRevision
    status: RevisionStatus


@dataclass(frozen=True)
class Assign:
    """Give a node a target, or withdraw one that it has not claimed."""

    node: Node
    target: Target | None


Action = CreateRevision | RecordStatus | Assign


@dataclass(frozen=True)
class Decision:
    phase: Phase
    reason: Reason | FailureReason
    message: str
    action: Action | None = None
    # How long this may last with no progress before it counts as a stall.
    deadline_seconds: int = PROGRESS_DEADLINE_SECONDS


def progress(
    reason: Reason,
    message: str,
    action: Action | None = None,
    deadline_seconds: int = PROGRESS_DEADLINE_SECONDS,
) -> Decision:
    return Decision(Phase.PROGRESSING, reason, message, action, deadline_seconds)


def stall(reason: Reason | FailureReason, message: str) -> Decision:
    return Decision(Phase.STALLED, reason, message)

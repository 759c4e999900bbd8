"""The types of an upgrade's decision: a phase, a reason, a message and what to write."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from lastgood.api.components import ComponentKinds
from lastgood.api.config import FailureReason
from lastgood.api.node import Target
from lastgood.api.node_version import UpgradeCheck
from lastgood.rollout.state import Node
from lastgood.rollout.steps import PROGRESS_DEADLINE_SECONDS, Phase, Reason


class UpgradeReason(StrEnum):
    """The reasons that only an upgrade has. It also uses those of a rollout. See docs/upgrades.md."""

    UP_TO_DATE = "UpToDate"  # every instance runs the version, with no emulation
    EMULATING = "Emulating"  # every instance runs it, and emulates the old one
    CHECKING = "Checking"
    UPGRADING = "Upgrading"
    FINALIZING = "Finalizing"
    ROLLING_BACK = "RollingBack"  # because the spec asks for it; after a failure the reason is TakingBack
    UNSUPPORTED = "UnsupportedVersion"
    VERSION_SKEW = "VersionSkew"
    CANNOT_EMULATE = "CannotEmulate"
    FINALIZED = "AlreadyFinalized"  # the spec asks for a rollback that is no longer possible


AnyReason = UpgradeReason | Reason | FailureReason


@dataclass(frozen=True)
class Assign:
    """Give an instance a target, or withdraw one that it has not claimed."""

    component: ComponentKinds
    node: Node
    target: Target | None


@dataclass(frozen=True)
class AskToCheck:
    node: Node
    check: UpgradeCheck


@dataclass(frozen=True)
class Decision:
    phase: Phase
    reason: AnyReason
    message: str
    actions: Sequence[Assign | AskToCheck] = ()
    deadline_seconds: int = PROGRESS_DEADLINE_SECONDS
    """How long this may last with no progress before it counts as a stall."""


def wait(message: str) -> Decision:
    return Decision(Phase.PROGRESSING, Reason.WAITING, message)


def stall(reason: AnyReason, message: str) -> Decision:
    return Decision(Phase.STALLED, reason, message)


def from_node(message: str) -> str:
    """Return a node's message with the resource named. A config's acceptRisks does not apply here."""
    return message.replace("to spec.acceptRisks", "to the ControlPlaneVersion's spec.acceptRisks")

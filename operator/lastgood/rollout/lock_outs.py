"""Keeps a revision from further nodes while it may have locked clients out of a node that runs it."""

from collections.abc import Collection

from lastgood.api.config import ConfigWarning
from lastgood.api.node import LOCKED_OUT, NodeStatus
from lastgood.api.revision import ComponentRevision
from lastgood.common.text import sentences
from lastgood.rollout import explain
from lastgood.rollout.state import Rollout
from lastgood.rollout.steps import Decision, Phase, Reason, progress


def pause(rollout: Rollout, goal: ComponentRevision) -> Decision | None:
    """Return a decision to wait if a node that runs the goal suspects a lock-out, or has yet to look."""
    number = goal.spec.number
    reports = [(node.name, node.status.clients) for node in rollout.nodes if node.runs(goal)]
    for name, clients in reports:
        if clients and clients.lock_out and clients.lock_out.risk not in rollout.risks:
            message = f"revision {number} goes to no further node. On {name}, {clients.lock_out.message}"
            return Decision(
                Phase.PAUSED, Reason.CLIENTS_LOCKED_OUT, sentences(message, explain.what_runs(rollout))
            )
    for name, clients in reports:
        if clients and not clients.compared:
            return progress(
                Reason.WAITING, f"waiting to see how the clients of {name} fare with revision {number}"
            )
    return None


def unaccepted_warnings(status: NodeStatus, accepted: Collection[str]) -> list[ConfigWarning]:
    """Return a node's warnings, without that of a lock-out which the admin has accepted since."""
    lock_out = status.clients.lock_out if status.clients else None
    is_accepted = lock_out is not None and lock_out.risk in accepted
    return [warning for warning in status.warnings if not (is_accepted and warning.reason == LOCKED_OUT)]

"""Tracks manual restores, so that no node is taken back to a revision that an admin has rejected.

An admin "leaves" a revision by restoring an earlier one on a node. The node reports that only until its next
trial. So it is recorded as `leftByHand` on the revision, until every node runs that revision again.
"""

from lastgood.api.node import Outcome
from lastgood.api.revision import ADOPTED, ComponentRevision
from lastgood.rollout.state import Fleet, Node, refers_to
from lastgood.rollout.steps import RecordStatus


def is_restored(fleet: Fleet, node: Node) -> bool:
    """Return whether an admin restored the revision that the node runs."""
    if node.status.restored_by_hand:
        return True
    # An older agent does not say so. But only a restore puts a node behind a revision that it has promoted,
    # other than a fallback, which is a trial and fails that revision.
    trial = node.status.trial
    if trial is None or node.running or not node.current_number:
        return False
    if trial.outcome in (Outcome.PROMOTED, Outcome.UNCHANGED):
        return trial.revision.number > node.current_number
    failure = node.status.last_failure
    # Every node has promoted a complete revision, unless it joined later.
    return node.current_number != ADOPTED and any(
        each.spec.number > node.current_number and not (failure and refers_to(failure.revision, each))
        for each in fleet.complete
    )


def was_left(fleet: Fleet, revision: ComponentRevision) -> bool:
    """Return whether an admin has rejected this complete revision by restoring an earlier one."""
    if all(node.runs(revision) for node in fleet.nodes):
        return False
    behind = (node for node in fleet.nodes if node.current_number < revision.spec.number)
    return revision.status.left_by_hand or any(is_restored(fleet, node) for node in behind)


def take_back_candidates(fleet: Fleet) -> list[ComponentRevision]:
    """Return the complete revisions that no admin has left, oldest first."""
    return [revision for revision in fleet.complete if not was_left(fleet, revision)]


def unrecorded(fleet: Fleet) -> list[RecordStatus]:
    """Return the status updates that set or clear `leftByHand`."""
    return [
        RecordStatus(revision, revision.status.changed(left_by_hand=left))
        for revision in fleet.complete
        if (left := was_left(fleet, revision)) != revision.status.left_by_hand
    ]

"""The first revision of every cluster, and which old revisions can be deleted."""

from lastgood.api.revision import ADOPTED, ComponentRevision, RevisionSpec, Snapshot
from lastgood.rollout.restores import take_back_candidates
from lastgood.rollout.state import Rollout, refers_to


def adopted() -> RevisionSpec:
    """Return the first revision, which stands for the servers as lastgood found them.

    Each agent gives its server this number and digest by itself. An empty spec has the same digest.
    """
    return RevisionSpec(number=ADOPTED, digest=Snapshot().digest({}), reason="adopted the running servers")


def surplus(rollout: Rollout) -> list[ComponentRevision]:
    """Return the revisions that are beyond the history limit and that nothing needs."""
    # Keep two complete revisions. If a node falls back from the last, the others return to the one before.
    kept = [*rollout.revisions[-rollout.config.spec.revision_history_limit :], *rollout.complete[-2:]]
    kept += take_back_candidates(rollout)[-2:]
    in_use = [node.status.current for node in rollout.nodes]
    in_use += [work.revision for node in rollout.nodes for work in (node.pending, node.running) if work]
    return [
        revision
        for revision in rollout.revisions
        if revision not in kept and not any(refers_to(ref, revision) for ref in in_use)
    ]

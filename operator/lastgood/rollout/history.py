"""The revision that every history begins with, and those that it can do without."""

from lastgood.api.revision import ADOPTED, APIServerRevision, RevisionSpec, Snapshot
from lastgood.rollout.restores import take_back_candidates
from lastgood.rollout.state import Rollout, refers_to


def adopted() -> RevisionSpec:
    """What each agent, by itself, calls the server that it finds. An empty spec is the same input."""
    return RevisionSpec(number=ADOPTED, digest=Snapshot().digest({}), reason="adopted the running servers")


def surplus(rollout: Rollout) -> list[APIServerRevision]:
    """The revisions beyond the history limit that nothing needs."""
    # The complete one before the last is the way back, if a node falls back by itself from the last.
    kept = [*rollout.revisions[-rollout.config.spec.revision_history_limit :], *rollout.complete[-2:]]
    kept += take_back_candidates(rollout)[-2:]
    in_use = [node.status.current for node in rollout.nodes]
    in_use += [work.revision for node in rollout.nodes for work in (node.pending, node.running) if work]
    return [
        revision
        for revision in rollout.revisions
        if revision not in kept and not any(refers_to(ref, revision) for ref in in_use)
    ]

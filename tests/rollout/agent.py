"""The agent's side of the protocol in `lastgood.api.node`, as changes to a node's status."""

from datetime import datetime

from lastgood.api.config import FailureReason
from lastgood.api.node import Failure, NodeStatus, Outcome, RevisionRef, Step, Target, TrialReport
from lastgood.api.revision import Snapshot

UNKNOWN_FLAG = "fell back to last-known-good revision 1: kube-apiserver exited: unknown flag: --foo"


def adopt(now: datetime) -> NodeStatus:
    current = RevisionRef(number=1, digest=Snapshot().digest({}))
    return NodeStatus(last_heartbeat_time=now, ready=True, current=current, highest_revision=1)


def claim(status: NodeStatus, target: Target, now: datetime) -> NodeStatus:
    trial = TrialReport(
        id=target.id, revision=target.revision, step=Step.JUDGE, start_time=now, step_time=now
    )
    highest = max(status.highest_revision, target.revision.number)
    return status.model_copy(update={"trial": trial, "highest_revision": highest, "ready": False})


def finish(
    status: NodeStatus,
    now: datetime,
    outcome: Outcome = Outcome.PROMOTED,
    message: str = UNKNOWN_FLAG,
    reason: FailureReason = FailureReason.FELL_BACK,
    risk: str | None = "",
) -> NodeStatus:
    assert status.trial
    ended = {"step": Step.DONE, "outcome": outcome, "message": message, "step_time": now}
    update: dict[str, object] = {"trial": status.trial.model_copy(update=ended), "ready": True}
    if outcome in (Outcome.PROMOTED, Outcome.UNCHANGED):
        update |= {"current": status.trial.revision, "overlay_missing": False}
    if outcome is Outcome.FAILED:
        count = int(reason is FailureReason.FELL_BACK)
        update["ready"] = reason is not FailureReason.FALLBACK_FAILED
        update["last_failure"] = Failure(
            revision=status.trial.revision,
            reason=reason,
            errors=[message],
            time=now,
            fallback_count=count,
            risk=risk,
        )
    return status.model_copy(update=update)


def relapse(status: NodeStatus, previous: RevisionRef, now: datetime) -> NodeStatus:
    """Fall back unasked, in the watch after a promotion."""
    assert status.trial
    assert status.current
    own = claim(status, Target(id=f"after-{status.trial.id}", revision=status.current), now)
    return finish(own, now, Outcome.FAILED, "kube-apiserver keeps exiting").model_copy(
        update={"current": previous}
    )

"""Derives a revision's verdict from the nodes' reports.

The verdict is written to the revision, because a node's next trial replaces its report.
"""

from collections.abc import Collection, Sequence

from lastgood.api.base import is_known
from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.config import FailureReason
from lastgood.api.node import Failure, Outcome, TrialReport
from lastgood.api.revision import ADOPTED, ComponentRevision, Refusal, RevisionStatus, Verdict, digest_of
from lastgood.common.text import sentences
from lastgood.rollout.state import Fleet, Node, Rollout, refers_to, shared_settings
from lastgood.rollout.steps import RecordStatus

_FAILED_HOW = {
    FailureReason.PREFLIGHT_FAILED: "was refused on {} before any restart",
    FailureReason.INSTALLER_FAILED: "could not be installed on {}",
}
# It has no countdown, so that the status and its events stay as they are between attempts.
_ASKED_AGAIN = (
    "The node is asked again by itself, after 1 minute at first and every 10 minutes in the end. "
    "Once the cause is fixed, `{}` saves the wait"
)
_NOT_ASKED_AGAIN = "After a fix on the node, run `{}`"


def unrecorded_verdict(fleet: Fleet, risks: Collection[str] = ()) -> RecordStatus | None:
    """Return the next verdict that has to be written, if any.

    There is none while a trial is running, since its outcome may change any verdict.
    """
    if any(node.running for node in fleet.nodes):
        return None
    for revision in fleet.revisions:
        if not has_unknown_verdict(revision) and (status := _verdict(fleet, revision, risks)):
            return RecordStatus(revision, status)
    return None


def unrecorded_refusal(rollout: Rollout) -> RecordStatus | None:
    """Return the status update that records a new refusal of the newest revision, or clears an old one."""
    revision = rollout.latest
    if revision.status.verdict:
        return None
    recorded = revision.status.refusal
    for node in rollout.nodes:
        answer = node.answer
        if answer is None or (recorded and recorded.trial == answer.id):
            continue
        refused_before = recorded is not None and recorded.node == node.name
        if refuses(rollout, node, revision) and (refused_before or not is_refused(rollout)):
            terms = _terms(rollout)
            refusal = Refusal(
                node=node.name,
                trial=answer.id,
                terms=terms,
                retriable=answer.retriable,
                waits_for=answer.waits_for,
            )
            return RecordStatus(
                revision,
                RevisionStatus(
                    refusal=refusal, message=refusal_message(node.name, answer, rollout.component)
                ),
            )
        if refused_before and refers_to(answer.revision, revision) and answer.outcome is not Outcome.REFUSED:
            return RecordStatus(revision, RevisionStatus())
    return None


def is_refused(rollout: Rollout) -> bool:
    """Return whether a node refused the newest revision, and nothing in `_terms` has changed since."""
    refusal = rollout.latest.status.refusal
    return refusal is not None and refusal.terms == _terms(rollout)


def refuses(rollout: Rollout, node: Node, revision: ComponentRevision) -> bool:
    """Return whether the node has refused the revision, with the options and risks that it would get now."""
    target, answer = node.spec.target, node.answer
    return (
        target is not None
        and answer is not None
        and answer.outcome is Outcome.REFUSED
        and (target.revision, target.options, target.accept_risks)
        == (node.ref(revision), rollout.options, rollout.risks)
    )


def failure_message(node: str, failure: Failure) -> str:
    how = _FAILED_HOW.get(failure.reason, "failed on {}").format(node)
    return f"revision {failure.revision.number} {how}: {'; '.join(failure.errors)}"


def refusal_message(node: str, trial: TrialReport, component: ComponentKinds = API_SERVER) -> str:
    message = f"revision {trial.revision.number} was refused on {node} before any restart: {trial.message}"
    if trial.waits_for:
        return sentences(message, f"It is tried again as soon as {' or '.join(trial.waits_for)} has changed")
    advice = _ASKED_AGAIN if trial.retriable else _NOT_ASKED_AGAIN
    return sentences(message, advice.format(component.command("retry")))


def has_unknown_verdict(revision: ComponentRevision) -> bool:
    """Return whether a later release has judged the revision. This one does not try or judge it."""
    return revision.status.verdict is not None and not is_known(revision.status.verdict)


def _verdict(fleet: Fleet, revision: ComponentRevision, risks: Collection[str]) -> RevisionStatus | None:
    """Return the revision's new status if the nodes' reports change its verdict, and None otherwise.

    Failed is cleared if the admin accepts the newest revision's regression, or if the node withdraws the
    failure after a failed fallback. Complete becomes Failed if a node falls back during probation.
    """
    complete = revision.status.verdict is Verdict.COMPLETE
    if revision.spec.number == ADOPTED:
        return None if complete else RevisionStatus(verdict=Verdict.COMPLETE)
    reports = ((node, node.status.last_failure) for node in fleet.nodes)
    failures = [
        (node, failure) for node, failure in reports if failure and refers_to(failure.revision, revision)
    ]
    in_force = [(node, failure) for node, failure in failures if not _overruled(node, failure, risks)]
    if revision.status.verdict is Verdict.FAILED:
        if revision is fleet.latest and failures and not in_force:
            return RevisionStatus()
        if not failures and _was_not_to_blame(fleet, revision):
            return RevisionStatus()
        return _after_recovery(revision.status, in_force)
    for node, failure in in_force:
        if not complete or _relapsed(node, failure):
            return _failed(node, failure)
    if not complete and fleet.nodes and all(node.runs(revision) for node in fleet.nodes):
        return RevisionStatus(verdict=Verdict.COMPLETE)
    return None


def _failed(node: Node, failure: Failure) -> RevisionStatus:
    message = failure_message(node.name, failure)
    return RevisionStatus(verdict=Verdict.FAILED, reason=failure.reason, message=message)


def _after_recovery(
    recorded: RevisionStatus, failures: Sequence[tuple[Node, Failure]]
) -> RevisionStatus | None:
    """Return the new verdict if a fallback had failed, and the node has since got its old server back."""
    down = FailureReason.FALLBACK_FAILED
    if recorded.reason is down and failures and all(failure.reason is not down for _, failure in failures):
        return _failed(*failures[0])
    return None


def _was_not_to_blame(fleet: Fleet, revision: ComponentRevision) -> bool:
    """Return whether a fallback had failed, and the node has since withdrawn the failure.

    That no node reports the failure is not enough: the node may have been removed.
    """
    trials = (node.status.trial for node in fleet.nodes)
    return revision.status.reason is FailureReason.FALLBACK_FAILED and any(
        trial
        and not trial.task
        and refers_to(trial.revision, revision)
        and trial.outcome is Outcome.INCONCLUSIVE
        for trial in trials
    )


def _overruled(node: Node, failure: Failure, risks: Collection[str]) -> bool:
    """Return whether the admin has since accepted the regression for which the revision failed."""
    target, answer = node.spec.target, node.answer
    failed_despite = target.accept_risks if target and answer and answer.outcome is Outcome.FAILED else []
    risk = failure.accepted_by
    return bool(risk) and risk in risks and risk not in failed_despite


def _relapsed(node: Node, failure: Failure) -> bool:
    """Return whether the node promoted the revision in a rollout, and later fell back from it by itself.

    Only that can fail a complete revision. Other failures are specific to the node: it was joining, was being
    taken back, or had new labels. Blaming the revision for those would take the whole fleet back through its
    history.
    """
    target, trial = node.spec.target, node.status.trial
    if trial is None or node.pending or node.current_number >= failure.revision.number:
        return False
    if target and target.revision == failure.revision:
        return (target.task is not None or not target.proven) and trial.id != target.id
    # With no target, either a pause has withdrawn it, or the ComponentNode was recreated to retry a join.
    return trial.revision == failure.revision and (target is not None or node.current_number != ADOPTED)


def _terms(rollout: Rollout) -> str:
    """Return a digest of what a refusal depends on: options, accepted risks, nodes, keys and neighbours."""
    # Nodes that took the revision are left out: taking them back must not count as a reason to ask again.
    keys = {
        node.status.keys.running.model_dump_json()
        for node in rollout.nodes
        if node.status.keys and not node.runs(rollout.latest)
    }
    names = [node.name for node in rollout.nodes]
    shared = {
        f"{neighbour.name} {settings.model_dump_json()}"
        for neighbour in rollout.neighbours
        for settings in shared_settings(neighbour.nodes).values()
    }
    return digest_of([rollout.options.wire(), rollout.risks, names, sorted(keys), *sorted(shared)])

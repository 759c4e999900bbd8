"""What a trial does next, and the message that explains it. Pure.

`after_failure`, `after_interruption` and `on_resume` send a running trial to the step FallBack, and
`blame.py` decides whether the revision is at fault. Three other files start a fallback too: `lost_journal.py`
when a trial has lost its journal, `agent/probation.py` when a promoted server keeps crashing, and
`agent/drift.py` when someone else's manifest is broken.
"""

import math
from dataclasses import dataclass

from lastgood.api.config import FailureReason
from lastgood.api.node import Outcome, Step
from lastgood.api.revision import ADOPTED
from lastgood.checks.results import CheckResults
from lastgood.common.result import OK, Result
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Ending, Trial
from lastgood.node.store.revision_metadata import RevisionMetadata, number_of
from lastgood.node.trial.blame import Incident, cannot_reach, outcome_of

BEFORE_SWAP = (Step.PREFLIGHT, Step.STAND_IN)
BEFORE_VERDICT = (*BEFORE_SWAP, Step.SWAP, Step.JUDGE)
FORWARD = (*BEFORE_VERDICT, Step.PROMOTE)

KUBELET_SECONDS = 45  # what the kubelet may need to end a pod and start the next, without lastgood's help
_MOST_MONITORS = 5  # each one starts its step's deadline again


@dataclass(frozen=True)
class SwapConditions:
    """What the step StandIn found."""

    dependency_is_down: bool = False
    dependency_was_down: bool = False
    """At any time while the old server was watched."""
    old_server_worked: bool = True
    old_server_recovered: bool = False
    """It did not work when the step began, and is ready now."""
    can_be_inspected_now: bool = False
    """It was not ready when the agent tried to inspect it, and is ready now."""
    precondition: Result = OK
    """Whether a working server may be replaced."""
    obstacle: str = ""
    """What is missing for a fair trial, and should be there at the next attempt."""
    baseline: CheckResults | None = None


@dataclass(frozen=True)
class Recovery:
    """The state of the last known good server after a fallback."""

    ready: Result
    dependency_is_down: bool = False


def after_failure(trial: Trial, incident: Incident) -> Trial:
    """Return the trial after its candidate did not pass. It falls back if the candidate was swapped in."""
    outcome, message = outcome_of(incident)
    if trial.step in BEFORE_SWAP:
        return trial.ended(
            outcome, message, FailureReason.PREFLIGHT_FAILED if outcome is Outcome.FAILED else None
        )
    return trial.falling_back(outcome, message).changed(risk=incident.failure.risk)


def after_interruption(trial: Trial, why: str) -> Trial:
    """Return a trial that cannot go on, through no fault of the revision. It falls back after a swap."""
    if trial.step in BEFORE_SWAP:
        return trial.ended(Outcome.INCONCLUSIVE, why)
    return trial.falling_back(Outcome.INCONCLUSIVE, why)


def on_resume(trial: Trial, *, rebooted: bool) -> Trial:
    """Return the trial with which a new monitor starts.

    Before the verdict, a reboot or too many dead monitors interrupt the trial.
    """
    if trial.step not in BEFORE_VERDICT:
        return trial
    if rebooted:
        return after_interruption(trial, "the node restarted during the trial")
    if trial.monitors >= _MOST_MONITORS:
        return after_interruption(trial, f"{trial.monitors} monitors in a row died or hung")
    return trial.changed(monitors=trial.monitors + 1)


def after_foreign_write(trial: Trial, *, restored_by_hand: bool) -> Trial:
    """Return the trial after someone else wrote the live manifest. Their file stays."""
    why = "someone else wrote the live manifest"
    if trial.outcome is Outcome.FAILED:  # the failure stands, or the revision would be tried again
        return trial.ended(
            Outcome.FAILED, f"{trial.message}; {why} during the fallback", FailureReason.FELL_BACK
        )
    if restored_by_hand:
        why = "someone restored the last known good manifest by hand"
    return trial.ended(Outcome.SUPERSEDED, why)


def needs_baseline(trial: Trial, fallback: RevisionMetadata) -> bool:
    """Return whether the candidate must pass the client checks.

    A proven revision skips them, unless it goes onto a base that someone else has just written.
    """
    if not trial.proven:
        return True
    node_is_joining = fallback.revision.number == ADOPTED
    return fallback.overlay_missing and not node_is_joining and not trial.repair


def before_swap(trial: Trial, seen: SwapConditions, dependency: str) -> Trial:
    """Return the trial at the step Swap, unless the running server must be left alone."""
    if seen.dependency_is_down or (seen.dependency_was_down and not seen.old_server_worked):
        return trial.ended(Outcome.INCONCLUSIVE, cannot_reach(dependency))
    if seen.can_be_inspected_now:
        return trial.ended(Outcome.INCONCLUSIVE, "the server was not ready when it was to be inspected")
    if seen.obstacle:
        return trial.ended(Outcome.INCONCLUSIVE, seen.obstacle)
    if seen.old_server_recovered:
        return trial  # the step starts over, because there are clients to protect now
    if not seen.precondition.ok:
        return trial.refused(seen.precondition.message, retriable=True)
    return trial.changed(step=Step.SWAP, before=seen.baseline)


def after_failed_repair(trial: Trial) -> Trial:
    """Return the end of a repair that failed. The manifest that it falls back to is broken too."""
    return trial.ended(Outcome.INCONCLUSIVE, f"the overlay did not fix the server: {trial.message}")


def after_fallback(trial: Trial, recovery: Recovery, dependency: str, layout: NodeLayout) -> Trial:
    """Return how the trial ends, now that the last known good server is ready or has timed out."""
    number, outcome = number_of(trial.fallback), trial.outcome or Outcome.INCONCLUSIVE
    good = trial.version.before if trial.version else f"last-known-good revision {number}"
    restored = Ending(
        outcome=outcome,
        message=f"it runs {good} as before, but {trial.message}"
        if trial.task
        else f"fell back to {good}: {trial.message}",
        reason=FailureReason.FELL_BACK if outcome is Outcome.FAILED else None,
    )
    if recovery.ready.ok:
        return trial.ended(restored.outcome, restored.message, restored.reason)
    if recovery.dependency_is_down:
        return trial.ended(
            Outcome.INCONCLUSIVE, f"restored revision {number}, but {cannot_reach(dependency)}"
        )
    message = (
        f"{trial.message}; and {good} did not come back: "
        f"{recovery.ready.message}. On {layout.node_name}, fix that cause, copy {layout.last_known_good} "
        f"over {layout.live}, and restart the kubelet"
    )
    return trial.ended(Outcome.FAILED, message, FailureReason.FALLBACK_FAILED).changed(once_restored=restored)


def stand_in_seconds(trial: Trial, *, fallback_is_live: bool) -> float:
    """Return how long the stand-in of an ended trial waits for the real server.

    While the last known good server is down, the stand-in is the only API, and the admin needs it to read
    what to do. Any other manifest gets the time of a restart.
    """
    if fallback_is_live or trial.reason is FailureReason.FALLBACK_FAILED:
        return math.inf
    return 2 * KUBELET_SECONDS

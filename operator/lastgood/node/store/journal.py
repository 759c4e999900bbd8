"""The node's persistent state: a trial's next step, written before it is taken, and the trial's result."""

from collections.abc import Iterable
from datetime import datetime
from typing import Self

from pydantic import Field

from lastgood.api.base import Model
from lastgood.api.config import ConfigWarning, FailureReason, TrialOptions
from lastgood.api.maintenance import Operation, TaskRef
from lastgood.api.node import (
    Availability,
    CheckReport,
    Drift,
    Failure,
    Outcome,
    RevisionRef,
    Step,
    TrialReport,
)
from lastgood.api.node_version import VersionChange, VersionFailure
from lastgood.checks.results import CheckResults
from lastgood.checks.work import WorkBaseline
from lastgood.common.address import Address
from lastgood.node.store.facts import NodeFacts
from lastgood.node.store.peers import Peers
from lastgood.node.store.revision_metadata import number_of
from lastgood.node.store.traffic import TrafficWatch, UsualTraffic

FORMAT = 1


class Ending(Model):
    outcome: Outcome
    message: str
    reason: FailureReason | None = None


class Trial(Model):
    """All that a monitor needs to carry on from where another one stopped.

    This is a disk format, which other releases read. `report` gives the part that goes into the API.
    """

    id: str
    revision: RevisionRef
    version: VersionChange | None = None
    task: TaskRef | None = None
    step: Step
    outcome: Outcome | None = None
    message: str = ""
    stand_in: str = ""
    """For the status: whether a stand-in was used, and why not."""
    retriable: bool = False
    waits_for: list[str] | None = None
    availability: Availability | None = None
    checks: CheckReport | None = None
    start_time: datetime
    step_time: datetime
    candidate: str
    """The name of the revision folder on trial."""
    fallback: str
    """The name of the revision folder to fall back to."""
    options: TrialOptions
    boot: str
    services: list[Address] = Field(default_factory=list)
    sole_endpoint: bool = False
    """Whether this node was the only endpoint of the `kubernetes` Service."""
    free_cpu_millis: int = 0
    """The node's CPU that no pod requested when the trial began."""
    missing_files: list[str] = Field(default_factory=list)
    """The files that the fallback needs and that the agent found missing."""
    facts: NodeFacts = NodeFacts()
    """What the agent saw before the candidate started."""
    warnings: list[ConfigWarning] = Field(default_factory=list)
    """What the candidate's latest round of checks warned of, redacted."""
    replaces: str = ""
    """The digest of someone else's broken manifest, if this trial's purpose is to replace it."""
    proven: bool = False
    """Whether every node has run this revision before."""
    repair: bool = False
    """True if the trial puts the overlay back on someone else's broken manifest. A failure blames nobody."""
    accept_risks: list[str] = Field(default_factory=list)
    change: str = ""
    """The id of this change, which is the second half of an entry of `accept_risks`."""
    in_use: list[str] = Field(default_factory=list)
    """The settings that clients have been seen to use. Each trial hands them on to the next."""
    outages: dict[str, float] = Field(default_factory=dict)
    """When each outage that the inspection waits for was first seen. It is handed on too."""
    was_ready_when_inspected: bool | None = None
    """Whether the old server was ready when the agent inspected it. None if there was no inspection."""
    changes_access: bool = False
    """Whether it changes authentication, authorization or admission. It is set at the end of Judge."""
    inspection_warnings: list[ConfigWarning] = Field(default_factory=list)
    """What the inspection of the old server warned of, redacted."""
    steered: bool = False
    candidate_has_clients: bool = False
    """Whether real clients may have tried the candidate, and so may still be connected to it."""
    traffic: UsualTraffic | None = None
    """What real clients did before they tried it."""
    stand_in_lost: bool = False
    """Whether the `stand_in` message already says that clients were taken off the stand-in."""
    old_pods: list[str] = Field(default_factory=list)
    """The static pods that existed before the latest change of the live manifest."""
    before: CheckResults | None = None
    """The baseline: how the old server answered the client checks."""
    peers: Peers = Peers()
    work: WorkBaseline | None = None
    """The baseline of a component with a leader. If it is set, the candidate must lead and work."""
    was_unproven: bool = False
    """Whether the trial before this one ended because the same candidate got no chance to lead and work."""
    excused_exits: int = 0
    """How often lastgood's guards restarted the candidate while it was judged."""
    dependency_answers: bool = Field(default=True, alias="etcdAnswers")
    """False if the dependency works for the server but does not answer lastgood, so it is not asked."""
    reason: FailureReason | None = None
    risk: str | None = None
    """The entry of acceptRisks that would accept the failure; None if an earlier release began the trial."""
    step_uptime: float | None = None
    """`step_time`, in seconds since `boot`."""
    monitors: int = 0
    """How many monitors have worked on it before its verdict."""
    stuck: str = ""
    """The error that keeps a fallback or the clean-up from its next step."""
    once_restored: Ending | None = None
    """The outcome to report if the fallback failed, but its server later comes back."""

    def then(self, step: Step) -> Self:
        return self.changed(step=step)

    def ended(self, outcome: Outcome, message: str, reason: FailureReason | None = None) -> Self:
        """Return the trial with its outcome, and with only the clean-up left to do.

        A repair that failed ends as Inconclusive.
        """
        if self.repair and outcome is Outcome.FAILED:
            outcome, reason = Outcome.INCONCLUSIVE, None
        return self.changed(step=Step.CLEAN_UP, outcome=outcome, message=message, reason=reason)

    def refused(self, message: str, *, retriable: bool) -> Self:
        """Return the trial as refused. The operator asks again by itself if the refusal is retriable."""
        return self.ended(Outcome.REFUSED, message).changed(retriable=retriable)

    def falling_back(self, outcome: Outcome, message: str) -> Self:
        """Return the trial with its outcome so far, and the last known good revision still to be restored."""
        return self.changed(step=Step.FALL_BACK, outcome=outcome, message=message)

    def with_stand_in_lost(self, why: str) -> Self:
        """Return the trial with a note of why clients lost the stand-in. Only the first cause is kept."""
        if self.stand_in_lost:
            return self
        return self.changed(stand_in_lost=True, stand_in=f"{self.stand_in}; but not throughout: {why}")

    def restored(self) -> Self:
        """Return the trial with its final outcome, once the server of a failed fallback has come back."""
        ending = self.once_restored or Ending(
            outcome=Outcome.FAILED,
            message=f"fell back to last-known-good revision {number_of(self.fallback)} in the end",
            reason=FailureReason.FELL_BACK,
        )
        return self.changed(
            once_restored=None, outcome=ending.outcome, message=ending.message, reason=ending.reason
        )

    def report(self) -> TrialReport:
        """Return the trial's report for the API. The outcome is withheld until any fallback is verified."""
        return TrialReport(
            id=self.id,
            revision=self.revision,
            version=self.version,
            task=self.task,
            step=self.step,
            outcome=self.outcome if self.step in (Step.CLEAN_UP, Step.DONE) else None,
            message=self.message,
            stand_in=self.stand_in,
            stand_in_used=self.steered,
            retriable=self.retriable,
            waits_for=self.waits_for,
            availability=self.availability,
            checks=self.checks,
            start_time=self.start_time,
            step_time=self.step_time,
        )


class Probation(Model):
    """The minutes after a promotion, in which a server that keeps crashing still falls back."""

    since: datetime
    fallback: str
    options: TrialOptions
    version: VersionChange | None = None
    """Set if the promotion was of another version, and not of a revision."""
    excused: int = 0
    """How many of the server's exits were not the revision's fault."""
    boot: str = ""
    since_uptime: float | None = None
    """`since`, in seconds since `boot`."""


class Journal(Model):
    format: int = FORMAT
    cluster_uid: str = ""
    node_uid: str = ""
    highest_revision: int = 0
    trial: Trial | None = None
    last_failure: Failure | None = None
    drift: Drift | None = None
    other_image_ran: bool = False
    """True if another image has run since the last known good one. It blocks an automatic downgrade."""
    probation: Probation | None = Field(default=None, alias="watch")
    ledger: list[str] = Field(default_factory=list)
    restored_revision: int = 0
    """The revision that an admin restored by hand, until a trial promotes another."""
    warnings: list[ConfigWarning] = Field(default_factory=list)
    """What the checks warned of when the running server was promoted."""
    traffic: TrafficWatch | None = None
    """How real clients fare with the running server, if they are watched."""
    version_failure: VersionFailure | None = None
    finalized_minor: int = 0
    """The minor version whose binary was last started without lastgood's emulation, after running with it."""

    @property
    def running(self) -> Trial | None:
        return self.trial if self.trial and self.trial.step is not Step.DONE else None

    @property
    def in_use(self) -> list[str]:
        return self.trial.in_use if self.trial else []

    @property
    def outages(self) -> dict[str, float]:
        return self.trial.outages if self.trial else {}

    @property
    def folders(self) -> list[str]:
        """Return the names of the revision folders that a trial or probation may still need."""
        return ([self.trial.candidate, self.trial.fallback] if self.trial else []) + (
            [self.probation.fallback] if self.probation else []
        )

    def with_written_keys(self, keys: Iterable[str]) -> Self:
        return self.changed(ledger=sorted({*self.ledger, *keys}))

    def with_trial(self, trial: Trial) -> Self:
        """Return the journal with this trial, and the probation, warnings and last failure that follow.

        They change together so that one atomic write records them all.
        """
        journal = self.changed(
            trial=trial, highest_revision=max(self.highest_revision, trial.revision.number)
        )
        if trial.task:
            return journal._with_task(trial)
        earlier = self.trial if self.trial and self.trial.id == trial.id else None
        promotion_is_undone = (
            earlier and earlier.outcome is Outcome.PROMOTED and trial.outcome is not Outcome.PROMOTED
        )
        # After a swap, the revision before the last may not be able to read what this one writes.
        if trial.step is Step.SWAP or promotion_is_undone:
            journal = journal.changed(probation=None)
        if trial.outcome is Outcome.PROMOTED:
            journal = journal.changed(warnings=[*trial.inspection_warnings, *trial.warnings])
        elif trial.step is Step.FALL_BACK:  # the server that they were about is gone
            outlasts = self.traffic and self.traffic.revision <= number_of(trial.fallback)
            journal = journal.changed(warnings=[], traffic=self.traffic if outlasts else None)
        if trial.version:
            return journal._with_version_trial(trial, trial.version, earlier)
        if earlier and earlier.report().outcome:
            if earlier.reason is FailureReason.FALLBACK_FAILED and trial.reason is not earlier.reason:
                return journal.changed(last_failure=self._failure_once_restored(trial))
        elif trial.report().outcome and trial.reason:
            return journal.changed(last_failure=self._failure(trial, trial.reason))
        elif trial.report().outcome is Outcome.PROMOTED:
            went_back = trial.revision.number < number_of(trial.fallback)
            return journal.changed(
                probation=None if went_back or trial.repair else _probation_after(trial),
                traffic=_watch_after(trial, self.traffic),
                restored_revision=self.restored_revision
                if trial.revision.number == self.restored_revision
                else 0,
            )
        return journal

    def _with_task(self, trial: Trial) -> Self:
        """Return the journal after a step of a maintenance's task. What it says of the revision stands."""
        has_moved = trial.report().outcome in (Outcome.PROMOTED, Outcome.UNCHANGED)
        if trial.task and trial.task.operation is Operation.MOVE and has_moved:
            return self.changed(probation=None)  # the revision before it may mount lastgood's folder
        if self.probation and trial.step is Step.SWAP:  # the exits of the new pod count from zero
            return self.changed(probation=self.probation.changed(excused=0))
        return self

    def _with_version_trial(self, trial: Trial, change: VersionChange, earlier: Trial | None) -> Self:
        """Return the journal with what follows from a trial of another version. No revision is blamed."""
        outcome, was = trial.report().outcome, earlier.report().outcome if earlier else None
        if trial.step is Step.SWAP and change.before.release.minor != change.after.release.minor:
            return self.changed(finalized_minor=0)  # an admin may have undone an earlier one by force
        if trial.step is Step.SWAP and change.finalizes:
            return self.changed(finalized_minor=change.after.release.minor)
        if outcome in (Outcome.FAILED, Outcome.REFUSED):
            failure = VersionFailure(change=change, reason=trial.reason, message=trial.message)
            return self.changed(version_failure=failure)
        if outcome and was is Outcome.FAILED:  # its fallback had failed, and the version was not to blame
            return self.changed(version_failure=None)
        if outcome is Outcome.UNCHANGED:
            return self.changed(probation=None)
        if outcome is Outcome.PROMOTED and not was:
            # Without emulation, the old binary may be unable to read what a promoted server stores.
            has_probation = not (change.goes_back or change.skips_emulation)
            return self.changed(
                probation=_probation_after(trial) if has_probation else None, version_failure=None
            )
        return self

    def _failure_once_restored(self, trial: Trial) -> Failure | None:
        if not (self.last_failure and trial.reason):
            return None
        return self.last_failure.changed(reason=trial.reason, errors=[trial.message])

    def _failure(self, trial: Trial, reason: FailureReason) -> Failure:
        last = self.last_failure
        earlier = last.fallback_count if last and last.revision == trial.revision else 0
        fell_back = reason in (FailureReason.FELL_BACK, FailureReason.FALLBACK_FAILED)
        return Failure(
            revision=trial.revision,
            reason=reason,
            errors=[trial.message],
            time=trial.step_time.replace(microsecond=0),
            fallback_count=earlier + 1 if fell_back else earlier,
            risk=trial.risk,
        )


def _watch_after(trial: Trial, earlier: TrafficWatch | None) -> TrafficWatch | None:
    if earlier and earlier.lock_out and not (trial.changes_access or trial.proven):
        return earlier  # the settings that are suspected still run
    if not trial.traffic:
        return None
    return TrafficWatch(usual=trial.traffic, revision=trial.revision.number, change=trial.change)


def _probation_after(trial: Trial) -> Probation:
    return Probation(
        since=trial.step_time,
        since_uptime=trial.step_uptime,
        boot=trial.boot,
        fallback=trial.fallback,
        options=trial.options,
        version=trial.version,
        excused=trial.excused_exits,
    )

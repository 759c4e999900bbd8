"""Puts a requested revision on disk and creates its trial, unless something speaks against it already."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lastgood.api.config import FailureReason
from lastgood.api.inquiry import Proposal
from lastgood.api.maintenance import Operation
from lastgood.api.node import KeyRecord, Outcome, Step, Target
from lastgood.api.revision import Snapshot
from lastgood.checks.declared import PreparedCheck
from lastgood.checks.work import UNPROVEN_RISK
from lastgood.common.address import Address
from lastgood.components.base import Probe
from lastgood.manifest.agreement import Others
from lastgood.manifest.ejected import Folders
from lastgood.manifest.risk import RiskKind, awaited, entry_of, rebind
from lastgood.manifest.versions import version_of
from lastgood.node.agent.candidate import Candidate, Candidates, FileSourceError
from lastgood.node.agent.starter import TrialFactory
from lastgood.node.store.journal import Journal, Trial
from lastgood.node.store.peers import Peers
from lastgood.node.store.revisions import RevisionStore


@dataclass(frozen=True)
class InstallRequest:
    """A target, with everything from the API that its trial needs."""

    target: Target
    snapshot: Snapshot
    contents: Mapping[str, bytes]
    fleet: Mapping[str, KeyRecord]
    allocatable: Mapping[str, str]
    services: list[Address]
    token: str
    declared: Sequence[PreparedCheck] = ()
    others: Others = field(default_factory=dict)
    peers: Peers = field(default_factory=Peers)
    client_names: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Installer:
    store: RevisionStore
    candidates: Candidates
    trials: TrialFactory
    probe: Probe
    folders: Folders

    def install(self, request: InstallRequest, journal: Journal) -> Trial:
        """Write the revision's folder, and return its trial.

        A trial that needs no monitor has ended already. No folder is written if it has failed or was refused.
        """
        target, good = request.target, self.store.good()
        trial = self.trials.new(target.id, target.revision, good, target.options).changed(
            version=target.version,
            task=target.task,
            services=request.services,
            peers=request.peers,
            proven=target.proven,
            accept_risks=target.accept_risks,
            in_use=journal.in_use,
        )
        if target.task:
            return self._of_task(request, journal, trial, target.task.operation)
        if target.version:
            candidate = self.candidates.of_version(target.version.after)
            is_as_expected = (
                good.record.revision,
                version_of(good.manifest),
                good.record.overlay_missing,
            ) == (
                target.revision,
                target.version.before,
                False,
            )
            if not (candidate and is_as_expected):
                return trial.ended(Outcome.INCONCLUSIVE, "the manifest has changed since it was checked")
            return self._install(request, journal, trial, candidate)
        proposal = Proposal(
            revision=target.revision,
            snapshot=request.snapshot,
            contents=dict(request.contents),
            past=target.proven,
        )
        try:
            candidate = self.candidates.of(proposal)
        except FileSourceError as error:
            return trial.ended(Outcome.FAILED, str(error), FailureReason.INSTALLER_FAILED)
        # When an overlay is put back on after an upgrade, the risks that were accepted for it still are.
        if target.revision == good.record.revision:
            trial = trial.changed(
                accept_risks=target.accept_risks + rebind(target.accept_risks, candidate.change)
            )
        return self._install(request, journal, trial, candidate)

    def _of_task(
        self, request: InstallRequest, journal: Journal, trial: Trial, operation: Operation
    ) -> Trial:
        """Return the trial of a maintenance's task. None changes a setting."""
        record = self.store.good().record
        if record.revision != request.target.revision:
            return trial.ended(Outcome.INCONCLUSIVE, "the revision has changed since it was asked for")
        if operation in (Operation.RENEW, Operation.COPY, Operation.VERIFY):
            return trial.ended(Outcome.UNCHANGED, "")
        if operation is Operation.MOVE:
            return self._of_move(request, journal, trial)
        if operation is not Operation.RESTART:
            return trial.refused(f"this agent's release cannot do {operation}", retriable=False)
        if record.overlay_missing:  # rendering it would put the overlay back
            return trial.changed(change=self.candidates.running().change)
        return self._install(request, journal, trial, self.candidates.restarted())

    def _of_move(self, request: InstallRequest, journal: Journal, trial: Trial) -> Trial:
        try:
            candidate = self.candidates.ejected(self.folders)
        except FileSourceError as error:
            return trial.ended(Outcome.FAILED, str(error), FailureReason.INSTALLER_FAILED)
        if not candidate:
            return trial.ended(Outcome.UNCHANGED, "it mounts nothing from lastgood's folder")
        return self._install(request, journal, trial, candidate)

    def _install(
        self, request: InstallRequest, journal: Journal, trial: Trial, candidate: Candidate
    ) -> Trial:
        target, last, change = request.target, journal.trial, candidate.change
        trial = trial.changed(
            change=change,
            was_unproven=last is not None
            and (last.revision, last.risk) == (target.revision, entry_of(UNPROVEN_RISK, change)),
        )
        may_drop_names = target.is_of_revision and not target.proven
        if may_drop_names and (in_use := candidate.name_refusals(request.client_names, trial.accept_risks)):
            return trial.refused(candidate.describe(in_use), retriable=True)
        if candidate.unchanged:
            trial = trial.changed(step=Step.CLEAN_UP, outcome=Outcome.UNCHANGED)
        elif not (valid := candidate.validate(request.allocatable)).ok:
            return trial.ended(Outcome.FAILED, valid.message, FailureReason.PREFLIGHT_FAILED)
        else:
            refusals = candidate.refusals(request.fleet, target.accept_risks, proven=target.proven)
            if not target.proven:  # nothing may hold up a take-back, or the overlay's return after an upgrade
                inspection = self.probe.inspect(candidate.comparison, journal.in_use, journal.outages)
                is_repair = inspection.server_was_ready is False
                order = candidate.disagreements(request.others, self.probe.enabled_gates, is_repair=is_repair)
                refusals += candidate.unaccepted([*inspection.risks, *order], target.accept_risks)
                trial = trial.changed(
                    in_use=list(inspection.in_use),
                    outages=dict(inspection.outages),
                    inspection_warnings=candidate.redacted(inspection.warnings),
                    was_ready_when_inspected=inspection.server_was_ready,
                )
            if refusals:
                on_node = all(refusal.kind is RiskKind.NODE for refusal in refusals)
                refused = trial.refused(candidate.describe(refusals), retriable=on_node)
                return refused.changed(waits_for=awaited(refusals))
        return trial.changed(candidate=candidate.store().name)

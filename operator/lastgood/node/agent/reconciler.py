"""The agent's loop on its node. It goes on while there is no API."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import ValidationError

from lastgood.api.config import FailureReason
from lastgood.api.node import NodeStatus, Outcome, Step
from lastgood.checks.declared import PreparedCheck
from lastgood.common.address import Address
from lastgood.components.base import Probe
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from lastgood.node.agent.credentials import CredentialCollector
from lastgood.node.agent.idle import IdleReconciler, Membership
from lastgood.node.agent.installer import Installer, InstallRequest
from lastgood.node.agent.leadership import LeadershipWatcher
from lastgood.node.agent.restart_risks import RestartRiskWatcher
from lastgood.node.agent.shared import SharedSettingsCache
from lastgood.node.agent.starter import TrialStarter
from lastgood.node.agent.status import with_current_revision, with_journal
from lastgood.node.agent.supervisor import MonitorSupervisor
from lastgood.node.agent.warnings import WarningFinder
from lastgood.node.layout import NodeLayout
from lastgood.node.store.dry_run_dirs import DryRunDirs
from lastgood.node.store.journal import Journal, Trial
from lastgood.node.store.journal_file import JournalFile, Locked, UnreadableJournal
from lastgood.node.store.management import Management
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial.leftovers import Leftovers
from lastgood.node.trial.lost_journal import JournalReader

log = logging.getLogger(__name__)


@dataclass
class NodeReconciler:
    layout: NodeLayout
    store: RevisionStore
    journal_file: JournalFile
    journal_reader: JournalReader
    leftovers: Leftovers
    installer: Installer
    starter: TrialStarter
    supervisor: MonitorSupervisor
    idle: IdleReconciler
    restart_risks: RestartRiskWatcher
    credentials: CredentialCollector
    probe: Probe
    warnings: WarningFinder
    shared: SharedSettingsCache
    leadership: LeadershipWatcher | None
    membership: Membership | None = field(default=None, init=False)
    _prepared: list[str] = field(default_factory=list, init=False)

    def reconcile(self) -> NodeStatus:
        """Do what is due on the node, and return its status.

        A disk error, an unreadable journal or an unsupported manifest is reported as the node's hold.
        """
        was_idle, server, ready = False, None, False
        try:
            if server := self._expected_server():
                self.credentials.refresh(server)
                ready = self.probe.check_ready(server).ok
            DryRunDirs(self.layout).remove_abandoned()
            hold, was_idle = self._act(server, ready=ready)
        except UnreadableJournal as error:
            return NodeStatus(ready=ready, hold=str(error))
        except UnsupportedManifest as error:
            hold = f"{self.layout.live} {error}"
            if not os.path.lexists(self.layout.live):
                hold += "; if the kubelet loads it from elsewhere, name it in the chart's agent.manifest"
        except (OSError, ValidationError) as error:
            hold = self._describe_store_error(error)
        address = str(server.address) if server else ""
        status = NodeStatus(
            address=address, ready=ready, hold=hold, restart_risks=self.restart_risks.confirmed
        )
        try:
            journal = self.journal_reader.read()
            status = with_journal(
                status, journal, self.store, has_leftovers=not was_idle and self.leftovers.exist()
            )
            if self.leadership:
                status = status.changed(
                    leader=self.leadership.report(server if ready and not status.running else None)
                )
            return with_current_revision(status, journal, self.store, self.warnings, self.shared)
        except UnreadableJournal as error:
            return status.changed(hold=str(error))
        except (OSError, ValidationError) as error:
            return status.changed(hold=self._describe_store_error(error))

    def prepare(self, request: InstallRequest) -> Trial:
        """Wait for the journal's lock, put a revision on disk, and return its trial without starting it."""
        with self.journal_file.locked(wait=True):
            trial = self.installer.install(request, self.journal_reader.read())
            self._prepared = [trial.candidate]
            return trial

    def begin(self, trial: Trial, token: str, after: str, declared: Sequence[PreparedCheck] = ()) -> None:
        """Start a prepared trial. `after` is the id of the node's last trial when this one was requested.

        This does nothing if another trial has run, or the last known good revision has changed, since then. A
        trial that has ended already is only recorded, and its revision is promoted if it changes nothing.
        """
        with self.journal_file.locked(wait=True):
            journal = self.journal_reader.read()
            last = journal.trial.id if journal.trial else ""
            if (last, self.store.good().name) != (after, trial.fallback):
                return
            if trial.step is not Step.CLEAN_UP:
                self.starter.start(journal, trial, token, declared)
                return
            if trial.outcome is Outcome.UNCHANGED:
                self.store.promote(self.store.folder(trial.candidate))
            log.info(
                "%s revision %d: %s %s",
                self.layout.component,
                trial.revision.number,
                trial.outcome,
                trial.message,
            )
            self.journal_file.write(journal.with_trial(trial.then(Step.DONE)))

    def writes(self, trial: Trial) -> list[str]:
        """Return the keys that a trial's candidate may come to write with, even if it fails."""
        return self.store.folder(trial.candidate).record.keys.writes

    def server_address(self) -> Address:
        return self.store.good().manifest.address

    def _describe_store_error(self, error: OSError | ValidationError) -> str:
        if isinstance(error, OSError):
            return f"the agent cannot keep {self.layout.home} in order: {error}"
        return (
            f"a revision.json under {self.layout.home}/revisions is damaged; restore that file from a backup"
        )

    def _act(self, server: Manifest | None, *, ready: bool) -> tuple[str, bool]:
        """Supervise a running trial, or else remove what the last one left and do the work between trials.

        Supervising may replace the monitor, take over steering, or end a trial that can get no monitor.
        Returns the node's hold, and whether the work between trials was done.
        """
        try:
            with self.journal_file.locked(wait=False):
                journal = self._close_failed_fallback(self.journal_reader.read(), ready=ready)
                if trial := journal.running:
                    if not (supervised := self.supervisor.ensure_monitor(trial)).ok:
                        ended = trial.ended(Outcome.INCONCLUSIVE, supervised.message).then(Step.DONE)
                        self.journal_file.write(journal.with_trial(ended))
                    return _hold_of(trial), False
                self.supervisor.release_steering()
                if self.leftovers.exist():
                    self.leftovers.remove()
                if not Management(self.layout).is_on:
                    self.idle.leave_alone()
                    return "", True
                self.restart_risks.poll(server)
                return self.idle.reconcile(journal, self.membership, self._prepared, ready=ready), True
        except Locked:
            if not (trial := self.journal_reader.read().trial):
                return "", False
            self.supervisor.watch_heartbeat(trial)
            return _hold_of(trial), False

    def _close_failed_fallback(self, journal: Journal, *, ready: bool) -> Journal:
        """Return the journal. If a failed fallback's server is now ready, first write the final outcome."""
        trial, store = journal.trial, self.store
        failed = trial and not journal.running and trial.reason is FailureReason.FALLBACK_FAILED
        if trial and failed and ready and store.is_live(store.good()):
            journal = journal.with_trial(trial.restored())
            self.journal_file.write(journal)
        return journal

    def _expected_server(self) -> Manifest | None:
        """Return the live manifest; or the last known good one, if the live one cannot be read."""
        try:
            return self.store.live()
        except UnsupportedManifest:
            return self.store.good().manifest if self.store.has_good() else None


def _hold_of(trial: Trial) -> str:
    return trial.stuck and f"the trial is stuck at {trial.step}, and keeps trying: {trial.stuck}"

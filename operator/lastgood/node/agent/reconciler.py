"""The agent's work on its node. It goes on while there is no API."""

import logging
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from pydantic import ValidationError

from lastgood.api.config import FailureReason
from lastgood.api.node import DriftState, NodeStatus, Outcome, Step
from lastgood.checks.credentials import CheckCredentials
from lastgood.host import disk
from lastgood.host.clock import Stopwatch
from lastgood.host.files import HostFiles
from lastgood.manifest.drift import DriftTimeouts
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.agent import probation, restartability
from lastgood.node.agent.adoption import AdoptedManifest, duplicate_manifests
from lastgood.node.agent.drift import DriftWatcher
from lastgood.node.agent.installer import InstallRequest, install
from lastgood.node.agent.kubeadm_patches import Handouts
from lastgood.node.agent.status import with_current_revision, with_journal
from lastgood.node.agent.supervisor import MonitorSupervisor
from lastgood.node.monitor import MonitorConfig, has_leftovers, read_journal, sweep
from lastgood.node.rpc.dry_run import sweep_checks
from lastgood.node.site import Site, address_of
from lastgood.node.store.journal import Journal, Locked, Trial, UnreadableJournal
from lastgood.node.trial import swap
from lastgood.node.trial.runner import BEFORE_SWAP

log = logging.getLogger(__name__)

_KIT_SECONDS = 60  # certificates rotate
_RISKS_SECONDS = 5
_NO_MONITOR_SECONDS = 120
_NOTE_SECONDS = 10  # the restore script writes its note first, and the old server may answer a while yet
_BACKUP_SECONDS = 3600  # kubeadm may yet roll back to its copy of the manifest, which mounts an old folder
_JOURNAL_WRITES, _MANIFEST_WRITES = 12, 6  # more than the longest way back takes


@dataclass(frozen=True)
class Membership:
    """What the API last said about this node's place in the cluster."""

    cluster_uid: str
    node_uid: str
    history_limit: int
    ledger: Collection[str]
    last_cut: datetime | None = None
    """When the newest revision was cut. It is asked for only while the node is on hold."""


class NodeReconciler:
    def __init__(
        self,
        site: Site,
        host: HostFiles,
        launcher: MonitorSupervisor,
        gather: Callable[[Manifest, str], CheckCredentials],
        patience: DriftTimeouts,
    ) -> None:
        """`gather` makes a kit for a running server, with a token or without."""
        self.site = site
        self.membership: Membership | None = None
        self._host, self._launcher, self._gather = host, launcher, gather
        self._drift = DriftWatcher(site, host, patience)
        self._handouts = Handouts(site.layout, site.store)
        self._kit_due = self._risks_due = 0.0  # by the node's uptime
        self._restart_risks: list[str] = []
        self._suspected_risks: list[str] = []
        self._no_monitor: Stopwatch | None = None
        self._prepared: list[str] = []

    def reconcile(self) -> NodeStatus:
        """Do what is due, and say how things stand."""
        site, swept, server, ready = self.site, False, None, False
        try:
            server = self._server()
            ready = server is not None and self._is_ready(server)
            sweep_checks(site.layout)
            hold, swept = self._act(server, ready=ready)
        except UnreadableJournal as error:
            return NodeStatus(ready=ready, hold=str(error))
        except UnsupportedManifest as error:
            hold = f"{site.layout.live} {error}"
            if not os.path.lexists(site.layout.live):
                hold += "; if the kubelet loads it from elsewhere, name it in the chart's agent.manifest"
        except (OSError, ValidationError) as error:
            hold = self._cannot_keep_order(error)
        address = str(address_of(server)) if server else ""
        status = NodeStatus(address=address, ready=ready, hold=hold, restart_risks=self._restart_risks)
        try:
            journal = read_journal(site)
            status = with_journal(
                status, journal, site.store, has_leftovers=not swept and has_leftovers(site)
            )
            return with_current_revision(status, journal, site.store)
        except UnreadableJournal as error:
            return status.changed(hold=str(error))
        except (OSError, ValidationError) as error:
            return status.changed(hold=self._cannot_keep_order(error))

    def _cannot_keep_order(self, error: OSError | ValidationError) -> str:
        home = self.site.layout.home
        if isinstance(error, OSError):
            return f"the agent cannot keep {home} in order: {error}"
        return f"a revision.json under {home}/revisions is damaged; restore that file from a backup"

    def _act(self, server: Manifest | None, *, ready: bool) -> tuple[str, bool]:
        """Return why no trial can start, and whether what the last one left has been removed."""
        site = self.site
        try:
            with site.journal.locked(wait=False):
                journal = self._settle_failed_fallback(read_journal(site), ready=ready)
                if trial := journal.running:
                    self._mind(journal, trial)
                    return _stuck(trial), False
                self._launcher.stop_steering(site)
                if has_leftovers(site):
                    sweep(site)
                self._look_for_restart_risks(server)
                return self._keep(journal, ready=ready), True
        except Locked:
            self._no_monitor = None
            if not (trial := read_journal(site).trial):
                return "", False
            self._launcher.saw_monitor(site, trial)
            return _stuck(trial), False

    def prepare(self, order: InstallRequest) -> Trial:
        """Put on disk all that a trial needs, without starting it."""
        with self.site.journal.locked(wait=True):
            trial = install(self.site, self._host, order)
            self._prepared = [trial.candidate]
            return trial

    def begin(self, trial: Trial, token: str, after: str) -> None:
        """Start a prepared trial, unless the node has moved on from the trial `after` and its fallback."""
        site = self.site
        with site.journal.locked(wait=True):
            journal = read_journal(site)
            last = journal.trial.id if journal.trial else ""
            if (last, site.store.good().name) != (after, trial.fallback):
                return
            if trial.step is not Step.CLEAN_UP:
                self._start(journal, trial, token)
                return
            if trial.outcome is Outcome.UNCHANGED:
                site.store.promote(site.store.folder(trial.candidate))
            log.info("revision %d: %s %s", trial.revision.number, trial.outcome, trial.message)
            site.journal.write(journal.with_trial(trial.then(Step.DONE)))

    def writes(self, trial: Trial) -> list[str]:
        """The keys that a trial's candidate may come to write with, even if it fails."""
        return self.site.store.folder(trial.candidate).record.keys.writes

    def _start(self, journal: Journal, trial: Trial, token: str) -> None:
        site = self.site
        fallback, candidate = (site.store.folder(name).manifest for name in (trial.fallback, trial.candidate))
        secrets = {*self._host.named_files(fallback), *self._host.named_files(candidate)}
        journal = journal.with_written_keys(self.writes(trial)).with_trial(trial)
        briefing = MonitorConfig(kit=self._gather(fallback, token), secrets=list(secrets), journal=journal)
        disk.write(site.layout.monitor_config, briefing.model_dump_json().encode())
        if trial.step in BEFORE_SWAP:
            disk.reserve(site.layout.home, _JOURNAL_WRITES)
            disk.reserve(site.layout.manifests, _MANIFEST_WRITES)
        trial = trial.changed(
            free_cpu_millis=site.probe.free_cpu_millis(fallback),
            missing_files=[problem.message for problem in self._problems(fallback) if problem.missing],
        )
        site.journal.write(journal.with_trial(trial))
        log.info("revision %d: %s %s", trial.revision.number, trial.step, trial.message)
        self._no_monitor = Stopwatch(site.clock)
        if trial.replaces:  # at once, and also on a node where no monitor can start
            with suppress(swap.Superseded):
                swap.write_over_foreign(site, trial, site.store.folder(trial.fallback))
        self._launcher.launch(site, trial)

    def _problems(self, server: Manifest) -> list[restartability.RestartRisk]:
        return restartability.restart_risks(self._host, server, self.site.store.files_of(server))

    def _look_for_restart_risks(self, server: Manifest | None) -> None:
        """Keep the risks that two looks in a row found: a file that is being replaced is gone for one."""
        if (now := self.site.clock.uptime()) < self._risks_due:
            return
        found = [problem.message for problem in self._problems(server)] if server else []
        self._restart_risks = [risk for risk in found if risk in self._suspected_risks]
        self._suspected_risks = found
        self._risks_due = now + (_RISKS_SECONDS if found == self._restart_risks else 1)

    def _settle_failed_fallback(self, journal: Journal, *, ready: bool) -> Journal:
        """Stop reporting a failed fallback once the last known good server is back."""
        trial, store = journal.trial, self.site.store
        failed = trial and not journal.running and trial.reason is FailureReason.FALLBACK_FAILED
        if trial and failed and ready and store.is_live(store.good()):
            journal = journal.with_trial(trial.restored())
            self.site.journal.write(journal)
        return journal

    def _mind(self, journal: Journal, trial: Trial) -> None:
        """A trial runs, and no monitor holds the lock."""
        site = self.site
        self._no_monitor = self._no_monitor or Stopwatch(site.clock)
        if trial.step in BEFORE_SWAP and not site.layout.trial_pod(TrialPod.MONITOR).exists():
            # As after `kubeadm reset`. The node may be in another cluster by now.
            why = "its monitor's manifest is gone"
        elif trial.step is Step.PREFLIGHT and self._no_monitor.read() >= _NO_MONITOR_SECONDS:
            why = f"the monitor did not run within {_NO_MONITOR_SECONDS} s; see its pod in kube-system"
        else:
            self._launcher.missed_monitor(site, trial)
            return
        site.journal.write(journal.with_trial(trial.ended(Outcome.INCONCLUSIVE, why).then(Step.DONE)))

    def _keep(self, found: Journal, *, ready: bool) -> str:
        """Between trials. Returns why no trial can start, if none can."""
        site, store = self.site, self.site.store
        journal, hold = self._honour_restore(self._join(found), ready=ready)
        journal, trial = self._drift.look(journal, ready=ready)
        if journal.drift and journal.drift.state is DriftState.WAITING:
            hold = journal.drift.message
        if names := duplicate_manifests(site.layout, store.good().manifest.name):
            hold = (
                f"{', '.join(names)} in {site.layout.manifests} would be loaded as this pod too; move it out"
            )
        if not (trial or hold or ready):
            journal, trial = probation.look(site, self._host, journal)
        if trial:
            self._start(journal, trial, "")
            return ""
        if journal != found:
            site.journal.write(journal)
        if self.membership or store.is_live(store.good()):  # otherwise the folder may be from another life
            self._handouts.update()
        upgrading = journal.drift and site.clock.since(journal.drift.since) < _BACKUP_SECONDS
        if self.membership and not (hold or upgrading):
            store.prune(
                self.membership.history_limit, journal.folders + self._handouts.folders() + self._prepared
            )
        return hold

    def _join(self, journal: Journal) -> Journal:
        """Adopt the running server if the node is new to lastgood, or its folder is from another life."""
        store = self.site.store
        if member := self.membership:
            was, now = (journal.cluster_uid, journal.node_uid), (member.cluster_uid, member.node_uid)
            # `kubeadm reset` leaves lastgood's folder, and `kubeadm join` writes a manifest of its own.
            if any(was) and was != now and not store.revision_dir_of(store.live()):
                store.put_away(self.site.layout.aside(self.site.clock.now()))
                journal = Journal(highest_revision=journal.highest_revision)
            journal = journal.with_written_keys(member.ledger).changed(cluster_uid=now[0], node_uid=now[1])
        if not store.has_good():
            return self._drift.adopt(journal, AdoptedManifest(store, self._host, store.live(), None))
        return journal

    def _honour_restore(self, journal: Journal, *, ready: bool) -> tuple[Journal, str]:
        """A revision that the admin restored on the node stays until there is a newer one to try."""
        if not (restored := self._handouts.restored()):
            return journal, ""
        store, (name, when) = self.site.store, restored
        folder = next((folder for folder in store.folders() if folder.name == name), None)
        if abs(self.site.clock.since(when)) < _NOTE_SECONDS:
            return journal, "a revision is being restored by hand"
        if folder and store.is_live(folder):
            if not (ready or store.good() == folder):
                return journal, ""  # until it proves good, it is a hand edit like any other
            store.promote(folder)
        elif not folder or folder.number != store.good().number:  # a new base keeps the number
            self._handouts.forget_restore()
            return journal, ""
        journal = journal.changed(restored_revision=store.good().number)
        last_cut = self.membership.last_cut if self.membership else None
        if last_cut and last_cut > when:
            self._handouts.forget_restore()
            return journal.changed(watch=None), ""
        hold = f"revision {store.good().number} was restored by hand, and stays until the spec is changed"
        if store.good().record.overlay_missing:
            hold += "; someone has since written a manifest without its overlay, which stays off until then"
        return journal.changed(watch=None), hold

    def _server(self) -> Manifest | None:
        """What should be answering on this node, as far as that can be told."""
        store = self.site.store
        try:
            return store.live()
        except UnsupportedManifest:
            return store.good().manifest if store.has_good() else None

    def _is_ready(self, server: Manifest) -> bool:
        store, clock = self.site.store, self.site.clock
        if clock.uptime() >= self._kit_due:
            self.site.probe.credentials = self._gather(
                store.good().manifest if store.has_good() else server, ""
            )
            self._kit_due = clock.uptime() + _KIT_SECONDS
        return self.site.probe.unready(server) is None


def _stuck(trial: Trial) -> str:
    return trial.stuck and f"the trial is stuck at {trial.step}, and keeps trying: {trial.stuck}"

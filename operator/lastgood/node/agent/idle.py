"""The agent's work between trials: adoption, restores by hand, drift, probation, patches and pruning."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime

from lastgood.api.node import DriftState
from lastgood.host.clock import Clock
from lastgood.node.agent.adoption import Adopter, duplicate_manifests
from lastgood.node.agent.drift import DriftWatcher
from lastgood.node.agent.kubeadm_patches import KubeadmPatches
from lastgood.node.agent.probation import ProbationWatcher
from lastgood.node.agent.restore import RestoreScript
from lastgood.node.agent.starter import TrialStarter
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Journal
from lastgood.node.store.journal_file import JournalFile
from lastgood.node.store.revisions import RevisionDir, RevisionStore
from lastgood.node.trial.leftovers import trial_to_wait_for

_BACKUP_SECONDS = 3600  # kubeadm may yet roll back to its copy of the manifest, which mounts an old folder


@dataclass(frozen=True)
class Membership:
    """What the API last said about this node's place in the cluster."""

    cluster_uid: str
    node_uid: str
    history_limit: int
    ledger: Collection[str]
    newest_revision_time: datetime | None = None
    """When the newest revision was created. The agent asks for it only while the node is on hold."""


@dataclass
class IdleReconciler:
    layout: NodeLayout
    store: RevisionStore
    journal_file: JournalFile
    adopter: Adopter
    drift: DriftWatcher
    probation: ProbationWatcher
    restore: RestoreScript
    patches: KubeadmPatches
    starter: TrialStarter
    clock: Clock
    _published: RevisionDir | None = field(default=None, init=False)

    def reconcile(
        self, found: Journal, member: Membership | None, prepared: list[str], *, ready: bool
    ) -> str:
        """Do what is due between trials, and return the node's hold, which is empty if there is none.

        This may write the journal, change the last known good revision, delete old revisions, or start a
        fallback or a repair. `prepared` names the revision folders of a trial that has yet to start, which
        must not be pruned.
        """
        layout, store = self.layout, self.store
        journal = self._join(found, member)
        journal, hold = self.restore.keep_restored_revision(
            journal, member.newest_revision_time if member else None, ready=ready
        )
        journal, trial = self.drift.reconcile(journal, ready=ready)
        if journal.drift and journal.drift.state is DriftState.WAITING:
            hold = journal.drift.message
        if names := duplicate_manifests(layout, store.good().manifest.name):
            hold = f"{', '.join(names)} in {layout.manifests} would be loaded as this pod too; move it out"
        if not (trial or hold or ready):
            journal, trial = self.probation.reconcile(journal, must_wait=bool(trial_to_wait_for(layout)))
        if trial:
            self.starter.start(journal, trial)
            return ""
        journal = self.probation.watch_clients(journal, ready=ready)
        if journal != found:
            self.journal_file.write(journal)
        if member or store.is_live(store.good()):  # otherwise the folder may be from an earlier cluster
            self._publish()
        upgrading = journal.drift and self.clock.since(journal.drift.since) < _BACKUP_SECONDS
        if member and not (hold or upgrading):
            store.prune(member.history_limit, journal.folders + self.patches.mounted_revisions() + prepared)
        return hold

    def leave_alone(self) -> None:
        """Do what is due for a component that has no config. Its last trial may have ended only since."""
        if self.store.has_good() and self.store.is_live(self.store.good()):
            self._publish()

    def _join(self, journal: Journal, member: Membership | None) -> Journal:
        """Return the journal with the cluster's UIDs and ledger. Adopt the server if no revision is good yet.

        If the node was reset and has joined a cluster again, its revisions and logs are first moved to the
        set-aside folder. The journal then starts over, and keeps only the highest revision number.
        """
        store = self.store
        if member:
            was, now = (journal.cluster_uid, journal.node_uid), (member.cluster_uid, member.node_uid)
            # `kubeadm reset` leaves lastgood's folder, and `kubeadm join` writes a manifest of its own.
            if any(was) and was != now and not store.revision_dir_of(store.live()):
                store.move_to(self.layout.aside(self.clock.now()))
                journal = Journal(highest_revision=journal.highest_revision)
            journal = journal.with_written_keys(member.ledger).changed(cluster_uid=now[0], node_uid=now[1])
        if not store.has_good():
            return self.adopter.adopt(journal, self.adopter.rebase(store.live(), None))
        return journal

    def _publish(self) -> None:
        """Rewrite the restore script and kubeadm's patches if the last known good revision has changed.

        On every call, if the live server is not root, this also widens the modes of its revision's files.
        """
        self.patches.share_live_files()
        if (good := self.store.good()) != self._published:
            self.restore.install()
            self.patches.write(good)
            self._published = good

"""Fills in the status of a node's resource from its journal and revision store."""

from lastgood.api.config import ConfigWarning
from lastgood.api.node import LOCKED_OUT, ClientReport, KeyRecord, NodeStatus, Step
from lastgood.node.agent.published import published_base
from lastgood.node.agent.shared import SharedSettingsCache
from lastgood.node.agent.versions import version_report
from lastgood.node.agent.warnings import WarningFinder
from lastgood.node.store.journal import Journal
from lastgood.node.store.revisions import RevisionStore


def with_journal(
    status: NodeStatus, journal: Journal, store: RevisionStore, *, has_leftovers: bool
) -> NodeStatus:
    """Return the status with the journal's trial, last failure and drift.

    A finished trial is reported as still cleaning up while `has_leftovers` is true.
    """
    trial = journal.trial
    if trial and trial.step is Step.DONE and has_leftovers:
        trial = trial.then(Step.CLEAN_UP)
    return status.changed(
        highest_revision=max([journal.highest_revision, *(folder.number for folder in store.folders())]),
        trial=trial.report() if trial else None,
        last_failure=journal.last_failure,
        drift=journal.drift,
        restored_by_hand=store.has_good() and store.good().number == journal.restored_revision,
    )


def with_current_revision(
    status: NodeStatus,
    journal: Journal,
    store: RevisionStore,
    warnings: WarningFinder,
    shared: SharedSettingsCache,
) -> NodeStatus:
    """Return the status with the last known good revision, its keys and its warnings, if the node has one."""
    if not store.has_good():
        return status
    good = store.good()
    record = good.record
    watch = journal.traffic
    clients = ClientReport(compared=watch.compared, lock_out=watch.lock_out) if watch else None
    locked_out = (
        [ConfigWarning(reason=LOCKED_OUT, message=watch.lock_out.message)] if watch and watch.lock_out else []
    )
    return status.changed(
        current=record.revision,
        overlay_missing=record.overlay_missing,
        keys=KeyRecord(running=record.keys, ledger=journal.ledger),
        warnings=list(dict.fromkeys([*warnings.of_running(good), *journal.warnings, *locked_out])),
        clients=clients,
        shared=shared.of(good),
        base=published_base(good),
        version=version_report(journal, store),
    )

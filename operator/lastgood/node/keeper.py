"""The agent's work on its node. It goes on while there is no API."""

import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime

from lastgood.api.node import KeyRecord, NodeStatus, Outcome, Step
from lastgood.manifest.pod import Manifest, Unsupported
from lastgood.node import disk, drift
from lastgood.node.host import Host
from lastgood.node.journal import Journal, Locked, Trial, Unreadable
from lastgood.node.kit import Kit
from lastgood.node.launcher import Launcher
from lastgood.node.monitor import has_leftovers, sweep
from lastgood.node.probation import Probation
from lastgood.node.site import Site, address_of
from lastgood.node.staging import Order, stage
from lastgood.node.trial import BEFORE_SWAP

log = logging.getLogger(__name__)

_KIT_SECONDS = 60  # certificates rotate
_NO_MONITOR_SECONDS = 120
_JOURNAL_WRITES, _MANIFEST_WRITES = 12, 6  # more than the longest way back takes


@dataclass(frozen=True)
class Membership:
    """What the API last said about this node's place in the cluster."""

    cluster_uid: str
    node_uid: str
    history_limit: int
    ledger: Collection[str]


class Keeper:
    def __init__(
        self, site: Site, host: Host, launcher: Launcher, gather: Callable[[Manifest, str], Kit]
    ) -> None:
        """`gather` makes a kit for a running server, with a token or without."""
        self.site = site
        self.membership: Membership | None = None
        self._host, self._launcher, self._gather = host, launcher, gather
        self._probation = Probation()
        self._drift: drift.Drift | None = None
        self._kit_time: datetime | None = None

    def tend(self) -> NodeStatus:
        """Do what is due, and say how things stand."""
        site, hold, clean = self.site, "", False
        try:
            live = site.store.live()
        except Unsupported as error:
            live, hold = None, f"{site.layout.live} {error}"
        ready = live is not None and self._is_ready(live)
        try:
            with site.journal.locked(wait=False):
                journal = site.journal.read()
                if trial := journal.running:
                    self._mind(journal, trial)
                else:
                    if has_leftovers(site):
                        sweep(site)
                    clean = True
                    hold = hold or self._keep(journal, ready=ready)
        except Locked:
            self._launcher.saw_monitor(site)
        except Unreadable as error:
            return NodeStatus(ready=ready, hold=str(error))
        except (OSError, Unsupported) as error:
            hold = f"the agent cannot keep {site.layout.home} in order: {error}"
        return self._status(live, hold, ready=ready, clean=clean)

    def prepare(self, order: Order) -> Trial:
        """Put on disk all that a trial needs, without starting it."""
        with self.site.journal.locked(wait=True):
            return stage(self.site, self._host, order)

    def begin(self, trial: Trial, token: str, after: str) -> None:
        """Start a prepared trial, unless the node has moved on from the trial `after` and its fallback."""
        site = self.site
        with site.journal.locked(wait=True):
            journal = site.journal.read()
            if (
                journal.trial.id if journal.trial else ""
            ) != after or site.store.good().name != trial.fallback:
                return
            if trial.step is not Step.CLEAN_UP:
                self._start(journal.noting(self.writes(trial)), trial, token)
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
        kit = self._gather(site.store.folder(trial.fallback).manifest, token)
        disk.write(site.layout.kit, kit.model_dump_json().encode())
        if trial.step in BEFORE_SWAP:
            disk.reserve(site.layout.home, _JOURNAL_WRITES)
            disk.reserve(site.layout.manifests, _MANIFEST_WRITES)
        site.journal.write(journal.with_trial(trial))
        log.info("revision %d: %s %s", trial.revision.number, trial.step, trial.message)
        self._launcher.launch(site)

    def _mind(self, journal: Journal, trial: Trial) -> None:
        """A trial runs, and no monitor holds the lock."""
        if trial.step is Step.PREFLIGHT and self.site.clock.since(trial.step_time) >= _NO_MONITOR_SECONDS:
            why = f"the monitor did not run within {_NO_MONITOR_SECONDS} s; see its pod in kube-system"
            self.site.journal.write(
                journal.with_trial(trial.ended(Outcome.INCONCLUSIVE, why).then(Step.DONE))
            )
        else:
            self._launcher.missed_monitor(self.site)

    def _keep(self, journal: Journal, *, ready: bool) -> str:
        """Between trials. Returns why no trial can start, if none can."""
        site, store = self.site, self.site.store
        live = store.live()  # anew, now that no monitor can write it
        kept, anew = self._joined(journal, live)
        adopt = anew or not store.has_good()
        hold = "" if adopt else self._hold_for_drift(live, ready=ready)
        if adopt or not (hold or store.is_live(store.good())):
            folder = drift.adopt(store, self._host, live, None if adopt else store.good())
            log.info("adopted the running manifest as the base of revision %d", folder.number)
            # Nobody knows which of its keys were written with before.
            kept = kept.noting(folder.record.keys.writes + folder.record.keys.reads).model_copy(
                update={"watch": None}
            )
        if kept != journal:
            site.journal.write(kept)
        if names := drift.strays(site.layout, live):
            return (
                f"{', '.join(names)} in {site.layout.manifests} would be loaded as this pod too; move it out"
            )
        if not hold and not ready and (trial := self._probation.fallback(site, kept)):
            self._start(kept.model_copy(update={"watch": None}), trial, "")
        elif not hold and self.membership:
            store.prune(self.membership.history_limit, kept.folders)
        return hold

    def _joined(self, journal: Journal, live: Manifest) -> tuple[Journal, bool]:
        """The journal as it fits this cluster and node, and whether the folder is from another life."""
        if not (member := self.membership):
            return journal, False
        was, now = (journal.cluster_uid, journal.node_uid), (member.cluster_uid, member.node_uid)
        # `kubeadm reset` leaves lastgood's folder, and the next `kubeadm join` writes a manifest of its own.
        anew = any(was) and was != now and not self.site.store.home_of(live)
        if anew:
            journal = Journal(highest_revision=journal.highest_revision)
        return journal.noting(member.ledger).model_copy(
            update={"cluster_uid": now[0], "node_uid": now[1]}
        ), anew

    def _hold_for_drift(self, live: Manifest, *, ready: bool) -> str:
        store, now = self.site.store, self.site.clock.now()
        if store.same(live, store.good().manifest):
            self._drift = None
            return ""
        self._drift = drift.observe(self._drift, store.fingerprint(live), now, ready=ready)
        if self._drift.settled(now):
            return ""
        return (
            f"someone else wrote {self.site.layout.live}; "
            f"it becomes the base once it has been ready for {drift.READY_SECONDS} s"
        )

    def _is_ready(self, live: Manifest) -> bool:
        store, clock = self.site.store, self.site.clock
        if not self._kit_time or clock.since(self._kit_time) >= _KIT_SECONDS:
            self.site.probe.kit = self._gather(store.good().manifest if store.has_good() else live, "")
            self._kit_time = clock.now()
        return self.site.probe.unready(live) is None

    def _status(self, live: Manifest | None, hold: str, *, ready: bool, clean: bool) -> NodeStatus:
        journal, store = self.site.journal.read(), self.site.store
        record = store.good().record if store.has_good() else None
        trial = journal.trial
        if trial and trial.step is Step.DONE and not clean and has_leftovers(self.site):
            trial = trial.then(Step.CLEAN_UP)
        return NodeStatus(
            address=str(address_of(live)) if live else "",
            ready=ready,
            current=record.revision if record else None,
            overlay_missing=bool(record and record.overlay_missing),
            highest_revision=max([journal.highest_revision, *(folder.number for folder in store.folders())]),
            hold="" if journal.running else hold,
            trial=trial.report() if trial else None,
            last_failure=journal.last_failure,
            keys=KeyRecord(running=record.keys, ledger=journal.ledger) if record else None,
        )

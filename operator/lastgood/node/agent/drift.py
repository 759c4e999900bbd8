"""Watches the live manifest between trials, and makes the moves that `lastgood.manifest.drift` decides."""

import logging
from dataclasses import dataclass
from datetime import datetime

from lastgood.api.config import TrialOptions
from lastgood.api.node import Drift, DriftState, Outcome
from lastgood.host import disk
from lastgood.host.files import HostFiles
from lastgood.host.kubelet import StaticPod
from lastgood.manifest.difference import differences
from lastgood.manifest.drift import DriftAction, DriftTimeouts, ObservedDrift, next_action
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from lastgood.node.agent.adoption import AdoptedManifest, duplicate_manifests
from lastgood.node.agent.probation import own_trial, unreadable_after
from lastgood.node.site import Site
from lastgood.node.store.journal import Journal, Trial
from lastgood.node.trial import swap

log = logging.getLogger(__name__)

_STATES = {DriftAction.ADOPT: DriftState.ADOPTED, DriftAction.SET_ASIDE: DriftState.SET_ASIDE}
_MOST_CHANGES = 30


@dataclass
class _Seen:
    """One foreign manifest. An agent that starts anew waits anew."""

    identity: str
    since: datetime
    counted_from: float  # by the node's uptime, as is `ready_since`
    changes: list[str]
    ready_since: float | None = None
    repair_tried: bool = False


class DriftWatcher:
    def __init__(self, site: Site, host: HostFiles, patience: DriftTimeouts) -> None:
        self._site, self._host, self._patience = site, host, patience
        self._seen: _Seen | None = None
        self._own_pods: set[str] = set()  # of the last known good manifest, when it was last seen live

    def adopt(self, journal: Journal, rebased: AdoptedManifest) -> Journal:
        folder = rebased.as_it_runs()
        self._site.store.promote(folder)
        log.info("the running manifest is the base of revision %d", folder.number)
        # Nobody knows which of its keys were written with before.
        return journal.with_written_keys(rebased.keys.writes + rebased.keys.reads).changed(
            watch=None, other_image_ran=False
        )

    def look(self, journal: Journal, *, ready: bool) -> tuple[Journal, Trial | None]:
        """The journal after the move that is due, and a trial if one is to start."""
        site, good = self._site, self._site.store.good()
        if site.store.is_live(good):
            self._own_pods = {pod.uid for pod in site.kubelet.pods(good.manifest)}
            return self._resolved(journal.changed(other_image_ran=False)), None
        live, flaw = self._read()
        seen = self._observe(live, ready=ready)
        rebased = AdoptedManifest(site.store, self._host, live, good) if live else None
        if live and live.image != good.manifest.image and self._foreign_pod(live):
            journal = journal.changed(other_image_ran=True)
        move, words = next_action(self._facts(journal, seen, live, flaw, rebased), self._patience)
        trial, message = None, f"someone else wrote {site.layout.live}: it {words}"
        if rebased:
            journal = journal.with_written_keys(rebased.keys.writes)
        if live and rebased and not ready and move in (DriftAction.ADOPT, DriftAction.REPAIR):
            # The restore script then shows it as failed, and prefers another folder of that number.
            log_lines = pod.exit_log() if (pod := self._foreign_pod(live)) else []
            site.store.logs.keep(rebased.as_it_runs().name, log_lines, self._host.named_files(live))
        if rebased and move is DriftAction.ADOPT:
            journal = self.adopt(journal, rebased)
        elif rebased and move is DriftAction.REPAIR:
            seen.repair_tried = True
            trial = own_trial(site, journal, rebased.with_overlay(), rebased.as_it_runs(), TrialOptions())
            trial = trial.changed(repair=True, proven=True)
        elif move is DriftAction.SET_ASIDE:
            # As a fallback, which frees a kubelet that was restarted meanwhile and sees the server come back.
            trial = own_trial(site, journal, good, good, TrialOptions())
            trial = trial.changed(old_pods=swap.known_pods(site, good), replaces=swap.live_digest(site))
            message += f". The other is kept as {self._keep_copy()}"
            trial = trial.abandoned(Outcome.INCONCLUSIVE, message)
        drift = Drift(
            state=_STATES.get(move, DriftState.WAITING),
            since=seen.since.replace(microsecond=0),
            changes=seen.changes,
            message=message,
        )
        return journal.changed(drift=drift, watch=None), trial  # its crashes are not the revision's

    def _resolved(self, journal: Journal) -> Journal:
        """The last known good manifest is live: after a repair, or because the change was taken back."""
        self._seen = None
        if not journal.drift or journal.drift.state is not DriftState.WAITING:
            return journal
        if journal.trial and journal.trial.repair and journal.trial.candidate == self._site.store.good().name:
            message = f"someone else wrote {self._site.layout.live}: it is the base now, under the overlay"
            return journal.changed(drift=journal.drift.changed(state=DriftState.ADOPTED, message=message))
        return journal.changed(drift=None)

    def _foreign_pod(self, live: Manifest) -> StaticPod | None:
        pods = reversed(self._site.kubelet.pods(live))
        return next((pod for pod in pods if pod.uid not in self._own_pods), None)

    def _read(self) -> tuple[Manifest | None, str]:
        try:
            return self._site.store.live(), ""
        except UnsupportedManifest as error:
            return None, str(error)

    def _observe(self, live: Manifest | None, *, ready: bool) -> _Seen:
        store, clock = self._site.store, self._site.clock
        identity = store.identity(live) if live else swap.live_digest(self._site)
        if not self._seen or self._seen.identity != identity:
            changes = differences(store.good().manifest, live) if live else []
            self._seen = _Seen(identity, clock.now(), clock.uptime(), changes[:_MOST_CHANGES])
        self._seen.ready_since = (self._seen.ready_since or clock.uptime()) if ready else None
        return self._seen

    def _facts(
        self, journal: Journal, seen: _Seen, live: Manifest | None, flaw: str, rebased: AdoptedManifest | None
    ) -> ObservedDrift:
        now = self._site.clock.uptime()
        age = now - seen.counted_from
        if obstacle := self._obstacle(ready=bool(seen.ready_since)):
            seen.counted_from, seen.ready_since = now, None
            return ObservedDrift(0, None, flaw, cannot_be_judged=obstacle)
        if seen.ready_since:
            return ObservedDrift(age, now - seen.ready_since, flaw)
        return ObservedDrift(
            age,
            None,
            flaw,
            may_repair=bool(rebased and rebased.lacks_overlay) and not seen.repair_tried,
            no_way_back=self._no_way_back(journal, live, rebased),
        )

    def _obstacle(self, *, ready: bool) -> str:
        site = self._site
        if duplicate_manifests(site.layout, site.store.good().manifest.name):
            return "another file describes the same pod"
        if not site.kubelet.is_running():
            return "the kubelet does not run"
        return "" if ready or site.probe.etcd_reachable() else "etcd is away"

    def _no_way_back(self, journal: Journal, live: Manifest | None, rebased: AdoptedManifest | None) -> str:
        site, good = self._site, self._site.store.good()
        if not site.layout.live.exists():
            return "moving it away is how an admin stops the server"
        same_image = live and live.image == good.manifest.image
        if not same_image and (journal.other_image_ran or site.kubelet.pods(good.manifest)):
            return "it may have run a later version, and going back from that can lose data"
        if rebased and unreadable_after(rebased.keys, good.record.keys, journal):
            return "it may have written with a key that the last known good one lacks"
        return ""

    def _keep_copy(self) -> str:
        """Copy the live file to a place where it stays, and return that path."""
        site = self._site
        kept = site.layout.aside(site.clock.now(), ".yaml")
        kept.parent.mkdir(mode=0o700, exist_ok=True)
        disk.write(kept, site.layout.live.read_bytes())
        log.warning("set a broken manifest aside as %s", kept)
        return str(kept)

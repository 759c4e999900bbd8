"""Watches the live manifest between trials, and takes the actions that `lastgood.manifest.drift` decides."""

import logging
from dataclasses import dataclass, field
from datetime import datetime

from lastgood.api.config import TrialOptions
from lastgood.api.node import Drift, DriftState, Outcome
from lastgood.common.result import OK, Result, failed
from lastgood.components.base import Rules
from lastgood.host import disk
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.host.kubelet import Kubelet, StaticPod
from lastgood.manifest.difference import differences
from lastgood.manifest.drift import DriftAction, DriftTimeouts, ObservedDrift, next_action
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from lastgood.manifest.versions import ended_emulation
from lastgood.node.agent.adoption import AdoptedManifest, Adopter, duplicate_manifests
from lastgood.node.agent.starter import TrialFactory
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Journal, Trial
from lastgood.node.store.live_manifest import LiveManifest
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial.circumstances import CircumstanceProbe
from lastgood.node.trial.leftovers import trial_to_wait_for
from lastgood.node.trial.swap import Swap

log = logging.getLogger(__name__)

_STATES = {DriftAction.ADOPT: DriftState.ADOPTED, DriftAction.SET_ASIDE: DriftState.SET_ASIDE}
_MOST_CHANGES = 30


@dataclass
class _Seen:
    """A live manifest that someone else wrote. This is kept in memory, so a restarted agent waits anew."""

    identity: str
    since: datetime
    counted_from: float  # by the node's uptime, as is `ready_since`
    changes: list[str]
    ready_since: float | None = None
    repair_tried: bool = False


@dataclass
class DriftWatcher:
    layout: NodeLayout
    store: RevisionStore
    live: LiveManifest
    host: HostFiles
    adopter: Adopter
    rules: Rules
    trials: TrialFactory
    swap: Swap
    kubelet: Kubelet
    circumstances: CircumstanceProbe
    clock: Clock
    timeouts: DriftTimeouts
    _seen: _Seen | None = field(default=None, init=False)
    _own_pods: set[str] = field(default_factory=set, init=False)
    """The pods of the last known good manifest, when it was last seen live."""

    def reconcile(self, journal: Journal, *, ready: bool) -> tuple[Journal, Trial | None]:
        """Act on a live manifest that someone else wrote. Return the journal, and the trial to start if any.

        This may adopt the manifest, store revision folders and a log for it, or copy it to the set-aside
        folder. The trial then puts the overlay back on, or falls back. Any drift ends probation. The caller
        writes the journal.
        """
        good = self.store.good()
        if self.store.is_live(good):
            self._own_pods = {pod.uid for pod in self.kubelet.pods(good.manifest)}
            return self._resolved(journal.changed(other_image_ran=False)), None
        live, flaw = self._read()
        seen = self._observe(live, ready=ready)
        adopted = self.adopter.rebase(live, good) if live else None
        if live and live.image != good.manifest.image and self._foreign_pod(live):
            journal = journal.changed(other_image_ran=True)
        if live and ready and (minor := ended_emulation(good.manifest, live)) and self._foreign_pod(live):
            journal = journal.changed(finalized_minor=minor)  # it counts even if the edit is undone
        action, words = next_action(self._observed_drift(journal, seen, live, flaw, adopted), self.timeouts)
        trial, message = None, f"someone else wrote {self.layout.live}: it {words}"
        if adopted:
            journal = journal.with_written_keys(adopted.keys.writes)
        if live and adopted and not ready and action in (DriftAction.ADOPT, DriftAction.REPAIR):
            # With a kept log, the restore script lists it as failed and prefers another folder of its number.
            log_lines = pod.exit_log() if (pod := self._foreign_pod(live)) else []
            self.store.logs.keep(
                self.adopter.store_as_it_runs(adopted).name, log_lines, self.host.named_files(live)
            )
        if adopted and action is DriftAction.ADOPT:
            journal = self.adopter.adopt(journal, adopted)
        elif adopted and action is DriftAction.REPAIR:
            seen.repair_tried = True
            trial = self.trials.unrequested(
                journal,
                self.adopter.store_with_overlay(adopted),
                self.adopter.store_as_it_runs(adopted),
                TrialOptions(),
            )
            trial = trial.changed(repair=True, proven=True)
        elif action is DriftAction.SET_ASIDE:
            # This runs as a fallback, which also unblocks a restarted kubelet and waits for the server.
            trial = self.trials.unrequested(journal, good, good, TrialOptions())
            trial = trial.changed(old_pods=self.swap.known_pods(good), replaces=self.live.digest())
            message += f". The other is kept as {self._keep_copy()}"
            trial = trial.falling_back(Outcome.INCONCLUSIVE, message)
        drift = Drift(
            state=_STATES.get(action, DriftState.WAITING),
            since=seen.since.replace(microsecond=0),
            changes=seen.changes,
            message=message,
        )
        return journal.changed(drift=drift, probation=None), trial  # its crashes are not the revision's

    def _resolved(self, journal: Journal) -> Journal:
        """Return the journal once the last known good manifest is live, after a repair or an undone edit."""
        self._seen = None
        if not journal.drift or journal.drift.state is not DriftState.WAITING:
            return journal
        if journal.trial and journal.trial.repair and journal.trial.candidate == self.store.good().name:
            message = f"someone else wrote {self.layout.live}: it is the base now, under the overlay"
            return journal.changed(drift=journal.drift.changed(state=DriftState.ADOPTED, message=message))
        return journal.changed(drift=None)

    def _foreign_pod(self, live: Manifest) -> StaticPod | None:
        """Return the newest pod that does not come from the last known good manifest, or None."""
        pods = reversed(self.kubelet.pods(live))
        return next((pod for pod in pods if pod.uid not in self._own_pods), None)

    def _read(self) -> tuple[Manifest | None, str]:
        """Return the live manifest, or None and the reason that lastgood cannot use it."""
        try:
            return self.store.live(), ""
        except UnsupportedManifest as error:
            return None, str(error)

    def _observe(self, live: Manifest | None, *, ready: bool) -> _Seen:
        store, clock = self.store, self.clock
        identity = store.identity(live) if live else self.live.digest()
        if not self._seen or self._seen.identity != identity:
            changes = differences(store.good().manifest, live) if live else []
            self._seen = _Seen(identity, clock.now(), clock.uptime(), changes[:_MOST_CHANGES])
        self._seen.ready_since = (self._seen.ready_since or clock.uptime()) if ready else None
        return self._seen

    def _observed_drift(
        self, journal: Journal, seen: _Seen, live: Manifest | None, flaw: str, adopted: AdoptedManifest | None
    ) -> ObservedDrift:
        """Return the facts for `next_action`. While the manifest cannot be judged, restart its timers."""
        now = self.clock.uptime()
        age = now - seen.counted_from
        if not (judgeable := self._check_judgeable(ready=bool(seen.ready_since))).ok:
            seen.counted_from, seen.ready_since = now, None
            return ObservedDrift(0, None, flaw, judgeable=judgeable)
        if seen.ready_since:
            return ObservedDrift(age, now - seen.ready_since, flaw)
        return ObservedDrift(
            age,
            None,
            flaw,
            may_repair=bool(adopted and adopted.lacks_overlay) and not seen.repair_tried,
            way_back=self._check_way_back(journal, live, adopted),
        )

    def _check_judgeable(self, *, ready: bool) -> Result:
        """Return whether the server's state says anything about the manifest now."""
        if duplicate_manifests(self.layout, self.store.good().manifest.name):
            return failed("another file describes the same pod")
        if not self.kubelet.is_running():
            return failed("the kubelet does not run")
        if not ready and (other := trial_to_wait_for(self.layout)):
            return failed(f"{other} is in a trial")
        if not ready and not self.circumstances.dependency_answers():
            return failed(f"{self.circumstances.dependency} is unavailable")
        return OK

    def _check_way_back(
        self, journal: Journal, live: Manifest | None, adopted: AdoptedManifest | None
    ) -> Result:
        """Return whether the last known good manifest may be restored."""
        good = self.store.good()
        if not self.layout.live.exists():
            return failed("moving it away is how an admin stops the server")
        same_image = live and live.image == good.manifest.image
        if not same_image and (journal.other_image_ran or self.kubelet.pods(good.manifest)):
            return failed("it may have run a later version, and going back from that can lose data")
        if adopted and not self.rules.is_safe_to_fall_back(adopted.keys, good.record.keys, journal.ledger):
            return failed("it may have written with a key that the last known good one lacks")
        return OK

    def _keep_copy(self) -> str:
        """Copy the live manifest to the set-aside folder, and return the copy's path."""
        kept = self.layout.aside(self.clock.now(), ".yaml")
        kept.parent.mkdir(mode=0o700, exist_ok=True)
        disk.write(kept, self.layout.live.read_bytes())
        log.warning("set a broken manifest aside as %s", kept)
        return str(kept)

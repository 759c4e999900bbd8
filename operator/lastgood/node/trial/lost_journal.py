"""Reads the journal, and rebuilds one that was damaged or removed during a trial.

The monitor's configuration holds the journal from the start of the trial, and the node's files show how far
the trial came. What it found out is lost, so it ends as soon as it safely can, and the operator tries again.
"""

from dataclasses import dataclass

from lastgood.api.node import Outcome, Step
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Journal
from lastgood.node.store.journal_file import DamagedJournal, JournalFile
from lastgood.node.store.live_manifest import LiveManifest
from lastgood.node.store.monitor_config import MonitorConfig
from lastgood.node.store.revisions import RevisionStore

_WHY = "the node's journal was damaged or removed during the trial"


@dataclass(frozen=True)
class JournalReader:
    layout: NodeLayout
    file: JournalFile
    store: RevisionStore
    live: LiveManifest

    def read(self) -> Journal:
        """Return the journal. One that a trial has lost is rebuilt in memory, and may then be at FallBack.

        Outside a trial, a missing journal is empty and a damaged one raises UnreadableJournal. One from a
        later release always raises that.
        """
        try:
            if self.file.exists():
                return self.file.read()
        except DamagedJournal:
            if not MonitorConfig.read(self.layout.monitor_config).journal:
                raise
        return self._rebuilt(MonitorConfig.read(self.layout.monitor_config).journal or Journal())

    def _rebuilt(self, at_start: Journal) -> Journal:
        """Return a journal whose next step takes the trial to a safe end."""
        if not (trial := at_start.running):
            return at_start
        if self.layout.trial_pod(TrialPod.STAND_IN).exists():
            trial = trial.changed(steered=True, stand_in=f"used, on port {self.layout.stand_in_port}")
        candidate, fallback = self.store.folder(trial.candidate), self.store.folder(trial.fallback)
        if trial.step is Step.FALL_BACK:  # it was started only to go back
            return at_start.with_trial(trial)
        if self.store.good() == candidate and self.store.is_live(candidate):
            return at_start.with_trial(trial.ended(Outcome.PROMOTED, ""))
        if self.live.is_untouched(trial, fallback):
            return at_start.with_trial(trial.ended(Outcome.INCONCLUSIVE, _WHY))
        return at_start.changed(probation=None).with_trial(trial.falling_back(Outcome.INCONCLUSIVE, _WHY))

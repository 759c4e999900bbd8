"""Probation: a server that keeps crashing in the minutes after its promotion falls back too.

One that seems to lock clients out in those minutes is only reported.
"""

from contextlib import suppress
from dataclasses import dataclass

from lastgood.api.node import Outcome
from lastgood.components.base import Rules
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.host.kubelet import Kubelet
from lastgood.manifest.redact import redact
from lastgood.node.agent.leadership import LeadershipWatcher
from lastgood.node.agent.starter import TrialFactory
from lastgood.node.agent.traffic import TrafficWatcher
from lastgood.node.store.facts import NodeFacts
from lastgood.node.store.journal import Journal, Probation, Trial
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial.blame import Culprit, Incident, ServerFailure
from lastgood.node.trial.circumstances import CircumstanceProbe
from lastgood.node.trial.diagnosis import Diagnosis

SECONDS = 600
EXITS = 3


@dataclass(frozen=True)
class ProbationWatcher:
    store: RevisionStore
    host: HostFiles
    rules: Rules
    trials: TrialFactory
    kubelet: Kubelet
    circumstances: CircumstanceProbe
    clock: Clock
    diagnosis: Diagnosis
    traffic: TrafficWatcher | None
    leadership: LeadershipWatcher | None
    """A server has the first of these two, and a component with a leader the second."""

    def watch_clients(self, journal: Journal, *, ready: bool) -> Journal:
        """Return the journal with how real clients fare. What is known when probation ends then stands."""
        watch, probation = journal.traffic, journal.probation
        if not (watch and self.traffic):
            return journal
        if self.store.good().number < watch.revision:  # an earlier revision was restored by hand
            return journal.changed(traffic=None)
        if not probation or self._age(probation) > SECONDS:
            return journal.changed(traffic=watch.changed(compared=True) if watch.lock_out else None)
        return journal.changed(traffic=self.traffic.poll(watch)) if ready else journal

    def reconcile(self, journal: Journal, *, must_wait: bool) -> tuple[Journal, Trial | None]:
        """Count the exits of an unready server. Return the journal, and a trial that falls back if due.

        Exits that are not the revision's fault are excused in the journal. There is no fallback if it would
        drop a key that may have been written with. Nor is there while it `must_wait` for another
        component's trial. With a fallback, the server's log is saved and probation ends.
        """
        probation, good = journal.probation, self.store.good()
        pods = self.kubelet.pods(good.manifest)[-1:]
        if not (probation and pods) or self._age(probation) > SECONDS:
            return journal, None
        pod, fallback = pods[0], self.store.folder(probation.fallback)
        exits = pod.restarts if self.kubelet.processes(pods) else pod.restarts + 1
        trial = self.trials.unrequested(journal, good, fallback, probation.options)
        trial = trial.changed(version=probation.version)
        failure = ServerFailure.of_exit(good.program.name, pod.exit_log())
        if self.leadership and self.leadership.was_restarted_on_purpose(failure.log):
            return journal.changed(probation=probation.changed(excused=max(exits, probation.excused))), None
        if Incident(failure, self.circumstances.now(trial)).culprit is not Culprit.REVISION:
            return journal.changed(probation=probation.changed(excused=pod.restarts + 1)), None
        if must_wait or exits - probation.excused < EXITS:
            return journal, None
        # Another node may have gone on since, and written with a newer key.
        if not self.rules.is_safe_to_fall_back(good.record.keys, fallback.record.keys, journal.ledger):
            return journal, None
        failure = self.diagnosis.explain(failure, good.manifest, fallback.manifest, self._facts(journal))
        secrets = good.secrets + self.host.named_files(good.manifest)
        with suppress(OSError):
            self.store.logs.keep(good.name, failure.log, secrets)
        why = f"it crashed {exits} times after its promotion: {redact(failure.message, secrets)}"
        return journal.changed(probation=None), trial.falling_back(Outcome.FAILED, why)

    def _facts(self, journal: Journal) -> NodeFacts:
        """Return the facts from the promoting trial, unless a later trial or a reboot has outdated them."""
        trial = journal.trial
        if trial and trial.outcome is Outcome.PROMOTED and trial.boot == self.kubelet.boot():
            return trial.facts
        return NodeFacts()

    def _age(self, probation: Probation) -> float:
        if probation.since_uptime is not None and probation.boot == self.kubelet.boot():
            return self.clock.uptime() - probation.since_uptime
        return abs(self.clock.since(probation.since))

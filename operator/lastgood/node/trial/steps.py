"""The steps of a trial.

    Preflight -> StandIn -> Swap -> Judge -> Promote -> CleanUp -> Done
        |           |        |        |                   ^
        |           |        +--------+-> FallBack -> Verify
        +-----------+-------------------------------------^

Each step acts, passes what it saw to a function in `decisions.py`, and returns the trial at its next step.
`runner.py` writes that to the journal before it goes on. A step can be repeated from any point within it.

What differs between a server and a component with a leader is behind `Handover`. The latter has no stand-in,
and only takes its baseline in that step.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from lastgood.api.node import Keys, Outcome, Step
from lastgood.host.clock import Clock, Stopwatch
from lastgood.manifest.risk import RuleRefusal
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Trial
from lastgood.node.store.live_manifest import LiveManifest
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial import decisions
from lastgood.node.trial.blame import Culprit, Incident, ServerFailure
from lastgood.node.trial.circumstances import CircumstanceProbe, DependencyWatch
from lastgood.node.trial.diagnosis import Diagnosis
from lastgood.node.trial.fallback import Fallback
from lastgood.node.trial.handover import Handover
from lastgood.node.trial.preflight import Preflight
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.swap import LATE_SECONDS, Swap


@dataclass(frozen=True)
class Steps:
    layout: NodeLayout
    store: RevisionStore
    live: LiveManifest
    recorder: Recorder
    refusal_after_preflight: Callable[[Keys, Keys, str, Collection[str]], RuleRefusal | None]
    preflight: Preflight
    handover: Handover
    swap: Swap
    fallback: Fallback
    circumstances: CircumstanceProbe
    diagnosis: Diagnosis
    clock: Clock

    def take(self, step: Step) -> Trial:
        return {
            Step.PREFLIGHT: self._preflight,
            Step.STAND_IN: self._stand_in,
            Step.SWAP: self._swap,
            Step.JUDGE: self._judge,
            Step.PROMOTE: self._promote,
            Step.FALL_BACK: self._fall_back,
            Step.VERIFY: self._verify,
            Step.CLEAN_UP: self._clean_up,
        }[step]()

    @property
    def _trial(self) -> Trial:
        return self.recorder.trial

    def _explained(self, incident: Incident) -> Incident:
        """Return the incident with its cause, redacted, and keep the server's log."""
        recorder = self.recorder
        if incident.culprit in (Culprit.REVISION, Culprit.NODE):
            servers = recorder.candidate.manifest, recorder.fallback.manifest
            failure = self.diagnosis.explain(incident.failure, *servers, self._trial.facts)
            incident = replace(incident, failure=failure)
        return recorder.keep_and_redact(incident)

    def _preflight(self) -> Trial:
        """Start the candidate beside the running server, to see whether it accepts its flags and files.

        The stand-in may start now too. If `preflight` is off, nothing else happens.
        """
        trial, recorder = self._trial, self.recorder
        self.handover.begin()
        if not trial.options.preflight:
            return trial.then(Step.STAND_IN)
        if incident := self.preflight.of_candidate():
            return decisions.after_failure(trial, self._explained(incident))
        keys = (recorder.fallback.record.keys, recorder.candidate.record.keys)
        if not trial.proven and (
            refusal := self.refusal_after_preflight(*keys, trial.change, trial.accept_risks)
        ):
            return trial.refused(refusal.message, retriable=True)
        return trial.then(Step.STAND_IN)

    def _stand_in(self) -> Trial:
        """Steer a server's clients to a stand-in, and note how the old instance does in the checks."""
        self.preflight.remove_pod()
        conditions = self.handover.prepare_swap()
        return decisions.before_swap(self._trial, conditions, self.circumstances.dependency)

    def _swap(self) -> Trial:
        """Make the candidate's manifest live, end the old server, and wait for the new pod."""
        candidate, fallback = self.recorder.candidate, self.recorder.fallback
        if not self.live.was_written_by(self._trial, candidate):
            self.recorder.record(self._trial.changed(old_pods=self.swap.known_pods(fallback)))
            self.live.write(self._trial, candidate, over=fallback)
        if incident := self._wait_for_start():
            return decisions.after_failure(self._trial, self._explained(incident))
        return self._trial.then(Step.JUDGE)

    def _wait_for_start(self) -> Incident | None:
        """Wait for the kubelet to start the candidate's pod, and return the incident if it does not."""
        recorder, trial = self.recorder, self._trial
        drain_seconds = trial.options.drain_seconds
        allowed = trial.options.startup_timeout_seconds + drain_seconds + decisions.KUBELET_SECONDS
        dependency, waited = DependencyWatch(self.circumstances, trial), Stopwatch(self.clock)
        for _ in self.swap.wait_for_new_pod(trial, recorder.fallback, recorder.candidate, drain_seconds):
            self.handover.while_swapping()
            if (seconds := waited.read()) >= LATE_SECONDS + drain_seconds:
                dependency.poll()
            if seconds >= allowed or dependency.was_down:
                return Incident(ServerFailure.of_no_start("pod", seconds), dependency.circumstances())
        return None

    def _judge(self) -> Trial:
        """Watch the new instance through its checks and its soak."""
        judgement = self.handover.judge()
        trial = self._trial.changed(checks=judgement.checks)
        if judgement.incident:
            return decisions.after_failure(trial, self._explained(judgement.incident))
        return trial.then(Step.PROMOTE)

    def _promote(self) -> Trial:
        """Make the candidate the last known good revision."""
        candidate = self.recorder.candidate
        self.live.expect(candidate)
        self.store.logs.remove(candidate.name)  # the log of an earlier attempt would mark it as failed
        self.store.promote(candidate)
        return self._trial.ended(Outcome.PROMOTED, "")

    def _fall_back(self) -> Trial:
        """Make the last known good manifest live again."""
        self.fallback.restore_manifest()
        return self._trial.then(Step.VERIFY)

    def _verify(self) -> Trial:
        """Make the fallback the last known good revision again, and wait until its server is ready.

        The trial then ends, as FallbackFailed if the wait was in vain and the dependency works. A repair ends
        at once, because the manifest that it returns to is broken too.
        """
        if self._trial.repair:
            return decisions.after_failed_repair(self._trial)
        self.store.promote(self.recorder.fallback)  # the candidate may have been promoted, and crashed later
        recovery = self.fallback.wait_for_server()
        return decisions.after_fallback(self._trial, recovery, self.circumstances.dependency, self.layout)

    def _clean_up(self) -> Trial:
        """Remove the pre-flight's pod and end the handover. A promoted server may still fail at that."""
        self.preflight.remove_pod()
        if incident := self.handover.finish():
            return decisions.after_failure(self._trial, self._explained(incident))
        return self._trial.then(Step.DONE)

"""The steps of a trial.

    Preflight -> StandIn -> Swap -> Judge -> Promote -> CleanUp -> Done
        |           |        |        |                   ^
        |           |        +--------+-> FallBack -> Verify
        +-----------+-------------------------------------^

Each step acts, passes what it saw to a function in `decisions.py`, and returns the trial at its next step.
`runner.py` writes that to the journal before it goes on. A step can be repeated from any point within it.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from lastgood.api.node import Keys, Outcome, Step
from lastgood.manifest.risk import RuleRefusal
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Trial
from lastgood.node.store.live_manifest import LiveManifest
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial import decisions
from lastgood.node.trial.blame import Culprit, Incident
from lastgood.node.trial.circumstances import CircumstanceProbe
from lastgood.node.trial.diagnosis import Diagnosis
from lastgood.node.trial.fallback import Fallback
from lastgood.node.trial.judge import Judge
from lastgood.node.trial.preflight import Preflight
from lastgood.node.trial.protection import Protection
from lastgood.node.trial.real_clients import RealClients
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.stand_in import StandInServer
from lastgood.node.trial.swap import Swap


@dataclass(frozen=True)
class Steps:
    layout: NodeLayout
    store: RevisionStore
    live: LiveManifest
    recorder: Recorder
    refusal_after_preflight: Callable[[Keys, Keys, str, Collection[str]], RuleRefusal | None]
    preflight: Preflight
    protection: Protection
    swap: Swap
    judge: Judge
    real_clients: RealClients
    fallback: Fallback
    stand_in: StandInServer
    circumstances: CircumstanceProbe
    diagnosis: Diagnosis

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
        self.protection.start_stand_in_early()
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
        """Steer clients to a stand-in, and note how the old server answers the checks."""
        self.preflight.remove_pod()
        conditions = self.protection.prepare_swap()
        return decisions.before_swap(self._trial, conditions, self.circumstances.dependency)

    def _swap(self) -> Trial:
        """Make the candidate's manifest live, end the old server, and wait for the new pod."""
        candidate, fallback = self.recorder.candidate, self.recorder.fallback
        if not self.live.was_written_by(self._trial, candidate):
            self.recorder.record(self._trial.changed(old_pods=self.swap.known_pods(fallback)))
            self.live.write(self._trial, candidate, over=fallback)
        if incident := self.judge.wait_for_start():
            return decisions.after_failure(self._trial, self._explained(incident))
        return self._trial.then(Step.JUDGE)

    def _judge(self) -> Trial:
        """Watch the new server through its checks and its soak, and then let real clients try it."""
        judgement = self.judge.watch()
        if not judgement.incident:
            judgement = self.real_clients.try_candidate(judgement)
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
        """Remove the pre-flight's pod, keep the stand-in until the real server is ready, and then remove it.

        `decisions.stand_in_seconds` limits that wait. If a promoted server is not ready by then, and its
        revision is to blame, the trial goes to FallBack and the stand-in stays.
        """
        trial, candidate = self._trial, self.recorder.candidate
        self.preflight.remove_pod()
        if trial.steered and self.stand_in.exists():
            seconds = decisions.stand_in_seconds(
                trial, fallback_is_live=self.store.is_live(self.recorder.fallback)
            )
            is_ready = self.stand_in.wait_for_real_server(trial, seconds)
            promoted = trial.outcome is Outcome.PROMOTED and self.store.is_live(candidate)
            if promoted and not is_ready and (incident := self.judge.relapse()):
                return decisions.after_failure(trial, self._explained(incident))
        self.stand_in.stop(trial)
        return trial.then(Step.DONE)

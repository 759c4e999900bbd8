"""The pre-flights of a trial: the candidate's, and the last known good configuration's for comparison."""

from dataclasses import dataclass, replace
from functools import partial

from lastgood.common.result import OK, Result, failed
from lastgood.components.base import Probe, TrialPods
from lastgood.host import container_log, disk
from lastgood.host.clock import Clock
from lastgood.manifest.pod import Manifest
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.layout import NodeLayout
from lastgood.node.trial import preconditions
from lastgood.node.trial.blame import Culprit, Incident, ServerFailure, Symptom
from lastgood.node.trial.circumstances import CircumstanceProbe
from lastgood.node.trial.preflight_pod import PreflightPod
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.stand_in import StandInServer

_PORT_SECONDS = 10  # for an earlier pre-flight to release the port


@dataclass(frozen=True)
class Preflight:
    layout: NodeLayout
    recorder: Recorder
    pods: TrialPods
    pod: PreflightPod
    stand_in: StandInServer | None
    probe: Probe
    circumstances: CircumstanceProbe
    clock: Clock

    def of_candidate(self) -> Incident | None:
        """Run the candidate's pre-flight, and return the incident if it does not pass.

        To find whose fault a failure is, this may run the last known good configuration's pre-flight, and the
        candidate's again. The last pod stays until `remove_pod`.
        """
        trial, candidate = self.recorder.trial, self.recorder.candidate.manifest
        if not (failure := self._run(candidate, self._first_run_id())):
            return None
        seen = replace(self.circumstances.now(trial), in_preflight=True)
        # A pod that never starts, or dies with no error, may be the fault of the node or of the revision's
        # mounts and limits. It is the revision's if the last known good one starts, and it fails once more.
        unclear = Incident(failure, seen).culprit in (Culprit.KUBELET, Culprit.NODE)
        if unclear and not seen.kubelet_stopped and not self.of_fallback():
            if not (failure := self._run(candidate, self._run_id("again"))):
                return None
            seen = self.circumstances.now(trial)
            seen = replace(seen, in_preflight=True, reproduced=not seen.kubelet_stopped)
        if failure.symptom is Symptom.EXITED and not trial.repair:
            seen = replace(seen, fallback_fails_alike=self._fallback_fails_like(failure))
        return Incident(failure, seen)

    def of_fallback(self) -> ServerFailure | None:
        """Run the last known good configuration's pre-flight, and return its failure if it has one."""
        return self._run(self.recorder.fallback.manifest, self._run_id("fallback"))

    def check_fallback_starts(self, stand_in_failure: ServerFailure | None = None) -> Result:
        """Return a failure only where there is proof that the last known good configuration cannot start.

        With no proof so far, this runs its pre-flight, unless those are off or the admin accepts the risk.
        """
        trial, log, redact = self.recorder.trial, self.pod.log, self.recorder.redact
        if stand_in_failure and preconditions.real_server_would_fail_too(stand_in_failure, log):
            return failed(redact(stand_in_failure.message))
        if trial.missing_files:
            return failed(redact("; ".join(trial.missing_files)))
        if not trial.options.preflight or preconditions.accepts_no_fallback(trial):
            return OK
        failure = self.of_fallback()
        self.remove_pod()
        if failure and preconditions.real_server_would_fail_too(failure, log):
            return failed(redact(failure.message))
        return OK

    def remove_pod(self) -> None:
        disk.remove(self.layout.trial_pod(TrialPod.PREFLIGHT))

    def _fallback_fails_like(self, failure: ServerFailure) -> bool:
        """Return whether the last known good configuration exits with the same error.

        This runs its pre-flight, unless a stand-in has shown that it starts.
        """
        if self.stand_in and self.stand_in.has_accepted_config(self.recorder.trial):
            return False
        other = self.of_fallback()
        return other is not None and container_log.last_error(other.log) == container_log.last_error(
            failure.log
        )

    def _run_id(self, purpose: str) -> str:
        return f"{self.recorder.trial.id}/{self.recorder.trial.monitors}/{purpose}"

    def _first_run_id(self) -> str:
        """Return the id that names the candidate's first pre-flight pod.

        That is the trial's own id, which the release 41fca6f looks for. If an earlier monitor or pod may have
        used it, the id is one of this monitor's own, because the kubelet delays a pod whose name is reused.
        """
        trial = self.recorder.trial
        is_first = trial.monitors <= 1 and not self.layout.trial_pod(TrialPod.PREFLIGHT).exists()
        return trial.id if is_first else self._run_id("candidate")

    def _run(self, server: Manifest, run_id: str) -> ServerFailure | None:
        """Remove any earlier pre-flight pod, run a new one, and return its failure if it has one.

        If the port stays taken for ten seconds, this returns a failure and starts no pod.
        """
        port = self.layout.preflight_port
        make_pod = partial(self.pods.preflight, server, run_id, port)
        self.remove_pod()
        if all(self.probe.listens(make_pod()) for _ in self.clock.ticks(_PORT_SECONDS)):
            why = (
                f"the pre-flight's port {port} is taken on this node; free it, or give the chart another one"
            )
            return ServerFailure(Symptom.PORT_TAKEN, why)
        return self.pod.run(self.layout.trial_pod(TrialPod.PREFLIGHT), make_pod)

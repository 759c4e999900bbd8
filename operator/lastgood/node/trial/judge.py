"""Watches the new server, and reports what speaks against it.

It must start, stay up, get ready, load all that the old one had, serve the clients that the old one served,
and keep that up through the soak.
"""

from dataclasses import dataclass

from lastgood.api.node import CheckNotRun, CheckReport
from lastgood.checks.report import report
from lastgood.checks.results import Regression, find_regression
from lastgood.common.result import Result, failed
from lastgood.components.base import ServerProbe
from lastgood.host import container_log
from lastgood.host.clock import Clock, Stopwatch
from lastgood.host.kubelet import Kubelet, StaticPod
from lastgood.node.store.live_manifest import LiveManifest
from lastgood.node.trial.blame import Culprit, Incident, ServerFailure, Symptom
from lastgood.node.trial.circumstances import CircumstanceProbe, DependencyWatch
from lastgood.node.trial.error_watch import ErrorWatch
from lastgood.node.trial.handover import Judgement
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.swap import Swap

_REGRESSION_SECONDS = 4  # a regression that ends within this time was a blip, or a cache that was filling
_INDIRECT_REGRESSION_SECONDS = 60  # a webhook or an aggregated API may have crashed during the swap
_RECHECK_SECONDS = 5  # a soak of at least this length ends with a second round of checks
_LONGEST_WAIT_SECONDS, _WAIT_POLL_SECONDS = 45, 2  # enough for an audit webhook's usual batch
# A long soak outlasts the startup deadline. This many short spells of unreadiness only restart the soak.
_RELAPSES, _RELAPSE_SECONDS = 2, 15
_NO_CREDENTIALS = CheckReport(
    not_run=[
        CheckNotRun(
            check="every client check",
            message="the monitor could not read the credentials that the agent leaves for it",
        )
    ]
)


@dataclass(frozen=True)
class Judge:
    recorder: Recorder
    live: LiveManifest
    swap: Swap
    kubelet: Kubelet
    probe: ServerProbe
    errors: ErrorWatch
    circumstances: CircumstanceProbe
    clock: Clock

    def watch(self) -> Judgement:
        """Watch the candidate until it has passed or failed. Raises Superseded if it is no longer live."""
        dependency = DependencyWatch(self.circumstances, self.recorder.trial)
        failure, checks = self._soak(dependency)
        if checks:
            redacted = [each.changed(message=self.recorder.redact(each.message)) for each in checks.not_run]
            checks = checks.changed(not_run=redacted)
        return Judgement(Incident(failure, dependency.circumstances()) if failure else None, checks)

    def relapse(self) -> Incident | None:
        """Return what is wrong with a candidate that has passed, if something is and it is to blame."""
        pod = self.swap.new_pod(self.recorder.trial, self.recorder.candidate)
        if (health := self._check_health(pod, completely=False)).ok:
            return None
        failure = self._timed_out(health, pod, was_ready=True)
        incident = Incident(failure, self.circumstances.now(self.recorder.trial))
        return incident if incident.culprit is Culprit.REVISION else None

    def is_unshaken(self) -> bool:
        """Return whether a candidate that has passed is still ready, and has never exited."""
        pod = self.swap.new_pod(self.recorder.trial, self.recorder.candidate)
        return pod is not None and not pod.restarts and self._check_health(pod, completely=False).ok

    def log(self) -> list[str]:
        """Return the candidate's log, which is not redacted."""
        pod = self.swap.new_pod(self.recorder.trial, self.recorder.candidate)
        return pod.log() if pod else []

    def _soak(self, dependency: DependencyWatch) -> tuple[ServerFailure | None, CheckReport | None]:
        clock, trial, candidate = self.clock, self.recorder.trial, self.recorder.candidate
        options, waited, relapses = trial.options, Stopwatch(clock), 0
        soak: Stopwatch | None = None
        since_relapse: Stopwatch | None = None
        checks: CheckReport | None = None
        while True:
            self.live.expect(candidate)
            pod = self.swap.new_pod(trial, candidate)
            overdue = waited.read() >= options.startup_timeout_seconds
            # A process can live for under a tenth of a second, but the kubelet's restart leaves a log file.
            # The kubelet does not restart a pod that it has ended itself in favour of a later write.
            if pod and pod.restarts:
                return ServerFailure.of_exit(self._name, pod.exit_log()), checks
            if not (health := self._check_health(pod, completely=soak is None)).ok:
                if soak:
                    soak, since_relapse, relapses = None, Stopwatch(clock), relapses + 1
                dependency.poll()
                forgiven = since_relapse and relapses <= _RELAPSES and since_relapse.read() < _RELAPSE_SECONDS
                if overdue and not forgiven:
                    return self._timed_out(health, pod, was_ready=relapses > 0), checks
            else:
                first, soak = soak is None, soak or Stopwatch(clock, allows_for_load=False)
                soaked = soak.read() >= options.soak_seconds
                has_recheck = options.soak_seconds >= _RECHECK_SECONDS
                if first or (soaked and has_recheck):
                    is_last = soaked or not has_recheck
                    regression, checks = self._lasting_regression(dependency, is_last=is_last)
                    if regression and not self.probe.check_ready(candidate.manifest).ok:
                        soak = None  # every check fails on a server that has died: find out why it did
                        continue
                    if regression:
                        return ServerFailure.of_regression(
                            self._name, regression, pod.log() if pod else []
                        ), checks
                if soaked and self.is_unshaken():  # the checks may have taken a while
                    return None, checks
            clock.sleep(0.2)

    @property
    def _name(self) -> str:
        return self.recorder.candidate.program.name

    def _check_health(self, pod: StaticPod | None, *, completely: bool) -> Result:
        server = self.recorder.candidate.manifest
        if not pod or not self.kubelet.processes([pod]):
            return failed("its process is not running")
        ready = self.probe.check_ready(server)
        return (
            self.probe.check_complete(server, self.recorder.trial.before)
            if ready.ok and completely
            else ready
        )

    def _lasting_regression(
        self, dependency: DependencyWatch, *, is_last: bool
    ) -> tuple[Regression | None, CheckReport]:
        """Run the client checks until they pass or a regression has lasted, and return the last round.

        A round that passes gives the trial its warnings. The last call of a soak also waits for a check
        that cannot run yet, and judges the server's errors.
        """
        trial, server = self.recorder.trial, self.recorder.candidate.manifest
        if trial.before is None:
            return None, CheckReport() if trial.proven else _NO_CREDENTIALS
        watch, clean_at = Stopwatch(self.clock), 0.0
        while True:
            waited = watch.read()
            if not (after := self.probe.run_checks(server, trial.before)):
                return None, _NO_CREDENTIALS
            after = self.errors.with_logged(after, server)
            if trial.proven and after.admission:
                # The overlay goes back on after an upgrade. What it refuses, it has refused all along.
                after = after.changed(admission=after.admission.with_own_harms_only())
            if not (regression := find_regression(trial.before, after, trial.change, trial.accept_risks)):
                if is_last and after.wait_seconds > 0 and waited + after.wait_seconds < _LONGEST_WAIT_SECONDS:
                    self.clock.sleep(_WAIT_POLL_SECONDS)
                    clean_at = watch.read()
                    continue
                self.recorder.note_warnings(after.warnings)
                regression = self.errors.regression(trial, server, after) if is_last else None
                return regression, report(trial.before, after)
            dependency.poll()
            allowed = _INDIRECT_REGRESSION_SECONDS if regression.indirect else _REGRESSION_SECONDS
            if waited - clean_at >= allowed:
                return regression, report(trial.before, after)
            self.clock.sleep(0.5)

    def _timed_out(self, health: Result, pod: StaticPod | None, *, was_ready: bool) -> ServerFailure:
        seconds, log = self.recorder.trial.options.startup_timeout_seconds, pod.log() if pod else []
        if not (pod and self.kubelet.processes([pod])):
            return (
                ServerFailure.of_exit(self._name, log)
                if log
                else ServerFailure.of_no_start("process", seconds)
            )
        what = "did not stay ready" if was_ready else f"was not ready within {seconds} s"
        said = f"; its log says: {error}" if (error := container_log.repeated_error(log)) else ""
        return ServerFailure(Symptom.NOT_READY, f"{self._name} {what}: {health.message}{said}", log)

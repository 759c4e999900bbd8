"""Is the new process a server that the cluster can live with?

It must stay up, get ready, list every CRD, serve the clients that the old one served, and keep all that
up through the soak.
"""

from lastgood.api.node import CheckNotRun, CheckReport
from lastgood.components.apiserver import checks
from lastgood.host import container_log
from lastgood.host.clock import Stopwatch
from lastgood.host.kubelet import StaticPod
from lastgood.node.site import Site
from lastgood.node.store.journal import Trial
from lastgood.node.trial import swap
from lastgood.node.trial.blame import Circumstances, Culprit, ServerFailure, Symptom, blame

_HARM_SECONDS = 4  # harm that passes within this time was a blip, or a cache that was still filling
_INDIRECT_HARM_SECONDS = 60  # a webhook or an aggregated API may have crashed while the server was away
_RECHECK_SECONDS = 5  # a soak of this length ends with a second round of checks
_ETCD_EVERY_SECONDS = 2
# A long soak outlasts the deadline. So many short spells of unreadiness only start it anew.
_RELAPSES, _RELAPSE_SECONDS = 2, 15
_NO_CREDENTIALS = "the monitor could not read the credentials that the agent leaves for it"


class Judge:
    def __init__(self, site: Site, trial: Trial) -> None:
        self._site, self._trial = site, trial
        self._candidate = site.store.folder(trial.candidate)
        self.etcd = EtcdWatch(site, trial)
        self.checks: CheckReport | None = None
        """Which checks ran in the latest round."""

    def finding(self) -> ServerFailure | None:
        """Watch the candidate until it has passed or failed, and return why it failed."""
        clock, options = self._site.clock, self._trial.options
        waited = Stopwatch(clock)
        soak: Stopwatch | None = None
        since_relapse: Stopwatch | None = None
        relapses = 0
        while True:
            swap.expect(self._site, self._candidate)
            pod = swap.new_pod(self._site, self._trial, self._candidate)
            overdue = waited.read() >= options.startup_timeout_seconds
            # A process can live for under a tenth of a second, but the kubelet's restart leaves a file. And
            # it does not restart a pod that it has ended itself, in favour of a later write.
            if pod and pod.restarts:
                return ServerFailure.of_exit(pod.exit_log())
            if problem := self._unfit(pod, thoroughly=soak is None):
                if soak:
                    soak, since_relapse, relapses = None, Stopwatch(clock), relapses + 1
                self.etcd.look()
                forgiven = since_relapse and relapses <= _RELAPSES and since_relapse.read() < _RELAPSE_SECONDS
                if overdue and not forgiven:
                    return self._too_late(problem, pod, was_ready=relapses > 0)
            else:
                first, soak = soak is None, soak or Stopwatch(clock, allows_for_load=False)
                soaked = soak.read() >= options.soak_seconds
                due = first or (soaked and options.soak_seconds >= _RECHECK_SECONDS)
                if due and (harm := self._lasting_harm()):
                    if self._site.probe.unready(self._candidate.manifest):
                        soak = None  # every check fails on a server that has died: find out why it did
                        continue
                    return ServerFailure(Symptom.FAILED_CHECK, harm, pod.log() if pod else [])
                if soaked:
                    return None
            clock.sleep(0.2)

    def relapse(self) -> ServerFailure | None:
        """Return what is wrong with a candidate that passed, if anything is and it is to blame."""
        pod = swap.new_pod(self._site, self._trial, self._candidate)
        if not (problem := self._unfit(pod, thoroughly=False)):
            return None
        finding = self._too_late(problem, pod, was_ready=True)
        return finding if blame(finding.symptom, self.etcd.circumstances()) is Culprit.REVISION else None

    def _unfit(self, pod: StaticPod | None, *, thoroughly: bool) -> str | None:
        server = self._candidate.manifest
        if not pod or not self._site.kubelet.processes([pod]):
            return "its process is not running"
        if problem := self._site.probe.unready(server):
            return problem
        crds = self._trial.before.crds if self._trial.before else None
        if thoroughly and (missing := self._site.probe.undiscovered(server, crds)):
            return f"its discovery lacks {len(missing)} CRDs, such as {missing[0]}"
        return None

    def _lasting_harm(self) -> str | None:
        trial = self._trial
        if trial.before is None:
            self.checks = CheckReport() if trial.proven else _none_ran(_NO_CREDENTIALS)
            return None
        watch = Stopwatch(self._site.clock)
        while True:
            waited = watch.read()
            if not (after := self._site.probe.survey(self._candidate.manifest, trial.before)):
                self.checks = _none_ran(_NO_CREDENTIALS)
                return None
            self.checks = checks.report(trial.before, after)
            if not (harm := checks.find_regression(trial.before, after, trial.change, trial.accept_risks)):
                return None
            self.etcd.look()
            if waited >= (_INDIRECT_HARM_SECONDS if harm.indirect else _HARM_SECONDS):
                return f"kube-apiserver got ready but failed the check {harm.reason}: {harm.message}"
            self._site.clock.sleep(0.5)

    def _too_late(self, problem: str, pod: StaticPod | None, *, was_ready: bool) -> ServerFailure:
        seconds, log = self._trial.options.startup_timeout_seconds, pod.log() if pod else []
        if not (pod and self._site.kubelet.processes([pod])):
            if log:
                return ServerFailure.of_exit(log)
            why = f"the kubelet did not start its process within {seconds} s; see the kubelet's log"
            return ServerFailure(Symptom.NOT_STARTED, why)
        what = "did not stay ready" if was_ready else f"was not ready within {seconds} s"
        said = f"; its log says: {complaint}" if (complaint := container_log.repeated_error(log)) else ""
        return ServerFailure(Symptom.NOT_READY, f"kube-apiserver {what}: {problem}{said}", log)


def _none_ran(why: str) -> CheckReport:
    return CheckReport(not_run=[CheckNotRun(check="every client check", message=why)])


class EtcdWatch:
    """Asks every now and then whether etcd is there, and remembers if it ever was not."""

    def __init__(self, site: Site, trial: Trial) -> None:
        self._site, self._trial = site, trial
        self._next_look = 0.0
        self.was_unavailable = False

    def look(self) -> None:
        if not self.was_unavailable and self._site.clock.uptime() >= self._next_look:
            self.was_unavailable = etcd_is_away(self._site, self._trial)
            self._next_look = self._site.clock.uptime() + _ETCD_EVERY_SECONDS

    def circumstances(self) -> Circumstances:
        """Look once more, and return what else may explain a failure of the real server."""
        return Circumstances(
            etcd_unavailable=self.was_unavailable or etcd_is_away(self._site, self._trial),
            kubelet_stopped=not self._site.kubelet.is_running(),
        )


def etcd_is_away(site: Site, trial: Trial) -> bool:
    return trial.etcd_answers and not site.probe.etcd_reachable()

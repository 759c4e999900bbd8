"""Is the new process a server that the cluster can live with?

It must stay up, get ready, list every CRD, serve the clients that the old one served, and keep all that
up through the soak.
"""

from dataclasses import dataclass
from datetime import datetime

from lastgood.node import checks, serverlog, swap
from lastgood.node.journal import Trial
from lastgood.node.kubelet import Pod
from lastgood.node.preflight import exit_of
from lastgood.node.site import Site

_HARM_SECONDS = 4  # harm that passes within this time was a blip, or a cache that was still filling
_INDIRECT_HARM_SECONDS = 60  # a webhook or an aggregated API may have crashed while the server was away
_RECHECK_SECONDS = 5  # a soak of this length ends with a second round of checks
_ETCD_EVERY_SECONDS = 2
# A long soak outlasts the deadline. So many short spells of unreadiness only start it anew.
_RELAPSES, _RELAPSE_SECONDS = 2, 15


@dataclass(frozen=True)
class Objection:
    message: str
    log: list[str]
    etcd_was_away: bool


class Judge:
    def __init__(self, site: Site, trial: Trial) -> None:
        self._site, self._trial = site, trial
        self._candidate = site.store.folder(trial.candidate)
        self._etcd = EtcdWatch(site, trial)

    def objection(self) -> Objection | None:
        """Watch the candidate until it has passed or failed."""
        clock, options = self._site.clock, self._trial.options
        good_since: datetime | None = None
        relapse: datetime | None = None  # the latest
        relapses = 0
        while True:
            swap.expect(self._site, self._candidate)
            pod = swap.new_pod(self._site, self._trial, self._candidate)
            # A process can live for under a tenth of a second, but the kubelet's restart leaves a file. And
            # it does not restart a pod that it has ended itself, in favour of a later write.
            if pod and pod.restarts:
                log = pod.exit_log()
                return self._object(exit_of(log), log)
            if problem := self._unfit(pod, thoroughly=good_since is None):
                if good_since:
                    good_since, relapse, relapses = None, clock.now(), relapses + 1
                self._etcd.was_away()
                forgiven = relapse and relapses <= _RELAPSES and clock.since(relapse) < _RELAPSE_SECONDS
                if clock.since(self._trial.step_time) >= options.startup_timeout_seconds and not forgiven:
                    return self._too_late(problem, pod.log() if pod else [], was_ready=bool(relapse))
            else:
                first, good_since = good_since is None, good_since or clock.now()
                soaked = clock.since(good_since) >= options.soak_seconds
                due = first or (soaked and options.soak_seconds >= _RECHECK_SECONDS)
                if due and (harm := self._lasting_harm()):
                    if self._site.probe.unready(self._candidate.manifest):
                        good_since = None  # every check fails on a server that has died: find out why it did
                        continue
                    return self._object(harm, pod.log() if pod else [])
                if soaked:
                    return None
            clock.sleep(0.2)

    def _unfit(self, pod: Pod | None, *, thoroughly: bool) -> str | None:
        server = self._candidate.manifest
        if not pod or not self._site.kubelet.processes([pod]):
            return "its process is not running"
        if problem := self._site.probe.unready(server):
            return problem
        if thoroughly and (missing := self._site.probe.undiscovered(server)):
            return f"its discovery lacks {len(missing)} CRDs, such as {missing[0]}"
        return None

    def _lasting_harm(self) -> str | None:
        trial = self._trial
        if trial.before is None:
            return None
        began = self._site.clock.now()
        while True:
            waited = self._site.clock.since(began)
            after = self._site.probe.survey(self._candidate.manifest)
            if not after or not (harm := checks.harm(trial.before, after, trial.change, trial.accept_risks)):
                return None
            self._etcd.was_away()
            if waited >= (_INDIRECT_HARM_SECONDS if harm.indirect else _HARM_SECONDS):
                return f"kube-apiserver got ready but failed the check {harm.reason}: {harm.message}"
            self._site.clock.sleep(0.5)

    def _too_late(self, problem: str, log: list[str], *, was_ready: bool) -> Objection:
        seconds = self._trial.options.startup_timeout_seconds
        what = "did not stay ready" if was_ready else f"was not ready within {seconds} s"
        said = f"; its log says: {complaint}" if (complaint := serverlog.complaint(log)) else ""
        return self._object(f"kube-apiserver {what}: {problem}{said}", log)

    def _object(self, message: str, log: list[str]) -> Objection:
        return Objection(message, log, self._etcd.was_away(ask_now=True))


class EtcdWatch:
    """Asks every now and then whether etcd is there, and remembers if it ever was not."""

    def __init__(self, site: Site, trial: Trial) -> None:
        self._site, self._trial = site, trial
        self._asked: datetime | None = None
        self._was_away = False

    def was_away(self, *, ask_now: bool = False) -> bool:
        due = ask_now or not self._asked or self._site.clock.since(self._asked) >= _ETCD_EVERY_SECONDS
        if due and not self._was_away:
            self._was_away = etcd_is_away(self._site, self._trial)
            self._asked = self._site.clock.now()
        return self._was_away


def etcd_is_away(site: Site, trial: Trial) -> bool:
    return trial.etcd_answers and not site.probe.etcd_reachable()

"""Watches a new controller manager or scheduler, and reports what speaks against it.

A standby is healthy whatever its flags. So the candidate must get ready, take the Lease, do the work that the
leader before it did, and keep the Lease through the soak.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lastgood.api.node import CheckNotRun, CheckReport
from lastgood.checks import work
from lastgood.checks.work import UNPROVEN_RISK, Shortfall, WorkBaseline, WorkState, compare_controllers
from lastgood.common.text import sentences
from lastgood.components.base import LeaderProbe
from lastgood.host import container_log
from lastgood.host.clock import Clock, Stopwatch
from lastgood.host.kubelet import Kubelet, StaticPod
from lastgood.manifest.pod import Manifest
from lastgood.manifest.risk import entry_of, how_to_accept
from lastgood.manifest.versions import EMULATION_FLAG
from lastgood.node.handover.lease_handover import LeaseHandover, Standing
from lastgood.node.store.live_manifest import LiveManifest
from lastgood.node.trial.blame import Incident, ServerFailure, Symptom
from lastgood.node.trial.circumstances import CircumstanceProbe, DependencyWatch
from lastgood.node.trial.handover import Judgement
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.swap import Swap

_HAND_OVERS = 3  # each one restarts the leader on another node
_EXCUSED_EXITS = 2
_RESTARTED_BY_GUARDS = ServerFailure(Symptom.UNPROVEN, "lastgood's guards kept restarting it")


class _Failed(Exception):
    def __init__(self, failure: ServerFailure) -> None:
        self.failure = failure


class _Exited(Exception):
    """The candidate's process has exited, and the kubelet has restarted it."""


class _Replaced(Exception):
    """The kubelet has ended the candidate's pod, in favour of a later write of the same manifest."""


@dataclass
class LeaderJudge:
    recorder: Recorder
    live: LiveManifest
    swap: Swap
    lease: LeaseHandover | None
    """None if the candidate has leader election off, and so works as soon as it runs."""
    kubelet: Kubelet
    probe: LeaderProbe
    circumstances: CircumstanceProbe
    clock: Clock
    _pod_uid: str = field(default="", init=False)
    _run: int = field(default=0, init=False)
    """The restart count of the process that is judged."""
    _checks: CheckReport | None = field(default=None, init=False)

    def watch(self) -> Judgement:
        """Watch the candidate until it has passed or failed. Raises Superseded if it is no longer live."""
        dependency = DependencyWatch(self.circumstances, self.recorder.trial)
        while True:
            try:
                self._judge(dependency)
                return Judgement(None, self._checks)
            except _Failed as ending:
                failure = ending.failure
            except _Replaced:
                self._pod_uid, self._run = "", 0
                continue
            except _Exited:
                if self._was_restarted_on_purpose() and self._run < _EXCUSED_EXITS:
                    self._run += 1
                    self.recorder.record(self.recorder.trial.changed(excused_exits=self._run))
                    continue
                failure = self._failure_of_exit()
            return Judgement(Incident(failure, dependency.circumstances()), self._checks)

    def _judge(self, dependency: DependencyWatch) -> None:
        trial = self.recorder.trial
        self._wait_until_ready(dependency)
        if trial.work:
            self._take_lease(dependency)
        soak = Stopwatch(self.clock, allows_for_load=False)
        if trial.work:
            self._check_work(trial.work, dependency)
        elif trial.proven:
            self._checks = CheckReport()
        else:
            skipped = CheckNotRun(
                check="it leads and works", message=f"acceptRisks has {self._unproven_entry}"
            )
            self._checks = CheckReport(not_run=[skipped])
        for _ in self._ticks(
            trial.options.soak_seconds + trial.options.startup_timeout_seconds, dependency, every=0.5
        ):
            is_in_place = self._leads() if trial.work else self._stands_by()
            if is_in_place and soak.read() >= trial.options.soak_seconds and self._is_ready():
                return
        raise self._interrupted_by_guards() or self._not_ready("did not stay ready, with its Lease")

    def _wait_until_ready(self, dependency: DependencyWatch) -> None:
        seconds = self.recorder.trial.options.startup_timeout_seconds
        if self.lease:
            self.lease.forget_process()
        for _ in self._ticks(seconds, dependency):
            if self._is_running() and self._is_ready():
                return
            if self.lease and self.lease.has_standbys and self.recorder.trial.work:
                self.lease.observe()
            elif self.lease:
                self.lease.release_if_dead()
        if not self._is_running():
            raise _Failed(
                self._failure_of_exit() if self._log() else ServerFailure.of_no_start("process", seconds)
            )
        raise self._not_ready(f"was not ready within {seconds} s")

    def _take_lease(self, dependency: DependencyWatch) -> None:
        """Return once the candidate leads. Each attempt may take the Lease from a leader on another node."""
        if not (lease := self.lease):
            return
        patience = 2 * lease.election.longest_pause + 5
        error, lines_read = "", 0
        for attempt in range(_HAND_OVERS + 1):
            standing = self._wait_for_election(lease, patience, dependency)
            if standing is Standing.LEADS:
                return
            # An error counts if it lasts for two attempts, since the API may have been away for a moment.
            log, had_error = self._log(), bool(error)
            error, lines_read = self.probe.lease_error(log[lines_read:]), len(log)
            if standing is Standing.IGNORES or (had_error and error):
                raise self._not_leading(error)
            if standing is Standing.COORDINATED:
                raise self._unproven("the API server chooses the leader, and has chosen another instance")
            if standing is Standing.FOLLOWS and attempt < _HAND_OVERS:
                lease.hand_over()
        raise self._unproven(f"it did not get the Lease in {_HAND_OVERS} attempts")

    def _wait_for_election(
        self, lease: LeaseHandover, seconds: float, dependency: DependencyWatch
    ) -> Standing:
        standing = Standing.WAITS
        for _ in self._ticks(seconds, dependency):
            if (standing := lease.standing()) not in (Standing.WAITS, Standing.IGNORES):
                break
        return standing

    def _check_work(self, before: WorkBaseline, dependency: DependencyWatch) -> None:
        trial, checks = self.recorder.trial, self.probe.begin_checks(of_candidate=True)
        missed: list[Shortfall] = []
        only_gates_differ = self._only_gates_differ()
        for _ in self._ticks(trial.options.startup_timeout_seconds, dependency, every=0.5):
            controllers, results = self.probe.controllers(self._manifest), checks.poll()
            if controllers is not None:
                earlier = before.controllers or []
                results.insert(
                    0, compare_controllers(earlier, controllers, only_gates_differ=only_gates_differ)
                )
            results = [each.changed(message=self.recorder.redact(each.message)) for each in results]
            missed = work.shortfalls(before, results, trial.change, trial.accept_risks)
            # Work that another leader has done meanwhile would prove nothing, but the soak notices that.
            if not missed:
                self._checks = work.report(before, results)
                return
            if controllers and missed[0].result.risk == work.CONTROLLERS_RISK:
                raise self._falls_short(missed)  # the list does not grow
        raise self._interrupted_by_guards() or self._falls_short(missed)

    def _only_gates_differ(self) -> bool:
        """Return whether no other flag can have changed the controllers. Some come and go with a gate."""
        old, new = (each.manifest.flags for each in (self.recorder.fallback, self.recorder.candidate))
        differing = {name for name in old | new if old.get(name) != new.get(name)}
        if self.recorder.trial.version:  # a version brings its own gates
            return differing <= {EMULATION_FLAG}
        return differing == {"feature-gates"}

    def _interrupted_by_guards(self) -> _Failed | None:
        """Return the ending of a candidate that ran out of time because lastgood took its Lease."""
        lease = self.lease.observe() if self.lease else None
        if lease and lease.was_taken_from(self.probe.host_name) and not self._leads():
            return _Failed(_RESTARTED_BY_GUARDS)
        return None

    def _leads(self) -> bool:
        return not self.lease or self.lease.standing() is Standing.LEADS

    def _stands_by(self) -> bool:
        if self.lease:
            self.lease.release_if_dead()
        return True

    def _ticks(self, seconds: float, dependency: DependencyWatch, every: float = 0.1) -> Iterator[None]:
        """Yield until the deadline. Raises _Exited, _Replaced or Superseded once another process is due."""
        for _ in self.clock.ticks(seconds, every):
            self.live.expect(self.recorder.candidate)
            if pod := self._pod():
                if self._pod_uid not in ("", pod.uid):
                    raise _Replaced
                if pod.restarts > self._run:
                    raise _Exited
                self._pod_uid = pod.uid
            dependency.poll()
            yield

    @property
    def _manifest(self) -> Manifest:
        return self.recorder.candidate.manifest

    @property
    def _unproven_entry(self) -> str:
        return entry_of(UNPROVEN_RISK, self.recorder.trial.change)

    def _pod(self) -> StaticPod | None:
        return self.swap.new_pod(self.recorder.trial, self.recorder.candidate)

    def _is_running(self) -> bool:
        pod = self._pod()
        return pod is not None and pod.restarts == self._run and bool(self.kubelet.processes([pod]))

    def _is_ready(self) -> bool:
        return self.probe.check_ready(self._manifest).ok

    def _log(self) -> list[str]:
        pod = self._pod()
        return pod.log_of(self._run) if pod else []

    def _was_restarted_on_purpose(self) -> bool:
        """Return whether it exited because lastgood took its Lease, as the guards do."""
        lease = self.lease.observe() if self.lease else None
        was_taken = lease is not None and lease.was_taken_from(self.probe.host_name)
        return was_taken and self.probe.lost_leadership(self._log())

    def _failure_of_exit(self) -> ServerFailure:
        log = self._log()
        if self._was_restarted_on_purpose():
            return _RESTARTED_BY_GUARDS
        failure = ServerFailure.of_exit(self._manifest.program.name, log)
        if not self.probe.lost_leadership(log):
            return failure
        advice = "It could not renew its Lease in time: raise its renew deadline, or its CPU limit"
        return ServerFailure(
            failure.symptom, sentences(failure.message, self.probe.lease_error(log), advice), log
        )

    def _not_ready(self, what: str) -> _Failed:
        health, log = self.probe.check_ready(self._manifest), self._log()
        message = f"{self._manifest.program.name} {what}" + ("" if health.ok else f": {health.message}")
        return _Failed(ServerFailure(Symptom.NOT_READY, message + _with_logged(log), log))

    def _not_leading(self, error: str) -> _Failed:
        message = f"{self._manifest.program.name} got ready, but did not take its Lease when it was free"
        said = f"; its log says: {error}" if error else _with_logged(self._log())
        return _Failed(ServerFailure(Symptom.FAILED_CHECK, message + said, self._log()))

    def _falls_short(self, missed: Sequence[Shortfall]) -> _Failed:
        """Return the failure over the first check that the candidate is to blame for, if there is one."""
        if not (own := next((each for each in missed if each.result.state is WorkState.PENDING), None)):
            return self._unproven(f"its checks could not run: {missed[0].result.message}")
        log = self._log()
        message = sentences(
            f"{self._manifest.program.name} led, but failed the check that {own.result.check}: "
            f"{own.result.message}{_with_logged(log)}",
            how_to_accept(own.entry),
        )
        return _Failed(ServerFailure(Symptom.FAILED_CHECK, message, log, own.entry))

    def _unproven(self, why: str) -> _Failed:
        """Return an ending with no verdict. The second time it is a failure: each trial restarts leaders."""
        symptom, entry = Symptom.UNPROVEN, self._unproven_entry
        if self.recorder.trial.was_unproven:
            symptom, why = Symptom.FAILED_CHECK, f"two trials could not prove it as the leader: {why}"
        return _Failed(ServerFailure(symptom, sentences(why, how_to_accept(entry)), risk=entry))


def _with_logged(log: Sequence[str]) -> str:
    return f"; its log says: {error}" if (error := container_log.repeated_error(log)) else ""

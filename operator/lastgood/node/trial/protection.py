"""Protects clients from a swap: with a stand-in, or else by making sure that a fallback would work."""

from contextlib import suppress
from dataclasses import dataclass

from lastgood.api.config import StandIn
from lastgood.checks.results import CheckResults
from lastgood.common.result import OK, Result
from lastgood.components.base import ServerProbe
from lastgood.host.clock import Clock
from lastgood.node.handover.steering_rules import SteeringFailed
from lastgood.node.trial import preconditions
from lastgood.node.trial.circumstances import CircumstanceProbe, DependencyWatch
from lastgood.node.trial.decisions import SwapConditions, needs_baseline
from lastgood.node.trial.error_watch import ErrorWatch
from lastgood.node.trial.preflight import Preflight
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.stand_in import StandInServer, StandInUnavailable

_BROKEN_SECONDS = 15  # a server that is unready for less may only be busy
_ANSWER_SECONDS = 3
_NOTICE_SECONDS = 4  # by then a server's readiness shows that its dependency has gone
_BASELINE_SECONDS = 10  # what breaks in the cluster after the baseline would be held against the candidate


@dataclass(frozen=True)
class Protection:
    recorder: Recorder
    stand_in: StandInServer
    preflight: Preflight
    probe: ServerProbe
    errors: ErrorWatch
    circumstances: CircumstanceProbe
    clock: Clock

    def start_stand_in_early(self) -> None:
        """Let the stand-in start during the pre-flight, if there is memory for both.

        This does nothing if `standIn` is Never, the old server is not listening, or the port is taken.
        """
        trial = self.recorder.trial
        wanted = trial.options.stand_in is not StandIn.NEVER and self.probe.listens(
            self.recorder.fallback.manifest
        )
        if wanted and self.stand_in.check_memory(trial, beside_preflight=True).ok:
            with suppress(StandInUnavailable):
                self.stand_in.write_manifest(trial)

    def prepare_swap(self) -> SwapConditions:
        """Start a stand-in if there can be one, run the checks on the old server, and return the findings.

        Without a stand-in, this may run a pre-flight of the last known good configuration. Whether a stand-in
        is used is written to the journal.
        """
        recorder, old = self.recorder, self.recorder.fallback.manifest
        if not self.circumstances.dependency_answers():
            self.clock.sleep(_NOTICE_SECONDS)
            if not self.probe.check_ready(old).ok:
                return SwapConditions(dependency_is_down=True)
            recorder.record(
                recorder.trial.changed(dependency_answers=self.circumstances.dependency_answers())
            )
        dependency = DependencyWatch(self.circumstances, recorder.trial)
        works = self._has_working_server(dependency)
        baseline, baseline_time = self._baseline(), self.clock.uptime()  # while the stand-in starts
        precondition = self._protect() if works else OK
        if not precondition.ok and not self._has_working_server(dependency):  # only the stand-in worked
            works, precondition = False, OK
        # The server may have noticed an outage only since its inspection. A working stand-in rules one out.
        may_have_outage = recorder.trial.was_ready_when_inspected and not (works and recorder.trial.steered)
        if precondition.ok and may_have_outage:
            precondition = self.probe.check_restart(old)
        if not works:  # there is no working server to lose, and nothing may block the repair
            self._go_without_stand_in("the server was not ready")
        if precondition.ok and self.clock.uptime() - baseline_time >= _BASELINE_SECONDS:
            baseline = self._baseline()
            if recorder.trial.steered and not self.stand_in.is_serving():
                precondition = self._protect()
        return SwapConditions(
            dependency_is_down=self.circumstances.dependency_is_down(recorder.trial),
            dependency_was_down=dependency.was_down,
            old_server_worked=works,
            old_server_recovered=not works and self.probe.check_ready(old).ok,
            can_be_inspected_now=recorder.trial.was_ready_when_inspected is False
            and self.probe.check_ready(old).ok,
            precondition=precondition,
            baseline=baseline,
        )

    def try_stand_in(self) -> None:
        """Start a stand-in after the swap, whatever `standIn` says, and steer to it.

        If that fails, the journal records why, and the trial goes on without one.
        """
        recorder = self.recorder
        try:
            self._start_stand_in()
        except (StandInUnavailable, OSError) as why:
            said = f"{'lost' if recorder.trial.steered else 'not used'}: {recorder.redact(why)}"
            recorder.record(recorder.trial.changed(steered=False, stand_in=said))

    def resume_steering(self) -> None:
        """Take over from an earlier monitor. A stand-in that does not answer must not hold up a fallback."""
        trial = self.recorder.trial
        with suppress(SteeringFailed):  # at once, because the agent stops renewing when it sees this monitor
            self.stand_in.adopt_steering(trial)
        pod = self.stand_in.manifest(trial)
        if any(self.probe.check_ready(pod).ok for _ in self.clock.ticks(_ANSWER_SECONDS, every=0.5)):
            self.try_stand_in()
        else:
            self.recorder.record(trial.with_stand_in_lost("it did not answer when another monitor took over"))

    def _baseline(self) -> CheckResults | None:
        """Return the old server's answers to the client checks, if the candidate has to pass them."""
        fallback = self.recorder.fallback
        if not needs_baseline(self.recorder.trial, fallback.record):
            return None
        results = self.probe.run_checks(fallback.manifest)
        # Its warnings are of no use later, and would bring words of the log into the journal.
        return self.errors.with_logged(results, fallback.manifest).changed(warnings=[]) if results else None

    def _has_working_server(self, dependency: DependencyWatch) -> bool:
        """Return whether the old server or the stand-in is ready, or gets ready soon."""
        servers = [self.recorder.fallback.manifest]
        if self.stand_in.exists():
            servers.append(self.stand_in.manifest(self.recorder.trial))
        for _ in self.clock.ticks(_BROKEN_SECONDS, every=0.5):
            if any(self.probe.check_ready(server).ok for server in servers):
                return True
            dependency.poll()
        return False

    def _protect(self) -> Result:
        """Steer to a stand-in if there can be one, and return whether the working server may be replaced."""
        recorder, failure = self.recorder, None
        if recorder.trial.options.stand_in is StandIn.NEVER:
            self._go_without_stand_in("standIn is Never")
        elif not (memory := self.stand_in.check_memory(recorder.trial)).ok:
            self._go_without_stand_in(memory.message)
        else:
            try:
                self._start_stand_in()
                self.stand_in.wait_until_serving()
            except (StandInUnavailable, OSError) as why:
                failure = why.failure if isinstance(why, StandInUnavailable) else None
                self._go_without_stand_in(recorder.redact(why))
            else:
                return OK
        return preconditions.may_swap_without_stand_in(
            recorder.trial, self.preflight.check_fallback_starts(failure)
        )

    def _start_stand_in(self) -> None:
        said = self.stand_in.start(self.recorder.trial)
        if not self.recorder.trial.steered:
            self.recorder.record(self.recorder.trial.changed(steered=True, stand_in=said))

    def _go_without_stand_in(self, why: str) -> None:
        self.stand_in.stop(self.recorder.trial)
        self.recorder.record(self.recorder.trial.changed(steered=False, stand_in=f"not used: {why}"))

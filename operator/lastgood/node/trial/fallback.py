"""Carries out a fallback: restores the last known good manifest, and waits for its server."""

from dataclasses import dataclass

from lastgood.common.result import OK, Result, failed
from lastgood.components.base import Probe
from lastgood.host.clock import Clock, Stopwatch
from lastgood.host.kubelet import Kubelet
from lastgood.node.store.live_manifest import LiveManifest
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial.blame import ServerFailure
from lastgood.node.trial.circumstances import CircumstanceProbe
from lastgood.node.trial.decisions import KUBELET_SECONDS, Recovery
from lastgood.node.trial.handover import Handover
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.swap import LATE_SECONDS, Swap

_MIN_STARTUP_SECONDS = 60  # a shorter startup timeout is meant for the candidate
_LONGEST_WAIT_SECONDS = 600  # for a dependency or a kubelet that is down


@dataclass(frozen=True)
class Fallback:
    recorder: Recorder
    store: RevisionStore
    live: LiveManifest
    swap: Swap
    handover: Handover
    kubelet: Kubelet
    probe: Probe
    circumstances: CircumstanceProbe
    clock: Clock

    def restore_manifest(self) -> None:
        """Make the last known good manifest live, and wait for a limited time until its pod has started.

        This kills the candidate's server. If the kubelet is late, the handover gets one chance to unblock
        it. It writes no manifest if the swap never took place, and raises Superseded if someone
        else has written one.
        """
        recorder, candidate, fallback = self.recorder, self.recorder.candidate, self.recorder.fallback
        drain_seconds: float | None = recorder.trial.options.drain_seconds
        if self.live.is_untouched(recorder.trial, fallback):  # the swap never took place
            recorder.record(recorder.trial.changed(old_pods=[]))
            return
        if not self.store.is_live(fallback):
            if recorder.trial.replaces:
                self.live.write_over_drift(recorder.trial, fallback)
            else:
                drain_seconds = None if self._can_kill_candidate() else drain_seconds
                recorder.record(recorder.trial.changed(old_pods=self.swap.known_pods(candidate)))
                self.live.write(recorder.trial, fallback, over=candidate, vital=True)
        watch, has_tried_unblocking = Stopwatch(self.clock), recorder.trial.steered
        for _ in self.swap.wait_for_new_pod(recorder.trial, candidate, fallback, drain_seconds):
            self.handover.while_falling_back()
            waited = watch.read() - (drain_seconds or 0)
            if waited >= LATE_SECONDS and not has_tried_unblocking:
                self.handover.unblock_kubelet()
                watch.restart()
                has_tried_unblocking = True
            elif waited >= 2 * KUBELET_SECONDS:
                return

    def wait_for_server(self) -> Recovery:
        """Wait until the last known good server is ready or times out, and return its state."""
        if (ready := self._wait_until_ready()).ok:
            return Recovery(ready)
        dependency_is_down = self.circumstances.dependency_is_down(self.recorder.trial)
        return Recovery(failed(self.recorder.redact(ready.message)), dependency_is_down)

    def _can_kill_candidate(self) -> bool:
        """Return whether the candidate has no clients, and the kubelet is there to start its successor."""
        trial, candidate = self.recorder.trial, self.recorder.candidate
        is_shielded = trial.steered and not trial.candidate_has_clients
        has_no_clients = is_shielded or not self.probe.check_ready(candidate.manifest).ok
        return (
            has_no_clients and self.swap.new_pod(trial, candidate) is not None and self.kubelet.is_running()
        )

    def _wait_until_ready(self) -> Result:
        """Wait for the last known good server, and return whether it got ready.

        For up to ten minutes, the deadline starts over while the dependency or the kubelet is down. Once the
        dependency is back, the manifest of a crashed server is written again.
        """
        trial, fallback = self.recorder.trial, self.recorder.fallback
        allowed = max(trial.options.startup_timeout_seconds, _MIN_STARTUP_SECONDS)
        in_all, counted = Stopwatch(self.clock), Stopwatch(self.clock)
        waited_for_dependency = False
        while True:
            self.live.expect(fallback)
            self.handover.while_falling_back()
            pod = self.swap.new_pod(trial, fallback)
            ready = (
                self.probe.check_ready(fallback.manifest)
                if pod
                else failed("the kubelet did not start its pod")
            )
            if ready.ok:
                return OK
            may_wait_longer = in_all.read() < _LONGEST_WAIT_SECONDS
            if may_wait_longer and not self.kubelet.is_running():
                counted.restart()
            elif may_wait_longer and self.circumstances.dependency_is_down(trial):
                counted.restart()
                waited_for_dependency = True
            elif pod and waited_for_dependency and not self.kubelet.processes([pod]):
                # Its crashes have earned it a back-off of up to five minutes, which a new pod does not have.
                self.live.write(trial, fallback, over=fallback)
                waited_for_dependency = False
            elif counted.read() >= allowed:
                if pod and pod.restarts:
                    return failed(ServerFailure.of_exit(fallback.program.name, pod.exit_log()).message)
                return ready
            self.clock.sleep(0.2)

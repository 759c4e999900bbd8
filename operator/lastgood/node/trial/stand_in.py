"""The stand-in: the last known good server on a spare port, which answers while the real one is replaced."""

from contextlib import suppress
from dataclasses import dataclass

from lastgood.api.node import Step
from lastgood.common.result import OK, Result
from lastgood.components.base import LogReader, ServerProbe, StandInPods
from lastgood.host import container_log, disk
from lastgood.host.clock import Clock, Stopwatch
from lastgood.host.kubelet import Kubelet
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.handover.server_observer import Servers
from lastgood.node.handover.steering import Steering
from lastgood.node.handover.steering_rules import Route, SteeringFailed
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Trial
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial import capacity, preconditions
from lastgood.node.trial.blame import ServerFailure

_MIN_START_SECONDS = 60
_CONFIG_SECONDS = 3  # it was started before the pre-flight, so it has come about as far
_RETURN_SECONDS = 30  # for the kubelet to restart it, and for it to get ready
_END_SECONDS = 5
# A server that is shutting down closes a connection whose first request has not arrived, with no answer.
# So it gets no new connection for this long before it is told to stop.
_HANDSHAKE_SECONDS = 1


class StandInUnavailable(Exception):
    """There can be no stand-in, for the reason given. `failure` says how it exited, if it did."""

    def __init__(self, why: str, failure: ServerFailure | None = None) -> None:
        super().__init__(why)
        self.failure = failure


@dataclass(frozen=True)
class StandInServer:
    layout: NodeLayout
    store: RevisionStore
    pods: StandInPods
    log: LogReader
    kubelet: Kubelet
    probe: ServerProbe
    steering: Steering
    clock: Clock

    def manifest(self, trial: Trial) -> Manifest:
        cpu_millis = capacity.requests(trial.free_cpu_millis).stand_in
        return self.pods.stand_in(self._good(trial), trial.id, self.layout.stand_in_port, cpu_millis)

    def exists(self) -> bool:
        return self.layout.trial_pod(TrialPod.STAND_IN).exists()

    def is_serving(self) -> bool:
        return self.steering.is_active()

    def check_memory(self, trial: Trial, *, beside_preflight: bool = False) -> Result:
        """Return whether the node has the memory for a stand-in. One that runs already has it."""
        if self.exists():
            return OK
        used = self.kubelet.memory_used(self.kubelet.pods(self._good(trial)))
        return capacity.check_memory(self.kubelet.memory_available(), used, beside_preflight=beside_preflight)

    def write_manifest(self, trial: Trial) -> None:
        """Write the stand-in's manifest unless it exists. Raises StandInUnavailable if the port is taken."""
        pod = self.manifest(trial)
        if not self.exists():
            if self.probe.listens(pod):
                raise StandInUnavailable(f"its port {self.layout.stand_in_port} is taken")
            disk.write(self.layout.trial_pod(TrialPod.STAND_IN), pod.dump(), vital=True)

    def has_accepted_config(self, trial: Trial) -> bool:
        """Return whether a stand-in has shown that the last known good flags and files are still valid.

        This waits up to three seconds for its log to say so.
        """
        if not self.exists():
            return False
        for _ in self.clock.ticks(_CONFIG_SECONDS):
            lines = self.kubelet.latest_log(self.manifest(trial))
            if container_log.last_error(lines):
                return False
            if self.log.has_accepted_config(lines):
                return True
        return False

    def start(self, trial: Trial) -> str:
        """Start the stand-in unless it runs, wait until it is ready, and steer to it.

        Returns its message for the status. Raises StandInUnavailable, and then leaves its pod for `stop`.
        """
        self.write_manifest(trial)
        self._wait_until_ready(trial)
        route = self.route(trial)
        try:
            self.steering.start(route, self._servers(trial))
        except SteeringFailed as error:
            raise StandInUnavailable(f"steering does not work: {error}") from None
        return "; ".join(
            filter(None, [f"used, on port {route.stand_in.port}", self.steering.uncovered(route)])
        )

    def adopt_steering(self, trial: Trial) -> None:
        self.steering.adopt(self.route(trial), self._servers(trial))

    def release_steering(self) -> None:
        self.steering.release()

    def steer_to_real_server(self, seconds: float) -> None:
        """Send new connections to the real server for about this long. Raises SteeringFailed."""
        self.steering.divert(seconds)

    def steer_back(self) -> None:
        """Send new connections to the stand-in again. Raises SteeringFailed."""
        self.steering.end_diversion()

    def wait_until_serving(self) -> None:
        """Wait until new connections have gone to the stand-in for so long that the old server may stop.

        Raises StandInUnavailable if they go elsewhere, and do not return soon.
        """
        serving = Stopwatch(self.clock)
        for _ in self.clock.ticks(_RETURN_SECONDS):
            if not self.is_serving():
                if self.steering.incidents().ended:
                    break
                serving.restart()
            elif serving.read() >= _HANDSHAKE_SECONDS:
                return
        raise StandInUnavailable(self.steering.incidents().lost or "it stopped answering")

    def wait_for_real_server(self, trial: Trial, seconds: float) -> bool:
        """Wait up to `seconds` for the real server, and return whether it got ready.

        The wait ends early once the stand-in has been unready for a minute. After a failure, time in which
        the dependency is down does not count towards that.
        """
        pod, last_useful = self.manifest(trial), 0.0
        for passed in self.clock.ticks(seconds, every=1):
            if self._real_is_ready():
                return True
            if self.probe.check_ready(pod).ok or (trial.reason and not self.probe.dependency_answers()):
                last_useful = passed
            elif passed - last_useful >= _MIN_START_SECONDS:
                break
        return False

    def stop(self, trial: Trial) -> None:
        """Steer back, let the last handshakes end, remove the stand-in's pod, and then the packet rules.

        A stand-in that does not finish its requests in time is killed.
        """
        was_serving = self.is_serving()
        self.steering.stop()
        if was_serving:
            self.clock.sleep_allowing_for_load(_HANDSHAKE_SECONDS)
        disk.remove(self.layout.trial_pod(TrialPod.STAND_IN))
        pods = self.kubelet.pods(self.manifest(trial))
        # A stand-in that is still starting has no clients, and ignores SIGTERM.
        seconds = trial.options.drain_seconds + _END_SECONDS if trial.steered else 1
        if all(self.kubelet.processes(pods) for _ in self.clock.ticks(seconds)):
            self.kubelet.kill(pods)
        self.steering.remove()

    def route(self, trial: Trial) -> Route:
        good, candidate = self._good(trial), self.store.folder(trial.candidate).manifest
        return Route(
            port=good.address.port,
            stand_in=self.manifest(trial).address,
            services=trial.services,
            bind_addresses=[good.bind_address, candidate.bind_address],
            # Steering tests the Service's address only before the swap. After it the Service may be empty,
            # Cilium then refuses the test connection, and a failed test would end steering for everyone.
            sole_endpoint=trial.sole_endpoint and trial.step is Step.STAND_IN,
        )

    def _good(self, trial: Trial) -> Manifest:
        return self.store.folder(trial.fallback).manifest

    def _servers(self, trial: Trial) -> Servers:
        pod = self.manifest(trial)
        return Servers(
            real_is_ready=self._real_is_ready,
            stand_in_is_ready=lambda: self.probe.check_ready(pod).ok,
            stand_in_pid=lambda: self.kubelet.pid(pod),
            kill_stand_in=lambda: self.kubelet.kill(self.kubelet.pods(pod)),
        )

    def _real_is_ready(self) -> bool:
        with suppress(UnsupportedManifest):
            return self.probe.check_ready(self.store.live()).ok
        return False

    def _wait_until_ready(self, trial: Trial) -> None:
        pod, seconds = self.manifest(trial), max(trial.options.startup_timeout_seconds, _MIN_START_SECONDS)
        baseline = trial.before or self.probe.inventory(self._good(trial))
        # A stand-in from before a reboot is restarted once, and that is no crash.
        allowed_restarts = max((started.restarts + 1 for started in self.kubelet.pods(pod)), default=0)
        health = OK
        for _ in self.clock.ticks(seconds, every=0.2):
            if (health := self.probe.check_ready(pod)).ok and (
                health := self.probe.check_complete(pod, baseline)
            ).ok:
                return
            for started in self.kubelet.pods(pod):
                crashed = started.restarts > allowed_restarts
                if crashed or not self.kubelet.processes([started]):
                    failure = ServerFailure.of_exit(
                        pod.program.name, started.exit_log() if crashed else started.log()
                    )
                    if crashed or preconditions.real_server_would_fail_too(failure, self.log):
                        raise StandInUnavailable(f"it did not start: {failure.message}", failure)
        raise StandInUnavailable(f"it was not ready within {seconds} s: {health.message}")

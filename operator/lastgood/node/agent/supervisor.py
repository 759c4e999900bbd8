"""Keeps a working monitor on a running trial, and renews steering while there is none."""

import logging
import uuid

from lastgood.api.node import Step
from lastgood.common.result import OK, Result, failed
from lastgood.host import disk
from lastgood.host.clock import Clock, Stopwatch
from lastgood.manifest import trial_pods, yaml_io
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.handover.steering_rules import SteeringFailed
from lastgood.node.layout import NodeLayout
from lastgood.node.store import heartbeat
from lastgood.node.store.heartbeat import Heartbeat
from lastgood.node.store.journal import Trial
from lastgood.node.trial import capacity
from lastgood.node.trial.decisions import BEFORE_SWAP
from lastgood.node.trial.stand_in import StandInServer

log = logging.getLogger(__name__)

_START_SECONDS = 30
# The kubelet restarts a dead monitor at once, but only once: then it waits for ten seconds and more.
_RESTART_SECONDS = 4
_HUNG_SECONDS = 10
_TAKE_OVER_SECONDS = 1.5
_GIVE_UP_SECONDS = 120


class MonitorSupervisor:
    def __init__(self, layout: NodeLayout, image: str, stand_in: StandInServer | None, clock: Clock) -> None:
        self._layout, self._image, self._stand_in, self._clock = layout, image, stand_in, clock
        self._silence: Stopwatch | None = None  # since the monitor was launched, or last seen to work
        self._unlocked: Stopwatch | None = None  # since any monitor held the journal's lock
        self._starting = True
        self._heartbeat: Heartbeat | None = None
        self._steers = False

    def launch_first(self, trial: Trial) -> None:
        self._unlocked = Stopwatch(self._clock)
        self._launch(trial)

    def watch_heartbeat(self, trial: Trial) -> None:
        """Take over steering from a monitor that holds the lock but hangs, and then replace that monitor.

        One of an earlier release has no heartbeat, and is left alone.
        """
        self._unlocked = None
        latest = heartbeat.read(self._layout.heartbeat)
        if latest is None or latest != self._heartbeat or self._silence is None:
            self._silence, self._starting, self._heartbeat = Stopwatch(self._clock), False, latest
            self.release_steering()
        else:
            self._step_in(trial, self._silence, _HUNG_SECONDS, "the monitor hangs")

    def ensure_monitor(self, trial: Trial) -> Result:
        """Get a monitor for a trial whose lock nobody holds, and renew steering meanwhile.

        Returns a failure if the trial must end, which is possible only before the swap.
        """
        self._unlocked = self._unlocked or Stopwatch(self._clock)
        has_manifest = self._layout.trial_pod(TrialPod.MONITOR).exists()
        if trial.step in BEFORE_SWAP and not has_manifest:
            # `kubeadm reset` removes it, and the node may be in another cluster by now.
            return failed("its monitor's manifest is gone")
        if trial.step is Step.PREFLIGHT and self._unlocked.read() >= _GIVE_UP_SECONDS:
            return failed(f"the monitor did not run within {_GIVE_UP_SECONDS} s; see its pod in kube-system")
        self._silence = self._silence or Stopwatch(self._clock)
        if has_manifest:
            self._step_in(trial, self._silence, _RESTART_SECONDS, "the trial has no monitor")
        else:
            log.warning("the trial's monitor was removed; starting another")
            self._launch(trial)
        return OK

    def release_steering(self) -> None:
        """Stop renewing the packet rules, and leave them to a monitor or to the clean-up."""
        if self._stand_in and self._steers:
            self._stand_in.release_steering()
            self._steers = False

    def _launch(self, trial: Trial) -> None:
        """Start a monitor. The kubelet ends any earlier one, also if it hangs."""
        layout = self._layout
        pod = trial_pods.monitor(
            uuid.uuid4().hex,
            self._image,
            layout.environment(),
            writes=[str(layout.manifests), str(layout.home)],
            reads=[str(layout.pod_logs_dir), str(layout.kubelet_pods)],
            cpu_millis=capacity.requests(trial.free_cpu_millis).monitor,
        )
        heartbeat.expect(layout.heartbeat)
        self._silence, self._starting = Stopwatch(self._clock), True
        self._heartbeat = heartbeat.read(layout.heartbeat)
        disk.write(layout.trial_pod(TrialPod.MONITOR), yaml_io.dump(pod), vital=True)

    def _step_in(self, trial: Trial, silence: Stopwatch, allowed_seconds: float, why: str) -> None:
        silent = silence.read()
        if silent >= _TAKE_OVER_SECONDS:
            self._steer(trial)
        if silent >= (_START_SECONDS if self._starting else allowed_seconds):
            log.warning("%s; starting another", why)
            self._launch(trial)

    def _steer(self, trial: Trial) -> None:
        if not (self._stand_in and trial.steered and self._stand_in.exists()):
            self.release_steering()
        elif not self._steers:
            log.warning("the monitor is silent; the agent keeps clients on the stand-in")
            self._steers = True
            try:
                self._stand_in.adopt_steering(trial)
            except SteeringFailed as error:
                log.warning("the agent cannot steer: %s", error)

"""Sees to it that a running trial has a monitor that works, and keeps steering while it has none."""

import logging
import uuid

from lastgood.host import disk
from lastgood.host.clock import Stopwatch
from lastgood.manifest import trial_pods, yaml_io
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.handover.nft_steering import SteeringFailed
from lastgood.node.site import Site
from lastgood.node.store import heartbeat
from lastgood.node.store.heartbeat import Heartbeat
from lastgood.node.store.journal import Trial
from lastgood.node.trial import capacity, stand_in

log = logging.getLogger(__name__)

_START_SECONDS = 30
# The kubelet restarts a dead monitor at once, but only once: then it waits for ten seconds and more.
_RESTART_SECONDS = 4
_HUNG_SECONDS = 10
_TAKE_OVER_SECONDS = 1.5


class MonitorSupervisor:
    def __init__(self, image: str) -> None:
        self._image = image
        self._silence: Stopwatch | None = None  # since the monitor was launched, or last seen to work
        self._starting = True
        self._beat: Heartbeat | None = None
        self._steers = False

    def launch(self, site: Site, trial: Trial) -> None:
        """Start a monitor. The kubelet ends any earlier one, also if it hangs."""
        layout = site.layout
        pod = trial_pods.monitor(
            uuid.uuid4().hex,
            self._image,
            layout.environment(),
            writes=[str(layout.manifests), str(layout.home)],
            reads=[str(layout.pod_logs_dir), str(layout.kubelet_pods)],
            cpu_millis=capacity.requests(trial.free_cpu_millis).monitor,
        )
        heartbeat.expect(layout.heartbeat)
        self._silence, self._starting, self._beat = (
            Stopwatch(site.clock),
            True,
            heartbeat.read(layout.heartbeat),
        )
        disk.write(layout.trial_pod(TrialPod.MONITOR), yaml_io.dump(pod), vital=True)

    def saw_monitor(self, site: Site, trial: Trial) -> None:
        """Look at a monitor that holds the lock. An earlier release's has no heartbeat, and is trusted."""
        beat = heartbeat.read(site.layout.heartbeat)
        if beat is None or beat != self._beat or self._silence is None:
            self._silence, self._starting, self._beat = Stopwatch(site.clock), False, beat
            self.stop_steering(site)
        else:
            self._step_in(site, trial, self._silence, _HUNG_SECONDS, "the monitor hangs")

    def missed_monitor(self, site: Site, trial: Trial) -> None:
        """Look after a running trial whose lock nobody holds."""
        self._silence = self._silence or Stopwatch(site.clock)
        if site.layout.trial_pod(TrialPod.MONITOR).exists():
            self._step_in(site, trial, self._silence, _RESTART_SECONDS, "the trial has no monitor")
        else:
            log.warning("the trial's monitor was removed; starting another")
            self.launch(site, trial)

    def stop_steering(self, site: Site) -> None:
        """Leave the rules to a monitor, or to the clean-up."""
        if self._steers:
            site.steering.release()
            self._steers = False

    def _step_in(self, site: Site, trial: Trial, silence: Stopwatch, patience: float, why: str) -> None:
        silent = silence.read()
        if silent >= _TAKE_OVER_SECONDS:
            self._steer(site, trial)
        if silent >= (_START_SECONDS if self._starting else patience):
            log.warning("%s; starting another", why)
            self.launch(site, trial)

    def _steer(self, site: Site, trial: Trial) -> None:
        if not (trial.steered and stand_in.is_there(site)):
            self.stop_steering(site)
        elif not self._steers:
            log.warning("the monitor is silent; the agent keeps clients on the stand-in")
            self._steers = True
            try:
                site.steering.adopt(stand_in.route(site, trial), stand_in.servers(site, trial))
            except SteeringFailed as error:
                log.warning("the agent cannot steer: %s", error)

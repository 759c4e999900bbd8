"""The files, pods and packet rules that a trial puts on the node, and their removal."""

from dataclasses import dataclass

from lastgood.api.components import API_SERVER
from lastgood.host import disk
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.handover.steering import Steering
from lastgood.node.layout import NodeLayout


@dataclass(frozen=True)
class Leftovers:
    layout: NodeLayout
    steering: Steering

    def exist(self) -> bool:
        layout = self.layout
        return any(
            p.exists() for p in (layout.monitor_config, layout.heartbeat, *map(layout.trial_pod, TrialPod))
        )

    def remove(self) -> None:
        """Remove them all. The monitor's pod goes last, so that it can repeat this after a crash."""
        self.steering.remove()
        if not other_trial(self.layout):  # all components share that folder
            disk.release(self.layout.manifests)
        disk.release(self.layout.home)
        disk.remove(self.layout.monitor_config)
        self.layout.heartbeat.unlink(missing_ok=True)
        for pod in (TrialPod.PREFLIGHT, TrialPod.STAND_IN, TrialPod.MONITOR):
            disk.remove(self.layout.trial_pod(pod))


def other_trial(layout: NodeLayout) -> str:
    """Return the name of another component that is in a trial on this node, or an empty string."""
    return next((name for name, monitor in layout.other_monitors.items() if monitor.exists()), "")


def trial_to_wait_for(layout: NodeLayout) -> str:
    """Return `other_trial`, unless this is the API server: nothing may delay its repair."""
    return "" if layout.component == API_SERVER.name else other_trial(layout)

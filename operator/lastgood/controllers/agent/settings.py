"""The agent's settings, other than the node's paths and ports. Each field is a LASTGOOD_* variable."""

from lastgood.common.environment import Seconds, Switch
from lastgood.controllers.runtime.settings import ProcessSettings
from lastgood.manifest.drift import DriftTimeouts


class AgentSettings(ProcessSettings, frozen=True):
    service_account: str
    image: str
    """lastgood's own image, in which the agent starts the monitor."""
    gate: Switch = True
    drift_ready_seconds: Seconds = DriftTimeouts.ready_seconds
    drift_rollback_seconds: Seconds = DriftTimeouts.rollback_seconds
    drift_restore: Switch = DriftTimeouts.restore

    @property
    def drift_timeouts(self) -> DriftTimeouts:
        return DriftTimeouts(
            ready_seconds=self.drift_ready_seconds,
            rollback_seconds=self.drift_rollback_seconds,
            restore=self.drift_restore,
        )

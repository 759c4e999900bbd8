"""The operator's settings. The chart passes each field as a LASTGOOD_* variable."""

from pydantic import BaseModel, PositiveInt

from lastgood.common.environment import Port, Switch
from lastgood.controllers.runtime.settings import ProcessSettings


class OperatorSettings(ProcessSettings, frozen=True):
    rollout: Switch = True
    """False in a coverage-only install, which has no agents and no rights to the rollout's resources."""
    guards: Switch = True
    restart_controller_manager: Switch = True
    """Whether the operator may restart kube-controller-manager in order to lift a guard."""
    kubernetes_dir: str = "/etc/kubernetes"
    """The nodes' folder, for the commands in a status."""
    auto_renew: Switch = False
    renew_before_days: PositiveInt = 30
    pod_uid: str = ""
    metrics_address: str = ""
    """Where to serve metrics. If it is empty, none are served."""


class MetricsSettings(BaseModel, frozen=True):
    """What is required only if metrics are served."""

    metrics_port: Port

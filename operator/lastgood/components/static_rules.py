"""Each component's program and rules, for the command line, which may import nothing that touches a node."""

from collections.abc import Mapping
from typing import Protocol

from lastgood.api.config import ConfigWarning
from lastgood.api.node import KeyRecord, SharedSettings
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.components.apiserver.rules import evaluate
from lastgood.components.controller_manager.program import KUBE_CONTROLLER_MANAGER
from lastgood.components.controller_manager.rules import ControllerManagerRules
from lastgood.components.scheduler.program import KUBE_SCHEDULER
from lastgood.components.scheduler.rules import SchedulerRules
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.placement import Placement
from lastgood.manifest.risk import RuleRefusal


class StaticRules(Protocol):
    """Judges a change from its flags and files. Pure."""

    def refusals(
        self,
        running: EffectiveConfig,
        candidate: EffectiveConfig,
        fleet: Mapping[str, KeyRecord],
        change: str,
    ) -> list[RuleRefusal]: ...

    def shared_settings(self, config: EffectiveConfig, /) -> SharedSettings: ...

    def warnings(self, server: Placement) -> list[ConfigWarning]: ...


PROGRAMS = {each.name: each for each in (KUBE_APISERVER, KUBE_CONTROLLER_MANAGER, KUBE_SCHEDULER)}
RULES: Mapping[str, StaticRules] = {
    KUBE_APISERVER.name: evaluate,
    KUBE_CONTROLLER_MANAGER.name: ControllerManagerRules(),
    KUBE_SCHEDULER.name: SchedulerRules(),
}

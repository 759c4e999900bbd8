"""The components that lastgood manages, and the three kinds of resource that each of them has.

Each component has kinds of its own, and not a field in shared ones. An older agent would ignore such a field,
and put a scheduler's flags on kube-apiserver.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from lastgood.api.config import APIServerConfig, ComponentConfig, ControllerManagerConfig, SchedulerConfig
from lastgood.api.node import APIServerNode, ComponentNode, ControllerManagerNode, SchedulerNode
from lastgood.api.revision import (
    APIServerRevision,
    ComponentRevision,
    ControllerManagerRevision,
    SchedulerRevision,
    revision_name,
)


@dataclass(frozen=True)
class ComponentKinds:
    name: str
    """The name of the component's program, such as kube-scheduler."""
    config: type[ComponentConfig]
    revision: type[ComponentRevision]
    node: type[ComponentNode]
    elects_leader: bool
    """True if only one instance works at a time. Such a component is managed only if it has a config."""

    @property
    def short_name(self) -> str:
        return self.name.removeprefix("kube-")

    @property
    def instance(self) -> str:
        """Return what a message calls the component on one node, as in "the server on cp1 is not ready"."""
        return self.name if self.elects_leader else "the server"

    def command(self, verb: str) -> str:
        """Return a command for this component, as a message suggests it."""
        return f"lastgood {verb} --component {self.short_name}" if self.elects_leader else f"lastgood {verb}"

    def secret_name(self, number: int) -> str:
        """Return the name of the Secret that holds a revision's files."""
        return f"{self.short_name}-{revision_name(number)}" if self.elects_leader else revision_name(number)


API_SERVER = ComponentKinds(
    "kube-apiserver", APIServerConfig, APIServerRevision, APIServerNode, elects_leader=False
)
CONTROLLER_MANAGER = ComponentKinds(
    "kube-controller-manager",
    ControllerManagerConfig,
    ControllerManagerRevision,
    ControllerManagerNode,
    elects_leader=True,
)
SCHEDULER = ComponentKinds(
    "kube-scheduler", SchedulerConfig, SchedulerRevision, SchedulerNode, elects_leader=True
)

COMPONENT_KINDS: Mapping[str, ComponentKinds] = {
    each.name: each for each in (API_SERVER, CONTROLLER_MANAGER, SCHEDULER)
}

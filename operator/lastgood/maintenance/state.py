"""The state from which a maintenance is decided, and the tasks that a request consists of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from lastgood.api.components import API_SERVER, COMPONENT_KINDS
from lastgood.api.config import ComponentConfig, ConfigSpec
from lastgood.api.maintenance import (
    ControlPlaneMaintenance,
    MaintenanceSpec,
    Operation,
    Task,
    TaskRef,
    TaskState,
)
from lastgood.api.node_certificates import NodeCertificates
from lastgood.maintenance.due import Calendar
from lastgood.maintenance.ejection import Ejection
from lastgood.rollout.state import Fleet, Node


def tasks_of(request: ControlPlaneMaintenance, node_names: Sequence[str]) -> list[Task]:
    """Return the request's tasks as they stand, or new ones if it has only just been seen."""
    return request.status.tasks if request.is_observed else _planned(request.spec, node_names)


def _planned(spec: MaintenanceSpec, node_names: Sequence[str]) -> list[Task]:
    """Return the tasks, node by node. Whether a restart must follow a renewal shows only after that."""
    if spec.eject:
        return _of_eject(node_names)
    renewal = [(Operation.RENEW, "")] if spec.renew_certificates else []
    restarts = [(Operation.RESTART, name) for name in COMPONENT_KINDS if renewal or name in spec.restart]
    return [
        Task(node_name=node, operation=operation, component=component)
        for node in dict.fromkeys(spec.nodes or node_names)
        for operation, component in (*renewal, *restarts)
    ]


def _of_eject(node_names: Sequence[str]) -> list[Task]:
    """Return the tasks of an eject. A copy fails if kubeadm would not render the same, so all go first."""
    return [
        *(Task(node_name=node, operation=Operation.COPY) for node in node_names),
        *(
            Task(node_name=node, operation=Operation.MOVE, component=component)
            for node in node_names
            for component in COMPONENT_KINDS
        ),
        Task(node_name="", operation=Operation.UPLOAD),
        *(Task(node_name=node, operation=Operation.VERIFY) for node in node_names),
    ]


def component_of(task: Task) -> str:
    """Return the component whose node resource gets the task. kube-apiserver's stands for the whole node."""
    return task.component or API_SERVER.name


def components_needed(tasks: Sequence[Task]) -> set[str]:
    return {component_of(each) for each in tasks if each.state is TaskState.PENDING}


@dataclass(frozen=True)
class Maintenance:
    request: ControlPlaneMaintenance
    fleets: Mapping[str, Fleet]
    """By component."""
    configs: Mapping[str, ComponentConfig]
    """By component, for those that have one. Its options and declared checks apply to the restarts."""
    calendar: Calendar
    ejection: Ejection | None = None
    """Set if the request is an eject."""
    desired_version: str = ""

    @property
    def servers(self) -> Fleet:
        return self.fleets[API_SERVER.name]

    @cached_property
    def tasks(self) -> list[Task]:
        return tasks_of(self.request, [node.name for node in self.servers.nodes])

    def id_of(self, position: int) -> str:
        return f"{self.request.metadata.uid}/{self.request.metadata.generation}/{position}"

    def ref(self, position: int) -> TaskRef:
        task = self.tasks[position]
        certificates = self.certificates_on(task.node_name) if self.request.spec.only_if_due else None
        due = self.calendar.to_renew(certificates) if certificates else []
        return TaskRef(id=self.id_of(position), operation=task.operation, due=[each.name for each in due])

    def fleet_of(self, task: Task) -> Fleet:
        return self.fleets[component_of(task)]

    def node_of(self, task: Task) -> Node | None:
        return next((node for node in self.fleet_of(task).nodes if node.name == task.node_name), None)

    def certificates_on(self, node_name: str) -> NodeCertificates | None:
        return next((node.status.certificates for node in self.servers.nodes if node.name == node_name), None)

    def spec_of(self, task: Task) -> ConfigSpec:
        config = self.configs.get(task.component)
        return config.spec if config else ConfigSpec()

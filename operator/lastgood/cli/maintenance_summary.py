"""The state of a maintenance as the command line shows it: one word, a table of tasks, or JSON."""

from dataclasses import dataclass
from typing import Any

from rich.text import Text

from lastgood.api.base import Condition
from lastgood.api.maintenance import ControlPlaneMaintenance, Operation, Task, TaskState
from lastgood.cli.output import table
from lastgood.cli.states import ConditionSummary, current_conditions
from lastgood.maintenance.status import describe

_OBJECTS = {
    Operation.RENEW: "certificates",
    Operation.COPY: "files",
    Operation.UPLOAD: "kubeadm-config",
    Operation.VERIFY: "manifests",
}


@dataclass(frozen=True)
class MaintenanceSummary(ConditionSummary):
    request: ControlPlaneMaintenance

    @property
    def _conditions(self) -> dict[str, Condition]:
        return current_conditions(self.request.metadata, self.request.status)

    @property
    def _tasks(self) -> list[Task]:
        return self.request.status.tasks if self.request.is_observed else []

    def page(self) -> Text:
        rows = (
            [
                each.node_name or "-",
                each.operation,
                each.component or _OBJECTS.get(each.operation, ""),
                each.state,
            ]
            for each in self._tasks
        )
        tasks = [table(["NODE", "TASK", "OF", "STATE"], rows)] if self._tasks else []
        return Text("\n\n").join([*tasks, self.headline])

    def wire(self) -> dict[str, Any]:
        """Return the document that `-o json` prints."""
        tasks = [each.wire() for each in self._tasks]
        return {"state": self.state, "reason": self.reason, "message": self.message, "tasks": tasks}

    def ended_trials(self) -> list[str]:
        return [describe(each) for each in self._tasks if each.state in (TaskState.DONE, TaskState.FAILED)]

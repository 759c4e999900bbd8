"""The state of a renewal or a restart as the command line shows it: one word, a table of tasks, or JSON."""

from dataclasses import dataclass
from typing import Any

from rich.text import Text

from lastgood.api.base import Condition
from lastgood.api.maintenance import ControlPlaneMaintenance, Task, TaskState
from lastgood.cli.outcome import Exit
from lastgood.cli.output import table
from lastgood.cli.states import NOT_OBSERVED, RolloutState, current_conditions, exit_of, headline, state_of
from lastgood.maintenance.status import describe


@dataclass(frozen=True)
class MaintenanceSummary:
    request: ControlPlaneMaintenance

    @property
    def _conditions(self) -> dict[str, Condition]:
        return current_conditions(self.request.metadata, self.request.status)

    @property
    def _tasks(self) -> list[Task]:
        return self.request.status.tasks if self.request.is_observed else []

    @property
    def state(self) -> RolloutState:
        return state_of(self._conditions)

    @property
    def message(self) -> str:
        return ready.message if (ready := self._conditions.get("Ready")) else NOT_OBSERVED

    @property
    def exit(self) -> Exit:
        return exit_of(self.state)

    @property
    def headline(self) -> Text:
        return headline(self.state, self.message)

    def page(self) -> Text:
        rows = (
            [each.node_name, each.operation, each.component or "certificates", each.state]
            for each in self._tasks
        )
        tasks = [table(["NODE", "TASK", "OF", "STATE"], rows)] if self._tasks else []
        return Text("\n\n").join([*tasks, self.headline])

    def wire(self) -> dict[str, Any]:
        """Return the document that `-o json` prints."""
        reason = ready.reason if (ready := self._conditions.get("Ready")) else ""
        tasks = [each.wire() for each in self._tasks]
        return {"state": self.state, "reason": reason, "message": self.message, "tasks": tasks}

    def ended_trials(self) -> list[str]:
        return [describe(each) for each in self._tasks if each.state in (TaskState.DONE, TaskState.FAILED)]

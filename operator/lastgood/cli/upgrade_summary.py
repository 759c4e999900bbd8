"""The state of an upgrade as `lastgood upgrade` shows it: one word, a table of instances, or JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rich.text import Text

from lastgood.api.base import Condition
from lastgood.api.version import ControlPlaneVersion
from lastgood.cli.output import Cell, table
from lastgood.cli.states import (
    ConditionSummary,
    RolloutState,
    current_conditions,
)
from lastgood.common.text import sentences
from lastgood.rollout import measured
from lastgood.rollout.state import Fleet
from lastgood.upgrade.state import Instance, instances_of


@dataclass(frozen=True)
class UpgradeSummary(ConditionSummary):
    """The ControlPlaneVersion and the instances, as they were read at one moment."""

    desired: ControlPlaneVersion | None
    fleets: Sequence[Fleet]

    @property
    def instances(self) -> list[Instance]:
        return instances_of(self.fleets)

    @property
    def _conditions(self) -> dict[str, Condition]:
        desired = self.desired
        return current_conditions(desired.metadata, desired.status) if desired else {}

    @property
    def state(self) -> RolloutState:
        return super().state if self.desired else RolloutState.UNCONFIGURED

    @property
    def message(self) -> str:
        if not self.desired:
            return "there is no ControlPlaneVersion; `lastgood upgrade VERSION` creates it"
        return super().message

    def page(self) -> Text:
        """Return the table of instances, their last trials, the warnings, the state, and what remains."""
        titles = ["COMPONENT", "NODE", "READY", "VERSION", "EMULATING", "TRYING", "STEP"]
        found = self.desired.status.warnings if self.desired else []
        remarks = [
            *map(Text, self.ended_trials()),
            *(Text(f"Warning {each.reason}: {each.message}", "yellow") for each in found),
        ]
        paragraphs = [table(titles, map(_row, self.instances)), Text("\n").join(remarks), self.headline]
        return Text("\n\n").join([*filter(None, paragraphs), *self._remaining()])

    def wire(self) -> dict[str, Any]:
        """Return the document that `-o json` prints."""
        shown = {
            "version",
            "emulated_version",
            "rollback_version",
            "instances",
            "warnings",
            "remaining_steps",
        }
        status = self.desired.status.model_dump(mode="json", include=shown) if self.desired else {}
        desired = {"desiredVersion": self.desired.spec.version} if self.desired else {}
        return {"state": self.state, "reason": self.reason, "message": self.message, **desired, **status}

    def ended_trials(self) -> list[str]:
        """Return a line for each instance whose last trial was of another version."""
        trials = ((each, measured.ended_trial(each.node)) for each in self.instances)
        return [
            sentences(
                f"Trial of {trial.version} for {each}: {trial.outcome}",
                measured.describe(trial, each.fleet.component),
            )
            for each, trial in trials
            if trial and trial.version and trial.outcome != "Unchanged"
        ]

    def _remaining(self) -> Iterator[Text]:
        steps = (
            self.desired.status.remaining_steps if self.desired and self.state is RolloutState.READY else []
        )
        for number, step in enumerate(steps, 1):
            title = Text.assemble(
                (f"Left to do, {number} of {len(steps)}: {step.name}. ", "bold"), step.message
            )
            yield Text("\n").join([title, *(Text(f"    {command}") for command in step.commands)])


def _row(instance: Instance) -> list[Cell]:
    node, change = instance.node, instance.node.version_change
    ready = "yes" if node.status.ready else "stand-in" if node.status.stood_in_for else "no"
    ready = ready if instance.fleet.live(node) else "unknown"
    return [
        instance.component,
        node.name,
        Text(ready, "green" if ready == "yes" else "yellow"),
        instance.version.binary,
        instance.version.emulated or "-",
        change.after.binary if change else "-",
        (node.running.step if node.running else "Asked") if change else "-",
    ]

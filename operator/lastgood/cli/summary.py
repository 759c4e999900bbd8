"""The state of a rollout as `lastgood status` shows it: one word, a table of nodes, or JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rich.text import Text

from lastgood.api.base import Condition, now
from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.config import ComponentConfig, ConfigWarning
from lastgood.api.node import DriftState, Target, TrialReport
from lastgood.cli.output import Cell, format_time, section_title, table
from lastgood.cli.states import (
    ConditionSummary,
    RolloutState,
    current_conditions,
)
from lastgood.cli.upgrade_summary import UpgradeSummary
from lastgood.rollout import explain, lock_outs, measured, verdicts, warnings
from lastgood.rollout.state import Fleet, Node


@dataclass(frozen=True)
class RolloutSummary(ConditionSummary):
    """A component's config and nodes, as they were read at one moment."""

    config: ComponentConfig | None
    nodes: Sequence[Node]
    component: ComponentKinds = API_SERVER
    others: Sequence["RolloutSummary"] = ()
    """Other components to show below this one. They have no part in its state."""
    upgrade: UpgradeSummary | None = None
    """The ControlPlaneVersion, to show in one line. It has no part in the state either."""
    unread: Sequence[str] = ()
    """Why another component could not be read, for each of which that is so."""

    @property
    def _conditions(self) -> dict[str, Condition]:
        return current_conditions(self.config.metadata, self.config.status) if self.config else {}

    @property
    def state(self) -> RolloutState:
        return super().state if self.config else RolloutState.UNCONFIGURED

    @property
    def message(self) -> str:
        if not self.config:
            return f"there is no {self.component.config.__name__}, so the nodes stay as they are"
        return super().message

    @property
    def revision(self) -> int:
        return self.config.status.latest_available_revision if self.config else 0

    def page(self) -> Text:
        """Return the table of nodes, the remarks on them, and the state. The other components follow."""
        remarks = [Text(remark) for node in self.nodes for remark in self._remarks(node)]
        remarks += [Text(line, "yellow") for line in warnings.lines(self._warnings)]
        paragraphs = [self._table(), Text("\n").join(remarks), self.headline]
        paragraphs += [section_title(other.component.name) + "\n" + other.page() for other in self.others]
        paragraphs += [section_title("upgrade") + "\n" + self.upgrade.headline] if self.upgrade else []
        return Text("\n\n").join(filter(None, paragraphs))

    def wire(self) -> dict[str, Any]:
        """Return the document that `-o json` prints."""
        label = {} if self.component is API_SERVER else {"component": self.component.name}
        others = {"components": [other.wire() for other in self.others]} if self.others else {}
        return {
            **label,
            "state": self.state,
            "reason": self.reason,
            "message": self.message,
            "latestRevision": self.revision,
            "paused": bool(self.config and self.config.spec.rollout.paused),
            "warnings": [warning.wire() for warning in warnings.merged(self._warnings)],
            "nodes": list(map(self._node_wire, self.nodes)),
            **others,
            **({"upgrade": self.upgrade.wire()} if self.upgrade else {}),
        }

    def ended_trials(self) -> list[str]:
        """Return a line about the last trial of each node that is not in a trial now."""
        return [line for node in self.nodes if (line := self._ended_trial(node))]

    @property
    def _warnings(self) -> dict[str, list[ConfigWarning]]:
        accepted = self.config.spec.accept_risks if self.config else []
        return {node.name: lock_outs.unaccepted_warnings(node.status, accepted) for node in self.nodes}

    def _node_wire(self, node: Node) -> dict[str, Any]:
        shown = {"ready", "current", "trial", "last_failure", "hold", "drift", "clients"}
        if measured.restart_risks(node.status) is not None:
            shown.add("restart_risks")
        shown |= {"warnings"} & node.status.model_fields_set  # an older agent does not look for any
        status = node.status.model_dump(mode="json", include=shown, exclude_none=True)
        if self.component.elects_leader:
            status["leader"] = self._leads(node)
        return {"name": node.name, "reporting": not self._why_not_reporting(node)} | status

    def _why_not_reporting(self, node: Node) -> str:
        return explain.check_reporting(Fleet(self.nodes, (), now(), component=self.component), node).message

    def _leads(self, node: Node) -> bool:
        # The last report of a node that has died would go on naming it as the leader.
        return node.status.leader is not None and not self._why_not_reporting(node)

    def _table(self) -> Text:
        titles = ["NODE", "READY", "REVISION", "TRYING", "STEP", "OUTCOME"]
        if not self.component.elects_leader:
            return table(titles, map(self._row, self.nodes))
        rows = ([*self._row(node), "yes" if self._leads(node) else "-"] for node in self.nodes)
        return table([*titles, "LEADER"], rows)

    def _row(self, node: Node) -> list[Cell]:
        ready = "yes" if node.status.ready else "stand-in" if node.status.stood_in_for else "no"
        ready = "unknown" if self._why_not_reporting(node) else ready
        trying, last = node.running or node.pending, None if node.pending else node.status.trial
        return [
            node.name,
            Text(ready, "green" if ready == "yes" else "yellow"),
            str(node.current_number or "-"),
            _tried(trying) if trying else "-",
            node.running.step if node.running else "Asked" if trying else "-",
            (last and last.outcome) or "-",
        ]

    def _remarks(self, node: Node) -> Iterator[str]:
        """Yield the lines about a node that go below the table: holds, risks, drift and errors."""
        yield from filter(None, (self._why_not_reporting(node), explain.check_no_hold(node).message))
        if risk := explain.restart_risk(node.name, node.status.restart_risks, self.component):
            yield f"Degraded: {risk}"
        yield from filter(None, (self._ended_trial(node), self._outage_so_far(node)))
        drift, failure = node.status.drift, node.status.last_failure
        if drift and drift.state is not DriftState.WAITING:  # waiting drift is shown above, as the hold
            yield f"Last drift on {node.name}, {format_time(drift.since)}: {drift.message}"
        if failure and (error := verdicts.failure_message(node.name, failure)) not in self.message:
            if failure.revision.number >= node.current_number:
                yield f"Last error, {format_time(failure.time)}: {error}"
            elif self.state is not RolloutState.PROGRESSING:
                yield f"Last error, {format_time(failure.time)}, since fixed: {error}"

    def _ended_trial(self, node: Node) -> str | None:
        trial = measured.ended_trial(node)
        if trial is None:
            return None
        which = f"Trial of {measured.subject(trial)} on {node.name}, {format_time(trial.end_time)}"
        return f"{which}: {trial.outcome}. {measured.describe(trial, self.component)}"

    def _outage_so_far(self, node: Node) -> str | None:
        availability = node.running.availability if node.running else None
        if not availability or not availability.unavailable_seconds:
            return None
        what = "there has been no leader" if self.component.elects_leader else "clients have got no answer"
        outage = measured.seconds(availability.unavailable_seconds)
        return f"In the running trial on {node.name}, {what} for {outage} so far."


def _tried(trying: Target | TrialReport) -> str:
    if trying.task:
        return trying.task.operation
    return trying.version.after.binary if trying.version else str(trying.revision.number)

"""The one word for where a rollout, an upgrade or a maintenance stands, and its exit status."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import StrEnum

from rich.text import Text

from lastgood.api.base import Condition, Metadata
from lastgood.api.config import ConfigStatus
from lastgood.api.maintenance import MaintenanceStatus
from lastgood.api.version import VersionStatus
from lastgood.cli.outcome import Exit
from lastgood.rollout.steps import Reason


class RolloutState(StrEnum):
    READY = "Ready"
    STALLED = "Stalled"
    PROGRESSING = "Progressing"
    PAUSED = "Paused"
    UNCONFIGURED = "Unconfigured"


NOT_OBSERVED = "waiting for the operator to see the spec; if this lasts, check that its pod is running"
_EXITS = {
    RolloutState.STALLED: Exit.NO,
    RolloutState.PROGRESSING: Exit.PENDING,
    RolloutState.PAUSED: Exit.PENDING,
}
_STYLES = {Exit.OK: "bold green", Exit.NO: "bold red", Exit.PENDING: "bold yellow"}


def current_conditions(
    metadata: Metadata, status: ConfigStatus | VersionStatus | MaintenanceStatus
) -> dict[str, Condition]:
    """Return the conditions by type, or none if the status is about an older spec."""
    is_current = status.observed_generation == metadata.generation
    return {each.type: each for each in status.conditions if is_current}


def state_of(conditions: Mapping[str, Condition]) -> RolloutState:
    for state in (RolloutState.READY, RolloutState.STALLED):
        if (found := conditions.get(state)) and found.status == "True":
            return state
    ready = conditions.get(RolloutState.READY)
    is_paused = ready and ready.reason in (Reason.PAUSED, Reason.CLIENTS_LOCKED_OUT)
    return RolloutState.PAUSED if is_paused else RolloutState.PROGRESSING


def exit_of(state: RolloutState) -> Exit:
    return _EXITS.get(state, Exit.OK)


def headline(state: RolloutState, message: str) -> Text:
    return Text.assemble((state, _STYLES[exit_of(state)]), f": {message}")


class ConditionSummary(ABC):
    """What the summaries of a rollout, an upgrade and a maintenance derive from their conditions."""

    @property
    @abstractmethod
    def _conditions(self) -> Mapping[str, Condition]:
        """Return the conditions of the current spec, by type."""

    @property
    def state(self) -> RolloutState:
        return state_of(self._conditions)

    @property
    def reason(self) -> str:
        return ready.reason if (ready := self._conditions.get("Ready")) else ""

    @property
    def message(self) -> str:
        return ready.message if (ready := self._conditions.get("Ready")) else NOT_OBSERVED

    @property
    def exit(self) -> Exit:
        return exit_of(self.state)

    @property
    def headline(self) -> Text:
        return headline(self.state, self.message)

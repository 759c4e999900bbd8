"""Looks every few seconds for reasons why the running server could not start again."""

from dataclasses import dataclass, field

from lastgood.components.base import Inputs
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.manifest.pod import Manifest
from lastgood.node.agent.restartability import RestartRisk, restart_risks
from lastgood.node.store.revisions import RevisionStore

_EVERY_SECONDS, _CONFIRM_SECONDS = 5, 1


@dataclass
class RestartRiskWatcher:
    store: RevisionStore
    host: HostFiles
    inputs: Inputs
    clock: Clock
    confirmed: list[str] = field(default_factory=list, init=False)
    """The risks that were found twice in a row. A file that is being replaced is missing only once."""
    _suspected: list[str] = field(default_factory=list, init=False)
    _due: float = field(default=0, init=False)

    def find(self, server: Manifest) -> list[RestartRisk]:
        return restart_risks(self.host, self.inputs, server, self.store.files_of(server))

    def poll(self, server: Manifest | None) -> None:
        if (now := self.clock.uptime()) < self._due:
            return
        found = [risk.message for risk in self.find(server)] if server else []
        self.confirmed = [risk for risk in found if risk in self._suspected]
        self._suspected = found
        self._due = now + (_EVERY_SECONDS if found == self.confirmed else _CONFIRM_SECONDS)

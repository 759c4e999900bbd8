"""What differs in a trial between a server, which has a stand-in, and a component with a leader."""

from typing import NamedTuple, Protocol

from lastgood.api.node import CheckReport
from lastgood.node.store.journal import Trial
from lastgood.node.trial.blame import Incident
from lastgood.node.trial.decisions import SwapConditions


class Judgement(NamedTuple):
    incident: Incident | None
    """What went wrong, if anything did."""
    checks: CheckReport | None
    """Which checks ran in the latest round, if there was one."""


class Handover(Protocol):
    """Passes the work from the old instance to the new one, and judges the new one by it."""

    def resume(self, found: Trial, *, rebooted: bool) -> None:
        """Take over from an earlier monitor, which left the trial as `found`."""

    def begin(self) -> None:
        """Start what may start beside the pre-flight."""

    def prepare_swap(self) -> SwapConditions:
        """Note how the old instance works, and return whether it may be replaced."""

    def while_swapping(self) -> None:
        """Do what is due between the write of a candidate's manifest and the start of its pod."""

    def judge(self) -> Judgement:
        """Watch the candidate until it has passed or failed. Raises Superseded if it is no longer live."""

    def while_falling_back(self) -> None:
        """Do what is due until the last known good instance is ready again."""

    def unblock_kubelet(self) -> None:
        """Do what may help a kubelet that is late with the last known good pod."""

    def finish(self) -> Incident | None:
        """Remove what the handover has set up; or leave it and return why a promoted candidate must go."""

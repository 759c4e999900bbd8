"""Looks for trouble on the node that would make any revision fail: the dependency, or the kubelet."""

from dataclasses import dataclass

from lastgood.components.base import Probe
from lastgood.host.clock import Clock
from lastgood.host.kubelet import Kubelet
from lastgood.node.store.journal import Trial
from lastgood.node.trial.blame import Circumstances

_EVERY_SECONDS = 2


@dataclass(frozen=True)
class CircumstanceProbe:
    dependency: str
    """The name of the component's dependency, such as etcd."""
    probe: Probe
    kubelet: Kubelet
    clock: Clock

    def dependency_answers(self) -> bool:
        return self.probe.dependency_answers()

    def dependency_is_down(self, trial: Trial) -> bool:
        """Return whether it does not answer, unless the trial has found that its silence means nothing."""
        return trial.dependency_answers and not self.dependency_answers()

    def now(self, trial: Trial, *, dependency_was_down: bool = False) -> Circumstances:
        return Circumstances(
            dependency=self.dependency,
            dependency_unavailable=dependency_was_down or self.dependency_is_down(trial),
            kubelet_stopped=not self.kubelet.is_running(),
        )


@dataclass
class DependencyWatch:
    """Remembers whether the dependency was ever down during a wait."""

    probe: CircumstanceProbe
    trial: Trial
    was_down: bool = False
    _next_poll: float = 0

    def poll(self) -> None:
        """Ask the dependency, unless it was asked a moment ago."""
        if not self.was_down and self.probe.clock.uptime() >= self._next_poll:
            self.was_down = self.probe.dependency_is_down(self.trial)
            self._next_poll = self.probe.clock.uptime() + _EVERY_SECONDS

    def circumstances(self) -> Circumstances:
        return self.probe.now(self.trial, dependency_was_down=self.was_down)

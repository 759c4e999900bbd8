"""Gathers what the component's warnings are derived from, for the running revision or for a candidate."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lastgood.api.config import ConfigWarning
from lastgood.components.base import Rules
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.host.kubelet import Kubelet
from lastgood.manifest.limits import memory_warnings, new_limit
from lastgood.manifest.placement import Placement
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from lastgood.manifest.program import Program
from lastgood.node.agent.candidate import Candidate
from lastgood.node.layout import NodeLayout
from lastgood.node.store.revisions import RevisionDir

_EVERY_SECONDS = 5


@dataclass
class WarningFinder:
    layout: NodeLayout
    host: HostFiles
    rules: Rules
    kubelet: Kubelet
    clock: Clock
    _revision: RevisionDir | None = field(default=None, init=False)
    _found: list[ConfigWarning] = field(default_factory=list, init=False)
    _due: float = field(default=0, init=False)

    def of_running(self, good: RevisionDir) -> list[ConfigWarning]:
        """Return the warnings about the last known good revision. Its files are read every few seconds."""
        if good != self._revision or self.clock.uptime() >= self._due:
            self._found = self._find(good.manifest, good.base, good.files)
            self._revision, self._due = good, self.clock.uptime() + _EVERY_SECONDS
        return self._found

    def of_candidate(self, candidate: Candidate) -> list[ConfigWarning]:
        """Return the warnings about a revision that has not been started."""
        running = candidate.good.manifest
        found = self._find(candidate.manifest, candidate.good.base, candidate.files)
        if limit := new_limit(candidate.manifest, running, "memory"):
            found += memory_warnings(limit, self.kubelet.memory_used(self.kubelet.pods(running)))
        return found

    def _find(self, manifest: Manifest, base: Manifest, files: Mapping[str, bytes]) -> list[ConfigWarning]:
        config = self.host.config_of(manifest, files)
        return self.rules.warnings(Placement(manifest, config, base, self._neighbour))

    def _neighbour(self, program: Program) -> Manifest | None:
        try:
            return Manifest.parse((self.layout.manifests / f"{program.name}.yaml").read_bytes(), program)
        except (OSError, UnsupportedManifest):
            return None

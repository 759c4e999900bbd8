"""Adds its cause to a server's failure. A trial, probation and `lastgood check` all use this."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from lastgood.common.text import sentences
from lastgood.host.kubelet import Kubelet
from lastgood.manifest.backend import Backend
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Manifest
from lastgood.node.store.facts import NodeFacts
from lastgood.node.trial.blame import ServerFailure
from lastgood.node.trial.causes import Evidence, causes


@dataclass(frozen=True)
class Diagnosis:
    backends: Callable[[EffectiveConfig], Iterable[Backend]]
    kubelet: Kubelet

    def explain(
        self, failure: ServerFailure, candidate: Manifest, running: Manifest, facts: NodeFacts
    ) -> ServerFailure:
        """Return the failure with its cause in the message, if one is found. It is not yet redacted."""
        backends = list(self.backends(EffectiveConfig(candidate.flags)))
        found = causes(Evidence(failure, candidate, running, backends, facts, self.kubelet.oom_kills()))
        return replace(failure, message=sentences(failure.message, *found)) if found else failure

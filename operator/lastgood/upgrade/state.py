"""The state from which an upgrade is decided. The nodes report all of it, so the operator keeps none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from lastgood.api.components import API_SERVER
from lastgood.api.config import ComponentConfig
from lastgood.api.node_version import ComponentVersion, VersionReport
from lastgood.api.release import Release
from lastgood.api.revision import digest_of
from lastgood.api.version import ControlPlaneVersion
from lastgood.rollout.state import Fleet, Node


@dataclass(frozen=True)
class Instance:
    """One component on one node, whose agent has reported its version."""

    fleet: Fleet
    node: Node
    report: VersionReport

    @property
    def component(self) -> str:
        return self.fleet.component.name

    @property
    def is_server(self) -> bool:
        return self.fleet.component == API_SERVER

    @property
    def version(self) -> ComponentVersion:
        return self.report.running

    def __str__(self) -> str:
        return f"{self.component} on {self.node.name}"


def instances_of(fleets: Sequence[Fleet]) -> list[Instance]:
    """Return the instances that have reported a version, in the order of the fleets."""
    return [
        Instance(fleet, node, node.status.version)
        for fleet in fleets
        for node in fleet.nodes
        if node.status.version
    ]


@dataclass(frozen=True)
class Upgrade:
    desired: ControlPlaneVersion
    fleets: Sequence[Fleet]
    """kube-apiserver, kube-controller-manager and kube-scheduler, which is the order of an upgrade."""
    configs: Mapping[str, ComponentConfig]
    """By component, for those that have one. Its options and declared checks apply to the trials."""
    kubelets: Mapping[str, Release]
    kubeadm_release: Release | None
    """The version in kubeadm's ClusterConfiguration."""
    now: datetime
    ejected: bool = False

    @property
    def instances(self) -> list[Instance]:
        return instances_of(self.fleets)

    @property
    def release(self) -> Release:
        return Release.parse(self.desired.spec.version) or Release(0, 0)

    @property
    def may_finalize(self) -> bool:
        return Release.parse(self.desired.spec.finalize or "") == self.release

    @property
    def risks(self) -> list[str]:
        return sorted(set(self.desired.spec.accept_risks))

    @property
    def generation(self) -> int:
        return self.desired.metadata.generation or 0

    @property
    def terms(self) -> str:
        """Return a digest of what a failure depends on. Asking to finalize does not make one count less."""
        return digest_of([self.desired.metadata.uid, self.release, self.risks, self.desired.spec.retry])

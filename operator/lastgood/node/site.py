"""Everything outside itself that a trial touches."""

from dataclasses import dataclass
from typing import Self

from lastgood.checks.credentials import CheckCredentials
from lastgood.common.address import Address
from lastgood.components.apiserver import checks, etcd, readiness
from lastgood.host import sockets
from lastgood.host.clock import Clock
from lastgood.host.kubelet import Kubelet
from lastgood.manifest.pod import Manifest
from lastgood.node.handover.nft_steering import NftSteering
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import JournalFile
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial import capacity
from lastgood.node.trial.availability import Meter


def address_of(manifest: Manifest) -> Address:
    return Address(*manifest.endpoint())


class Probe:
    """Asks the server that a manifest describes: that very server, whatever is steered or gated."""

    def __init__(self, credentials: CheckCredentials | None, clock: Clock) -> None:
        self.credentials, self._clock = credentials, clock

    def listens(self, server: Manifest) -> bool:
        return sockets.is_listening(sockets.bound_to(server.bind_address), address_of(server).port)

    def unready(self, server: Manifest) -> str | None:
        return readiness.unready(address_of(server), self.credentials)

    def served_crds(self, server: Manifest) -> list[str] | None:
        return (
            checks.served_crds(address_of(server), self.credentials, self._clock.slowdown())
            if self.credentials
            else None
        )

    def undiscovered(self, server: Manifest, expected: list[str] | None) -> list[str]:
        if not self.credentials:
            return []
        return checks.missing_crds(address_of(server), self.credentials, expected, self._clock.slowdown())

    def survey(
        self, server: Manifest, baseline: checks.CheckResults | None = None
    ) -> checks.CheckResults | None:
        if not self.credentials:
            return None
        return checks.run_checks(address_of(server), self.credentials, baseline, self._clock.slowdown())

    def free_cpu_millis(self, server: Manifest) -> int:
        return capacity.ask_free_millis(address_of(server), self.credentials) if self.credentials else 0

    def etcd_reachable(self) -> bool:
        """True also where there is no way to ask."""
        return etcd.reachable(self.credentials) if self.credentials else True


@dataclass(frozen=True)
class Site:
    layout: NodeLayout
    store: RevisionStore
    journal: JournalFile
    kubelet: Kubelet
    probe: Probe
    steering: NftSteering
    clock: Clock
    meter: Meter

    @classmethod
    def real(cls, layout: NodeLayout, clock: Clock | None = None) -> Self:
        clock = clock or Clock()
        probe, journal = Probe(None, clock), JournalFile(layout)
        return cls(
            layout, RevisionStore(layout), journal, Kubelet(layout), probe, NftSteering(), clock, Meter()
        )

"""Everything outside itself that a trial touches."""

from dataclasses import dataclass
from typing import Self

from lastgood.manifest.pod import Manifest
from lastgood.node import capacity, checks, client, etcd, sockets
from lastgood.node.address import Address
from lastgood.node.availability import Meter
from lastgood.node.clock import Clock
from lastgood.node.journal import JournalFile
from lastgood.node.kit import Kit
from lastgood.node.kubelet import Kubelet
from lastgood.node.layout import Layout
from lastgood.node.steering import Steering
from lastgood.node.store import Store


def address_of(manifest: Manifest) -> Address:
    return Address(*manifest.endpoint())


class Probe:
    """Asks the server that a manifest describes: that very server, whatever is steered or gated."""

    def __init__(self, kit: Kit | None) -> None:
        self.kit = kit

    def listens(self, server: Manifest) -> bool:
        return sockets.is_listening(sockets.bound_to(server.bind_address), address_of(server).port)

    def unready(self, server: Manifest) -> str | None:
        return client.unready(address_of(server), self.kit)

    def undiscovered(self, server: Manifest) -> list[str]:
        return checks.undiscovered(address_of(server), self.kit) if self.kit else []

    def survey(self, server: Manifest) -> checks.Survey | None:
        return checks.survey(address_of(server), self.kit) if self.kit else None

    def free_cpu_millis(self, server: Manifest) -> int:
        return capacity.ask_free_millis(address_of(server), self.kit) if self.kit else 0

    def etcd_reachable(self) -> bool:
        """True also where there is no way to ask."""
        return etcd.reachable(self.kit) if self.kit else True


@dataclass(frozen=True)
class Site:
    layout: Layout
    store: Store
    journal: JournalFile
    kubelet: Kubelet
    probe: Probe
    steering: Steering
    clock: Clock
    meter: Meter

    @classmethod
    def real(cls, layout: Layout, kit: Kit | None = None) -> Self:
        return cls(
            layout,
            Store(layout),
            JournalFile(layout),
            Kubelet(layout),
            Probe(kit),
            Steering(),
            Clock(),
            Meter(),
        )

"""The parts of a node that a test replaces with a model. Only the wiring and the entry points see this."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from lastgood.components.base import Component
from lastgood.components.registry import COMPONENTS
from lastgood.host.clock import Clock
from lastgood.host.kubelet import Kubelet
from lastgood.node.handover.nft_steering import NftSteering
from lastgood.node.handover.steering import NoSteering, Steering
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal_file import JournalFile
from lastgood.node.store.live_manifest import LiveManifest
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial.leftovers import Leftovers
from lastgood.node.trial.lost_journal import JournalReader


@dataclass(frozen=True)
class NodeContext:
    layout: NodeLayout
    component: Component
    clock: Clock
    kubelet: Kubelet
    steering: Steering
    scratch_store: RevisionStore | None = None
    """Replaces the node's own store, for a question about a component that is not managed."""

    @classmethod
    def of_this_node(cls, layout: NodeLayout, clock: Clock) -> Self:
        kubelet = Kubelet(layout.node_name, layout.kubelet_pods, layout.pod_logs_dir)
        component = COMPONENTS[layout.component]
        return cls(layout, component, clock, kubelet, NftSteering() if component.serving else NoSteering())

    @cached_property
    def store(self) -> RevisionStore:
        return self.scratch_store or RevisionStore(self.layout, self.component.program)

    @cached_property
    def live(self) -> LiveManifest:
        return LiveManifest(self.layout, self.store)

    @cached_property
    def journal(self) -> JournalFile:
        return JournalFile(self.layout)

    @cached_property
    def journal_reader(self) -> JournalReader:
        return JournalReader(self.layout, self.journal, self.store, self.live)

    @cached_property
    def leftovers(self) -> Leftovers:
        return Leftovers(self.layout, self.steering)

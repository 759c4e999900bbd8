"""Whether lastgood manages a component on this node. It is kept on disk, so that it holds without an API."""

from dataclasses import dataclass

from lastgood.api.components import COMPONENT_KINDS
from lastgood.host import disk
from lastgood.node.layout import NodeLayout


@dataclass(frozen=True)
class Management:
    layout: NodeLayout

    @property
    def ever_began(self) -> bool:
        return not COMPONENT_KINDS[self.layout.component].elects_leader or self.layout.home.exists()

    @property
    def is_on(self) -> bool:
        return self.ever_began and not self.layout.unmanaged_note.exists()

    def turn_on(self) -> None:
        if not self.is_on:
            self.layout.home.mkdir(mode=0o700, exist_ok=True)
            disk.remove(self.layout.unmanaged_note)

    def turn_off(self) -> None:
        """Leave the component alone from now on. Its folder stays, since the manifest may mount it."""
        if self.is_on and COMPONENT_KINDS[self.layout.component].elects_leader:
            disk.write(self.layout.unmanaged_note, b"")

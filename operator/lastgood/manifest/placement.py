"""A server as it runs, or would run, on one node. Warnings are derived from this."""

from collections.abc import Callable
from dataclasses import dataclass

from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Manifest
from lastgood.manifest.program import Program


@dataclass(frozen=True)
class Placement:
    manifest: Manifest
    config: EffectiveConfig
    base: Manifest
    """The node's own manifest, without the overlay."""
    neighbour: Callable[[Program], Manifest | None]
    """Returns another program's static pod on this node, or None if it has none that can be read."""

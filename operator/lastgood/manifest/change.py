"""A change on one node: what runs, and what would replace it."""

from dataclasses import dataclass, field

from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import ReadFile
from lastgood.manifest.pod import Manifest


def _no_file(_: str) -> None:
    return None


@dataclass(frozen=True)
class Change:
    running_manifest: Manifest
    running: EffectiveConfig
    candidate_manifest: Manifest
    candidate: EffectiveConfig
    read_running: ReadFile = field(default=_no_file, compare=False)
    """Reads a path in the running server's container, for the files that other files name."""
    read_candidate: ReadFile = field(default=_no_file, compare=False)

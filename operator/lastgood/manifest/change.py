"""A change on one node: what runs, and what would replace it."""

from dataclasses import dataclass

from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Manifest


@dataclass(frozen=True)
class Change:
    running_manifest: Manifest
    running: EffectiveConfig
    candidate_manifest: Manifest
    candidate: EffectiveConfig

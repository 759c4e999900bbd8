"""Adoption: a manifest that kubeadm or an admin wrote becomes the base.

From then on a fallback goes to that manifest or a later one, so it can never undo an upgrade.
"""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from lastgood.api.node import Keys, RevisionRef
from lastgood.api.revision import ADOPTED, Snapshot
from lastgood.components.base import Joining, Rules
from lastgood.host.files import HostFiles
from lastgood.manifest import yaml_io
from lastgood.manifest.identity import fingerprint, retyped_volumes
from lastgood.manifest.overlay import render
from lastgood.manifest.patches import join_folder_of
from lastgood.manifest.pod import Manifest
from lastgood.manifest.rebase import as_base, without_overlay
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Journal
from lastgood.node.store.revision_metadata import RevisionMetadata
from lastgood.node.store.revisions import RevisionDir, RevisionStore

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class AdoptedManifest:
    """A live manifest, taken apart into a new base and the current revision."""

    live: Manifest
    keys: Keys
    """The keys of the live manifest."""
    base: Manifest
    record: RevisionMetadata
    files: Mapping[str, bytes]
    lacks_overlay: bool
    """Whether the live manifest differs from the new base under the revision's overlay."""


@dataclass(frozen=True)
class Adopter:
    store: RevisionStore
    host: HostFiles
    rules: Rules
    joining: Joining | None

    def rebase(self, live: Manifest, current: RevisionDir | None) -> AdoptedManifest:
        """Return the live manifest as a new base for the revision `current`. Nothing is written."""
        if origin := self.store.revision_dir_of(live):
            base = without_overlay(live, origin.manifest, origin.base, origin.record.overlay)
        else:
            base = self.joining.base_of(live) if self.joining and join_folder_of(live) else as_base(live)
        current = current or origin
        first = RevisionMetadata(revision=RevisionRef(number=ADOPTED, digest=Snapshot().digest({})))
        record, files = (current.record, current.files) if current else (first, {})
        overlaid = render(base, record.overlay, PurePosixPath())
        differs = fingerprint(overlaid, files) != self.store.fingerprint(live)
        keys = self.rules.keys_of(self.host.config_of(live, self.store.files_of(live)))
        return AdoptedManifest(
            live, keys, base, record, files, differs or bool(retyped_volumes(overlaid, live))
        )

    def adopt(self, journal: Journal, adopted: AdoptedManifest) -> Journal:
        """Store the live manifest as the last known good one, and return the journal for the caller to write.

        In that journal, probation has ended and the ledger has every key that the manifest can read.
        """
        revision = self.store_as_it_runs(adopted)
        self.store.promote(revision)
        log.info(
            "the running manifest of %s is the base of revision %d", revision.program.name, revision.number
        )
        # Any key that it can read may have been written with before lastgood saw it.
        journal = journal.with_written_keys(adopted.keys.writes + adopted.keys.reads)
        return journal.changed(probation=None, other_image_ran=False)

    def store_as_it_runs(self, adopted: AdoptedManifest) -> RevisionDir:
        record = adopted.record.changed(overlay_missing=adopted.lacks_overlay, keys=adopted.keys)
        return self.store.add(
            record, adopted.base, adopted.files, ran=adopted.live if adopted.lacks_overlay else None
        )

    def store_with_overlay(self, adopted: AdoptedManifest) -> RevisionDir:
        overlaid = render(adopted.base, adopted.record.overlay, PurePosixPath())
        keys = self.rules.keys_of(self.host.config_of(overlaid, adopted.files))
        return self.store.add(
            adopted.record.changed(overlay_missing=False, keys=keys), adopted.base, adopted.files
        )


def duplicate_manifests(layout: NodeLayout, name: str) -> list[str]:
    """Return the other files that describe the pod of that name. The kubelet loads them too."""
    files = (
        path for path in sorted(layout.manifests.glob("[!.]*")) if path != layout.live and path.is_file()
    )
    return [path.name for path in files if yaml_io.pod_name(path.read_bytes()) == name]

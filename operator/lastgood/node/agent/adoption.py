"""kubeadm owns the base: building on a manifest that someone else wrote.

A fallback is from then on that manifest or a later one, so it can never undo an upgrade.
"""

from pathlib import PurePosixPath

from lastgood.api.node import RevisionRef
from lastgood.api.revision import ADOPTED, Snapshot
from lastgood.components.apiserver import joining
from lastgood.components.apiserver.keys.usage import keys_of
from lastgood.host.files import HostFiles
from lastgood.manifest import yaml_io
from lastgood.manifest.identity import fingerprint, retyped_volumes
from lastgood.manifest.overlay import render
from lastgood.manifest.pod import Manifest
from lastgood.manifest.rebase import as_base, without_overlay
from lastgood.node.layout import NodeLayout
from lastgood.node.store.revisions import RevisionDir, RevisionMetadata, RevisionStore


class AdoptedManifest:
    """A live manifest as a new base, under the overlay of the revision `current`."""

    def __init__(
        self, store: RevisionStore, host: HostFiles, live: Manifest, current: RevisionDir | None
    ) -> None:
        self._store, self._host, self._live = store, host, live
        home = store.revision_dir_of(live)
        if home:
            self._base = without_overlay(live, home.manifest, home.base, home.record.overlay)
        else:
            self._base = joining.base_of(live) if joining.home_of(live) else as_base(live)
        current = current or home
        adopted = RevisionMetadata(revision=RevisionRef(number=ADOPTED, digest=Snapshot().digest({})))
        self._record, self._files = (current.record, current.files) if current else (adopted, {})
        self._overlaid = render(self._base, self._record.overlay, PurePosixPath())
        differs = fingerprint(self._overlaid, self._files) != store.fingerprint(live)
        self.lacks_overlay = differs or bool(retyped_volumes(self._overlaid, live))
        self.keys = keys_of(host.server(live, store.files_of(live)))

    def as_it_runs(self) -> RevisionDir:
        record = self._record.changed(overlay_missing=self.lacks_overlay, keys=self.keys)
        return self._store.add(
            record, self._base, self._files, ran=self._live if self.lacks_overlay else None
        )

    def with_overlay(self) -> RevisionDir:
        keys = keys_of(self._host.server(self._overlaid, self._files))
        record = self._record.changed(overlay_missing=False, keys=keys)
        return self._store.add(record, self._base, self._files)


def duplicate_manifests(layout: NodeLayout, name: str) -> list[str]:
    """Other files that describe the pod of that name. The kubelet loads them too, and the last one wins."""
    files = (
        path for path in sorted(layout.manifests.glob("[!.]*")) if path != layout.live and path.is_file()
    )
    return [path.name for path in files if yaml_io.pod_name(path.read_bytes()) == name]

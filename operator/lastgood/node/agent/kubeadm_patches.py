"""The patches that keep the overlay through `kubeadm upgrade` and `kubeadm join`, also without lastgood."""

import shutil
from contextlib import suppress
from pathlib import Path, PurePosixPath

from lastgood.api.revision import digest_of
from lastgood.components.base import Joining
from lastgood.host import disk
from lastgood.manifest import patches
from lastgood.manifest.overlay import Overlay, render
from lastgood.manifest.pod import UnsupportedManifest
from lastgood.node.layout import NodeLayout
from lastgood.node.store.revisions import RevisionDir, RevisionStore


class KubeadmPatches:
    def __init__(self, layout: NodeLayout, store: RevisionStore, joining: Joining | None) -> None:
        self._store, self._joining, self._names = store, joining, patches.patch_names(store.program)
        self._for_upgrade, self._for_join = layout.patches, layout.root / "join"

    def share_live_files(self) -> None:
        """Widen the modes of the live server's files if it is not root, as may be so after an upgrade."""
        with suppress(UnsupportedManifest):
            self._store.share_files(self._store.live())

    def write(self, good: RevisionDir) -> None:
        for folder in (self._for_upgrade, self._for_join):
            folder.mkdir(mode=0o700, exist_ok=True)
        is_rendered = good.record.overlay == Overlay() or self._store.revision_dir_of(good.manifest)
        # While the overlay is missing or ejected, the patches that are there still say what it is.
        if is_rendered and not good.record.overlay_missing:
            self._replace(self._for_upgrade, patches.patches(good.base, good.manifest, good.record.overlay))
            if self._joining:
                self._write_for_join(good, self._joining)
            else:  # a new node needs none of the overlay, but it must emulate as the others do
                self._replace(self._for_join, patches.patches(good.base, good.base, Overlay()))
        elif patches.join_folder_of(
            good.manifest
        ):  # until its first trial, a new node has those it came with
            brought = (self._for_join / name for name in self._names)
            self._replace(
                self._for_upgrade, {path.name: path.read_bytes() for path in brought if path.exists()}
            )

    def mounted_revisions(self) -> list[str]:
        """Return the name of the revision folder that the patches mount, if there are patches."""
        patch = self._for_upgrade / self._names.merge
        return [patches.mounted_revision(patch.read_bytes())] if patch.exists() else []

    def _write_for_join(self, good: RevisionDir, joining: Joining) -> None:
        """Write patches with their own copy of the files, so that the folder can be copied to a new node.

        A file's content there never changes, because a server may mount it. Its mode is widened for a server
        that is not root. Earlier copies that no stored revision mounts are deleted.
        """
        overlay = joining.needed(good.base, good.record.overlay)
        contents = {name: good.files[name] for name in overlay.files}
        digest = digest_of({name: content.hex() for name, content in contents.items()})
        copy = self._for_join / f"{patches.JOIN_PREFIX}{digest}"
        for name, content in contents.items():
            disk.make_folders(copy, copy / "files" / name)
            if not (copy / "files" / name).exists():
                disk.write(copy / "files" / name, content)
        if contents and not good.manifest.runs_as_root:
            disk.share(copy / "files")
        rendered = render(good.base, overlay, PurePosixPath(copy))
        self._replace(self._for_join, patches.patches(good.base, rendered, overlay))
        mounted = {copy.name, *(patches.join_folder_of(folder.manifest) for folder in self._store.folders())}
        for folder in self._for_join.glob(f"{patches.JOIN_PREFIX}*"):
            if folder.name not in mounted:
                shutil.rmtree(folder)

    def _replace(self, folder: Path, wanted: dict[str, bytes]) -> None:
        for name in self._names:
            if name in wanted:
                disk.write(folder / name, wanted[name])
            else:
                disk.remove(folder / name)

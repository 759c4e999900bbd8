"""What lastgood leaves in its folder for others: patches for kubeadm, and a way back for the admin.

Both work with lastgood uninstalled.
"""

import shlex
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path, PurePosixPath

from lastgood.api.revision import digest_of
from lastgood.components.apiserver import joining
from lastgood.host import disk
from lastgood.manifest import patches
from lastgood.manifest.overlay import render
from lastgood.manifest.pod import UnsupportedManifest
from lastgood.node.layout import NodeLayout
from lastgood.node.store.revisions import RevisionDir, RevisionStore

_PATCH_NAMES = (patches.MERGE_PATCH, patches.FLAGS_PATCH)


class Handouts:
    def __init__(self, layout: NodeLayout, store: RevisionStore) -> None:
        self._layout, self._store = layout, store
        self._patches, self._join = layout.home / "patches", layout.home / "join"
        self._note = layout.restore_note
        self._written_for: RevisionDir | None = None

    def update(self) -> None:
        with suppress(
            UnsupportedManifest
        ):  # kubeadm may have put the patches on a manifest with another user
            self._store.share_files(self._store.live())
        if (good := self._store.good()) == self._written_for:
            return
        script = files(__package__).joinpath("restore.sh").read_text()
        for placeholder, path in (("@LIVE@", self._layout.live), ("@POD_LOGS@", self._layout.pod_logs_dir)):
            script = script.replace(placeholder, shlex.quote(str(path)))
        disk.write(self._layout.home / "restore", script.encode())
        for folder in (self._patches, self._join):
            folder.mkdir(mode=0o700, exist_ok=True)
        # While the overlay is missing, the patches that are there still say what belongs on a manifest.
        if not good.record.overlay_missing:
            _put_patches(self._patches, patches.patches(good.base, good.manifest, good.record.overlay))
            self._update_join(good)
        elif joining.home_of(good.manifest):  # until its first trial, a new node has only those it came with
            brought = (self._join / name for name in _PATCH_NAMES)
            _put_patches(self._patches, {path.name: path.read_bytes() for path in brought if path.exists()})
        self._written_for = good

    def _update_join(self, good: RevisionDir) -> None:
        """Whole in itself, to be copied to another node. A file never changes, as a server may mount it."""
        overlay = joining.needed(good.base, good.record.overlay)
        contents = {name: good.files[name] for name in overlay.files}
        home = self._join / (joining.HOME_PREFIX + digest_of({name: c.hex() for name, c in contents.items()}))
        for name, content in contents.items():
            disk.make_folders(home, home / "files" / name)
            if not (home / "files" / name).exists():
                disk.write(home / "files" / name, content)
        if contents and not good.manifest.runs_as_root:
            disk.share(home / "files")
        rendered = render(good.base, overlay, PurePosixPath(home))
        _put_patches(self._join, patches.patches(good.base, rendered, overlay))
        mounted = {home.name, *(joining.home_of(folder.manifest) for folder in self._store.folders())}
        for folder in self._join.glob(f"{joining.HOME_PREFIX}*"):
            if folder.name not in mounted:
                shutil.rmtree(folder)

    def folders(self) -> list[str]:
        """The revision that the patches refer to, if there are any."""
        patch = self._patches / patches.MERGE_PATCH
        return [patches.mounted_revision(patch.read_bytes())] if patch.exists() else []

    def restored(self) -> tuple[str, datetime] | None:
        """Which folder the admin has restored with the script, and when."""
        if not self._note.exists():
            return None
        return self._note.read_text().strip(), datetime.fromtimestamp(self._note.stat().st_mtime, UTC)

    def forget_restore(self) -> None:
        disk.remove(self._note)


def _put_patches(folder: Path, wanted: dict[str, bytes]) -> None:
    for name in _PATCH_NAMES:
        if name in wanted:
            disk.write(folder / name, wanted[name])
        else:
            disk.remove(folder / name)

"""What lastgood leaves in its folder for others: patches for kubeadm, and a way back for the admin.

Both work with lastgood uninstalled.
"""

import shlex
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path, PurePosixPath

from lastgood.manifest import joining, patches
from lastgood.manifest.overlay import render
from lastgood.node import disk
from lastgood.node.layout import Layout
from lastgood.node.store import Folder


class Handouts:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._patches = layout.home / "patches"
        self._note = layout.home / "restored-by-hand"
        self._written_for: Folder | None = None

    def update(self, good: Folder) -> None:
        if good == self._written_for:
            return
        script = files(__package__).joinpath("restore.sh").read_text()
        for placeholder, path in (("@LIVE@", self._layout.live), ("@POD_LOGS@", self._layout.pod_logs_dir)):
            script = script.replace(placeholder, shlex.quote(str(path)))
        disk.write(self._layout.home / "restore", script.encode())
        self._patches.mkdir(mode=0o700, exist_ok=True)
        if not good.record.overlay_missing:  # otherwise those that are there still say what belongs on it
            _put_patches(self._patches, patches.patches(good.base, good.manifest, good.record.overlay))
            self._update_join(good)
        self._written_for = good

    def _update_join(self, good: Folder) -> None:
        """A folder that is whole in itself, to be copied to the same place on another node."""
        home, overlay = self._layout.home / joining.HOME, joining.needed(good.base, good.record.overlay)
        for folder in (home, home / "files"):
            folder.mkdir(mode=0o700, exist_ok=True)
        contents = {name: good.files[name] for name in overlay.files}
        for name in {*contents, *(path.name for path in (home / "files").iterdir())}:
            _put(home / "files" / name, contents.get(name))
        rendered = render(good.base, overlay, PurePosixPath(home))
        _put_patches(home, patches.patches(good.base, rendered, overlay))

    def folders(self) -> list[str]:
        """The revision that the patches refer to, if there are any."""
        patch = self._patches / patches.MERGE_PATCH
        return [patches.home_name(patch.read_bytes())] if patch.exists() else []

    def restored(self) -> tuple[str, datetime] | None:
        """Which folder the admin has restored with the script, and when."""
        if not self._note.exists():
            return None
        return self._note.read_text().strip(), datetime.fromtimestamp(self._note.stat().st_mtime, UTC)

    def forget_restore(self) -> None:
        disk.remove(self._note)


def _put_patches(folder: Path, wanted: dict[str, bytes]) -> None:
    for name in (patches.MERGE_PATCH, patches.FLAGS_PATCH):
        _put(folder / name, wanted.get(name))


def _put(path: Path, content: bytes | None) -> None:
    if content is None:
        disk.remove(path)
    else:
        disk.write(path, content)

"""Writes that survive a crash and a full disk. A file always has either its old or its new content.

Every temporary name starts with a dot, because the kubelet loads any other file in its manifest folder,
whatever the extension.
"""

import errno
import os
import stat
from collections.abc import Callable, Mapping
from pathlib import Path

_SPARE = ".lastgood-spare-"
_SPARE_BYTES = 64 * 1024
_FULL = (errno.ENOSPC, errno.EDQUOT)


def write(path: Path, data: bytes, *, vital: bool = False, check: Callable[[], None] = lambda: None) -> None:
    """Replace a file atomically, with mode 0600.

    On a full disk, a `vital` write uses the space that `reserve` set aside. `check` runs after the slow part,
    just before the rename, and can cancel the write by raising.
    """
    staged = path.with_name(f".{path.name}.new")
    try:
        fill(staged, data)
    except OSError as error:
        staged.unlink(missing_ok=True)
        spare = next(path.parent.glob(f"{_SPARE}*"), None)
        if not (vital and spare and error.errno in _FULL):
            raise
        fill(spare, data)
        staged = spare
    try:
        check()
        rename(staged, path)
    finally:
        staged.unlink(missing_ok=True)


def fill(path: Path, data: bytes) -> None:
    """Overwrite a file in place.

    This reuses the blocks that it already has, so it can work on a full disk.
    """
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600), "wb") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def make_folders(root: Path, path: Path) -> None:
    """Create the missing folders between `root` and a file, with mode 0700."""
    for below in reversed(path.relative_to(root).parents):
        if not (root / below).is_dir():
            (root / below).mkdir(mode=0o700)
            sync((root / below).parent)


def fill_tree(root: Path, files: Mapping[str, bytes]) -> None:
    """Write files by their paths below a folder that exists."""
    for name, content in files.items():
        make_folders(root, root / name)
        fill(root / name, content)


def read_tree(root: Path) -> dict[str, bytes]:
    """Return the files below a folder by their relative paths; none if it is missing."""
    return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def link(path: Path, target: Path) -> None:
    """Point a symlink elsewhere, with no moment in which it is missing."""
    staged = path.with_name(f".{path.name}.new")
    staged.unlink(missing_ok=True)
    staged.symlink_to(target)
    rename(staged, path)


def rename(staged: Path, path: Path) -> None:
    staged.replace(path)
    sync(path.parent)


def remove(path: Path) -> None:
    if path.exists():
        path.unlink(missing_ok=True)
        sync(path.parent)


def sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def share(folder: Path) -> None:
    """Make a folder's files readable by any user of a container that mounts it.

    Other users on the node are still kept out by the mode of its parent.
    """
    for path in (folder, *folder.rglob("*")):
        mode = path.lstat().st_mode
        wanted = {stat.S_IFDIR: 0o755, stat.S_IFREG: 0o644}.get(stat.S_IFMT(mode))
        if wanted and stat.S_IMODE(mode) != wanted:
            descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
            try:
                os.fchmod(descriptor, wanted)
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def reserve(folder: Path, writes: int) -> None:
    """Reserve disk space for this many vital writes to a folder, so that a fallback works on a full disk."""
    for number in range(writes):
        fill(folder / f"{_SPARE}{number}", os.urandom(_SPARE_BYTES))  # a file system may not store zeros


def release(folder: Path) -> None:
    """Free the space that `reserve` set aside."""
    for spare in folder.glob(f"{_SPARE}*"):
        spare.unlink(missing_ok=True)

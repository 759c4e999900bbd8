"""Finds what is at a path on the node, and whether it survives a reboot. A path out of sight is unknown."""

import os
import re
import stat
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path, PurePosixPath
from typing import NamedTuple

ROOT = PurePosixPath("/")

_MAX_LINKS = 40
_IN_MEMORY = ("tmpfs", "ramfs")
# These are never inspected: a remote one can hang, and the local ones differ between processes.
_OPAQUE = re.compile(r"9p|afs|autofs|ceph|cifs|fuse.*|glusterfs|lustre|nfs.*|smb.*|proc|sysfs|devtmpfs")


class EntryKind(Enum):
    ABSENT = auto()
    FILE = auto()
    FOLDER = auto()
    LINK = auto()
    SPECIAL = auto()


_KINDS = {stat.S_IFREG: EntryKind.FILE, stat.S_IFDIR: EntryKind.FOLDER, stat.S_IFLNK: EntryKind.LINK}


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    """The path on the node."""
    kind: EntryKind
    target: str = ""
    """Where it points, if it is a symlink."""
    in_memory: PurePosixPath | None = None
    """The path that a reboot would lose, if any: the entry itself, or a symlink that leads to it."""


def follow(path: str, look: Callable[[PurePosixPath], Entry | None]) -> Entry | None:
    """Return the entry at a path after following symlinks, or None if that is unknown.

    `look` returns the entry at one path, and must not follow symlinks itself.
    """
    done, ahead, links = ROOT, list(PurePosixPath(path).parts), 0
    entry, link_in_memory = None, None
    while ahead:
        part = ahead.pop(0)
        done = ROOT if part.startswith("/") else done.parent if part == ".." else done / part
        entry = look(done)
        if entry and entry.kind is EntryKind.LINK:
            if (links := links + 1) > _MAX_LINKS:
                return Entry(entry.path, EntryKind.ABSENT)
            link_in_memory = link_in_memory or entry.in_memory
            done, ahead = done.parent, [".", *PurePosixPath(entry.target).parts, *ahead]
        elif entry and entry.kind is EntryKind.ABSENT:
            return Entry(entry.path.joinpath(*ahead), EntryKind.ABSENT)
    return entry and replace(entry, in_memory=entry.in_memory or link_in_memory)


class _Mount(NamedTuple):
    device: int
    shows: str
    """The folder within its file system that is mounted, which mountinfo calls the root."""
    type: str


class Filesystems:
    """The node's mounts that are visible below `root`, as they are at this moment."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._mounts = _mounts_below(root)
        in_memory = {point: mount for point, mount in self._mounts.items() if mount.type in _IN_MEMORY}
        # A node whose root is in memory gets all its files anew at each boot, wherever they are.
        stateless = any(mount.shows == str(point) for point, mount in in_memory.items())
        self._memory_devices = set() if stateless else {mount.device for mount in in_memory.values()}

    def is_mount_point(self, path: PurePosixPath) -> bool:
        return path in self._mounts

    def look(self, path: PurePosixPath) -> Entry | None:
        """Return the entry at a path with no symlink among its folders, or None if it cannot be seen."""
        mount = next((self._mounts[each] for each in (path, *path.parents) if each in self._mounts), None)
        # A mount of a folder that was deleted stays empty, whatever the node has there now.
        if not mount or _OPAQUE.fullmatch(mount.type) or mount.shows.endswith("//deleted"):
            return None
        seen = self._root / path.relative_to(ROOT)
        try:
            status = seen.lstat()
            kind = _KINDS.get(stat.S_IFMT(status.st_mode), EntryKind.SPECIAL)
            target = str(seen.readlink()) if kind is EntryKind.LINK else ""
        except (FileNotFoundError, NotADirectoryError):
            return Entry(path, EntryKind.ABSENT)
        except (OSError, ValueError):
            return None
        return Entry(path, kind, target, path if status.st_dev in self._memory_devices else None)


def _mounts_below(root: Path) -> dict[PurePosixPath, _Mount]:
    """Return the mounts by their path on the node."""
    try:
        lines = os.fsdecode(Path("/proc/self/mountinfo").read_bytes()).split("\n")[:-1]
    except OSError:
        return {}
    prefix, mounts = f"{str(root).rstrip('/')}/", {}
    for line in lines:
        fields = line.split(" ")
        shows, point = (re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), f) for f in fields[3:5])
        if f"{point}/".startswith(prefix):
            device = os.makedev(*map(int, fields[2].split(":")))
            mounts[ROOT / point[len(prefix) :]] = _Mount(device, shows, fields[fields.index("-", 6) + 1])
    return mounts

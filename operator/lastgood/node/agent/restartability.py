"""Finds why a running server could not restart: a file that it needs is gone, or would not survive a reboot.

Only what is certain is reported, since a finding degrades the cluster and holds changes back. So this ignores
files in the image, paths that the agent cannot see, and paths that another container of the pod may write.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from lastgood.components.base import Inputs
from lastgood.host.files import HostFiles
from lastgood.host.filesystems import Entry, EntryKind, follow
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import FileReference
from lastgood.manifest.overlay import FILES_VOLUME
from lastgood.manifest.pod import Json, Manifest

# The hostPath types that must exist. Sockets are left out: they come and go with their servers.
_DEMANDED = {"Directory": EntryKind.FOLDER, "File": EntryKind.FILE}
_PUT_BACK = "so {} could not start again. Put it back on the node"
_IN_MEMORY = "is in memory (tmpfs or ramfs), so {} would not start after a reboot"


@dataclass(frozen=True)
class RestartRisk:
    message: str
    missing: bool
    """True if the server could not start now; false if it could, but not after a reboot."""


def restart_risks(
    host: HostFiles, inputs: Inputs, manifest: Manifest, own_files: Mapping[str, bytes]
) -> list[RestartRisk]:
    """Return what would keep this server from starting again, the missing files first."""
    container, server = ContainerFiles(host, manifest, own_files), EffectiveConfig(manifest.flags)
    of_files = (_file_problem(each, container) for each in inputs.references(server, container.read))
    found = [*filter(None, of_files), *container.volume_problems(inputs.sockets(server, container.read))]
    return sorted(dict.fromkeys(found), key=lambda problem: not problem.missing)


def _file_problem(reference: FileReference, container: "ContainerFiles") -> RestartRisk | None:
    if not (entry := follow(reference.path, container.look)) or entry.kind is EntryKind.SPECIAL:
        return None
    if reference.is_folder and entry.kind is EntryKind.ABSENT and container.is_mount_point(reference.path):
        return None  # it is made anew as the pod starts, unless the volume's type forbids that

    def shown(path: PurePosixPath) -> str:
        return str(path) if reference.quotable else "a file"

    program = container.program
    through = f" through {reference.named_in}" if reference.named_in else ""
    needs = f"--{reference.flag} needs {shown(entry.path)}{through}"
    if wrong := _wrong(entry, EntryKind.FOLDER if reference.is_folder else EntryKind.FILE):
        return RestartRisk(f"{needs}, which {wrong}, {_PUT_BACK.format(program)}", missing=True)
    if entry.in_memory:
        what = "which" if entry.in_memory == entry.path else f"and the symlink {shown(entry.in_memory)} to it"
        return RestartRisk(
            f"{needs}, {what} {_IN_MEMORY.format(program)}. Keep it on a disk, or in spec.files",
            missing=False,
        )
    return None


def _wrong(entry: Entry, wanted: EntryKind) -> str:
    """Return how an entry differs from what is wanted; empty if it does not."""
    if entry.kind is wanted:
        return ""
    if entry.kind is EntryKind.ABSENT:
        return "does not exist"
    # A container runtime makes a folder in place of a mounted file that is gone.
    return "is not a file" if wanted is EntryKind.FILE else "is not a folder"


class ContainerFiles:
    """The files that the server's container would have, if it were started now."""

    def __init__(self, host: HostFiles, manifest: Manifest, own_files: Mapping[str, bytes]) -> None:
        self.program = manifest.program.name
        self._host, self._node = host, host.filesystems()
        self._own_files = {PurePosixPath(name): content for name, content in own_files.items()}
        self._mounts: dict[PurePosixPath, Json] = {
            PurePosixPath("/", mount["mountPath"]): mount
            for mount in manifest.container.get("volumeMounts") or []
        }
        self._volumes: dict[str, Json] = {
            volume["name"]: volume["hostPath"]
            for volume in manifest.spec.get("volumes") or []
            if "hostPath" in volume
        }
        others = [*manifest.spec["containers"], *(manifest.spec.get("initContainers") or [])]
        self._written_by_others = [
            self._volumes[mount["name"]]["path"]
            for other in others
            if other is not manifest.container
            for mount in other.get("volumeMounts") or []
            if mount["name"] in self._volumes and not mount.get("readOnly")
        ]

    def look(self, path: PurePosixPath) -> Entry | None:
        """Return the entry at a path in the container, or None if it is unknown.

        A symlink is returned as it is, so that the caller resolves it within the container.
        """
        if not (place := self._place(path)):
            return None
        mount, below = place
        volume = self._volumes[mount["name"]]
        source = PurePosixPath(volume["path"], mount.get("subPath", ""))
        if self._is_own(mount):
            return Entry(source / below, self._own_kind(below))
        if any((source / below).is_relative_to(written) for written in self._written_by_others):
            return None
        top = follow(str(source), self._node.look)
        entry = self._node.look((top.path if top else source) / below) if below.parts else top
        if not entry:
            return None
        if entry.kind is EntryKind.ABSENT and self._is_created(path, volume):
            return None
        if top and top.in_memory and top.in_memory != top.path:  # a symlink on the way to the volume
            return Entry(entry.path, entry.kind, entry.target, entry.in_memory or top.in_memory)
        return entry

    def is_mount_point(self, path: str) -> bool:
        return PurePosixPath(path) in self._mounts

    def read(self, path: str) -> bytes | None:
        place = self._place(PurePosixPath(path))
        if place and self._is_own(place[0]):
            return self._own_files.get(place[1])
        entry = follow(path, self.look)
        return self._host.find(str(entry.path)) if entry and entry.kind is EntryKind.FILE else None

    def volume_problems(self, dialled: list[str]) -> Iterator[RestartRisk]:
        """Yield a risk for each volume that the kubelet could not mount.

        `dialled` lists the server's sockets.
        """
        program = self.program
        for point, mount in self._mounts.items():
            volume = self._volumes.get(mount["name"], {})
            wanted = _DEMANDED.get(str(volume.get("type")))
            if not wanted or self._is_own(mount) or not (entry := follow(volume["path"], self._node.look)):
                continue
            needs = f"the volume {mount['name']} of type {volume['type']} needs {entry.path}"
            # A mount point is back after a reboot, and a socket's server makes the socket's folder.
            comes_back = wanted is EntryKind.FOLDER and (
                self._node.is_mount_point(entry.path)
                or any(PurePosixPath(socket).is_relative_to(point) for socket in dialled)
            )
            if wrong := _wrong(entry, wanted):
                yield RestartRisk(f"{needs}, which {wrong}, {_PUT_BACK.format(program)}", missing=True)
            elif entry.in_memory and not comes_back:
                fix = f"Keep it on a disk, or use the type {volume['type']}OrCreate"
                yield RestartRisk(f"{needs}, which {_IN_MEMORY.format(program)}. {fix}", missing=False)

    def _place(self, path: PurePosixPath) -> tuple[Json, PurePosixPath] | None:
        """Return the hostPath mount that covers a path, and the path relative to that mount."""
        point = next((each for each in (path, *path.parents) if each in self._mounts), None)
        if not point or self._mounts[point]["name"] not in self._volumes:
            return None
        mount = self._mounts[point]
        return None if mount.get("subPathExpr") else (mount, path.relative_to(point))

    def _is_own(self, mount: Json) -> bool:
        return mount["name"] == FILES_VOLUME and bool(self._own_files)

    def _own_kind(self, name: PurePosixPath) -> EntryKind:
        if name in self._own_files:
            return EntryKind.FILE
        return EntryKind.FOLDER if any(name in each.parents for each in self._own_files) else EntryKind.ABSENT

    def _is_created(self, path: PurePosixPath, volume: Json) -> bool:
        """Return whether the path is created at start-up, as a mount's parent or a FileOrCreate volume."""
        if any(path in point.parents for point in self._mounts):
            return True
        return path in self._mounts and volume.get("type") == "FileOrCreate"

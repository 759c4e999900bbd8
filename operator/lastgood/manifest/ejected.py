"""A manifest as lastgood leaves it behind: with the same settings, and nothing from lastgood's folder.

Only the paths on the node change. In the container every file stays where it was, as files name each other.
"""

from dataclasses import dataclass
from pathlib import PurePosixPath

from lastgood.api.settings import FILES_MOUNT
from lastgood.manifest.overlay import FILES_VOLUME
from lastgood.manifest.pod import Manifest
from lastgood.manifest.rebase import as_base

EJECTED_VOLUME = "ejected-files"
KEYS, PATCHES = "keys", "patches"


@dataclass(frozen=True)
class Folders:
    """The two folders of a node between which an eject copies."""

    kubernetes_dir: str

    @property
    def own(self) -> PurePosixPath:
        return PurePosixPath(self.kubernetes_dir, "lastgood")

    @property
    def ejected(self) -> PurePosixPath:
        """Return the folder that gets `keys/`, `patches/`, and a folder with each component's files."""
        return PurePosixPath(self.kubernetes_dir, "ejected")

    def after_eject(self, path: str) -> str:
        """Return the path of the copy for a path in `keys/`, and any other path as it is."""
        is_key = PurePosixPath(path).is_relative_to(self.own / KEYS)
        return str(self.ejected / PurePosixPath(path).relative_to(self.own)) if is_key else path


def files_source(manifest: Manifest) -> str | None:
    """Return the folder from which a manifest mounts a revision's files, or None if it mounts none."""
    mounts = manifest.container.get("volumeMounts") or []
    is_mounted = any(each["name"] == FILES_VOLUME for each in mounts)
    return manifest.mounts().get(FILES_MOUNT) if is_mounted else None


def handed_back(manifest: Manifest, folders: Folders) -> Manifest:
    """Return the manifest without lastgood's marks, and with mounts of the copies."""
    result = as_base(manifest)
    if files_source(manifest):
        copy = {"path": str(folders.ejected / manifest.program.name), "type": "Directory"}
        result.mount(EJECTED_VOLUME, copy, FILES_MOUNT, read_only=True)
        result.spec["volumes"] = [each for each in result.spec["volumes"] if each["name"] != FILES_VOLUME]
    for volume in result.spec.get("volumes") or []:
        if source := volume.get("hostPath"):
            source["path"] = folders.after_eject(source["path"])
    return result


def mounts_own_folder(manifest: Manifest, folders: Folders) -> bool:
    return any(PurePosixPath(path).is_relative_to(folders.own) for path in manifest.mounts().values())


def paths_used(manifest: Manifest) -> list[str]:
    """Return the node's paths that a manifest mounts, and those that its flags name within the mounts."""
    mounted = (each["hostPath"]["path"] for each in manifest.spec.get("volumes") or [] if "hostPath" in each)
    items = (item for values in manifest.flags.values() for value in values for item in value.split(","))
    return [*mounted, *filter(None, map(manifest.node_path, items))]

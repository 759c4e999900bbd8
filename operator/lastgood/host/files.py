"""The node's own files, seen read-only through a mount."""

import json
import os
import posixpath
import stat
from collections.abc import Mapping
from functools import partial
from pathlib import Path, PurePosixPath

from lastgood.api.settings import FILES_MOUNT
from lastgood.host import disk
from lastgood.host.filesystems import Filesystems
from lastgood.manifest import yaml_io
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Manifest

MAX_BYTES = 2**20
_MAX_LINKS = 40


class HostFiles:
    def __init__(self, root: Path) -> None:
        self._root = root

    def filesystems(self) -> Filesystems:
        return Filesystems(self._root)

    def _resolve(self, path: str) -> Path:
        """Return the path with symlinks resolved.

        An absolute link starts at the node's root, not the container's.
        """
        done, ahead, links = self._root, list(PurePosixPath(path).parts), 0
        while ahead:
            part = ahead.pop(0)
            if part.startswith("/"):
                done = self._root
            elif part == "..":
                done = done if done == self._root else done.parent
            elif (done / part).is_symlink():
                if (links := links + 1) > _MAX_LINKS:
                    raise OSError(0, "it is a loop of symlinks")
                ahead[:0] = (done / part).readlink().parts
            else:
                done /= part
        return done

    def read(self, path: str) -> bytes:
        """Return the content of a regular file, or raise OSError with the cause in `strerror`."""
        resolved = self._resolve(path)
        # Opening a pipe would block, and opening a device may have effects.
        if not stat.S_ISREG(resolved.stat().st_mode):
            raise OSError(0, "it is not a regular file")
        with resolved.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise OSError(0, "it is larger than 1 MiB")
        return content

    def find(self, path: str) -> bytes | None:
        """Return the content of a file, or None if it cannot be read."""
        try:
            return self.read(path)
        except (OSError, ValueError):
            return None

    def read_tree(self, folder: str) -> dict[str, bytes]:
        return disk.read_tree(self._resolve(folder))

    def names_in(self, folder: str) -> list[str]:
        """Return the names in a folder, or none if it cannot be listed."""
        try:
            return sorted(path.name for path in self._resolve(folder).iterdir())
        except OSError:
            return []

    def real_path(self, path: str) -> Path:
        """Return the node's path of a file, with symlinks resolved."""
        return Path("/") / self._resolve(path).relative_to(self._root)

    def modified(self, path: str) -> float | None:
        """Return when a file was last written, as Unix time, or None if that cannot be seen."""
        try:
            return self._resolve(path).stat().st_mtime
        except OSError:
            return None

    def lacks(self, path: str) -> bool:
        """Return whether the path certainly does not exist.

        This is false for paths outside the agent's mounts.
        """
        try:
            resolved = self._resolve(path)
            if resolved.exists():
                return False
        except PermissionError:
            return False
        except OSError:
            return True
        seen = (folder for folder in resolved.parents if folder.is_relative_to(self._root))
        return any(map(os.path.ismount, seen))

    def config_of(self, manifest: Manifest, own_files: Mapping[str, bytes]) -> EffectiveConfig:
        """Return a manifest's flags and the files that they name, read from the revision or the node."""
        flags = manifest.flags
        inputs = (values for name, values in flags.items() if name not in manifest.program.output_flags)
        files = {
            value: self.read_in_container(manifest, own_files, value) for values in inputs for value in values
        }
        return EffectiveConfig(
            flags, {path: content for path, content in files.items() if content is not None}
        )

    def change_of(
        self, old: Manifest, old_files: Mapping[str, bytes], new: Manifest, new_files: Mapping[str, bytes]
    ) -> Change:
        """Return the change from one server to another, each with its revision's own files."""
        return Change(
            old,
            self.config_of(old, old_files),
            new,
            self.config_of(new, new_files),
            read_running=partial(self.read_in_container, old, old_files),
            read_candidate=partial(self.read_in_container, new, new_files),
        )

    def named_files(self, manifest: Manifest) -> list[bytes]:
        """Return the contents of the node's files that flags name, for redacting.

        PEM files are left out, because `redact` masks private keys anyway. Of a component's own kubeconfig
        only the credentials count, or the cluster's name and address could appear in no message.
        """
        config = self.config_of(manifest, {})
        kubeconfigs = {config.value(flag) for flag in config.flags if flag.endswith("kubeconfig")}
        others = (
            _credentials_in(content) if path in kubeconfigs else content
            for path, content in config.files.items()
            if not path.startswith(f"{FILES_MOUNT}/")
        )
        return [content for content in others if not content.lstrip().startswith(b"-----BEGIN ")]

    def read_in_container(
        self, manifest: Manifest, own_files: Mapping[str, bytes], path: str
    ) -> bytes | None:
        """Return the content that the server would find at a path in its container, or None."""
        # The server's working directory is the root.
        inside = PurePosixPath(posixpath.normpath(f"/{path.lstrip('/')}"))
        if own_files and inside.is_relative_to(FILES_MOUNT):
            return own_files.get(str(inside.relative_to(FILES_MOUNT)))
        on_node = manifest.node_path(str(inside))
        return self.find(on_node) if on_node else None


def _credentials_in(kubeconfig: bytes) -> bytes:
    """Return the users' entries and any URL with a password; or the whole file, if it is malformed."""
    try:
        document = yaml_io.document(kubeconfig)
        urls = [url for each in document["clusters"] for url in each["cluster"].values() if "@" in str(url)]
        return json.dumps([urls, [each["user"] for each in document["users"]]], ensure_ascii=False).encode()
    except (AttributeError, LookupError, TypeError, ValueError):
        return kubeconfig

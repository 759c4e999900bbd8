"""The revisions on a node's disk, and which of them is the last known good one.

    revisions/<number>-<digest>/
        <program>.yaml          what runs
        files/                  what it sees under /etc/lastgood
        base.yaml               what it was rendered from
        revision.json           the overlay, and which revision this is

A folder appears whole, by a rename, and its content never changes. Only root can enter it.
"""

import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath

from lastgood.api.revision import digest_of
from lastgood.host import disk
from lastgood.manifest.identity import fingerprint, retyped_volumes, volume_types
from lastgood.manifest.overlay import REVISION_ANNOTATION, render
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from lastgood.manifest.program import Program
from lastgood.node.layout import NodeLayout
from lastgood.node.store.certificates import CertificateNotes
from lastgood.node.store.failed_logs import FailedLogs
from lastgood.node.store.revision_metadata import RevisionMetadata, number_of
from lastgood.node.store.upgrades import Upgrades

_parse = lru_cache(maxsize=8)(Manifest.parse)  # the same few files are read many times a second


@dataclass(frozen=True)
class RevisionDir:
    path: Path
    program: Program

    @property
    def manifest_file(self) -> Path:
        return self.path / f"{self.program.name}.yaml"

    @property
    def name(self) -> str:
        return self.path.name

    @cached_property
    def record(self) -> RevisionMetadata:
        return RevisionMetadata.model_validate_json((self.path / "revision.json").read_bytes())

    @property
    def number(self) -> int:
        return number_of(self.name)

    @cached_property
    def manifest(self) -> Manifest:
        return _parse(self.manifest_file.read_bytes(), self.program)

    @cached_property
    def base(self) -> Manifest:
        return _parse((self.path / "base.yaml").read_bytes(), self.program)

    @property
    def files(self) -> dict[str, bytes]:
        return disk.read_tree(self.path / "files")

    @property
    def secrets(self) -> list[bytes]:
        return [content for name, content in self.files.items() if name in self.record.secret_files]


class RevisionStore:
    def __init__(self, layout: NodeLayout, program: Program) -> None:
        self._layout, self.program = layout, program
        self._revisions = layout.home / "revisions"
        self.logs = FailedLogs(layout.home / "logs")
        self.upgrades = Upgrades(layout.home / "upgrades", program)
        self.certificates = CertificateNotes(layout.home / "certificates")

    def folder(self, name: str) -> RevisionDir:
        return RevisionDir(self._revisions / name, self.program)

    def folders(self) -> list[RevisionDir]:
        """Return every revision folder, oldest first."""
        found = [RevisionDir(path, self.program) for path in self._revisions.glob("[0-9]*-*")]
        return sorted(found, key=lambda folder: (folder.number, folder.path.stat().st_mtime_ns))

    def has_good(self) -> bool:
        return self._layout.last_known_good.exists()

    def good(self) -> RevisionDir:
        """Return the last known good revision, or raise FileNotFoundError if there is none."""
        return self.folder(self._layout.last_known_good.readlink().parent.name)

    def revision_dir_of(self, manifest: Manifest) -> RevisionDir | None:
        """Return the folder that a manifest was rendered into, however it has been edited since."""
        name = manifest.annotations.get(REVISION_ANNOTATION)
        return next((folder for folder in self.folders() if folder.name == name), None)

    def files_of(self, manifest: Manifest) -> dict[str, bytes]:
        """Return the files of the revision folder that a manifest was rendered into, by name."""
        origin = self.revision_dir_of(manifest)
        return origin.files if origin else {}

    def fingerprint(self, manifest: Manifest) -> str:
        return fingerprint(manifest, self.files_of(manifest))

    def identity(self, manifest: Manifest) -> str:
        """Return a digest that differs between two manifests whenever `same` is false for them."""
        return digest_of([self.fingerprint(manifest), volume_types(manifest)])

    def same(self, one: Manifest, other: Manifest) -> bool:
        """Return whether two manifests run the same server, with the same files and volume types."""
        return self.fingerprint(one) == self.fingerprint(other) and not retyped_volumes(one, other)

    def live(self) -> Manifest:
        """Return the manifest that the kubelet runs, or raise UnsupportedManifest."""
        try:
            return _parse(self._layout.live.read_bytes(), self.program)
        except FileNotFoundError:
            if self._layout.live.is_symlink():
                raise UnsupportedManifest(
                    "is a symlink that the agent cannot follow; put the file there"
                ) from None
            raise UnsupportedManifest("is missing") from None

    def is_live(self, folder: RevisionDir) -> bool:
        try:
            return self.same(self.live(), folder.manifest)
        except UnsupportedManifest:
            return False

    def add(
        self,
        record: RevisionMetadata,
        base: Manifest,
        files: Mapping[str, bytes],
        ran: Manifest | None = None,
    ) -> RevisionDir:
        """Write a revision's folder unless it exists, and return it.

        Its manifest is `ran` if given, and else rendered. If that server is not root, the modes of its files
        are widened.
        """
        if any(part in ("", ".", "..") for name in files for part in name.split("/")):
            raise ValueError("a file's name would leave the revision's folder")
        contents = [record.wire(), fingerprint(base, files), volume_types(base), ran and self.identity(ran)]
        folder = self.folder(f"{record.revision.number}-{digest_of(contents)}")
        manifest = ran or render(base, record.overlay, PurePosixPath(folder.path))
        if not folder.path.exists():
            self._write(folder, manifest, record, base, files)
        self.share_files(manifest)
        return folder

    def share_files(self, manifest: Manifest) -> None:
        """Let a server that is not root read the files that it mounts.

        They get wider modes and not another owner. An upgrade, its rollback and a node that joins can each
        bring another user to the same files, at a moment when no agent can act.
        """
        if not manifest.runs_as_root and (origin := self.revision_dir_of(manifest)):
            disk.share(origin.path / "files")

    def _write(
        self,
        folder: RevisionDir,
        manifest: Manifest,
        record: RevisionMetadata,
        base: Manifest,
        files: Mapping[str, bytes],
    ) -> None:
        staged = self._revisions / ".new"
        shutil.rmtree(staged, ignore_errors=True)
        self._revisions.mkdir(mode=0o700, parents=True, exist_ok=True)
        staged.mkdir(mode=0o700)
        (staged / "files").mkdir(mode=0o700)
        disk.fill_tree(staged / "files", files)
        disk.fill(staged / folder.manifest_file.name, manifest.dump())
        disk.fill(staged / "base.yaml", base.dump())
        disk.fill(staged / "revision.json", record.model_dump_json(indent=2).encode())
        for path in staged.glob("**/"):
            disk.sync(path)
        disk.rename(staged, folder.path)

    def promote(self, folder: RevisionDir) -> None:
        """Make this the last known good revision, and copy its base to `base.yaml` in lastgood's folder.

        What is already in place is not written again.
        """
        link, base = self._layout.last_known_good, self._layout.home / "base.yaml"
        wanted = (folder.path / "base.yaml").read_bytes()
        if not base.exists() or base.read_bytes() != wanted:
            disk.write(base, wanted)
        if not link.is_symlink() or self.good() != folder:
            disk.link(link, folder.manifest_file.relative_to(link.parent))

    def move_to(self, place: Path) -> None:
        """Move all revisions and logs into `place`.

        Nothing is deleted, because a revision may hold the only copy of a key.
        """
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (self.logs.path, self._revisions):
            if folder.exists():
                disk.rename(folder, place / folder.name)

    def prune(self, limit: int, needed: Collection[str]) -> None:
        """Delete all but the newest `limit` folders, the `needed` ones and the last known good one.

        A folder whose files a kept or live manifest mounts is kept too. A failed server's log is deleted with
        its folder.
        """
        folders = self.folders()
        kept = {*folders[-limit:], self.good(), *(folder for folder in folders if folder.name in needed)}
        kept |= {
            origin for m in (self.live(), *(f.manifest for f in kept)) if (origin := self.revision_dir_of(m))
        }
        for folder in set(folders) - kept:
            self.logs.remove(folder.name)
            doomed = self._revisions / ".old"  # so that a crash leaves no half of a revision
            shutil.rmtree(doomed, ignore_errors=True)
            shutil.rmtree(folder.path.replace(doomed))

"""Writes the manifest that the kubelet runs, without overwriting a change that someone else has just made."""

import uuid
from contextlib import suppress
from dataclasses import dataclass

from lastgood.api.revision import digest_of
from lastgood.host import disk
from lastgood.manifest.overlay import WRITE_ANNOTATION
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Trial
from lastgood.node.store.revisions import RevisionDir, RevisionStore


class Superseded(Exception):
    """Someone else wrote the live manifest."""


@dataclass(frozen=True)
class LiveManifest:
    layout: NodeLayout
    store: RevisionStore

    def was_written_by(self, trial: Trial, revision: RevisionDir) -> bool:
        """Return whether this trial has made that revision live."""
        if not self.store.is_live(revision):
            return False
        return self.store.live().annotations.get(WRITE_ANNOTATION, "").startswith(f"{trial.id}/")

    def is_untouched(self, trial: Trial, fallback: RevisionDir) -> bool:
        """Return whether the server from before the trial is still the live one."""
        return self.store.is_live(fallback) and not self.was_written_by(trial, fallback)

    def digest(self) -> str:
        """Return a digest of the file's bytes. The file need not be a manifest, nor exist."""
        path = self.layout.live
        return digest_of(path.read_bytes().hex() if path.exists() else "")

    def expect(self, revision: RevisionDir) -> None:
        """Raise Superseded unless that revision is live."""
        if not self.store.is_live(revision):
            raise Superseded

    def write(self, trial: Trial, revision: RevisionDir, *, over: RevisionDir, vital: bool = False) -> None:
        """Make a revision live as a new pod, or raise Superseded if `over` is no longer live.

        A vital write may use the reserved disk space.
        """
        disk.write(
            self.layout.live, _as_new_pod(trial, revision), vital=vital, check=lambda: self.expect(over)
        )

    def write_over_drift(self, trial: Trial, revision: RevisionDir) -> None:
        """Make a revision live in place of the broken manifest that the trial was started to replace.

        Raises Superseded if that file has changed since.
        """

        def expect_same_file() -> None:
            if self.digest() != trial.replaces:
                raise Superseded

        disk.write(self.layout.live, _as_new_pod(trial, revision), vital=True, check=expect_same_file)

    def note_restore_by_hand(self) -> bool:
        """Return whether an admin has copied the last known good manifest over the live one.

        If so, leave a note on disk for the agent.
        """
        with suppress(OSError):
            if self.layout.live.read_bytes() == self.layout.last_known_good.read_bytes():
                disk.write(self.layout.restore_note, self.store.good().name.encode())
                return True
        return False


def _as_new_pod(trial: Trial, revision: RevisionDir) -> bytes:
    """Return a revision's manifest with a unique annotation, so that no earlier back-off applies to it."""
    manifest = revision.manifest.copy()
    manifest.annotate(WRITE_ANNOTATION, f"{trial.id}/{uuid.uuid4().hex[:8]}")
    return manifest.dump()

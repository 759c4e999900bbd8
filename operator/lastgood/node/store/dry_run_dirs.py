"""The folders and pods of `lastgood check`, and their removal after a check was killed.

Each running check holds a shared lock on the parent folder. A process that gets the exclusive lock therefore
knows that everything in there was left behind.
"""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lastgood.api.inquiry import CHECK_POD
from lastgood.host import disk
from lastgood.node.layout import NodeLayout


class DryRunDirs:
    def __init__(self, layout: NodeLayout) -> None:
        self._manifests, self._parent = layout.manifests, layout.root / "checks"

    def manifest(self, check_id: str) -> Path:
        return self._manifests / f"{CHECK_POD}-{check_id}.yaml"

    @contextmanager
    def temporary(self, check_id: str) -> Iterator[Path]:
        """Yield a new folder for one check, and afterwards remove it and the check's pod."""
        self._parent.mkdir(mode=0o700, exist_ok=True)
        with self._locked(fcntl.LOCK_SH):
            folder = self._parent / check_id
            folder.mkdir(mode=0o700)  # first made and last removed, because the manifest is found by its name
            try:
                yield folder
            finally:
                self._remove(check_id)

    def remove_abandoned(self) -> None:
        """Remove what killed checks have left. This does nothing while a check runs, and never waits."""
        with suppress(FileNotFoundError, BlockingIOError), self._locked(fcntl.LOCK_EX | fcntl.LOCK_NB):
            for folder in list(self._parent.iterdir()):
                self._remove(folder.name)

    def _remove(self, check_id: str) -> None:
        disk.remove(self.manifest(check_id))
        shutil.rmtree(self._parent / check_id, ignore_errors=True)

    @contextmanager
    def _locked(self, operation: int) -> Iterator[None]:
        descriptor = os.open(self._parent, os.O_RDONLY | os.O_DIRECTORY)
        try:
            fcntl.flock(descriptor, operation)
            yield
        finally:
            os.close(descriptor)

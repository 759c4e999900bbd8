"""Reads and writes the journal.

A writer must hold the lock. The monitor keeps it for a whole trial, and the kernel frees it if the monitor
dies. Reading needs no lock, because the file is replaced atomically.
"""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager

from lastgood.api.base import is_known
from lastgood.host import disk
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import FORMAT, Journal


class Locked(Exception):
    """Another process holds the lock."""


class UnreadableJournal(Exception):
    """The journal is damaged, or was written by a later release. It is left as it is."""


class DamagedJournal(UnreadableJournal):
    """No release can read the journal."""


class JournalFile:
    def __init__(self, layout: NodeLayout) -> None:
        self._path = layout.home / "journal.json"
        self._lock = layout.home / "lock"

    def read(self) -> Journal:
        try:
            document = json.loads(self._path.read_bytes())
            journal = None if document["format"] > FORMAT else Journal.model_validate(document)
            if not journal or (journal.trial and not is_known(journal.trial.step)):
                raise UnreadableJournal(
                    f"{self._path} was written by a later release of lastgood; install that one"
                )
            return journal
        except FileNotFoundError:
            return Journal()
        except (ValueError, KeyError, TypeError):
            raise DamagedJournal(
                f"{self._path} is damaged; move it away, and lastgood starts a new one"
            ) from None

    def exists(self) -> bool:
        return self._path.exists()

    def write(self, journal: Journal) -> None:
        disk.write(self._path, journal.model_dump_json(indent=2).encode(), vital=True)

    @contextmanager
    def locked(self, *, wait: bool) -> Iterator[None]:
        """Hold the lock while the block runs. Without `wait`, raise Locked if another process has it."""
        with self._lock.open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError:
                raise Locked from None
            yield

"""The monitor's logs of the last few trials. The kubelet deletes its own copy with the pod.

    logs/monitor/<sequence>-<revision>-<digest of the trial's id>/<part>.log

Trials are ordered by their sequence number, since the node's clock may step. A long log keeps its first part,
which tells how the trouble began, and its last ones.
"""

import hashlib
import logging
import os
import queue
import re
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lastgood.common.logs import text_formatter
from lastgood.node.layout import NodeLayout

KEPT_TRIALS = 5
PART_BYTES = 128 * 1024
LATEST_PARTS = 2
GAP = "[lines were left out here to limit the log's size]"

_RECORD_BYTES = 16 * 1024
_QUEUED_RECORDS = 256
_CLOSE_SECONDS = 2
_FOLDER = re.compile(r"([0-9]+)-([0-9]+)-([0-9a-f]+)")
_PART = re.compile(r"([0-9]+)\.log")


class _TrialFolder(NamedTuple):
    sequence: int
    revision: int
    digest: str
    path: Path


class MonitorLogs:
    def __init__(self, layout: NodeLayout) -> None:
        # Inside the failed servers' logs, so that both are set aside when the node joins another cluster.
        self.path = layout.home / "logs" / "monitor"

    def handler(self, trial_id: str, revision: int) -> logging.Handler:
        """Return a handler that appends to this trial's log, and neither raises nor waits for the disk.

        It writes an opening line at once, so the log of the oldest trial may be deleted.
        """
        handler = _BackgroundHandler(lambda data: _append(self._folder(trial_id, revision), data))
        opening = f"a monitor has started on trial {trial_id} of revision {revision}"
        handler.handle(logging.LogRecord(__name__, logging.INFO, __file__, 0, opening, None, None))
        return handler

    def read(self, revision: int | None = None) -> list[str]:
        """Return the lines of the latest trial, or of every kept trial of this revision, oldest first."""
        trials = self._trials()
        chosen = trials[-1:] if revision is None else [each for each in trials if each.revision == revision]
        return [line for trial in chosen for line in _lines(trial.path)]

    def _trials(self) -> list[_TrialFolder]:
        """List the kept trials, oldest first."""
        found = ((_FOLDER.fullmatch(path.name), path) for path in self.path.glob("*"))
        return sorted(_TrialFolder(int(name[1]), int(name[2]), name[3], path) for name, path in found if name)

    def _folder(self, trial_id: str, revision: int) -> Path:
        """Return the trial's folder. If it must be created, delete all but the newest KEPT_TRIALS."""
        digest = hashlib.sha256(trial_id.encode(errors="replace")).hexdigest()[:16]
        trials = self._trials()
        for trial in trials:
            if (trial.revision, trial.digest) == (revision, digest):
                return trial.path
        sequence = trials[-1].sequence + 1 if trials else 1
        path = self.path / f"{sequence}-{revision}-{digest}"
        for folder in (self.path.parent, self.path, path):
            folder.mkdir(mode=0o700, exist_ok=True)
        for surplus in self._trials()[:-KEPT_TRIALS]:
            shutil.rmtree(surplus.path, ignore_errors=True)
        return path


class _BackgroundHandler(logging.Handler):
    """Writes on a thread of its own. What the disk cannot take is dropped, since the trial matters more."""

    def __init__(self, write: Callable[[bytes], None]) -> None:
        super().__init__()
        self.setFormatter(text_formatter())
        self._write = write
        self._records: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._drain, name="monitor-log", daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._records.qsize() >= _QUEUED_RECORDS:
            return
        try:
            self._records.put(self.format(record).encode(errors="replace")[:_RECORD_BYTES] + b"\n")
        except Exception:
            self.handleError(record)

    def close(self) -> None:
        """Give the queued records a moment to reach the disk."""
        self._records.put(None)
        self._writer.join(_CLOSE_SECONDS)
        super().close()

    def _drain(self) -> None:
        while (data := self._records.get()) is not None:
            with suppress(OSError):
                self._write(data)


def _parts(folder: Path) -> list[int]:
    return sorted(int(name[1]) for path in folder.glob("*") if (name := _PART.fullmatch(path.name)))


def _part(folder: Path, number: int) -> Path:
    return folder / f"{number}.log"


def _append(folder: Path, data: bytes) -> None:
    parts = _parts(folder)
    number = max(parts, default=0)
    if parts and _part(folder, number).stat().st_size + len(data) > PART_BYTES:
        number += 1
        for earlier in parts:
            if 0 < earlier <= number - LATEST_PARTS:
                _part(folder, earlier).unlink(missing_ok=True)
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW
    with os.fdopen(os.open(_part(folder, number), flags, 0o600), "wb") as file:
        file.write(data)


def _lines(folder: Path) -> list[str]:
    lines: list[str] = []
    expected = 0
    for number in _parts(folder):
        try:
            text = _part(folder, number).read_text(encoding="utf-8", errors="replace")
        except FileNotFoundError:  # a running monitor has just dropped it
            continue
        if number != expected:
            lines.append(GAP)
        lines += text.splitlines()
        expected = number + 1
    return lines

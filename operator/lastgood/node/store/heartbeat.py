"""The monitor's sign of life. The journal's lock proves nothing, because a process that hangs keeps it.

The file also carries the availability measured so far, for a monitor that has to take over.
"""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lastgood.api.base import Model
from lastgood.api.node import Availability

log = logging.getLogger(__name__)

_EVERY_SECONDS = 0.5
_BYTES = 1024  # a fixed size, so that the next beat needs no new space on a full disk


class Heartbeat(Model):
    trial_id: str = ""
    boot: str = ""
    uptime: float = 0
    availability: Availability | None = None


def expect(path: Path) -> None:
    """Create the heartbeat file if it is missing, and ignore a failure.

    The agent takes a monitor for hung only while this file exists.
    """
    with suppress(OSError):
        if not path.exists():
            _write(path, Heartbeat())


def read(path: Path) -> Heartbeat | None:
    """Return the latest beat, or None if the file is missing, damaged or half written."""
    try:
        return Heartbeat.model_validate_json(path.read_bytes())
    except (OSError, ValueError):
        return None


@contextmanager
def beating(path: Path, next_beat: Callable[[], Heartbeat | None]) -> Iterator[None]:
    """Write a beat twice a second while the block runs. A beat is skipped if `next_beat` returns None.

    The first write error ends the beats for good and deletes the file. The block goes on.
    """
    stopped = threading.Event()

    def beat() -> None:
        try:
            while not stopped.wait(_EVERY_SECONDS):
                if latest := next_beat():
                    _write(path, latest)
        except OSError as error:
            log.warning("the monitor goes on without a heartbeat: %s", error)
            path.unlink(missing_ok=True)  # or the agent would take it for hung

    thread = threading.Thread(target=beat, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def _write(path: Path, beat: Heartbeat) -> None:
    """Write in place and without fsync, which a busy disk can hold up for seconds."""
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600), "wb") as file:
        file.write(beat.model_dump_json().encode().ljust(_BYTES))

"""What the log of either component says. See `LogReader` in `base.py`."""

import re
from collections.abc import Sequence

from lastgood.host import container_log
from lastgood.manifest.pod import Manifest

# Kubernetes 1.35 has reworded these with a capital letter.
_WAITS_FOR_LEASE = re.compile(r"attempting to acquire leader lease", re.IGNORECASE)
_LEASE_ERROR = re.compile(
    r"error retrieving (resource|lease) lock|error initially creating|failed to update (lock|lease):", re.I
)
_LOST_RACE = re.compile(r"has been modified|already exists")


def has_accepted_config(log: Sequence[str]) -> bool:
    return any(map(_WAITS_FOR_LEASE.search, log))


def exited_after_accepting_config(log: Sequence[str]) -> bool:
    return any("Wrote configuration" in line for line in log)  # the scheduler's pre-flight ends with this


def was_rejected_by_dependency(log: Sequence[str]) -> bool:
    return False  # it keeps trying


def needs_preflight_retry(log: Sequence[str]) -> bool:
    return False


def has_drained(manifest: Manifest, log: Sequence[str]) -> bool:
    return False  # it has no clients to wait for, and exits by itself at once


def lost_leadership(log: Sequence[str]) -> bool:
    return "leaderelection lost" in container_log.fatal_error(log).lower()


def lease_error(log: Sequence[str]) -> str:
    """Return the latest error in reading or writing the Lease, other than a race for it."""
    errors = reversed(container_log.each_error(log))
    found = (each for each in errors if _LEASE_ERROR.search(each) and not _LOST_RACE.search(each))
    return container_log.excerpt(next(found, ""))

"""Decides what to do about a live manifest that lastgood did not write. It is never overwritten at once.

lastgood first waits for kubeadm or the admin to finish, and for kubeadm to roll back. A manifest that works
then becomes the base. A broken one may only lack the overlay, as after an upgrade that dropped the encryption
keys, so the overlay is put back on. If that does not help, the manifest is set aside.
"""

from dataclasses import dataclass
from enum import Enum, auto

from lastgood.common.result import OK, Result, failed


class DriftAction(Enum):
    WAIT = auto()
    ADOPT = auto()
    REPAIR = auto()
    SET_ASIDE = auto()


@dataclass(frozen=True)
class DriftTimeouts:
    ready_seconds: int = 60
    rollback_seconds: int = 360  # kubeadm rolls a failed upgrade back after five minutes
    restore: bool = True


@dataclass(frozen=True)
class ObservedDrift:
    """What is known about a live manifest that lastgood did not write."""

    age: float
    """Seconds since it was written, or since it last could not be judged."""
    ready_for: float | None
    flaw: str = ""
    """Why lastgood cannot work with it."""
    judgeable: Result = OK
    """Whether the state of the server says anything about it."""
    may_repair: bool = False
    """True if it lacks the overlay, and putting the overlay back has not been tried yet."""
    way_back: Result = OK
    """Whether the last known good manifest may replace it."""


def next_action(drift: ObservedDrift, timeouts: DriftTimeouts) -> tuple[DriftAction, str]:
    """Return the action to take, and a message that completes the sentence "the manifest ..."."""
    if not drift.judgeable.ok:
        return DriftAction.WAIT, f"cannot be judged while {drift.judgeable.message}"
    if drift.ready_for is not None:
        if drift.flaw:
            return DriftAction.WAIT, drift.flaw
        if drift.ready_for >= timeouts.ready_seconds:
            return DriftAction.ADOPT, "works, and is the base now"
        return DriftAction.WAIT, f"becomes the base once it has been ready for {timeouts.ready_seconds} s"
    if drift.age < timeouts.rollback_seconds:
        return (
            DriftAction.WAIT,
            f"{drift.flaw or 'is not ready'}, and is left alone for {timeouts.rollback_seconds} s",
        )
    if drift.may_repair:
        return DriftAction.REPAIR, "is not ready without the overlay, which is being put back on"
    way_back = drift.way_back if timeouts.restore else failed("drift.restore is off")
    if way_back.ok:
        return (
            DriftAction.SET_ASIDE,
            f"{drift.flaw or 'never got ready'}, so the last known good one is back",
        )
    if drift.flaw:
        return DriftAction.WAIT, f"{drift.flaw}, and stays because {way_back.message}"
    return DriftAction.ADOPT, f"is not ready, but is the base now because {way_back.message}"

"""Decides what to do about a live manifest that lastgood did not write. It is never overwritten at once.

lastgood first waits for kubeadm or the admin to finish, and for kubeadm to roll back. A manifest that works
then becomes the base. A broken one may only lack the overlay, as after an upgrade that dropped the encryption
keys, so the overlay is put back on. If that does not help, the manifest is set aside.
"""

from dataclasses import dataclass
from enum import Enum, auto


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
    cannot_be_judged: str = ""
    """Why the state of the server says nothing about it."""
    may_repair: bool = False
    """True if it lacks the overlay, and putting the overlay back has not been tried yet."""
    no_way_back: str = ""
    """Why the last known good manifest must not replace it."""


def next_action(foreign: ObservedDrift, patience: DriftTimeouts) -> tuple[DriftAction, str]:
    """Return the action to take, and a message that completes the sentence "the manifest ..."."""
    if foreign.cannot_be_judged:
        return DriftAction.WAIT, f"cannot be judged while {foreign.cannot_be_judged}"
    if foreign.ready_for is not None:
        if foreign.flaw:
            return DriftAction.WAIT, foreign.flaw
        if foreign.ready_for >= patience.ready_seconds:
            return DriftAction.ADOPT, "works, and is the base now"
        return DriftAction.WAIT, f"becomes the base once it has been ready for {patience.ready_seconds} s"
    if foreign.age < patience.rollback_seconds:
        return (
            DriftAction.WAIT,
            f"{foreign.flaw or 'is not ready'}, and is left alone for {patience.rollback_seconds} s",
        )
    if foreign.may_repair:
        return DriftAction.REPAIR, "is not ready without the overlay, which is being put back on"
    obstacle = foreign.no_way_back if patience.restore else "drift.restore is off"
    if not obstacle:
        return (
            DriftAction.SET_ASIDE,
            f"{foreign.flaw or 'never got ready'}, so the last known good one is back",
        )
    if foreign.flaw:
        return DriftAction.WAIT, f"{foreign.flaw}, and stays because {obstacle}"
    return DriftAction.ADOPT, f"is not ready, but is the base now because {obstacle}"

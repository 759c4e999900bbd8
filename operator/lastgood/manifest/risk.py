"""The risks that rules find. An admin accepts one risk of one change with an entry in spec.acceptRisks."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from lastgood.api.revision import digest_of

HOW_TO_ACCEPT = re.compile(r'To go ahead all the same, add "[a-z0-9-]+:[0-9a-f]+" to spec\.acceptRisks')


class RiskKind(Enum):
    CONFIGURATION = auto()
    NEW_KEY = auto()  # the candidate writes with a key that some server cannot read
    DROPPED_KEY = auto()  # it cannot read what may have been written
    NODE = auto()  # the cause is on the node, and may go away with no change to the spec


class RuleRefusal(NamedTuple):
    """A risk of one change. `entry` is what accepts it in spec.acceptRisks."""

    entry: str
    message: str
    kind: RiskKind
    waits_for: str = ""


class Risk(NamedTuple):
    """What a rule found. The id is part of users' acceptRisks, so it never changes."""

    id: str
    reason: str
    safe_way: str
    kind: RiskKind = RiskKind.CONFIGURATION
    waits_for: str = ""
    """The component whose own change would remove the risk."""

    def refusal(self, change: str) -> RuleRefusal:
        entry = entry_of(self.id, change)
        message = f"{self.reason}. {self.safe_way}. {how_to_accept(entry)}"
        return RuleRefusal(entry, message, self.kind, self.waits_for)


def awaited(refusals: Sequence[RuleRefusal]) -> list[str] | None:
    """Return the components that must change first, or None if there is another reason to refuse."""
    names = sorted({refusal.waits_for for refusal in refusals})
    return names if names and all(names) else None


def change_between(old_digest: str, new_digest: str) -> str:
    """Return the id of the change from one revision to another. It is the same on every node."""
    return digest_of([old_digest, new_digest])[:8]


def entry_of(risk_id: str, change: str) -> str:
    return f"{risk_id}:{change}"


def rebind(entries: Iterable[str], change: str) -> list[str]:
    """Return entries that accept the same risks for another change."""
    return [entry_of(entry.partition(":")[0], change) for entry in entries]


def how_to_accept(entry: str) -> str:
    return f'To go ahead all the same, add "{entry}" to spec.acceptRisks.'

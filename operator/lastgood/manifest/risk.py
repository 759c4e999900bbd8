"""How an admin overrules a refusal: by an entry of acceptRisks that names one risk of one change."""

import re
from collections.abc import Iterable
from typing import NamedTuple

HOW_TO_ACCEPT = re.compile(r'To go ahead all the same, add "[a-z-]+:[0-9a-f]+" to spec\.acceptRisks')


class RuleRefusal(NamedTuple):
    entry: str
    message: str


class Risk(NamedTuple):
    """What a rule found."""

    name: str
    reason: str
    safe_way: str

    def refusal(self, change: str) -> RuleRefusal:
        entry = entry_of(self.name, change)
        return RuleRefusal(entry, f"{self.reason}. {self.safe_way}. {how_to_accept(entry)}")


def entry_of(risk: str, change: str) -> str:
    return f"{risk}:{change}"


def rebind(entries: Iterable[str], change: str) -> list[str]:
    """The same risks, for another change."""
    return [entry_of(entry.partition(":")[0], change) for entry in entries]


def how_to_accept(entry: str) -> str:
    return f'To go ahead all the same, add "{entry}" to spec.acceptRisks.'

"""How an admin overrules a refusal: by an entry of acceptRisks that names one risk of one change."""

import re
from typing import NamedTuple

OVERRULING = re.compile(r'To go ahead all the same, add "[a-z-]+:[0-9a-f]+" to spec\.acceptRisks')


class Refusal(NamedTuple):
    entry: str
    message: str


class Risk(NamedTuple):
    """What a rule found."""

    name: str
    reason: str
    safe_way: str

    def refusal(self, change: str) -> Refusal:
        entry = entry_of(self.name, change)
        return Refusal(entry, f"{self.reason}. {self.safe_way}. {overruling(entry)}")


def entry_of(risk: str, change: str) -> str:
    return f"{risk}:{change}"


def overruling(entry: str) -> str:
    return f'To go ahead all the same, add "{entry}" to spec.acceptRisks.'

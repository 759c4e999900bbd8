"""Turns the states of conditions into a status's conditions, which remember when they last changed."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from lastgood.api.base import Condition


class ConditionState(NamedTuple):
    is_true: bool
    reason: str
    message: str = ""


def conditions_of(
    states: Mapping[str, ConditionState],
    published: Sequence[Condition],
    now: datetime,
    generation: int | None,
) -> list[Condition]:
    since = {(each.type, each.status == "True"): each.last_transition_time for each in published}
    return [
        Condition(
            type=name,
            status="True" if state.is_true else "False",
            reason=state.reason,
            message=state.message,
            last_transition_time=since.get((name, state.is_true), now),
            observed_generation=generation,
        )
        for name, state in states.items()
    ]

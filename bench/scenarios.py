"""What the benchmark measures, in the order in which one cluster can serve it all."""

from enum import StrEnum
from typing import NamedTuple


class Method(StrEnum):
    HAND = "hand edit"
    NO_STAND_IN = "lastgood, no stand-in"
    STAND_IN = "lastgood"


class Change(StrEnum):
    GOOD = "good"
    EXITS = "exits"
    NEVER_READY = "never ready"
    REFUSED = "refused by the pre-flight"


class Fault(StrEnum):
    FIREWALL = "firewall and foreign marks"
    STAND_IN_STOPPED = "stand-in stopped"
    STAND_IN_KILLED = "stand-in killed"
    MONITOR_STOPPED = "monitor stopped"
    BUSY = "CPU oversubscribed"
    BUSY_BEST_EFFORT = "CPU oversubscribed by pods with no requests"
    LARGE = "large cluster"


class Scenario(NamedTuple):
    method: Method
    change: Change
    fault: Fault | None = None
    repetitions: int = 1
    """With 0, it runs only if it is asked for by name."""


SCENARIOS = {
    # First, because lastgood is not installed yet: a hand edit must run without its gate and its CPU use.
    "hand-good": Scenario(Method.HAND, Change.GOOD),
    "hand-exits": Scenario(Method.HAND, Change.EXITS),
    "hand-never-ready": Scenario(Method.HAND, Change.NEVER_READY),
    "good": Scenario(Method.STAND_IN, Change.GOOD, repetitions=3),
    "exits": Scenario(Method.STAND_IN, Change.EXITS),
    "never-ready": Scenario(Method.STAND_IN, Change.NEVER_READY),
    "refused": Scenario(Method.STAND_IN, Change.REFUSED, repetitions=2),
    "firewall": Scenario(Method.STAND_IN, Change.GOOD, Fault.FIREWALL),
    "stand-in-stopped": Scenario(Method.STAND_IN, Change.GOOD, Fault.STAND_IN_STOPPED),
    "stand-in-killed": Scenario(Method.STAND_IN, Change.GOOD, Fault.STAND_IN_KILLED),
    "monitor-stopped": Scenario(Method.STAND_IN, Change.EXITS, Fault.MONITOR_STOPPED),
    "busy": Scenario(Method.STAND_IN, Change.GOOD, Fault.BUSY),
    "busy-best-effort": Scenario(Method.STAND_IN, Change.GOOD, Fault.BUSY_BEST_EFFORT, repetitions=0),
    "no-stand-in-good": Scenario(Method.NO_STAND_IN, Change.GOOD),
    "no-stand-in-exits": Scenario(Method.NO_STAND_IN, Change.EXITS),
    "no-stand-in-never-ready": Scenario(Method.NO_STAND_IN, Change.NEVER_READY),
    # Last, because the cluster is not emptied again.
    "large": Scenario(Method.STAND_IN, Change.GOOD, Fault.LARGE),
}


def plan(names: list[str], repetitions: int | None) -> dict[str, int]:
    """Return how often to run each scenario, in running order. No names mean the whole benchmark."""
    chosen = names or [name for name, scenario in SCENARIOS.items() if scenario.repetitions]
    return {
        name: repetitions or scenario.repetitions or 1
        for name, scenario in SCENARIOS.items()
        if name in chosen
    }

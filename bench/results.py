"""What the benchmark measured. The tables and the picture follow from this alone."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from itertools import pairwise
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from bench.scenarios import SCENARIOS
from lastgood.api.node import Step, TrialReport
from testbed.record import Record


class Wait(StrEnum):
    """The parts of a change that lie outside its trials."""

    BEFORE = "Apply to trial"
    BETWEEN = "Between trials"
    AFTER = "Trial to status"


class Timing(BaseModel):
    """The times and the outcome of one change."""

    start: float
    finished: float  # the server is ready again, or the config says Ready or Stalled
    calm: float  # every client is served again
    soak_seconds: int
    restarts: int  # of the controller manager and the scheduler
    trials: list[TrialReport]  # as the node's status reported them
    evidence: str = ""  # that the fault was in effect
    rescued: bool = False  # the benchmark had to kill a stopped process, because lastgood did not

    @property
    def seconds(self) -> float:
        return self.finished - self.start


class Run(Timing):
    """One change, with what the clients and the node saw of it."""

    record: Record
    steps: dict[str, float]  # seconds in each


class Measurement(BaseModel):
    """One scenario: its runs, or why it has none."""

    scenario: str
    cluster_created: datetime
    machine: str
    seconds: float = 0  # with its set-up
    runs: list[Run] = []
    peak_mebibytes: dict[str, float] = {}
    check_seconds: dict[str, float] = {}  # as `in_agent.py` prints them
    error: str = ""

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{self.scenario}.json").write_text(self.model_dump_json())


class Results(BaseModel):
    measurements: list[Measurement]

    @classmethod
    def load(cls, folder: Path) -> Self:
        files = (folder / f"{name}.json" for name in SCENARIOS)
        return cls(measurements=[Measurement.model_validate_json(f.read_text()) for f in files if f.exists()])

    def of(self, *scenarios: str) -> list[Run]:
        """Return the runs of these scenarios, or none if any of them has none."""
        runs = {found.scenario: found.runs for found in self.measurements}
        complete = all(runs.get(name) for name in scenarios)
        return [run for name in scenarios for run in runs[name]] if complete else []


def step_seconds(steps: Sequence[tuple[float, str]], start: float, finished: float) -> dict[str, float]:
    """Return how a change's time divides among the steps that began in it. A repeated step adds up."""
    within = [(began, step) for began, step in steps if start <= began <= finished]
    if not within:
        return {}
    marks = [(began, Wait.BETWEEN if step == Step.DONE else step) for began, step in within]
    if marks[-1][1] is Wait.BETWEEN:
        marks[-1] = (marks[-1][0], Wait.AFTER)
    seconds: dict[str, float] = {}
    for (began, name), (ended, _) in pairwise([(start, Wait.BEFORE), *marks, (finished, "")]):
        seconds[name] = seconds.get(name, 0) + ended - began
    return seconds

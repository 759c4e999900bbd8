"""What one run of the benchmark measured. The tables and the picture follow from this alone."""

from enum import StrEnum

from pydantic import BaseModel

from bench.record import Record


class Method(StrEnum):
    HAND = "hand edit"
    NO_STAND_IN = "lastgood, no stand-in"
    STAND_IN = "lastgood"


class Change(StrEnum):
    GOOD = "good"
    EXITS = "exits"
    NEVER_READY = "never ready"


class Run(BaseModel):
    """One change."""

    method: Method
    change: Change
    start: float
    finished: float  # the server is ready again, or the config says Ready or Stalled
    calm: float  # and every client is served
    restarts: int  # of the controller manager and the scheduler

    @property
    def seconds(self) -> float:
        return self.finished - self.start


class Results(BaseModel):
    machine: str
    soak_seconds: int
    runs: list[Run]
    preflight_seconds: list[float]
    record: Record
    steps: list[tuple[float, str]]
    peak_mebibytes: dict[str, float]

    def of(self, method: Method, change: Change | None = None) -> list[Run]:
        return [run for run in self.runs if run.method is method and change in (run.change, None)]

    def during(self, run: Run) -> Record:
        return self.record.between(run.start, run.calm)

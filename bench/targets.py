"""The targets, and how the results compare with them. A target without its runs is not met."""

from collections.abc import Callable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from bench.results import Results, Run

MEMORY_LIMITS = {"operator": 120, "agent": 90, "monitor": 60}
WITH_CHECK_TIMES = ("good", "large")
_UNDISTURBED = ("good", "exits", "never-ready")
_SIGNALLED = ("stand-in-stopped", "stand-in-killed", "monitor-stopped")


class TargetResult(NamedTuple):
    what: str
    measured: float | None
    limit: float
    form: str
    baseline: str = ""

    @property
    def met(self) -> bool:
        return self.measured is not None and self.measured <= self.limit


class Figure(NamedTuple):
    """How to compute one number from some runs, and how to format it."""

    compute: Callable[[list[Run]], float]
    form: str

    def of(self, runs: list[Run]) -> float | None:
        return self.compute(runs) if runs else None


FAILED = Figure(lambda runs: sum(run.record.failed for run in runs), "{:,}")
LOST = Figure(lambda runs: sum(len(run.record.lost_writes) for run in runs), "{:,}")
MISSED = Figure(lambda runs: sum(len(run.record.missed_events) for run in runs), "{:,}")
RESTARTS = Figure(lambda runs: sum(run.restarts for run in runs), "{:,}")
RESCUES = Figure(lambda runs: sum(run.rescued for run in runs), "{:,}")
OUTAGE = Figure(lambda runs: median(run.record.outage for run in runs), "{:.1f} s")
WORST_OUTAGE = Figure(lambda runs: max(run.record.outage for run in runs), "{:.2f} s")
TO_READY = Figure(lambda runs: median(run.seconds - run.soak_seconds for run in runs), "{:.1f} s")
SLOWEST = Figure(lambda runs: max(run.seconds for run in runs), "{:.1f} s")


def targets(results: Results) -> list[TargetResult]:
    """Return every target with its figure, and with its baseline from the same results."""

    def count(what: str, figure: Figure, names: Sequence[str], limit: float, *baselines: str) -> TargetResult:
        runs = results.of(*names)
        if figure is FAILED and runs:
            what += f", of {sum(run.record.requests for run in runs):,}"
        others = ((name, figure.of(results.of(name))) for name in baselines)
        said = (f"`{name}`: {figure.form.format(value)}" for name, value in others if value is not None)
        return TargetResult(what, figure.of(runs), limit, figure.form, "; ".join(said))

    def ratio(
        what: str, figure: Figure, name: str, base: Figure, base_name: str, limit: float
    ) -> TargetResult:
        ours, theirs = figure.of(results.of(name)), base.of(results.of(base_name))
        if ours is None or not theirs:
            return TargetResult(what, None, limit, "{:.2f}")
        said = f"`{base_name}`: {base.form.format(theirs)}, against {figure.form.format(ours)}"
        return TargetResult(what, ours / theirs, limit, "{:.2f}", said)

    good, exits = ("good", "hand-good"), ("exits", "hand-exits")
    to_hand = "to the hand edit's outage"
    changes = len(results.of(*_UNDISTURBED))
    return [
        count(f"Failed requests in {changes} changes with no fault", FAILED, _UNDISTURBED, 0, "hand-good"),
        count("Lost writes in those", LOST, _UNDISTURBED, 0, "hand-good"),
        count("Missed or repeated watch events in those", MISSED, _UNDISTURBED, 0, "hand-good"),
        count("Controller manager and scheduler restarts in those", RESTARTS, _UNDISTURBED, 0, "hand-good"),
        count("Failed requests behind a firewall, with foreign marks", FAILED, ["firewall"], 0, *good),
        count("Outage when the stand-in hangs", WORST_OUTAGE, ["stand-in-stopped"], 3, *good),
        count("Outage when the stand-in dies", WORST_OUTAGE, ["stand-in-killed"], 3, *good),
        count("Outage when the monitor hangs", WORST_OUTAGE, ["monitor-stopped"], 0, *exits),
        count("Hung processes that lastgood did not end", RESCUES, _SIGNALLED, 0),
        count("Failed requests with the CPU oversubscribed fourfold", FAILED, ["busy"], 0, *good),
        ratio(f"Apply to Ready less the soak, {to_hand}", TO_READY, "good", OUTAGE, "hand-good", 0.5),
        ratio("The same time in a large cluster, to an empty one", TO_READY, "large", TO_READY, "good", 2),
        count("Failed requests in a large cluster", FAILED, ["large"], 0, "good"),
        ratio(f"Outage with no stand-in, {to_hand}", OUTAGE, "no-stand-in-good", OUTAGE, "hand-good", 0.4),
        ratio("The same for a server that exits", OUTAGE, "no-stand-in-exits", OUTAGE, "hand-exits", 0.7),
        count("Apply to `PreflightFailed`, slowest", SLOWEST, ["refused"], 10),
        *_check_times(results),
        *_memory(results),
    ]


def _check_times(results: Results) -> Iterator[TargetResult]:
    form, measured = "{:.2f} s", {found.scenario: found.check_seconds for found in results.measurements}
    for name in WITH_CHECK_TIMES:
        seconds = measured.get(name) or {}
        baseline = f"one whole round of checks: {form.format(seconds['round'])}" if seconds else ""
        for kind, what in (
            ("unrelated", f"Time that the checks of users and workloads add, in `{name}`"),
            ("admission", "The same for a change that can affect admission"),
        ):
            yield TargetResult(what, seconds.get(kind), 2, form, baseline)


def _memory(results: Results) -> Iterator[TargetResult]:
    form = "{:.1f} MiB"
    for program, limit in MEMORY_LIMITS.items():
        peaks = {
            m.scenario: m.peak_mebibytes[program] for m in results.measurements if program in m.peak_mebibytes
        }
        baseline = f"`good`: {form.format(peaks['good'])}" if "good" in peaks else ""
        peak = max(peaks.values(), default=None)
        yield TargetResult(f"Peak memory of the {program}, in any scenario", peak, limit, form, baseline)

"""The results as Markdown tables."""

from collections.abc import Iterator
from statistics import median

from bench.page import table
from bench.results import Measurement, Results, Run, Wait
from bench.scenarios import SCENARIOS, Method
from bench.targets import TargetResult, targets
from lastgood.api.node import Step

_COLUMNS = [
    "Scenario",
    "Runs",
    "Outage",
    "By its own status",
    "For pods",
    "Failed requests",
    "Slowest answer",
    "Missed events",
    "Controller restarts",
    "Took",
]


def tables(results: Results, *, whole: bool = True) -> str:
    """Return all figures. Unless they are of the whole benchmark, leave out the targets that have none."""
    measured = [found for found in results.measurements if found.runs]
    goals = (_target_row(target) for target in targets(results) if whole or target.measured is not None)
    sections = [
        _origin(results),
        "### Targets",
        table(["", "Measured", "Baseline", "At most", "Met"], goals),
        "### Scenarios",
        table(_COLUMNS, map(_row, measured)),
        "\n".join(_notes(results)),
        "### Where the time goes",
        "Median seconds in each step.",
        _step_table([found for found in measured if SCENARIOS[found.scenario].method is not Method.HAND]),
    ]
    return "\n\n".join(filter(None, sections))


def summary(found: Measurement) -> str:
    """Return one scenario's figures and its first failed requests, for the terminal."""
    lines = [f"{found.scenario}, in {found.seconds:.0f} s:"]
    if found.runs:
        cells = zip(_COLUMNS[1:], _row(found)[1:], strict=True)
        lines.append("; ".join(f"{column.lower()}: {cell}" for column, cell in cells if cell))
    for run in found.runs:
        lines.append(", ".join(f"{step} {seconds:.1f}" for step, seconds in run.steps.items()))
        lines += [f"{t.outcome}, stand-in {t.stand_in or 'not reached'}. {t.message}" for t in run.trials]
        lines += [run.evidence, *run.record.problems()]
    lines += [", ".join(f"{name} {peak:.0f} MiB" for name, peak in found.peak_mebibytes.items()), found.error]
    return "\n  ".join(filter(None, lines))


def own_status(runs: list[Run]) -> str:
    """Return the outage as lastgood's status gave it, summed over each change's trials."""
    reports = [[trial.availability for trial in run.trials if trial.availability] for run in runs]
    if not all(reports):
        return "not reported" if any(run.trials for run in runs) else ""
    unmeasured = max(sum(report.unmeasured_seconds for report in run) for run in reports)
    said = _spread([sum(report.unavailable_seconds for report in run) for run in reports])
    return said + (f", {unmeasured:.1f} s unmeasured" if unmeasured else "")


def _origin(results: Results) -> str:
    first = min(results.measurements, key=lambda found: found.cluster_created)
    minutes = sum(found.seconds for found in results.measurements) / 60
    later = [f"`{m.scenario}`" for m in results.measurements if m.cluster_created != first.cluster_created]
    said = f"{first.machine}. The scenarios took {minutes:.0f} minutes on one cluster"
    return said + (f", except that {', '.join(later)} ran on a later one." if later else ".")


def _notes(results: Results) -> Iterator[str]:
    for found in results.measurements:
        if found.error:
            yield f"- `{found.scenario}` **failed**: {found.error}"
        elif evidence := found.runs[-1].evidence:
            yield f"- `{found.scenario}`: {evidence}."


def _target_row(target: TargetResult) -> list[str]:
    measured = "not measured" if target.measured is None else target.form.format(target.measured)
    met = "yes" if target.met else "**no**"
    return [target.what, measured, target.baseline, target.form.format(target.limit), met]


def _row(found: Measurement) -> list[str]:
    runs, records = found.runs, [run.record for run in found.runs]
    return [
        f"`{found.scenario}`",
        str(len(runs)),
        _spread([record.outage for record in records]),
        own_status(runs),
        _spread([run.record.pod_outage(run.start, run.calm) for run in runs]),
        f"{sum(r.failed for r in records):,} of {sum(r.requests for r in records):,}",
        f"{max(record.slowest for record in records):.1f} s",
        str(sum(len(record.missed_events) for record in records)),
        str(sum(run.restarts for run in runs)),
        _spread([run.seconds for run in runs]),
    ]


def _step_table(measured: list[Measurement]) -> str:
    def seconds(found: Measurement, step: str) -> float:
        # A step that was not seen was left out, or was over between two looks.
        return median(run.steps.get(step, 0) for run in found.runs)

    every = (Wait.BEFORE, *Step, Wait.BETWEEN, Wait.AFTER)
    steps = [step for step in every if any(seconds(found, step) >= 0.1 for found in measured)]
    rows = (
        [f"`{found.scenario}`", *(f"{seconds(found, s):.1f}" if seconds(found, s) else "" for s in steps)]
        for found in measured
    )
    return table(["Scenario", *steps], rows)


def _spread(seconds: list[float]) -> str:
    low, high = min(seconds), max(seconds)
    return f"{median(seconds):.1f} s" + (f" ({low:.1f} to {high:.1f})" if high - low >= 0.1 else "")

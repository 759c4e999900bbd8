"""The results as Markdown tables."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from bench.results import Change, Method, Results, Run
from lastgood.api.node import Step

BEGIN, END = "<!-- make bench: begin -->", "<!-- make bench: end -->"
MEMORY_LIMITS = {"operator": 120, "agent": 90, "monitor": 60}
_BEFORE, _AFTER = "Apply to the trial's start", "Done to the status"


class Target(NamedTuple):
    what: str
    measured: float
    limit: float
    form: str = "{:g}"

    @property
    def met(self) -> bool:
        return self.measured <= self.limit


def targets(results: Results) -> list[Target]:
    def outage(method: Method, change: Change) -> float:
        return median(results.during(run).outage for run in results.of(method, change))

    def share(what: str, seconds: float, change: Change, limit: float) -> Target:
        return Target(
            f"{what}, to the hand edit's outage", seconds / outage(Method.HAND, change), limit, "{:.2f}"
        )

    covered = results.of(Method.STAND_IN)
    records = [results.during(run) for run in covered]
    to_ready = median(run.seconds for run in results.of(Method.STAND_IN, Change.GOOD)) - results.soak_seconds
    good, exits = (outage(Method.NO_STAND_IN, change) for change in (Change.GOOD, Change.EXITS))
    requests = sum(record.requests for record in records)
    return [
        Target(
            f"Failed requests, of {requests:,} in {len(covered)} changes", sum(r.failed for r in records), 0
        ),
        Target("Lost writes", sum(len(record.lost_writes) for record in records), 0),
        Target("Missed or repeated watch events", sum(len(record.missed_events) for record in records), 0),
        Target("Controller manager and scheduler restarts", sum(run.restarts for run in covered), 0),
        share("Apply to Ready less the soak", to_ready, Change.GOOD, 1),
        share("Outage with no stand-in, good change", good, Change.GOOD, 0.4),
        share("Outage with no stand-in and no pre-flight, bad flag", exits, Change.EXITS, 0.7),
        Target(
            f"Apply to `PreflightFailed`, slowest of {len(results.preflight_seconds)}",
            max(results.preflight_seconds),
            10,
            "{:.1f} s",
        ),
        *(
            Target(f"Peak memory of the {program}", results.peak_mebibytes[program], limit, "{:.0f} MiB")
            for program, limit in MEMORY_LIMITS.items()
        ),
    ]


def step_seconds(results: Results, run: Run) -> dict[str, float]:
    steps = [(began, step) for began, step in results.steps if run.start <= began <= run.finished]
    marks = [
        (run.start, _BEFORE),
        *((t, _AFTER if s == Step.DONE else s) for t, s in steps),
        (run.finished, ""),
    ]
    return {name: ended - began for (began, name), (ended, _) in pairwise(marks)}


def tables(results: Results) -> str:
    goals = [
        [t.what, t.form.format(t.measured), t.form.format(t.limit), "yes" if t.met else "**no**"]
        for t in targets(results)
    ]
    columns = [
        "Change",
        "Made by",
        "Runs",
        "Outage",
        "For pods",
        "Failed requests",
        "Slowest answer",
        "Missed events",
        "Controller restarts",
        "Took",
    ]
    sections = [
        f"{results.machine}.",
        _table(columns, (_row(results, method, change) for change in Change for method in Method)),
        "### Targets",
        _table(["", "Measured", "At most", "Met"], goals),
        "### Where the time goes",
        "Median seconds in each step of a trial with a stand-in.",
        _table(["Step", *Change], _step_rows(results)),
    ]
    return "\n\n".join(sections)


def placed(text: str, page: str) -> str:
    """The page with this text between its two marks."""
    return f"{page[: page.index(BEGIN)]}{BEGIN}\n{text}\n{page[page.index(END) :]}"


def _row(results: Results, method: Method, change: Change) -> list[str]:
    runs = results.of(method, change)
    records = [results.during(run) for run in runs]
    return [
        change,
        method,
        str(len(runs)),
        _spread([record.outage for record in records]),
        _spread([results.record.pod_outage(run.start, run.calm) for run in runs]),
        f"{sum(r.failed for r in records):,} of {sum(r.requests for r in records):,}",
        f"{max(record.slowest for record in records):.1f} s",
        str(sum(len(record.missed_events) for record in records)),
        str(sum(run.restarts for run in runs)),
        _spread([run.seconds for run in runs]),
    ]


def _step_rows(results: Results) -> Iterable[list[str]]:
    timed = [[step_seconds(results, run) for run in results.of(Method.STAND_IN, change)] for change in Change]
    for name in (_BEFORE, *Step, _AFTER):
        # A step that was not seen was left out, or was over between two looks.
        medians = [median(run.get(name, 0) for run in runs) for runs in timed]
        if max(medians) >= 0.1:
            yield [name, *(f"{seconds:.1f}" if seconds else "" for seconds in medians)]


def _spread(seconds: list[float]) -> str:
    low, high = min(seconds), max(seconds)
    return f"{median(seconds):.1f} s" + (f" ({low:.1f} to {high:.1f})" if high - low >= 0.1 else "")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])

"""The results as a timeline: one bar for each way to make each change, red where requests failed."""

import math
from collections.abc import Iterator

from bench.results import Results, Run
from bench.scenarios import SCENARIOS, Change, Method
from testbed.record import FRESH, outages

TITLES = {
    Change.GOOD: "A good change",
    Change.EXITS: "A flag that makes the server exit",
    Change.NEVER_READY: "A server that never gets ready",
}
WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 930, 180, 220, 46, 25, 16
SERVED, FAILED, INK, FAINT = "#9ed3c6", "#c8372d", "#1f2328", "#d8dee4"


def draw(results: Results) -> str:
    shown = {change: _worst_runs(results, change) for change in TITLES}
    longest = max((run.seconds for runs in shown.values() for run in runs.values()), default=1)
    span = 10 * math.ceil(longest / 10)
    scale = (WIDTH - LEFT - RIGHT) / span
    bottom = TOP + ROW * len(TITLES) * (len(Method) + 1.4)

    parts = [_box(0, 0, WIDTH, bottom + 44, "#ffffff"), *_legend()]
    for second in range(0, span + 1, 10):
        parts.append(_text(LEFT + second * scale, bottom + 12, str(second), anchor="middle"))
    parts.append(
        _text(
            LEFT + span * scale / 2, bottom + 32, "seconds since the edit or kubectl apply", anchor="middle"
        )
    )
    for group, (change, runs) in enumerate(shown.items()):
        top = TOP + ROW * group * (len(Method) + 1.4)
        parts.append(_text(16, top + 14, TITLES[change], bold=True))
        parts += [
            _box(LEFT + s * scale, top + ROW - 3, 1, ROW * len(runs), FAINT) for s in range(0, span + 1, 10)
        ]
        for row, (method, run) in enumerate(runs.items(), 1):
            parts += _bar(method, run, top + ROW * row, scale)
    size = f'width="{WIDTH}" height="{bottom + 44:g}" viewBox="0 0 {WIDTH} {bottom + 44:g}"'
    font = 'font-family="Helvetica, Arial, sans-serif" font-size="13"'
    title = "<title>Failed API requests during a change, by hand and with lastgood</title>"
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>', title, *parts, "</svg>\n"])


def _worst_runs(results: Results, change: Change) -> dict[Method, Run]:
    """Return the worst run of each method that has made this change with no fault."""
    return {
        method: max(runs, key=lambda run: (run.record.failed, run.seconds))
        for method in Method
        for name, scenario in SCENARIOS.items()
        if (scenario.method, scenario.change, scenario.fault) == (method, change, None)
        if (runs := results.of(name))
    }


def _legend() -> Iterator[str]:
    for left, colour, meaning in ((LEFT, SERVED, "the API answers"), (LEFT + 150, FAILED, "requests fail")):
        yield _box(left, 14, BAR, BAR, colour)
        yield _text(left + BAR + 6, 27, meaning)
    yield _text(LEFT + 290, 27, "A bar ends when the change is done or undone.")


def _bar(method: Method, run: Run, top: float, scale: float) -> Iterator[str]:
    record = run.record
    ours = method is Method.STAND_IN
    yield _text(LEFT - 10, top + 13, method, anchor="end", bold=ours)
    yield _box(LEFT, top, run.seconds * scale, BAR, SERVED)
    for start, end in outages(record.samples[FRESH]):
        yield _box(LEFT + (start - run.start) * scale, top, max(1, (end - start) * scale), BAR, FAILED)
    said = (
        f"down for {record.outage:.0f} s"
        if record.outage >= 1
        else f"{record.failed} of {record.requests:,} requests failed"
    )
    yield _text(WIDTH - RIGHT + 12, top + 13, said, bold=ours)


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'


def _text(x: float, y: float, words: str, *, anchor: str = "start", bold: bool = False) -> str:
    weight = "bold" if bold else "normal"
    style = f'text-anchor="{anchor}" font-weight="{weight}" fill="{INK}"'
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{words}</text>'

"""Measure a hand edit and lastgood side by side on one kind cluster, and write docs/performance.md."""

import argparse
import os
import platform
import sys

from bench import picture, report
from bench.changes import SOAK_SECONDS, Changes
from bench.results import Change, Method, Results, Run
from bench.sampler import sampling
from bench.traffic import traffic
from e2e.harness import Shape, running
from e2e.harness.shell import PROJECT, WORK

RESULTS = WORK / "bench.json"
PAGE = PROJECT / "docs/performance.md"
PICTURE = PROJECT / "docs/timeline.svg"

SHAPE = Shape(workers=1, proxy_mode="nftables")
GOOD, EXITS, NEVER_READY = Change
PLAN = {
    Method.HAND: [GOOD, EXITS, NEVER_READY],
    Method.STAND_IN: [GOOD, GOOD, EXITS, GOOD, GOOD, NEVER_READY, GOOD, EXITS, GOOD, GOOD],
    Method.NO_STAND_IN: [GOOD, EXITS, NEVER_READY],
}
PREFLIGHTS = 3


def measure() -> Results:
    runs: list[Run] = []
    print("Creating a cluster. The whole run takes about 20 minutes.", flush=True)
    with running(SHAPE) as cluster, sampling(cluster.node) as seen:
        with traffic(cluster) as clients:
            changes = Changes(cluster, clients)
            for method, planned in PLAN.items():
                if method is Method.STAND_IN:  # the hand edits have had neither the gate nor its load
                    cluster.reset()
                for change in planned:
                    runs.append(changes.measure(method, change))
                    print(f"{method}, {change}: {runs[-1].seconds:.1f} s", flush=True)
            refusals = [changes.preflight_seconds() for _ in range(PREFLIGHTS)]
        version = cluster.node.run("kubelet", "--version").strip()
    return Results(
        machine=f"{version} on kind, {os.cpu_count()} {platform.machine()} cores for nodes and clients",
        soak_seconds=SOAK_SECONDS,
        runs=runs,
        preflight_seconds=refusals,
        record=clients.record,
        steps=seen.steps,
        peak_mebibytes=seen.peak_mebibytes,
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument(
        "--redraw", action="store_true", help="measure nothing, and use the last run's results"
    )
    if not parser.parse_args().redraw:
        RESULTS.write_text(measure().model_dump_json())
    elif not RESULTS.exists():
        parser.error("there is no earlier run to redraw: run `make bench` first")
    results = Results.model_validate_json(RESULTS.read_text())
    tables = report.tables(results)
    print(tables)
    PAGE.write_text(report.placed(tables, PAGE.read_text()))
    PICTURE.write_text(picture.draw(results))
    return 0 if all(target.met for target in report.targets(results)) else 1


if __name__ == "__main__":
    sys.exit(main())

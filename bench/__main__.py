"""Measure a hand edit and lastgood side by side on one kind cluster, and write docs/performance.md."""

import argparse
import json
import os
import platform
import shutil
import sys
import time
import traceback
from datetime import UTC, datetime
from pathlib import Path

from bench import large, page, picture, report
from bench.changes import Changes
from bench.results import Measurement, Results, Run, step_seconds
from bench.sampler import sampling
from bench.scenarios import SCENARIOS, Fault, Method, plan
from bench.targets import WITH_CHECK_TIMES, targets
from testbed import NAMESPACE, Cluster, Shape, diagnostics, running
from testbed.shell import PROJECT, WORK
from testbed.traffic import traffic

WHOLE, PARTIAL = WORK / "bench/whole", WORK / "bench/partial"
PICTURE = PROJECT / "docs/timeline.svg"
SHAPE = Shape(workers=1, proxy_mode="nftables")


class ScenarioRunner:
    """One cluster, and the scenarios that run on it one after another."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._changes = cluster, Changes(cluster)
        self._created = datetime.now(UTC)
        version = cluster.node.run("kubelet", "--version").strip()
        self._machine = (
            f"{version} on kind, {os.cpu_count()} {platform.machine()} cores for nodes and clients"
        )
        self._installed = False

    def measure(self, name: str, repetitions: int) -> Measurement:
        """Run one scenario, and return its runs or its error."""
        found = Measurement(scenario=name, cluster_created=self._created, machine=self._machine)
        began = time.monotonic()
        try:
            found.runs, found.peak_mebibytes = self._repeat(name, repetitions)
            if name in WITH_CHECK_TIMES:
                found.check_seconds = self._time_checks()
        except Exception as error:  # the other scenarios are still worth their time
            traceback.print_exc()
            found.error = " ".join(f"{type(error).__name__}: {error}".split())[-400:]
        found.seconds = time.monotonic() - began
        return found

    def _time_checks(self) -> dict[str, float]:
        script = Path(__file__).with_name("in_agent.py").read_text()
        agent = (f"--namespace={NAMESPACE}", "daemonset/lastgood-agent", "--container=agent")
        seconds: dict[str, float] = json.loads(
            self._cluster.kubectl("exec", "--stdin", *agent, "--", "python", "-", stdin=script)
        )
        return seconds

    def _repeat(self, name: str, repetitions: int) -> tuple[list[Run], dict[str, float]]:
        cluster, scenario = self._cluster, SCENARIOS[name]
        if scenario.method is not Method.HAND and not self._installed:
            cluster.reset()
            self._installed = True
        try:  # the last scenario's namespace takes CPU to delete, and its pods still send requests
            cluster.await_deleted_namespaces(60)
        except TimeoutError:
            print("A namespace is still terminating, which may slow this scenario.", flush=True)
        if scenario.fault is Fault.LARGE:
            large.fill(cluster)
            print("The cluster is filled.", flush=True)
        timings = []
        with sampling(cluster.node) as seen, traffic(cluster) as clients:
            for number in range(1, repetitions + 1):
                timings.append(self._changes.measure(scenario, clients))
                print(f"{name}, {number} of {repetitions}: took {timings[-1].seconds:.1f} s", flush=True)
        runs = [
            Run(
                **dict(timing),
                record=clients.record.between(timing.start, timing.calm),
                steps=step_seconds(seen.steps, timing.start, timing.finished),
            )
            for timing in timings
        ]
        return runs, seen.peak_mebibytes


def measure(planned: dict[str, int], folder: Path, *, keep_others: bool) -> None:
    """Run the scenarios, and store each result as it comes.

    A failed scenario can leave a broken manifest or a stopped process behind, so the rest get a new cluster.
    """
    remaining = dict(planned)
    if any(SCENARIOS[name].method is Method.HAND for name in planned):
        Cluster(SHAPE).delete()  # one that an earlier run kept has lastgood installed
    while remaining:
        print(f"Creating a cluster for {', '.join(remaining)}. Results go to {folder}.", flush=True)
        with running(SHAPE) as cluster:
            if remaining == planned and not keep_others:
                shutil.rmtree(folder, ignore_errors=True)
            runner = ScenarioRunner(cluster)
            for name in list(remaining):
                found = runner.measure(name, remaining.pop(name))
                found.save(folder)
                print(report.summary(found), flush=True)
                if found.error:
                    cluster.spoiled = True
                    file = folder / f"{name}.txt"
                    file.write_text(diagnostics.describe(cluster))
                    print(f"Statuses, journals and logs are in {file}", flush=True)
                    break


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m bench", description=__doc__, epilog=f"Scenarios: {', '.join(SCENARIOS)}."
    )
    parser.add_argument("scenarios", nargs="*", help="run only these, and leave the docs as they are")
    parser.add_argument("--repeat", type=int, metavar="N", help="run each scenario N times")
    parser.add_argument(
        "--amend", action="store_true", help="put the scenarios into the last whole run, and write the docs"
    )
    parser.add_argument(
        "--redraw", action="store_true", help="measure nothing, and write the docs from the last whole run"
    )
    args = parser.parse_args()
    if unknown := [name for name in args.scenarios if name not in SCENARIOS]:
        parser.error(f"no such scenario: {', '.join(unknown)}. Choose from {', '.join(SCENARIOS)}")
    if args.repeat is not None and args.repeat < 1:
        parser.error("--repeat must be at least 1")
    if args.amend and not args.scenarios:
        parser.error("--amend needs the names of the scenarios to run again")
    if args.redraw and (args.scenarios or args.repeat):
        parser.error("--redraw measures nothing, so it takes neither scenarios nor --repeat")
    if (args.amend or args.redraw) and not WHOLE.exists():
        parser.error("there is no earlier whole run: run `make bench` first")
    return args


def main() -> int:
    args = arguments()
    whole = args.amend or not args.scenarios
    folder = WHOLE if whole else PARTIAL
    if not args.redraw:
        measure(plan(args.scenarios, args.repeat), folder, keep_others=args.amend)
    results = Results.load(folder)
    tables = report.tables(results, whole=whole)
    print(tables)
    if whole:
        page.write("make bench", tables)
        PICTURE.write_text(picture.draw(results))
    missed = any(not target.met for target in targets(results) if whole or target.measured is not None)
    return int(missed or any(found.error for found in results.measurements))


if __name__ == "__main__":
    sys.exit(main())

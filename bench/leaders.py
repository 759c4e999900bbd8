"""Measure the time with no leader in a good change of the controller manager and of the scheduler.

Each is changed by hand and through lastgood, on one node and in one run. The time runs from the end of the
old process, seen on the node, to the `acquireTime` that the new one writes into its Lease.
"""

import argparse
import os
import platform
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from statistics import median
from typing import NamedTuple

import yaml

from bench import page
from lastgood.api.components import CONTROLLER_MANAGER, SCHEDULER
from testbed import Cluster, Shape, running, wait_for
from testbed.component import Component
from testbed.traffic import traffic

LIMITS = {CONTROLLER_MANAGER: 0.25, SCHEDULER: 0.35}

_AWAIT_END = 'while test -e "/proc/$1"; do sleep 0.02; done; echo "$EPOCHREALTIME"'
_CALM_SECONDS = 15  # for a new leader to fill its caches, and for the kubelet to forget the old pod


class Gaps(NamedTuple):
    """The seconds with no leader in each change of one component."""

    by_hand: list[float]
    by_lastgood: list[float]
    by_status: list[float]
    """As lastgood's status gave them."""

    @property
    def ratio(self) -> float:
        return median(self.by_lastgood) / median(self.by_hand)


def leaderless_seconds(component: Component, change: Callable[[], object]) -> float:
    """Make a change, and return for how long the component had no leader."""
    node = component.cluster.node
    component.await_leader()
    time.sleep(_CALM_SECONDS)
    old, holder = component.process(node), component.lease()["holderIdentity"]
    assert old, f"{component.name} does not run"

    def acquired() -> str | None:
        lease = component.lease()
        return lease["acquireTime"] if lease.get("holderIdentity") not in (None, "", holder) else None

    with ThreadPoolExecutor(1) as thread:
        ending = thread.submit(node.sh, _AWAIT_END, str(old.pid))
        change()
    return datetime.fromisoformat(wait_for("a new leader", acquired)).timestamp() - float(ending.result())


def edit_by_hand(component: Component, flush_seconds: int) -> None:
    node = component.cluster.node
    manifest = yaml.safe_load(node.read(component.live_manifest))
    manifest["spec"]["containers"][0]["command"].append(f"--log-flush-frequency={flush_seconds}s")
    node.write(component.live_manifest, yaml.safe_dump(manifest))


def measure(cluster: Cluster, repetitions: int) -> tuple[dict[Component, Gaps], str]:
    """Return each component's gaps, and a sentence on the API. Raises AssertionError if it failed."""
    gaps = {Component(cluster, kinds): Gaps([], [], []) for kinds in LIMITS}
    for component, found in gaps.items():  # first, since a hand edit must run without lastgood's CPU use
        for number in range(repetitions):
            found.by_hand.append(leaderless_seconds(component, partial(edit_by_hand, component, 6 + number)))
    cluster.reset()
    server = cluster.node.server()
    with traffic(cluster) as clients:
        for component, found in gaps.items():
            for number in range(repetitions):
                spec = {"args": {"log-flush-frequency": f"{20 + number}s"}}
                found.by_lastgood.append(leaderless_seconds(component, partial(component.roll_out, spec)))
                trial = component.config().status.node_statuses[0].last_trial
                assert trial
                found.by_status.append(trial.unavailable_seconds or 0)
    assert clients.record.problems() == [], clients.record.problems()
    assert cluster.node.server() == server, "kube-apiserver restarted"
    requests = clients.record.requests
    return (
        gaps,
        f"In lastgood's changes, 0 of {requests:,} API requests failed, and kube-apiserver did not restart.",
    )


def rows(gaps: dict[Component, Gaps]) -> Iterator[list[str]]:
    def spread(seconds: list[float]) -> str:
        return f"{median(seconds):.1f} s ({min(seconds):.1f} to {max(seconds):.1f})"

    for component, found in gaps.items():
        limit = LIMITS[component.kinds]
        figures = [*map(spread, found), f"{found.ratio:.2f}", f"{limit:.2f}"]
        yield [component.name, *figures, "yes" if found.ratio <= limit else "**no**"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.leaders", description=__doc__)
    parser.add_argument("--repeat", type=int, default=3, choices=range(1, 11), metavar="N")
    repetitions = parser.parse_args().repeat
    Cluster(Shape()).delete()  # one that an earlier run kept has lastgood installed
    with running(Shape()) as cluster:
        version = cluster.node.run("kubelet", "--version").strip()
        gaps, api = measure(cluster, repetitions)
    header = ["Time with no leader", "Hand edit", "lastgood", "By its own status", "Ratio", "At most", "Met"]
    machine = f"{version} on kind, {os.cpu_count()} {platform.machine()} cores"
    text = (
        f"{page.table(header, rows(gaps))}\n\n{machine}. Each is the median of {repetitions} changes. {api}"
    )
    print(text)
    page.write("make bench-leaders", text)
    return int(any(found.ratio > LIMITS[component.kinds] for component, found in gaps.items()))


if __name__ == "__main__":
    sys.exit(main())

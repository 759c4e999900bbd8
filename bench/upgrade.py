"""Measure an upgrade of one node from 1.33 to 1.34, by kubeadm and by lastgood, each on a new cluster.

The time runs from the command's start until all three components run the new binary. It is read from the
start times of their processes, so that nothing has to poll the node.
"""

import argparse
import os
import platform
import sys
import time
from typing import NamedTuple

from bench import page
from testbed import Cluster, Shape, running, wait_for
from testbed.record import Record
from testbed.traffic import traffic
from testbed.upgrade import (
    NEW,
    OLD,
    await_outcome,
    bring_new_version,
    processes,
    request_version,
    running_versions,
)

LIMIT = 1.0

_SHAPE = Shape(version=OLD.removeprefix("v"))
_KUBEADM = f"kubeadm upgrade apply {NEW} --etcd-upgrade=false --yes --ignore-preflight-errors=all"
_CALM_SECONDS = 20


class Run(NamedTuple):
    seconds: float
    record: Record


def uptime(cluster: Cluster) -> float:
    return float(cluster.node.read("/proc/uptime").split()[0])


def seconds_until_all_started(cluster: Cluster, since: float) -> float:
    started = [each.started for each in processes(cluster).values() if each]
    return max(started) / os.sysconf("SC_CLK_TCK") - since


def by_kubeadm(cluster: Cluster) -> Run:
    with traffic(cluster) as clients:
        time.sleep(_CALM_SECONDS)
        began = uptime(cluster)
        cluster.node.run(*_KUBEADM.split(), timeout=900)
        wait_for("the new binaries", lambda: all(processes(cluster).values()))
        assert running_versions(cluster) == {(NEW, "")}
        seconds = seconds_until_all_started(cluster, began)
    return Run(seconds, clients.record)


def by_lastgood(cluster: Cluster) -> Run:
    """Go up, back, up again and finalize, with the default options. Only the first upgrade is timed."""

    def reach(expected: tuple[str, str], **spec: str) -> None:
        request_version(cluster, spec)
        outcome = await_outcome(cluster)
        assert outcome.type == "Ready", outcome.message
        assert running_versions(cluster) == {expected}

    cluster.install()
    with traffic(cluster) as clients:
        time.sleep(_CALM_SECONDS)
        began = uptime(cluster)
        reach((NEW, "1.33"), version=NEW)
        seconds = seconds_until_all_started(cluster, began)
        reach((OLD, ""), version=OLD)
        reach((NEW, "1.33"), version=NEW)
        reach((NEW, ""), version=NEW, finalize=NEW)
    return Run(seconds, clients.record)


def describe(kubeadm: Run, lastgood: Run) -> str:
    ratio, problems = lastgood.seconds / kubeadm.seconds, lastgood.record.problems()
    rows = [
        ["Until all three run the new version", *(f"{run.seconds:.0f} s" for run in (kubeadm, lastgood))],
        [
            "Failed requests",
            *(f"{run.record.failed:,} of {run.record.requests:,}" for run in (kubeadm, lastgood)),
        ],
        ["Lost writes", *(str(len(run.record.lost_writes)) for run in (kubeadm, lastgood))],
        ["Missed watch events", *(str(len(run.record.missed_events)) for run in (kubeadm, lastgood))],
    ]
    verdict = "met" if ratio <= LIMIT else "**missed**"
    return (
        f"{page.table(['', 'kubeadm', 'lastgood'], rows)}\n\n"
        f"{OLD} to {NEW} on kind, {os.cpu_count()} {platform.machine()} cores, one run each. "
        f"The ratio of the times is {ratio:.2f}; the target of at most {LIMIT:.1f} is {verdict}. "
        f"{' '.join(problems)}"
    ).rstrip()


def main() -> int:
    argparse.ArgumentParser(prog="python -m bench.upgrade", description=__doc__).parse_args()
    runs = []
    for measure in (by_kubeadm, by_lastgood):
        with running(_SHAPE) as cluster:
            cluster.spoiled = True
            bring_new_version(cluster.node)
            runs.append(measure(cluster))
    kubeadm, lastgood = runs
    print(text := describe(kubeadm, lastgood))
    page.write("make bench-upgrade", text)
    return int(bool(lastgood.record.problems()) or lastgood.seconds > LIMIT * kubeadm.seconds)


if __name__ == "__main__":
    sys.exit(main())

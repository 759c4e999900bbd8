"""What coverage costs as types multiply, beside `kubectl api-resources` against each server.

    python -m bench.coverage [CRDS ...]

Two real API servers share one etcd. The whole operator runs under the chart's own rights, and the servers'
audit logs say what it asked of them. It needs Linux, for /proc, but neither Docker nor root.
"""

import argparse
import json
import os
import platform
import resource
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import page
from lastgood.api.coverage import HEARTBEAT_SECONDS, CoverageStatus
from tests.support.cluster import NAMESPACE, ApiServer, Cluster
from tests.support.fleet import COVERAGE, CRDS, NO_DAEMON_SETS, Fleet, crd
from tests.support.process import Process
from tests.support.waiting import eventually
from tools import binaries

COUNTS = [200, 2000]
KINDS_PER_GROUP = 10
CHANGES = 5
ROUNDS = 3
PATIENCE_SECONDS = 600
_METADATA_ONLY = {"Accept": "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
_GUARD = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/lastgood-namespace-guard"

Figures = Iterator[tuple[str, str]]


class CoverageBenchmark:
    def __init__(self, cluster: Cluster) -> None:
        self.fleet = Fleet(cluster)
        self.policy = cluster.folder / "audit.yaml"
        rule = {"level": "Metadata", "users": [f"system:serviceaccount:{NAMESPACE}:lastgood-operator"]}
        self.policy.write_text(
            json.dumps({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [rule]})
        )
        self.logs = [cluster.folder / f"audit-{number}.log" for number in (1, 2)]
        self.servers = [self.fleet.join(self.audited(log)) for log in self.logs]
        self.operator = self.fleet.install({"rollout": {"enabled": True}})
        self.crds = 0

    def audited(self, log: Path) -> dict[str, str]:
        return {"audit-policy-file": str(self.policy), "audit-log-path": str(log)}

    def measure(self, count: int) -> Figures:
        self.grow(count)
        yield from self.changes()
        yield from self.rest()
        yield from self.baseline()
        yield from self.gap()
        yield "Operator's peak memory", f"{_peak_mib(self.operator):.0f} MiB"

    def grow(self, count: int) -> None:
        wanted = [
            crd(f"group{number // KINDS_PER_GROUP}.example.com", f"Kind{number % KINDS_PER_GROUP}")
            for number in range(self.crds, count)
        ]
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda body: self.fleet.api.create(CRDS, body), wanted))
        self.crds = count
        groups = -(-count // KINDS_PER_GROUP)

        def complete(status: CoverageStatus) -> bool:
            ours = [entry for entry in status.group_versions if entry.group_version.startswith("group")]
            everywhere = len(ours) == groups and all(len(entry.served_by) == 2 for entry in ours)
            listed = status.abridged or sum(len(entry.resources) for entry in ours) == count
            return everywhere and bool(listed) and status.conditions[0].status == "True"

        self.shows(complete)
        eventually(lambda: all(map(_is_idle, self.servers)), "the servers are idle", PATIENCE_SECONDS)

    def shows(self, holds: Callable[[CoverageStatus], object]) -> float:
        """Wait until `holds` is true of the status, and return that time.

        The status is large, so it is fetched only when its metadata has changed.
        """
        seen, deadline = None, time.monotonic() + PATIENCE_SECONDS
        while (moment := time.monotonic()) < deadline:
            version = self.fleet.api.request("GET", COVERAGE, headers=_METADATA_ONLY).body
            moment = time.monotonic()
            if version != seen and (status := self.fleet.status()).conditions and holds(status):
                return moment
            seen = version
            time.sleep(0.1)
        raise TimeoutError(f"the status did not come to be as expected:\n{self.operator.log()[-2000:]}")

    def changes(self) -> Figures:
        delays = [self.change(f"new{number}.of{self.crds}.example.com") for number in range(CHANGES)]
        yield "New CRD to status, median and worst", f"{statistics.median(delays):.1f} s, {max(delays):.1f} s"

    def change(self, group: str) -> float:
        start = time.monotonic()
        self.fleet.api.create(CRDS, crd(group))
        wanted = (f"{group}/v1", 2)
        return (
            self.shows(lambda s: wanted in ((e.group_version, len(e.served_by)) for e in s.group_versions))
            - start
        )

    def rest(self) -> Figures:
        time.sleep(3)
        offsets = [log.stat().st_size for log in self.logs]
        before = _cpu_seconds(self.operator)
        time.sleep(HEARTBEAT_SECONDS)
        yield (
            "Operator's CPU at rest",
            f"{(_cpu_seconds(self.operator) - before) / HEARTBEAT_SECONDS:.1%} of a core",
        )
        lines = [
            line
            for log, at in zip(self.logs, offsets, strict=True)
            for line in log.read_bytes()[at:].splitlines()
        ]
        events = [event for event in map(json.loads, lines) if event["stage"] == "ResponseComplete"]
        codes = Counter(
            each["responseStatus"]["code"] for each in events if each["requestURI"] in ("/api", "/apis")
        )
        writes = sum(each["verb"] not in ("get", "list", "watch") for each in events)
        yield (
            f"Discovery answers in {HEARTBEAT_SECONDS} s",
            ", ".join(f"{n} with status {code}" for code, n in codes.items()),
        )
        yield f"Writes in {HEARTBEAT_SECONDS} s", str(writes)
        note = ", abridged" if self.fleet.status().abridged else ""
        yield (
            "Size of the object",
            f"{len(self.fleet.api.request('GET', COVERAGE).body) / 1024:.0f} KiB{note}",
        )

    def baseline(self) -> Figures:
        before, start = _children_cpu_seconds(), time.monotonic()
        for server in self.servers * ROUNDS:
            server.kubectl("api-resources").check_returncode()
        wall, cpu = (time.monotonic() - start) / ROUNDS, (_children_cpu_seconds() - before) / ROUNDS
        yield "`kubectl api-resources`, one round of both servers", f"{wall:.2f} s, {cpu:.2f} s of CPU"
        yield "The same, once a second as the operator reads", f"{cpu / max(wall, 1):.0%} of a core"

    def gap(self) -> Figures:
        second, flags = self.servers[1], self.audited(self.logs[1])
        eventually(lambda: not self.fleet.api.find(_GUARD), "the last guard has lifted", PATIENCE_SECONDS)
        second.restart(flags | NO_DAEMON_SETS)
        ready = time.monotonic()
        eventually(lambda: self.fleet.api.find(_GUARD), "the guard is up")
        yield "Server ready with a gap to guard bound", f"{time.monotonic() - ready:.1f} s"
        yield "The same, to status", f"{self.shows(lambda status: status.gaps) - ready:.1f} s"
        second.restart(flags)


def _cpu_seconds(process: Process) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _peak_mib(process: Process) -> float:
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


def _is_idle(server: ApiServer) -> bool:
    before = _cpu_seconds(server)
    time.sleep(1)
    return _cpu_seconds(server) - before < 0.15


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure coverage beside a loop of kubectl api-resources.")
    parser.add_argument("crds", nargs="*", type=int, help="measure at these counts, and leave the docs alone")
    chosen = sorted(set(parser.parse_args().crds))
    counts = chosen or COUNTS
    table: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        bench = CoverageBenchmark(cluster)
        for count in counts:
            for title, figure in bench.measure(count):
                print(f"{count} CRDs: {title}: {figure}", file=sys.stderr)
                table.setdefault(title, []).append(figure)
    header = ["", *(f"{count:,} CRDs" for count in counts)]
    machine = f"kube-apiserver {binaries.KUBERNETES}, on {os.cpu_count()} {platform.machine()} cores."
    text = f"{machine}\n\n{page.table(header, ([title, *figures] for title, figures in table.items()))}"
    print(text)
    if not chosen:
        page.write("make bench-coverage", text)


if __name__ == "__main__":
    main()

"""Faults that last for one change. Each proves that it was in effect, and is undone when its block ends."""

import os
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from signal import SIGUSR1
from typing import Any

from bench import large
from bench.scenarios import Fault
from testbed import Cluster, Node, Process, wait_for
from testbed.neighbours import hostile_network
from testbed.node import ASK_READY, LIVE_MANIFEST, MONITOR, STAND_IN, STORE

PROCESSES_PER_CORE = 4
CPU_REQUEST = "100m"
RESCUE_SECONDS = 90
_BURN_SECONDS = 900  # a busy process ends by itself, should the benchmark be killed
_OTHER_PORT = 10256  # kube-proxy's health check
_TIMED_OUT = 124  # the exit status of `timeout`

_STEERED = f"""grep -qs '"steered": true' {STORE}/journal.json"""
_STAND_IN_READY = ASK_READY.replace(":6443/", ":6444/")
_SOAKING = f"""grep -qs '"step": "Judge"' {STORE}/journal.json && {_STEERED} && {ASK_READY} >/dev/null"""
_BROKEN = f"grep -qs -e --foo=bar {LIVE_MANIFEST} && {_STEERED} && {_STAND_IN_READY} >/dev/null"

# One script on the node, so that the moment cannot pass between two commands. It gives up after 2 minutes.
# It takes the oldest match, because a child has its parent's command line until it calls exec.
_SIGNAL = """
moment() {{ {moment}; }}
state() {{ sed 's/.*) //' "/proc/$pid/stat" 2>/dev/null | cut -c1; }}
fail() {{ echo "$1" >&2; exit 1; }}
until moment; do (( SECONDS < 110 )) || fail "the moment for the signal never came"; sleep 0.1; done
pid=$(pgrep -oxf "$1") && kill "-$2" "$pid" || fail "no process to signal"
for _ in {{1..100}}; do [[ $(state) =~ ^($3)$ ]] && break; sleep 0.01; done
[[ $(state) =~ ^($3)$ ]] || fail "process $pid is in state $(state) after SIG$2"
{after} || fail "the moment had passed when the signal arrived"
echo "$pid"
"""


class NotInjected(Exception):
    """The fault was not in effect, so the change has measured something else."""


@dataclass
class Injection:
    """What became of a fault. Its fields are set by the time the fault's block ends."""

    evidence: str = ""
    rescued: bool = False


def injected(cluster: Cluster, fault: Fault | None) -> AbstractContextManager[Injection]:
    """Return a block in which a change meets this fault."""
    node = cluster.node
    match fault:
        case None:
            return nullcontext(Injection())
        case Fault.FIREWALL:
            return _firewall(cluster)
        case Fault.STAND_IN_STOPPED | Fault.STAND_IN_KILLED:
            signal = "STOP" if fault is Fault.STAND_IN_STOPPED else "KILL"
            when = "while clients were steered to it and the real server was ready"
            return _signal(node, STAND_IN, signal, _SOAKING, f"{ASK_READY} >/dev/null", when)
        case Fault.MONITOR_STOPPED:
            when = "while the broken manifest was live and the stand-in was ready"
            return _signal(node, MONITOR, "STOP", _BROKEN, _BROKEN, when)
        case Fault.BUSY | Fault.BUSY_BEST_EFFORT:
            return _busy(cluster, {"cpu": CPU_REQUEST} if fault is Fault.BUSY else {})
        case Fault.LARGE:
            return _large(cluster)


@contextmanager
def _firewall(cluster: Cluster) -> Iterator[Injection]:
    node, injection = cluster.node, Injection()
    if _is_dropped(cluster):
        raise NotInjected(f"port {_OTHER_PORT} is dropped before there is a firewall")
    with hostile_network(node):
        yield injection
        if not _is_dropped(cluster):
            raise NotInjected(f"the firewall does not drop port {_OTHER_PORT}")
        if not _has_foreign_marks(node):
            raise NotInjected("no packet to the API server carries foreign mark bits")
    injection.evidence = (
        "after the change, another port was still dropped and packets still had foreign marks"
    )


def _is_dropped(cluster: Cluster) -> bool:
    """Return whether a connection from the worker to a port that listens times out."""
    script = 'timeout 2 bash -c \'exec 3<>"/dev/tcp/$0/$1"\' "$1" "$2"; echo $?'
    return int(cluster.workers[0].sh(script, cluster.node.address, str(_OTHER_PORT))) == _TIMED_OUT


def _has_foreign_marks(node: Node) -> bool:
    """Return whether a request from the node to its own server arrives with a mark above the low byte."""
    rule = f"tcp dport {node.port} meta mark & 0xffffff00 != 0 counter"
    table = f"table inet bench {{ chain marks {{ type filter hook input priority 0; {rule}; }}; }}\n"
    node.run("nft", "-f", "-", stdin=table)
    try:
        node.sh('exec 3<>"/dev/tcp/$1/$2"', node.address, str(node.port))
        return "packets 0 " not in node.run("nft", "list", "table", "inet", "bench")
    finally:
        node.run("nft", "delete", "table", "inet", "bench")


@contextmanager
def _signal(node: Node, pattern: str, signal: str, moment: str, after: str, when: str) -> Iterator[Injection]:
    """Signal a process once the shell condition `moment` holds, and check that `after` holds then."""
    injection, ended = Injection(), threading.Event()
    states, result = ("T", "stopped") if signal == "STOP" else ("Z|X|", "dead")

    def inject() -> None:
        pid = int(node.sh(_SIGNAL.format(moment=moment, after=after), pattern, signal, states))
        injection.evidence = f"SIG{signal} {when}; the process was seen {result}"
        victims = [process for process in node.processes(pattern) if process.pid == pid]
        ended.wait(RESCUE_SECONDS)
        injection.rescued = _kill(node, pattern, victims)

    with ThreadPoolExecutor(1) as thread:
        injecting = thread.submit(inject)
        try:
            yield injection
        finally:
            ended.set()
        injecting.result()


def _kill(node: Node, pattern: str, processes: list[Process]) -> bool:
    """Kill those of the processes that still run, and return whether there were any."""
    alive = [str(process.pid) for process in node.processes(pattern) if process in processes]
    if alive:
        node.sh('kill -KILL "$@"', *alive, check=False)  # one may have ended meanwhile
    return bool(alive)


@contextmanager
def _busy(cluster: Cluster, requests: dict[str, str]) -> Iterator[Injection]:
    """Run each busy process in a pod of its own: the kernel divides the CPU among pods, not processes."""
    node, injection, name = cluster.node, Injection(), f"busy-{uuid.uuid4().hex[:8]}"
    cores = int(node.run("nproc"))
    count, pattern = PROCESSES_PER_CORE * cores, f"[^ ]*python3 -c .* {name}"
    try:
        cluster.apply(*(_busy_pod(cluster, name, number, requests) for number in range(count)))
        wait_for("the busy processes", lambda: len(node.processes(pattern)) == count)
        processes = node.processes(pattern)
        # Each sleeps until SIGUSR1, so that none slows the start of the others.
        wait_for("the busy processes to listen", lambda: all(_catches_usr1(node, p) for p in processes))
        node.sh('kill -USR1 "$@"', *(str(process.pid) for process in processes))
        began, before = time.monotonic(), _busy_cpu_seconds(node, processes)
        yield injection
        if node.processes(pattern) != processes:
            raise NotInjected("a busy process ended before the change did")
        used = (_busy_cpu_seconds(node, processes) - before) / (time.monotonic() - began)
        injection.evidence = (
            f"{count} busy processes on {cores} cores ran throughout, and used {used:.1f} cores"
        )
    finally:
        _kill(node, pattern, node.processes(pattern))  # on the node, because the API may be down
        cluster.kubectl("delete", "pods", f"--selector=name={name}", "--namespace=default", check=False)


def _busy_pod(cluster: Cluster, name: str, number: int, requests: dict[str, str]) -> dict[str, Any]:
    program = (
        "import signal, time; signal.signal(signal.SIGUSR1, lambda *_: None); signal.pause(); "
        f"end = time.monotonic() + {_BURN_SECONDS}; any(time.monotonic() > end for _ in iter(int, 1))"
    )
    container = {"name": "busy", "image": cluster.image, "command": ["python3", "-c", program, name]}
    spec = {
        "containers": [container | {"resources": {"requests": requests}}],
        "nodeName": cluster.node.name,
        "hostNetwork": True,
        "restartPolicy": "Never",
        "terminationGracePeriodSeconds": 0,
    }
    metadata = {"name": f"{name}-{number}", "namespace": "default", "labels": {"name": name}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def _catches_usr1(node: Node, process: Process) -> bool:
    caught = node.sh('sed -n "s/^SigCgt:\\s*//p" "/proc/$1/status"', str(process.pid))
    return bool(int(caught, 16) >> (SIGUSR1 - 1) & 1)


def _busy_cpu_seconds(node: Node, processes: list[Process]) -> float:
    """Return the processes' total CPU time. Raise NotInjected unless each is runnable and in a pod."""
    ticks = 0
    for process in processes:
        stat, _, groups = node.sh('cat "/proc/$1/"{stat,cgroup}', str(process.pid)).partition("\n")
        fields = stat.rpartition(") ")[2].split()
        if fields[0] != "R" or "kubepods" not in groups:
            raise NotInjected(f"process {process.pid} is not busy in a pod: state {fields[0]}, in {groups}")
        ticks += int(fields[11]) + int(fields[12])
    return ticks / os.sysconf("SC_CLK_TCK")


@contextmanager
def _large(cluster: Cluster) -> Iterator[Injection]:
    injection = Injection()
    yield injection
    large.await_contents(cluster)
    injection.evidence = f"after the change the API showed {', '.join(large.CONTENTS)}"

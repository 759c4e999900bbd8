"""Which real API servers are up, sampled on the nodes themselves, where no stand-in hides an outage."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import combinations, groupby

from testbed.node import ASK_READY, Node

# Samples until its input is closed, and only then prints. All nodes of a kind cluster share one clock.
_SAMPLER = f"""
samples=$(until read -rt 0.3; (( $? == 1 )); do {ASK_READY} >/dev/null; echo "$? $EPOCHREALTIME"; done)
echo "$samples"
"""


@dataclass(frozen=True)
class Outage:
    """From the first sample that found a server unready to the last one."""

    node: str
    start: float
    end: float


def overlapping(outages: Sequence[Outage]) -> list[tuple[Outage, Outage]]:
    return [(a, b) for a, b in combinations(outages, 2) if a.start <= b.end and b.start <= a.end]


@contextmanager
def record_outages(nodes: Sequence[Node]) -> Iterator[list[Outage]]:
    """Yield a list that is filled with every outage, earliest first, when the block ends."""
    outages: list[Outage] = []
    with ExitStack() as stack:
        samplers = {node.name: stack.enter_context(_start_sampler(node)) for node in nodes}
        yield outages
        for name, sampler in samplers.items():
            samples = [line.split() for line in sampler.communicate()[0].splitlines() if line]
            assert samples, f"{name} was never sampled"
            for ready, alike in groupby(samples, key=lambda sample: sample[0] == "0"):
                if not ready:
                    times = [float(time) for _, time in alike]
                    outages.append(Outage(name, times[0], times[-1]))
    outages.sort(key=lambda outage: outage.start)


def _start_sampler(node: Node) -> subprocess.Popen[str]:
    command = ["docker", "exec", "-i", node.name, "bash", "-c", _SAMPLER]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

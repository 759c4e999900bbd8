"""Which real API servers are up, sampled on the nodes themselves, where no stand-in hides an outage."""

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations

from e2e.harness.node import Node


@dataclass(frozen=True)
class Outage:
    """From the first sample that found a server unready to the last one."""

    node: str
    start: float
    end: float


def overlapping(outages: Sequence[Outage]) -> list[tuple[Outage, Outage]]:
    return [(a, b) for a, b in combinations(outages, 2) if a.start <= b.end and b.start <= a.end]


@contextmanager
def record_outages(nodes: Sequence[Node], every: float = 0.5) -> Iterator[list[Outage]]:
    """Yields a list that holds every outage once the block has ended."""
    outages: list[Outage] = []
    stop = threading.Event()

    def sample(node: Node) -> None:
        unready: list[float] = []
        while True:
            last = stop.wait(every)
            if not (ready := node.server_ready()):
                unready.append(time.monotonic())
            if unready and (ready or last):
                outages.append(Outage(node.name, unready[0], unready[-1]))
                unready.clear()
            if last:
                return

    with ThreadPoolExecutor(len(nodes)) as threads:
        samplers = [threads.submit(sample, node) for node in nodes]
        try:
            yield outages
        finally:
            stop.set()
    for sampler in samplers:
        sampler.result()

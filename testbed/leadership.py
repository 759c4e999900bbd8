"""Which instances of a component act as its leader, by their own word, sampled on the nodes."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import combinations, groupby

from testbed.node import Node

# Samples until its input is closed, and only then prints. All nodes of a kind cluster share one clock.
_SAMPLER = """
identity() { sed -n 's/ *client-.*-data: //p' /etc/kubernetes/admin.conf | base64 -d; }
file=$(mktemp); identity > "$file"
leads() {
  curl -sk --max-time 1 --noproxy '*' --cert "$file" "https://127.0.0.1:$1/metrics" |
    grep -q '^leader_election_master_status.* 1$'
}
samples=$(until read -rt 0.5; (( $? == 1 )); do leads "$1"; echo "$? $EPOCHREALTIME"; done)
rm "$file"; echo "$samples"
"""


@dataclass(frozen=True)
class Term:
    """From the first sample that found a node's instance leading to the last one."""

    node: str
    start: float
    end: float


def overlapping(terms: Sequence[Term]) -> list[tuple[Term, Term]]:
    return [(a, b) for a, b in combinations(terms, 2) if a.start <= b.end and b.start <= a.end]


@contextmanager
def record_terms(nodes: Sequence[Node], port: int) -> Iterator[list[Term]]:
    """Yield a list that is filled with every term of the component on this port when the block ends."""
    terms: list[Term] = []
    with ExitStack() as stack:
        samplers = {node.name: stack.enter_context(_start_sampler(node, port)) for node in nodes}
        yield terms
        for name, sampler in samplers.items():
            samples = [line.split() for line in sampler.communicate()[0].splitlines() if line]
            assert samples, f"{name} was never sampled"
            for leads, alike in groupby(samples, key=lambda sample: sample[0] == "0"):
                if leads:
                    times = [float(time) for _, time in alike]
                    terms.append(Term(name, times[0], times[-1]))
    terms.sort(key=lambda term: term.start)


def _start_sampler(node: Node, port: int) -> subprocess.Popen[str]:
    command = ["docker", "exec", "-i", node.name, "bash", "-c", _SAMPLER, "bash", str(port)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

"""kind clusters with lastgood on them, for the tests, the benchmark and the demo.

It uses only what both the lab and ordinary kind have.
"""

from e2e.harness.cluster import NAMESPACE, QUICK, QUICKEST, Cluster, condition, running
from e2e.harness.kind import Shape
from e2e.harness.node import Node, Process
from e2e.harness.shell import PROJECT, CommandFailed, run, wait_for

__all__ = [
    "NAMESPACE",
    "PROJECT",
    "QUICK",
    "QUICKEST",
    "Cluster",
    "CommandFailed",
    "Node",
    "Process",
    "Shape",
    "condition",
    "run",
    "running",
    "wait_for",
]

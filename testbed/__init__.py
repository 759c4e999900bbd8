"""What the tests in e2e/, the benchmark and the demo share: kind clusters with lastgood, and API clients.

It works on ordinary kind and in the lab (e2e/lab/README.md), so it uses only what both have.
"""

from testbed.cluster import NAMESPACE, QUICK, QUICKEST, Cluster, condition, running
from testbed.kind import Shape
from testbed.node import Node, Process
from testbed.shell import PROJECT, CommandFailed, run, wait_for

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

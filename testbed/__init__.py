"""kind clusters with lastgood on them, for the tests, the benchmark and the demo.

It uses only what both the lab and ordinary kind have.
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

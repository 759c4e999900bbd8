"""Runs a command as an admin would type it."""

import subprocess

from testbed import Cluster


def typed(cluster: Cluster, command: str, code: int = 0, timeout: float = 900, **variables: str) -> str:
    """Run a command with no terminal, assert its exit status, and return its output with its errors."""
    done = subprocess.run(
        ["sh", "-c", command],
        env=cluster.env | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=timeout,
        check=False,
    )
    print(done.stdout)
    assert done.returncode == code, done.stdout
    return done.stdout

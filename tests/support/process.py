"""A child process with a log file, which can be killed and started again."""

import ctypes
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from tests.support.waiting import eventually

_PR_SET_PDEATHSIG = 1
# Below the kernel's range for outgoing connections, which could take a port while its server restarts.
_PORTS = range(12000, 32000)
_claims: list[socket.socket] = []


def free_port() -> int:
    """A loopback port that neither this test run nor a parallel one hands out again."""
    for port in _PORTS:
        # Holding the UDP port of the same number is the claim. It ends with this process.
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            with socket.socket() as trial:
                trial.bind(("127.0.0.1", port))
        except OSError:
            claim.close()
        else:
            _claims.append(claim)
            return port
    raise OSError(f"no free port in {_PORTS}")


class Process:
    def __init__(self, command: Sequence[str], log_path: Path, env: Mapping[str, str] | None = None) -> None:
        self.command = list(command)
        self.log_path = log_path
        self.env = dict(env or {})
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        assert self._child, "never started"
        return self._child.pid

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def log(self) -> str:
        """The output of every run so far."""
        return self.log_path.read_text(errors="replace")

    def spawn(self) -> None:
        assert not self.running, "already running"
        inherited = {name: os.environ[name] for name in ("PATH", "LANG", "TMPDIR") if name in os.environ}
        with self.log_path.open("ab") as log:
            self._child = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=inherited | self.env,
                preexec_fn=_dying_with_parent(),
            )

    def wait_until(self, probe: Callable[[], object], what: str, seconds: float = 120) -> None:
        """Wait for something that this process brings about, and fail at once if it exits."""

        def alive_and_so() -> object:
            assert self.running, f"exited before {what}:\n{self.log()[-3000:]}"
            return probe()

        eventually(alive_and_so, f"{what} (see {self.log_path})", seconds)

    def kill(self, number: int = signal.SIGKILL) -> int | None:
        """Signal the process if it runs, wait for its end, and return its exit status."""
        if self._child is None:
            return None
        self._child.send_signal(number)
        return self._child.wait(timeout=120)


def _dying_with_parent() -> Callable[[], object] | None:
    """No server outlives a killed test run. The kernel ties this to a thread, so use only the main one."""
    if sys.platform != "linux" or threading.current_thread() is not threading.main_thread():
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

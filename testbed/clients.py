"""Clients outside the cluster. Each runs in a thread until it is told to stop, and keeps what it saw.

kubectl stands in for client-go: given `--filename=-` it acts on each object as it arrives, so one
process keeps one HTTP/2 connection for a whole run, with client-go's own retries and no others.
"""

import json
import select
import socket
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any

from testbed.kind import KindCluster
from testbed.probe import FAILURES, Endpoint, Sample, repeat
from tools import binaries

FRESH_EVERY = 0.05
KUBECTL_EVERY = 0.2
TARGET = "target"
_STALLED_SECONDS = 0.25
_MOST_STALLED = 64  # more than can start within one request's timeout
_SILENCE_SECONDS = 3
_EXIT_SECONDS = 60


def endpoint_of(cluster: KindCluster) -> Endpoint:
    """Return the cluster's API as the admin reaches it, through the load balancer if there is one."""
    return Endpoint(*cluster.admin)


def config_map(namespace: str, name: str) -> dict[str, Any]:
    metadata = {"namespace": namespace, "name": name, "labels": {"name": name}}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}


class _Kubectl:
    def __init__(self, cluster: KindCluster, *args: str) -> None:
        command = [str(binaries.path("kubectl")), f"--context=kind-{cluster.name}", *args, "--filename=-"]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=cluster.env, bufsize=0
        )
        assert self.process.stdin
        assert self.process.stdout
        self._stdin: IO[bytes] = self.process.stdin
        self.stdout: IO[bytes] = self.process.stdout
        self._padding = " " * 4096  # it reads this much before it decides between JSON and YAML

    def send(self, document: dict[str, Any]) -> None:
        with suppress(BrokenPipeError):  # it has exited, which shows on its output
            self._stdin.write(f"{json.dumps(document)}{self._padding}\n".encode())
        self._padding = ""

    def finish(self) -> list[str]:
        """Close kubectl's input, wait for it to exit, and return its errors. It prints them only then."""
        assert self.process.stderr
        if self._stdin.closed:
            return []
        self._stdin.close()
        limit = threading.Timer(_EXIT_SECONDS, self.process.kill)
        limit.start()
        with self.process.stderr as errors:
            lines = errors.read().decode(errors="replace").splitlines()
        self.process.wait()
        limit.cancel()
        return lines


class Fresh:
    """Reads on a new connection each time.

    A request that stalls does not hold up the next one. Otherwise one connection to a hung server would
    count as an outage for as long as it hangs, although new connections are answered.
    """

    def __init__(self, endpoint: Endpoint, path: str) -> None:
        self.samples: list[Sample] = []
        self._endpoint, self._path = endpoint, path

    def run(self, stop: threading.Event) -> None:
        requests: list[Future[None]] = []

        def send() -> None:
            requests.append(threads.submit(self._read))
            wait(requests[-1:], _STALLED_SECONDS)

        with ThreadPoolExecutor(_MOST_STALLED) as threads:
            repeat(send, FRESH_EVERY, stop)
        for request in requests:
            request.result()
        self.samples.sort()

    def _read(self) -> None:
        self.samples.append(self._endpoint.try_get(self._path))


class Reader:
    """Reads through client-go. A kubectl that does not answer is closed, to get its error, and replaced."""

    def __init__(self, cluster: KindCluster, namespace: str) -> None:
        self.samples: list[Sample] = []
        self._cluster, self._target = cluster, config_map(namespace, TARGET)

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            kubectl = _Kubectl(self._cluster, "label", "--list")
            with kubectl.stdout:
                while not stop.wait(KUBECTL_EVERY) and self._read(kubectl):
                    pass
                kubectl.finish()

    def _read(self, kubectl: _Kubectl) -> bool:
        """Make one read, and return whether this kubectl can be used again."""
        sent = time.time()
        kubectl.send(self._target)
        spoke = bool(select.select([kubectl.stdout], [], [], _SILENCE_SECONDS)[0])
        errors = [] if spoke else kubectl.finish()
        answered = any(line.strip() == f"name={TARGET}".encode() for line in kubectl.stdout)
        error = "" if answered else " ".join(errors or kubectl.finish()) or "no answer"
        self.samples.append(Sample(sent, time.time() - sent, error))
        return spoke and answered


class Writer:
    """Creates numbered ConfigMaps through client-go. A write has failed if kubectl never prints its name."""

    def __init__(self, cluster: KindCluster, namespace: str) -> None:
        self.samples: list[Sample] = []
        self.acknowledged: dict[str, float] = {}  # by name, when each was sent
        self._cluster, self._namespace = cluster, namespace
        self._pending: dict[str, float] = {}
        self._count = 0

    def run(self, stop: threading.Event) -> None:
        kubectl = _Kubectl(self._cluster, "create", "--validate=false", "--output=name")
        listener = threading.Thread(target=self._listen, args=(kubectl.stdout,))
        listener.start()
        repeat(lambda: self._write(kubectl), KUBECTL_EVERY, stop)
        errors = iter(kubectl.finish())
        listener.join()
        self.samples += [Sample(sent, 0, next(errors, "no answer")) for sent in self._pending.values()]
        self.samples.sort()

    def _write(self, kubectl: _Kubectl) -> None:
        self._count += 1
        name = f"write-{self._count}"
        self._pending[name] = time.time()
        kubectl.send(config_map(self._namespace, name))

    def _listen(self, lines: IO[bytes]) -> None:
        with lines:
            for line in lines:
                name = line.decode().strip().removeprefix("configmap/")
                sent = self.acknowledged[name] = self._pending.pop(name)
                self.samples.append(Sample(sent, time.time() - sent))


class Watcher:
    """Watches, and resumes from its last event. If that has expired, the events in between are missed."""

    def __init__(self, endpoint: Endpoint, path: str) -> None:
        self.seen: Counter[str] = Counter()
        self.connected: list[float] = []
        self._endpoint, self._path = endpoint, path
        self._version = self._now()
        self._stream: socket.socket | None = None

    def run(self, stop: threading.Event) -> None:
        repeat(self._follow, KUBECTL_EVERY, stop)

    def interrupt(self) -> None:
        if self._stream:
            with suppress(OSError):
                self._stream.shutdown(socket.SHUT_RDWR)

    def _now(self) -> str:
        return str(json.loads(self._endpoint.get(f"{self._path}?limit=1")[1])["metadata"]["resourceVersion"])

    def _follow(self) -> None:
        # A line that is cut short is a ValueError, and a refused list a KeyError.
        with suppress(*FAILURES, ValueError, KeyError):
            self._version = self._version or self._now()
            with self._endpoint.open(f"{self._path}?watch=1&resourceVersion={self._version}") as response:
                if response.status == 200:
                    self.connected.append(time.time())
                    with socket.fromfd(response.fileno(), socket.AF_INET, socket.SOCK_STREAM) as self._stream:
                        for line in response:
                            self._take(json.loads(line))

    def _take(self, event: dict[str, Any]) -> None:
        if event["type"] != "ERROR":
            self._version = event["object"]["metadata"]["resourceVersion"]
            self.seen[event["object"]["metadata"]["name"]] += 1
        elif event["object"]["code"] == 410:
            self._version = ""

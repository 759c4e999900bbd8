"""The changes that are measured, made by hand and through lastgood.

The hand is as quick as no admin is: it puts the old manifest back the moment that the error is in the
log, or when a server has been unready for as long as lastgood would wait.
"""

import itertools
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

from bench.probe import FAILURES
from bench.results import Change, Method, Run
from bench.traffic import Traffic
from e2e.harness import Cluster
from e2e.harness.cluster import condition, ended
from e2e.harness.node import LIVE_MANIFEST, Node
from e2e.harness.shell import wait_for
from lastgood.api.config import ConfigStatus, FailureReason
from lastgood.manifest.pod import Manifest

SOAK_SECONDS = 1
STARTUP_SECONDS = 15
CONTROLLERS = ("kube-controller-manager", "kube-scheduler")
_LOOK_SECONDS = 0.2


def controller_restarts(node: Node) -> int:
    """By the numbers of the kubelet's log files, as mirror pods lag after an outage."""
    logs = (node.sh('basename -s .log -a /var/log/pods/*/"$1"/*.log', name) for name in CONTROLLERS)
    return sum(max(map(int, numbers.split())) for numbers in logs)


class Changes:
    def __init__(self, cluster: Cluster, clients: Traffic) -> None:
        self._cluster, self._clients = cluster, clients
        self._numbers = itertools.count(1)

    def measure(self, method: Method, change: Change) -> Run:
        restarts = controller_restarts(self._cluster.node)
        start = self._by_hand(change) if method is Method.HAND else self._by_lastgood(method, change)
        finished = time.time()
        self._clients.await_calm()
        calm = time.time()
        # Or the next change would find them without a lease to lose.
        self._wait(
            "the controllers to lead", lambda: all(self._leads(name, finished) for name in CONTROLLERS)
        )
        restarts = controller_restarts(self._cluster.node) - restarts
        return Run(method=method, change=change, start=start, finished=finished, calm=calm, restarts=restarts)

    def preflight_seconds(self) -> float:
        """From applying a bad flag until the status says so."""
        start, status = self._apply(Change.EXITS, {})
        _expect(status, FailureReason.PREFLIGHT_FAILED)
        return time.time() - start

    def _args(self, change: Change) -> dict[str, str]:
        """Never the same twice."""
        good = {"event-ttl": f"{60 + next(self._numbers)}m"}
        return (
            good
            | {
                Change.GOOD: {},
                Change.EXITS: {"foo": "bar"},
                Change.NEVER_READY: {"feature-gates": "MutatingAdmissionPolicy=true"},  # without its API
            }[change]
        )

    def _by_hand(self, change: Change) -> float:
        node = self._cluster.node
        before = node.read(LIVE_MANIFEST)
        edited = Manifest.parse(before.encode())
        edited.set_flags({name: [value] for name, value in self._args(change).items()})
        start = time.time()
        node.write(LIVE_MANIFEST, edited.dump().decode())
        self._wait("the old server to close its port", lambda: self._readyz() is None)
        if change is Change.EXITS:
            node.sh('until grep -qs "unknown flag" /var/log/pods/*/kube-apiserver/*.log; do sleep 0.2; done')
        elif change is Change.NEVER_READY:
            self._wait("the new server to answer", self._readyz)
            time.sleep(STARTUP_SECONDS)
            assert self._readyz() != 200, "the server that should never get ready did"
        if change is not Change.GOOD:
            node.write(LIVE_MANIFEST, before)
        self._wait("the server to be ready", lambda: self._readyz() == 200)
        return start

    def _by_lastgood(self, method: Method, change: Change) -> float:
        options = {
            "standIn": "Always" if method is Method.STAND_IN else "Never",
            "preflight": change is not Change.EXITS,  # which would refuse it with no swap at all
        }
        start, status = self._apply(change, options)
        _expect(status, None if change is Change.GOOD else FailureReason.FELL_BACK)
        return start

    def _apply(self, change: Change, options: dict[str, Any]) -> tuple[float, ConfigStatus]:
        rollout = {"soakSeconds": SOAK_SECONDS, "startupTimeoutSeconds": STARTUP_SECONDS} | options
        start = time.time()
        self._cluster.configure({"args": self._args(change), "rollout": rollout})
        return start, wait_for("Ready or Stalled", lambda: ended(self._cluster.config()), 300, _LOOK_SECONDS)

    def _leads(self, name: str, since: float) -> bool:
        lease = self._cluster.read(f"/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/{name}")
        return datetime.fromisoformat(lease["spec"]["renewTime"]).timestamp() > since

    def _readyz(self) -> int | None:
        with suppress(*FAILURES):
            return self._clients.endpoint.get("/readyz")[0]
        return None

    @staticmethod
    def _wait(what: str, look: Callable[[], object]) -> None:
        wait_for(what, look, 300, _LOOK_SECONDS)


def _expect(status: ConfigStatus, failure: FailureReason | None) -> None:
    """A change that ends otherwise has measured something else."""
    (node,) = status.node_statuses
    if failure:
        as_meant = (node.last_failed_revision, node.last_failed_reason) == (
            status.latest_available_revision,
            failure,
        )
    else:
        as_meant = condition(status, "Ready").status == "True"
    assert as_meant, f"expected {failure or 'Ready'}: {condition(status, 'Stalled').message}"

"""Every kind of client at once, for as long as a block runs.

with traffic(cluster) as clients:
    cluster.roll_out(spec)
assert clients.record.problems() == []
"""

import json
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from testbed import Cluster, probe
from testbed.clients import TARGET, Fresh, Reader, Watcher, Writer, config_map, endpoint_of
from testbed.probe import Sample
from testbed.record import FRESH, POD, Record
from testbed.shell import wait_for

POD_EVERY = 0.2
_CATCH_UP_SECONDS = 15


class Traffic:
    record: Record
    """What the clients saw. It is set when the block ends."""

    def __init__(self, cluster: Cluster, pods: bool) -> None:
        self.endpoint = endpoint_of(cluster)
        self._cluster = cluster
        self._namespace = f"traffic-{uuid.uuid4().hex[:6]}"
        self._path = f"/api/v1/namespaces/{self._namespace}/configmaps"
        others = [*cluster.workers, *cluster.control_planes[1:]]
        self._pods = (
            dict(zip(("same-node", "other-node"), [cluster.node, *others], strict=False)) if pods else {}
        )
        cluster.apply(*self._objects())
        self._writer = Writer(cluster, self._namespace)
        self._watcher = Watcher(self.endpoint, self._path)
        self._outside: dict[str, Reader | Writer | Fresh] = {
            FRESH: Fresh(self.endpoint, f"{self._path}/{TARGET}"),
            "client-go reads": Reader(cluster, self._namespace),
            "client-go writes": self._writer,
        }

    def await_calm(self) -> None:
        """Wait until each client outside the cluster has had an answer to a request sent after this call."""
        since = time.time()

        def served() -> bool:
            latest = (client.samples[-1:] for client in self._outside.values())
            return all(found and found[0].sent > since and not found[0].error for found in latest)

        wait_for("every client to be served", served, every=0.1)

    def await_pods(self) -> None:
        """Wait until each pod's latest request was answered. The Service can outlast an outage by minutes."""
        wait_for("every pod to be served", lambda: all(map(self._is_served, self._pods)), 300)

    @contextmanager
    def running(self) -> Iterator[None]:
        stop, stop_watching = threading.Event(), threading.Event()
        with ThreadPoolExecutor(len(self._outside) + 1) as threads:
            try:
                watching = threads.submit(self._watcher.run, stop_watching)
                asking = [threads.submit(client.run, stop) for client in self._outside.values()]
                self.await_pods()  # a new RoleBinding takes a moment to reach every server
                self.await_calm()
                start = time.time()
                yield
                self.await_calm()
                end = time.time()
                stop.set()
                for future in asking:
                    future.result()
                with suppress(TimeoutError):  # the record then counts the missed events
                    last = list(self._writer.acknowledged)[-1]
                    wait_for("the last event", lambda: self._watcher.seen[last], _CATCH_UP_SECONDS, every=0.1)
                self.record = self._collect().between(start, end)
            finally:
                stop.set()
                stop_watching.set()
                self._watcher.interrupt()
                self._cluster.kubectl("delete", "namespace", self._namespace, "--wait=false", check=False)
        watching.result()

    def _is_served(self, pod: str) -> bool:
        return any(not sample.error for sample in self._log(pod, "--tail=1"))

    def _log(self, pod: str, *options: str) -> list[Sample]:
        text = self._cluster.kubectl("logs", pod, f"--namespace={self._namespace}", *options)
        return [Sample(*json.loads(line)) for line in text.splitlines()]

    def _collect(self) -> Record:
        samples = {name: client.samples for name, client in self._outside.items()}
        samples |= {f"{POD}, {pod.replace('-', ' ')}": self._log(pod) for pod in self._pods}
        stored = {item["metadata"]["name"] for item in json.loads(self.endpoint.get(self._path)[1])["items"]}
        written = self._writer.acknowledged.items()
        lost = [sent for name, sent in written if name not in stored]
        missed = [sent for name, sent in written if self._watcher.seen[name] != 1]
        return Record(samples, lost, missed, self._watcher.connected)

    def _objects(self) -> list[dict[str, Any]]:
        def named(version: str, kind: str, name: str, **fields: object) -> dict[str, Any]:
            return {
                "apiVersion": version,
                "kind": kind,
                "metadata": {"namespace": self._namespace, "name": name},
            } | fields

        rbac = "rbac.authorization.k8s.io/v1"
        rules = [{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get"]}]
        role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": "client"}
        subjects = [{"kind": "ServiceAccount", "name": "client"}]
        program = [
            "python3",
            "-c",
            Path(probe.__file__).read_text(),
            f"{self._path}/{TARGET}",
            str(POD_EVERY),
        ]
        pod = {
            "containers": [{"name": "client", "image": self._cluster.image, "command": program}],
            "serviceAccountName": "client",
            "terminationGracePeriodSeconds": 0,
            "tolerations": [{"operator": "Exists"}],
        }
        return [
            {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self._namespace}},
            config_map(self._namespace, TARGET),
            named("v1", "ServiceAccount", "client"),
            named(rbac, "Role", "client", rules=rules),
            named(rbac, "RoleBinding", "client", roleRef=role, subjects=subjects),
            *(
                named("v1", "Pod", name, spec=pod | {"nodeName": node.name})
                for name, node in self._pods.items()
            ),
        ]


@contextmanager
def traffic(cluster: Cluster, *, pods: bool = True) -> Iterator[Traffic]:
    """Run all clients during the block. Pass `pods=False` if the change invalidates the pods' tokens."""
    clients = Traffic(cluster, pods)
    with clients.running():
        yield clients

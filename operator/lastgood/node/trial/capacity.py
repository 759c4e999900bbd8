"""How much CPU a trial's pods may request.

A pod with no request gets almost no CPU on a busy node, which is when a stand-in is needed most. But the
kubelet evicts workloads to make room for a static pod's request, so they ask only for what is free.
"""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from lastgood.checks.credentials import CheckCredentials, Identity
from lastgood.common.address import Address
from lastgood.components.apiserver import readiness
from lastgood.manifest.pod import Json
from lastgood.manifest.quantity import amount

_MONITOR_MILLIS, _STAND_IN_MILLIS = 100, 250  # the second is what kubeadm requests for kube-apiserver


class CpuRequests(NamedTuple):
    monitor: int
    stand_in: int


def requests(free_millis: int) -> CpuRequests:
    """Return the requests in millicores. Half of what is free stays, for pods scheduled meanwhile."""
    wanted = _MONITOR_MILLIS + _STAND_IN_MILLIS
    granted = min(wanted, max(0, free_millis) // 2)
    return CpuRequests(_MONITOR_MILLIS * granted // wanted, _STAND_IN_MILLIS * granted // wanted)


def free_millis(node: Json, pods: Iterable[Json]) -> int:
    """Return the node's CPU that no pod requests. Where in doubt, a pod counts for more than it takes."""
    running = (pod for pod in pods if pod.get("status", {}).get("phase") not in ("Succeeded", "Failed"))
    return _millis(node.get("status", {}).get("allocatable")) - sum(map(_requested_by, running))


def ask_free_millis(address: Address, credentials: CheckCredentials) -> int:
    """Return `free_millis` as the server tells it to the kubelet; 0 if it does not."""
    if Identity.KUBELET not in credentials.clients:
        return 0
    name = quote(credentials.node_name, safe="")
    with readiness.connect(address, credentials.clients[Identity.KUBELET], credentials) as connection:
        node = connection.request(f"/api/v1/nodes/{name}", readiness.TIMEOUT)
        if not node.ok:
            return 0
        pods = connection.request(
            f"/api/v1/pods?resourceVersion=0&fieldSelector=spec.nodeName%3D{name}", readiness.TIMEOUT
        )
    return free_millis(node.json(), pods.json().get("items") or []) if pods.ok else 0


def _requested_by(pod: Json) -> int:
    spec = pod["spec"]
    parts = (spec, *spec["containers"], *spec.get("initContainers", []))
    requested = sum(_millis(part.get("resources", {}).get("requests")) for part in parts)
    return requested + _millis(spec.get("overhead"))


def _millis(resources: Json | None) -> int:
    return int((amount((resources or {}).get("cpu", 0)) or 0) * 1000)

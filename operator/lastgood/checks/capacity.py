"""How much of the node's CPU no pod requests, read from the API with the kubelet's credentials."""

from collections.abc import Iterable
from urllib.parse import quote

from lastgood.checks.credentials import CheckCredentials, Identity
from lastgood.checks.http import PROBE_SECONDS, connect
from lastgood.common.address import Address
from lastgood.manifest.pod import Json
from lastgood.manifest.quantity import amount


def free_millis(node: Json, pods: Iterable[Json]) -> int:
    """Return the node's unrequested CPU in millicores. When in doubt, this overcounts a pod's requests."""
    running = (pod for pod in pods if pod.get("status", {}).get("phase") not in ("Succeeded", "Failed"))
    return _millis(node.get("status", {}).get("allocatable")) - sum(map(_requested_by, running))


def ask_free_millis(address: Address, credentials: CheckCredentials) -> int:
    """Return the node's unrequested CPU in millicores, read as the kubelet, or 0 if a request fails."""
    if Identity.KUBELET not in credentials.clients:
        return 0
    name = quote(credentials.node_name, safe="")
    with connect(address, credentials.clients[Identity.KUBELET], credentials) as connection:
        node = connection.request(f"/api/v1/nodes/{name}", PROBE_SECONDS)
        if not node.ok:
            return 0
        pods = connection.request(
            f"/api/v1/pods?resourceVersion=0&fieldSelector=spec.nodeName%3D{name}", PROBE_SECONDS
        )
    return free_millis(node.json(), pods.json().get("items") or []) if pods.ok else 0


def _requested_by(pod: Json) -> int:
    spec = pod["spec"]
    parts = (spec, *spec["containers"], *spec.get("initContainers", []))
    requested = sum(_millis(part.get("resources", {}).get("requests")) for part in parts)
    return requested + _millis(spec.get("overhead"))


def _millis(resources: Json | None) -> int:
    return int((amount((resources or {}).get("cpu", 0)) or 0) * 1000)

"""Finds in advance what would make the kubelet reject a pod, since a rejected pod leaves no container log."""

from collections.abc import Iterator, Mapping

from lastgood.manifest.pod import Manifest
from lastgood.manifest.quantity import amount


def validate_pod(manifest: Manifest, allocatable: Mapping[str, str]) -> Iterator[str]:
    """Yield each reason why the kubelet would not run this pod on a node with these allocatable resources."""
    port = manifest.secure_port
    if not (port.isascii() and port.isdecimal() and 0 < int(port) < 65536):
        yield f"--secure-port={port} is not a port"
    resources = manifest.container.get("resources") or {}
    limits = resources.get("limits") or {}
    # A limit without a request is also the request.
    for name, request in (limits | (resources.get("requests") or {})).items():
        asked, limit = amount(request), amount(limits.get(name, request))
        offered = amount(allocatable.get(name))
        if asked is None or limit is None:
            yield f"the pod is invalid: an amount of {name} in resources is not a quantity"
        elif asked > limit:
            yield f"the pod is invalid: its request of {request} {name} is above its limit of {limits[name]}"
        elif offered is None or name == "pods":
            yield f"resources names {name}, which this node does not offer to containers"
        elif asked > offered:
            yield f"the request of {request} {name} is too large: this node offers {allocatable[name]}"

"""What the kubelet would turn down without leaving a log, found out beforehand."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

from lastgood.manifest.pod import Manifest

_QUANTITY = re.compile(r"(\+?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?)([numkMGTPE]|[KMGTPE]i)?")
_SCALES: dict[str | None, Decimal] = {
    None: Decimal(1),
    **{unit: Decimal(1000) ** power for power, unit in enumerate("num kMGTPE", start=-3)},
    **{f"{unit}i": Decimal(1024) ** power for power, unit in enumerate("KMGTPE", start=1)},
}


def _amount(quantity: object) -> Decimal | None:
    match = _QUANTITY.fullmatch(str(quantity))
    return Decimal(match[1]) * _SCALES[match[2]] if match else None


def flaws(manifest: Manifest, allocatable: Mapping[str, str]) -> Iterator[str]:
    """Why the kubelet would not run this pod on a node that offers `allocatable`."""
    port = manifest.value("secure-port", "6443")
    if not (port.isascii() and port.isdecimal() and 0 < int(port) < 65536):
        yield f"--secure-port={port} is not a port"
    resources = manifest.container.get("resources") or {}
    limits = resources.get("limits") or {}
    # A limit without a request is also the request.
    for name, request in (limits | (resources.get("requests") or {})).items():
        asked, limit = _amount(request), _amount(limits.get(name, request))
        offered = _amount(allocatable.get(name))
        if asked is None or limit is None:
            yield f"the pod is invalid: an amount of {name} in resources is not a quantity"
        elif asked > limit:
            yield f"the pod is invalid: its request of {request} {name} is above its limit of {limits[name]}"
        elif offered is None or name == "pods":
            yield f"resources names {name}, which this node does not offer to containers"
        elif asked > offered:
            yield f"the request of {request} {name} is too large: this node offers {allocatable[name]}"

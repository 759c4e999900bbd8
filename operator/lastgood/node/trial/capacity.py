"""Whether a trial's pods fit on the node, and how much CPU they request. Pure.

A pod with no request gets almost no CPU on a busy node, which is when a stand-in is needed most. But the
kubelet evicts workloads to make room for a static pod's request, so these pods ask only for what is free.
"""

from typing import NamedTuple

from lastgood.common.result import OK, Result, failed

_MONITOR_MILLIS, _STAND_IN_MILLIS = 100, 250  # the second is what kubeadm requests for the real server
_MIB = 2**20
_HEADROOM = 256 * _MIB  # the kubelet starts evicting at 100 MiB, unless it is told otherwise
_PREFLIGHT_BYTES = 256 * _MIB


class CpuRequests(NamedTuple):
    monitor: int
    stand_in: int


def requests(free_millis: int) -> CpuRequests:
    """Return the requests in millicores. Half of what is free stays, for pods scheduled meanwhile."""
    wanted = _MONITOR_MILLIS + _STAND_IN_MILLIS
    granted = min(wanted, max(0, free_millis) // 2)
    return CpuRequests(_MONITOR_MILLIS * granted // wanted, _STAND_IN_MILLIS * granted // wanted)


def check_memory(available: int, used_by_server: int, *, beside_preflight: bool = False) -> Result:
    """Return whether a stand-in fits. It grows as large as the real server, and more while caches fill."""
    if beside_preflight:
        available -= _PREFLIGHT_BYTES
    needed = used_by_server * 5 // 4 + _HEADROOM
    if available >= needed:
        return OK
    return failed(
        f"memory is short: {available // _MIB} MiB are available, and it needs {needed // _MIB} MiB"
    )

"""Protects the flags that the rest of the cluster depends on, such as addresses.

Any change to one is a risk, except the conversion to dual stack.
"""

import ipaddress
import posixpath
from collections.abc import Callable, Iterator
from ipaddress import IPv4Network, IPv6Network
from typing import NamedTuple

from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.risk import Risk

# Normalizes a flag's value, so that another spelling is not a change.
# It raises ValueError for a value that the server itself refuses.
Meaning = Callable[[EffectiveConfig, str], object]

_SERVICE_RANGE = "service-cluster-ip-range"


def _set(server: EffectiveConfig, flag: str) -> object:
    return {item.rstrip("/") for item in server.items(flag)}


def _prefix(server: EffectiveConfig, flag: str) -> object:
    return posixpath.normpath("/" + server.value(flag, "/registry").lstrip("/"))


def _port(server: EffectiveConfig, flag: str) -> object:
    if not 0 < (port := int(server.value(flag, "6443"))) < 1 << 16:
        raise ValueError(port)
    return port


def service_ranges(server: EffectiveConfig, flag: str = _SERVICE_RANGE) -> list[IPv4Network | IPv6Network]:
    """Return the ranges of the Services' addresses, or raise ValueError."""
    return [
        ipaddress.ip_network(n.strip(), strict=False) for n in server.value(flag, "10.0.0.0/24").split(",")
    ]


def _adds_ip_family(running: EffectiveConfig, candidate: EffectiveConfig) -> bool:
    """Return whether a range of the other family follows the only one. The server converts to dual stack."""
    match service_ranges(running), service_ranges(candidate):
        case [old], [first, second]:
            return first == old and second.version != old.version
    return False


def _address(server: EffectiveConfig, flag: str) -> object:
    return ipaddress.ip_address(server.value(flag, "0.0.0.0"))


def _versions(server: EffectiveConfig, flag: str) -> object:
    return {item.removeprefix("kube=") for item in server.items(flag)}


def _reconciler(server: EffectiveConfig, flag: str) -> object:
    if (kind := server.value(flag) or "lease") not in ("lease", "master-count", "none"):
        raise ValueError(kind)
    return kind


def _is_unusual_encoding(server: EffectiveConfig, flag: str) -> object:
    return server.value(flag) in ("application/yaml", "application/cbor")


class _ProtectedFlag(NamedTuple):
    flag: str
    meaning: Meaning
    effect: str
    safe_way: str


_PROTECTED_FLAGS = (
    _ProtectedFlag(
        "etcd-prefix",
        _prefix,
        "the cluster would look empty, every object not found, and writes would land in a second tree",
        "Keep the prefix, unless the data has been copied to the new one",
    ),
    _ProtectedFlag(
        "etcd-servers",
        _set,
        "another etcd may hold other data, and what is written there is lost on a fallback",
        "Check with `etcdctl endpoint status` that every address is a member of the same etcd cluster",
    ),
    _ProtectedFlag(
        "etcd-servers-overrides",
        _set,
        "the objects of the resources that move would vanish, since nothing copies them",
        "Copy them first, unless they can be lost, as events can",
    ),
    _ProtectedFlag(
        "storage-media-type",
        _is_unusual_encoding,
        "objects would be stored in an encoding that other servers and the fallback may not read",
        "Keep protobuf or JSON",
    ),
    _ProtectedFlag(
        "secure-port",
        _port,
        "kubeconfigs, load balancers and the kubelet's probes would still use the old port",
        "Change the port with kubeadm, which also rewrites the probes and kubeconfigs",
    ),
    _ProtectedFlag(
        "advertise-address",
        _address,
        "the Service `kubernetes` would send every pod's requests to that address",
        "Change the address with kubeadm, which also renews the certificate and rewrites the probes",
    ),
    _ProtectedFlag(
        "endpoint-reconciler-type",
        _reconciler,
        "only servers that all use `lease` keep the Service `kubernetes` pointing at those that are up",
        "Keep it, unless something else maintains the endpoints of that Service",
    ),
    _ProtectedFlag(
        _SERVICE_RANGE,
        service_ranges,
        "existing Services, the ServiceCIDR `kubernetes` and the serving certificate keep the old range",
        "To add addresses, create a ServiceCIDR object (Kubernetes 1.33 and later) and leave the flag. For "
        "dual stack, keep the first range and put one of the other IP family behind it",
    ),
    _ProtectedFlag(
        "emulated-version",
        _versions,
        "that changes the versions in which objects are stored, and going back can lose fields for good",
        "Take an etcd snapshot first, and change nothing else in the same revision",
    ),
    _ProtectedFlag(
        "min-compatibility-version",
        _versions,
        "that changes the versions in which objects are stored and the CEL that they may hold, "
        "which an older server or the fallback may not read",
        "Upgrade every control-plane node and take an etcd snapshot first",
    ),
)


def moved_flags(running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
    """Yield a risk for each protected flag whose effective value changes."""
    for flag, meaning, effect, safe_way in _PROTECTED_FLAGS:
        try:
            moved = meaning(running, flag) != meaning(candidate, flag)
        except ValueError:
            continue
        if moved and not (flag == _SERVICE_RANGE and _adds_ip_family(running, candidate)):
            old, new = (
                ",".join(server.flags.get(flag, [])) or "its default" for server in (running, candidate)
            )
            yield Risk(flag, f"--{flag} would change from {old} to {new}: {effect}", safe_way)

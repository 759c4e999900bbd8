"""Whether the pod ranges fit the nodes. A kube-controller-manager finds that out only once it leads. Pure."""

import ipaddress
from collections.abc import Iterator, Mapping, Sequence
from ipaddress import IPv4Network, IPv6Network

from lastgood.common.text import few
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.risk import Risk, RiskKind
from lastgood.manifest.yaml_scalars import parse_unquoted

Network = IPv4Network | IPv6Network

_DEFAULT_MASKS = {4: 24, 6: 64}


def cluster_ranges(config: EffectiveConfig) -> list[Network]:
    """Return the ranges from which it gives each node a podCIDR; none if it gives out none."""
    is_own_work = config.value("cidr-allocator-type", "RangeAllocator") == "RangeAllocator"
    controllers = config.items("controllers") or ["*"]
    named = [each for each in controllers if each.lstrip("-") in ("nodeipam", "node-ipam-controller")]
    runs = not named[0].startswith("-") if named else "*" in controllers
    allocates = config.is_on("allocate-node-cidrs", default=False) and is_own_work and runs
    return _networks(config.value("cluster-cidr").split(",")) if allocates else []


def overlap_with_services(running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
    if overlaps := sorted(_overlaps(candidate) - _overlaps(running)):
        yield Risk(
            "ranges-overlap",
            f"--cluster-cidr and --service-cluster-ip-range would overlap in {few(overlaps)}",
            "Keep the pods' addresses apart from the Services'",
        )


def misfits(
    running: EffectiveConfig, candidate: EffectiveConfig, pod_cidrs: Mapping[str, Sequence[str]]
) -> Iterator[Risk]:
    """Yield a risk if the nodes, whose podCIDRs are given by name, do not fit the candidate's ranges."""
    if strays := _strays(candidate, pod_cidrs):
        is_new = bool(set(strays) - set(_strays(running, pod_cidrs)))
        yield Risk(
            "pod-cidr-outside",
            f"--cluster-cidr={candidate.value('cluster-cidr')} does not hold the podCIDR of {few(strays)}, "
            "so each new leader would exit" + ("" if is_new else ", with the last known good revision too"),
            "Widen cluster-cidr, or drain such a node, delete it and join it again",
            RiskKind.CONFIGURATION if is_new else RiskKind.NODE,
        )
    before = {each.version: _free(running, each, pod_cidrs) for each in cluster_ranges(running)}
    for each in cluster_ranges(candidate):
        free = _free(candidate, each, pod_cidrs)
        if free <= 0 and free < before.get(each.version, 1):
            yield Risk(
                "node-ranges-exhausted",
                f"{each} would hold {_capacity(candidate, each)} node ranges of /{_mask(candidate, each)}, "
                f"and the cluster's {len(pod_cidrs)} nodes leave none free, so the next one would get none "
                "(CIDRNotAvailable)",
                f"Widen cluster-cidr, or raise {_mask_flag(candidate, each)}",
            )


def _networks(texts: Sequence[str]) -> list[Network]:
    try:
        return [ipaddress.ip_network(each.strip(), strict=False) for each in texts]
    except ValueError:
        return []  # unset, or the leader's own error names it


def _overlaps(config: EffectiveConfig) -> set[str]:
    services = _networks(config.value("service-cluster-ip-range").split(","))
    pairs = ((pods, each) for pods in cluster_ranges(config) for each in services)
    return {f"{pods} and {each}" for pods, each in pairs if pods.overlaps(each)}


def _strays(config: EffectiveConfig, pod_cidrs: Mapping[str, Sequence[str]]) -> list[str]:
    """Return the nodes with a podCIDR that is outside the cluster's range at the same position."""
    ranges = cluster_ranges(config)
    return [
        f"{node} ({own})"
        for node, texts in sorted(pod_cidrs.items() if ranges else ())
        for position, own in enumerate(_networks(texts))
        if position >= len(ranges) or not own.overlaps(ranges[position])
    ]


def _mask_flag(config: EffectiveConfig, network: Network) -> str:
    """Return the flag that sets the size of a node's range. With two families, only their own flags do."""
    own = f"node-cidr-mask-size-ipv{network.version}"
    return own if len(cluster_ranges(config)) > 1 or _size(config, own) else "node-cidr-mask-size"


def _size(config: EffectiveConfig, flag: str) -> int:
    size = parse_unquoted(config.value(flag))  # Go reads a flag's integer as it does one in YAML
    return size if type(size) is int else 0


def _mask(config: EffectiveConfig, network: Network) -> int:
    given = _size(config, _mask_flag(config, network))
    return min(given or _DEFAULT_MASKS[network.version], network.max_prefixlen)


def _capacity(config: EffectiveConfig, network: Network) -> int:
    bits = _mask(config, network) - network.prefixlen
    return 1 << bits if bits >= 0 else 0


def _free(config: EffectiveConfig, network: Network, pod_cidrs: Mapping[str, Sequence[str]]) -> int:
    """Return how many node ranges are left once every node has one. It is negative if some get none.

    A node keeps its podCIDR when the mask changes, so it may cover several ranges, or share one.
    """
    if not (capacity := _capacity(config, network)):
        return -len(pod_cidrs)
    mask = _mask(config, network)
    held = (own for texts in pod_cidrs.values() for own in _networks(texts) if own.overlaps(network))
    covered = {own.supernet(new_prefix=min(own.prefixlen, mask)) for own in held}
    taken = sum(1 << (mask - each.prefixlen) for each in covered)
    return max(capacity - taken, 0) - sum(not texts for texts in pod_cidrs.values())

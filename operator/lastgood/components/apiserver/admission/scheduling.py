"""Whether a pod still fits the nodes that it fitted before. Pure.

Only what lasts is considered. How full a node is, and whether it is ready or cordoned, is not.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple, Self

from lastgood.checks.admission import PodNeeds
from lastgood.components.apiserver.admission.selectors import is_met
from lastgood.manifest.pod import Json
from lastgood.manifest.quantity import amount

_PASSING_TAINTS = "node.kubernetes.io/"


class Node(NamedTuple):
    name: str
    labels: dict[str, str]
    taints: list[Json]
    allocatable: dict[str, str]

    @classmethod
    def of(cls, node: Json) -> Self:
        taints = [
            taint
            for taint in node.get("spec", {}).get("taints") or []
            if taint["effect"] != "PreferNoSchedule" and not taint["key"].startswith(_PASSING_TAINTS)
        ]
        metadata, allocatable = node["metadata"], node.get("status", {}).get("allocatable") or {}
        return cls(metadata["name"], metadata.get("labels") or {}, taints, allocatable)


def needs_of(pod: Json) -> PodNeeds:
    spec = pod["spec"]
    affinity = (spec.get("affinity") or {}).get("nodeAffinity") or {}
    return PodNeeds(
        node_selector=spec.get("nodeSelector") or {},
        node_name=spec.get("nodeName") or "",
        affinity=(affinity.get("requiredDuringSchedulingIgnoredDuringExecution") or {}).get(
            "nodeSelectorTerms"
        ),
        tolerations=spec.get("tolerations") or [],
        requests=_requests(spec),
    )


def new_obstacle(before: PodNeeds, after: PodNeeds, nodes: Sequence[Node], *, needs_each: bool) -> str:
    """Return what now keeps a pod from running, or an empty string if nothing does or it never could.

    A DaemonSet `needs_each` of its nodes: its controller makes a pod for each, whatever admission adds.
    """
    obstacles = [_obstacle(after, node) for node in nodes if not _obstacle(before, node)]
    if not needs_each and not all(_obstacle(after, node) for node in nodes):
        return ""
    return next(filter(None, obstacles), "")


def _obstacle(needs: PodNeeds, node: Node) -> str:
    return next(_obstacles(needs, node), "")


def _obstacles(needs: PodNeeds, node: Node) -> Iterator[str]:
    if needs.node_name not in ("", node.name):
        yield f"the node name {needs.node_name}"
    if unmet := [
        f"{key}={value}" for key, value in needs.node_selector.items() if node.labels.get(key) != value
    ]:
        yield f"the node selector {','.join(unmet)}"
    if needs.affinity is not None and not any(_is_term_met(term, node) for term in needs.affinity):
        keys = {each["key"] for term in needs.affinity for part in term.values() for each in part}
        yield f"the required node affinity for {', '.join(sorted(keys))}"
    for taint in node.taints:
        binds = taint["effect"] == "NoExecute" or not needs.node_name  # only the scheduler heeds NoSchedule
        if binds and not any(_tolerates(toleration, taint) for toleration in needs.tolerations):
            yield f"the lack of a toleration for {taint['key']}:{taint['effect']}"
    for resource, requested in needs.requests.items():
        if node.allocatable and Decimal(requested) > (amount(node.allocatable.get(resource)) or 0):
            yield f"a request for more {resource} than a node has"


def _is_term_met(term: Json, node: Node) -> bool:
    results = [is_met(each, node.labels) for each in term.get("matchExpressions") or []]
    results += [is_met(each, {"metadata.name": node.name}) for each in term.get("matchFields") or []]
    return bool(results) and all(results)


def _tolerates(toleration: Json, taint: Json) -> bool:
    if any(toleration.get(part) not in (None, "", taint[part]) for part in ("key", "effect")):
        return False
    if (operator := toleration.get("operator") or "Equal") == "Equal":
        return bool(toleration.get("value", "") == taint.get("value", ""))
    requirement = {"key": "value", "operator": operator, "values": [toleration.get("value", "")]}
    return is_met(requirement, {"value": taint.get("value", "")})


def _requests(spec: Json) -> dict[str, str]:
    """Return what the pod's containers request together, which is the least that it needs."""
    total: dict[str, Decimal] = {}
    for container in spec["containers"]:
        for resource, quantity in ((container.get("resources") or {}).get("requests") or {}).items():
            total[resource] = total.get(resource, Decimal(0)) + (amount(quantity) or 0)
    return {resource: str(requested) for resource, requested in total.items()}

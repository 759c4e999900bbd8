"""Finds the declared checks that write to an aggregated API, which only the cluster can tell."""

from collections.abc import Sequence

from lastgood.api.checks import DeclaredCheck
from lastgood.common.text import some
from lastgood.kube.client import Client, Denied, NotFound
from lastgood.kube.resources import ResourceType
from lastgood.rollout.resolve import Invalid

_API_SERVICES = ResourceType("apiregistration.k8s.io", "v1", "apiservices", "APIService")


async def refuse_aggregated_writes(client: Client, checks: Sequence[DeclaredCheck]) -> Invalid | None:
    """Return why these otherwise valid checks are refused, or None. Without a write, this asks nothing."""
    names = {name for check in checks if (name := check.request.api_service)}
    aggregated = {name for name in sorted(names) if await _is_aggregated(client, name)}
    problems = [
        f"spec.checks[{position}].request writes to the aggregated API {check.request.api_service}, "
        "which may ignore a dry run; use GET"
        for position, check in enumerate(checks)
        if check.request.api_service in aggregated
    ]
    return Invalid(some(problems, ". ")) if problems else None


async def _is_aggregated(client: Client, name: str) -> bool:
    try:
        found = await client.get(_API_SERVICES, name)
    except (Denied, NotFound):
        return False  # the monitor asks again before it sends any write
    return bool(found and found["spec"].get("service"))

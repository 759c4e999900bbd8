"""Lists the metadata of objects on one server, and sets lastgood's condition on a namespace."""

from collections.abc import AsyncIterator

from lastgood.api.base import now
from lastgood.coverage.discovery import ServedType
from lastgood.coverage.terminating import CONDITION_TYPE, NamespaceCondition
from lastgood.kube.client import METADATA_ONLY, Client, Json
from lastgood.kube.resources import NAMESPACES, ResourceType

TERMINATING = "status.phase=Terminating"
# An aggregated API may not know the first form.
_METADATA = {"Accept": f"{METADATA_ONLY},application/json"}
_PAGE = 500


def resource_of(each: ServedType, namespace: str | None = None) -> ResourceType:
    return ResourceType(each.group, each.version, each.resource, each.kind, namespace)


async def has_any(server: Client, resource: ResourceType) -> bool:
    response = await server.request(
        "GET", resource.path(), query={"limit": "1"}, headers=_METADATA, deadline=3
    )
    return bool(response.json()["items"])


async def every(server: Client, resource: ResourceType) -> AsyncIterator[Json]:
    """Yield the metadata of every object of this type, reading a page at a time."""
    query = {"limit": str(_PAGE)}
    while True:
        page = (await server.request("GET", resource.path(), query=query, headers=_METADATA)).json()
        for item in page["items"] or []:
            yield item["metadata"]
        query["continue"] = page["metadata"].get("continue", "")
        if not query["continue"]:
            return


async def write_condition(client: Client, namespace: Json, wanted: NamespaceCondition) -> None:
    """Set lastgood's condition, unless the namespace is gone.

    The UID keeps it from landing on a new namespace of the same name.
    """
    condition = {
        "type": CONDITION_TYPE,
        **wanted._asdict(),
        "lastTransitionTime": f"{now():%Y-%m-%dT%H:%M:%SZ}",
    }
    response = await client.request(
        "PATCH",
        NAMESPACES.path(namespace["metadata"]["name"], "status"),
        headers={"Content-Type": "application/strategic-merge-patch+json"},
        body={"metadata": {"uid": namespace["metadata"]["uid"]}, "status": {"conditions": [condition]}},
    )
    if response.status != 404:
        response.json()

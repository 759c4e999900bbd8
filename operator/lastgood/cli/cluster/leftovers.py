"""Finding objects that outlived their namespace. Each type is listed at a server that serves it."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from lastgood.cli.cluster.direct import DirectServer
from lastgood.coverage.discovery import Served, ServedType
from lastgood.kube import namespaces
from lastgood.kube.client import ApiError, Client, Json
from lastgood.kube.resources import NAMESPACES
from lastgood.kube.tasks import together

_AT_ONCE = 8


class Leftovers(NamedTuple):
    objects: list[tuple[ServedType, DirectServer, Json]]  # each with a server that lists it, and its metadata
    unchecked: dict[str, str]  # why a type, or a whole server, could not be searched


async def leftovers(client: Client, found: Sequence[DirectServer]) -> Leftovers:
    """Return the objects whose namespace does not exist, and what could not be searched."""
    unread = {server.member.name: server.discovery.message for server in found if not server.discovery.ok}
    result = Leftovers([], unread)
    places: dict[str, tuple[ServedType, DirectServer]] = {}
    for server in found:
        served = server.served or Served()
        result.unchecked.update(dict.fromkeys(served.stale, "this aggregated API does not answer"))
        for each in served.types.values():
            if each.swept:
                places.setdefault(each.name, (each, server))
    existing = await _namespaces(client)
    orphans: dict[str, tuple[ServedType, DirectServer, Json]] = {}
    slots = asyncio.Semaphore(_AT_ONCE)

    async def search(each: ServedType, server: DirectServer) -> None:
        try:
            async with slots:
                async for metadata in namespaces.every(server.client, namespaces.resource_of(each)):
                    if metadata.get("namespace", "default") not in existing:
                        # Keyed by uid, because two API groups serve the same Events.
                        orphans.setdefault(metadata.get("uid") or str(metadata), (each, server, metadata))
        except ApiError as error:
            result.unchecked[each.name] = str(error)

    await together(*(search(*place) for place in places.values()))
    existing = await _namespaces(client)  # again, as some may have been created during the search
    result.objects.extend(entry for entry in orphans.values() if entry[2]["namespace"] not in existing)
    result.objects.sort(key=lambda entry: (entry[2]["namespace"], entry[0].name, entry[2]["name"]))
    return result


async def _namespaces(client: Client) -> set[str]:
    return {metadata["name"] async for metadata in namespaces.every(client, NAMESPACES)}

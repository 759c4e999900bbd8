"""Making the API servers store objects again, so that the current write key encrypts them.

Each object gets an empty patch, which changes nothing that a client can see and cannot conflict with another
writer. The server still writes the object if it was stored under another key.
"""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from http import HTTPStatus
from typing import NamedTuple

from lastgood.components.apiserver.keys.usage import KeyUsage
from lastgood.coverage.discovery import Served, ServedType
from lastgood.kube import namespaces
from lastgood.kube.client import ApiError, Client, Unreachable

_AT_ONCE = 8
_HEADERS = {
    "Content-Type": "application/merge-patch+json",
    # Ask for metadata only, so that no Secret's content is sent back.
    "Accept": "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json",
}


class RewriteTarget(NamedTuple):
    of: ServedType
    namespace: str | None
    name: str


def encrypted_types(served: Served, uses: Sequence[KeyUsage]) -> list[ServedType]:
    """Return one version of each type that these keys encrypt. All versions share the stored objects."""
    stored = (each for each in served.types.values() if {"list", "patch"} <= set(each.verbs))
    return list(
        {each.name: each for each in stored if any(use.applies_to(each.name) for use in uses)}.values()
    )


async def targets(client: Client, types: Iterable[ServedType]) -> list[RewriteTarget]:
    """Return every object of these types.

    They are all listed before any is rewritten, because a list's continue token expires within minutes.
    """
    return [
        RewriteTarget(each, metadata.get("namespace"), metadata["name"])
        for each in types
        async for metadata in namespaces.every(client, namespaces.resource_of(each))
    ]


async def rewrite(
    client: Client, objects: Iterable[RewriteTarget], on_progress: Callable[[], object]
) -> list[str]:
    """Rewrite the objects, and return the error for each one that the API refused.

    It raises Unreachable if the API stops answering.
    """
    queue, refused = iter(objects), []

    async def work() -> None:
        for each in queue:
            path = namespaces.resource_of(each.of, each.namespace).path(each.name)
            response = await client.request("PATCH", path, headers=_HEADERS, body={})
            # A deleted object needs no rewrite. A server that does not serve the type answers 404 too,
            # but without the object's name.
            named = (response.document().get("details") or {}).get("name") == each.name
            if not (response.status == HTTPStatus.NOT_FOUND and named):
                try:
                    response.json()
                except ApiError as error:
                    refused.append(str(error))
            on_progress()

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(_AT_ONCE):
                workers.create_task(work())
    except* Unreachable as errors:
        raise errors.exceptions[0] from None
    return refused

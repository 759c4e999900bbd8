"""Finding the API servers: on lastgood's own nodes, and in the `kubernetes` EndpointSlice."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

import aiohttp

from lastgood.api.node import APIServerNode
from lastgood.common.address import Address
from lastgood.coverage.servers import Member, host_of
from lastgood.kube.client import Client
from lastgood.kube.resources import ENDPOINT_SLICES, SERVER_NODES, ResourceType

_SLICES = ENDPOINT_SLICES.within("default")
_BETA_SLICES = ResourceType(_SLICES.group, "v1beta1", _SLICES.plural, _SLICES.kind, "default")  # before 1.21
# The servers keep this one themselves. Other slices of the service lead to stand-ins.
_THEIR_OWN = {"fieldSelector": "metadata.name=kubernetes"}
_WATCH_SECONDS = 60
_UNSERVED_SECONDS = 2


async def on_nodes(client: Client) -> list[Member]:
    """Return the servers whose addresses the agents report."""
    nodes = map(APIServerNode.model_validate, await client.list(SERVER_NODES))
    return [
        Member(node.metadata.name, node.status.address, node.busy, node.busy and node.status.ready)
        for node in nodes
        if node.status.address
    ]


class Endpoints:
    """The servers in the `kubernetes` EndpointSlice. Each is named by its IP address."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._resource = _SLICES
        self._version = ""

    async def read(self) -> list[Member]:
        for resource in (_SLICES, _BETA_SLICES):
            response = await self._client.request("GET", resource.path(), query=_THEIR_OWN)
            if response.status == 404:
                continue
            listing = response.json()
            self._resource, self._version = resource, listing["metadata"]["resourceVersion"]
            return [
                Member(host, str(Address(host, port["port"])))
                for item in listing["items"]
                for port in (item.get("ports") or [])[:1]
                for endpoint in item.get("endpoints") or []
                for host in endpoint["addresses"][:1]
            ]
        # EndpointSlices can be turned off like any type. That must not block the rollout that turns them on.
        self._version = ""
        return []

    async def changed(self) -> None:
        """Wait until the slice may have changed.

        This does not use kopf, which cannot watch one type in another namespace than the rest.
        """
        if not self._version:
            await asyncio.sleep(_UNSERVED_SECONDS)
            return
        query = {**_THEIR_OWN, "watch": "true", "resourceVersion": self._version}
        with suppress(aiohttp.ClientError, OSError):  # the next read says what is wrong
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=_WATCH_SECONDS)) as session,
                session.get(
                    self._client.server + self._resource.path(),
                    params=query,
                    headers=await self._client.common_headers(),
                    ssl=self._client.ssl_context,
                ) as response,
            ):
                await response.content.readany()


def combined(nodes: Sequence[Member], endpoints: Sequence[Member]) -> list[Member]:
    """Return both lists as one. Where both have a host, keep the node's entry.

    The slice has a single port for all servers, so the node's address is the more reliable.
    """
    hosts = {host_of(node.address) for node in nodes}
    return [*nodes, *(endpoint for endpoint in endpoints if host_of(endpoint.address) not in hosts)]

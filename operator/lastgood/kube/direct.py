"""Asking every server directly, from an admin's machine. It needs no operator, and writes nothing."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from kubernetes.aio.config import ConfigException, list_kube_config_contexts

from lastgood.api.base import SINGLETON
from lastgood.api.coverage import CoverageStatus, DiscoveryCoverage
from lastgood.coverage.answers import Verdict, judge
from lastgood.coverage.discovery import Served, Type
from lastgood.coverage.roster import Member
from lastgood.kube import contents, servers
from lastgood.kube.client import ApiError, Client, Json, Unreachable
from lastgood.kube.discovery import NotReady, Reader, require_ready
from lastgood.kube.resources import COVERAGES, NAMESPACES

_DEADLINE_SECONDS = 3.0
_AT_ONCE = 8


@dataclass(frozen=True)
class Server:
    member: Member
    client: Client
    served: Served | None
    problem: str  # why `served` is unknown


class Answer(NamedTuple):
    status: int | None
    verdict: Verdict
    message: str


class Leftovers(NamedTuple):
    objects: list[tuple[Type, Server, Json]]  # each with a server that lists it, and its metadata
    unchecked: dict[str, str]  # why a type, or a whole server, could not be looked at


async def published(client: Client) -> CoverageStatus | None:
    response = await client.request("GET", COVERAGES.path(SINGLETON))
    return None if response.status == 404 else DiscoveryCoverage.model_validate(response.json()).status


def default_namespace(kubeconfig: str | None, context: str | None) -> str:
    with suppress(ConfigException):
        path = kubeconfig or os.environ.get("KUBECONFIG")
        contexts, current = list_kube_config_contexts(path)  # type: ignore[no-untyped-call]
        chosen = next((each for each in contexts if each["name"] == context), current)
        return str(chosen["context"].get("namespace") or "default")
    return "default"


@asynccontextmanager
async def each_server(client: Client, addresses: Sequence[str]) -> AsyncIterator[list[Server]]:
    """The servers at these addresses, or else all that can be found, each with its own discovery."""
    members = [Member(address, address) for address in addresses] or await _find(client)
    async with AsyncExitStack() as stack:
        clients = [client.at(member.address) for member in members]
        for each in clients:
            stack.push_async_callback(each.close)
        yield await asyncio.gather(*map(read, members, clients))


async def read(member: Member, client: Client) -> Server:
    try:
        return Server(member, client, (await Reader(client).read()).served, "")
    except ApiError as error:
        return Server(member, client, None, str(error))


async def _find(client: Client) -> list[Member]:
    """Each source may be missing or forbidden. The operator's record adds the servers that are down."""
    errors = []

    async def optional(source: Awaitable[list[Member]]) -> list[Member]:
        try:
            return await source
        except ApiError as error:
            errors.append(error)
            return []

    async def recorded() -> list[Member]:
        status = await published(client) or CoverageStatus()
        return [Member(server.name, server.address) for server in status.servers]

    sources = (servers.on_nodes(client), servers.Endpoints(client).read(), recorded())
    on_nodes, announced, remembered = await asyncio.gather(*map(optional, sources))
    members = servers.combined(servers.combined(on_nodes, remembered), announced)
    if len(errors) == len(sources) and isinstance(errors[-1], Unreachable):
        raise errors[-1]
    if not members:
        cause = errors[-1] if errors else "the kubernetes EndpointSlice is empty"
        raise ApiError(f"found no API server ({cause}). Name them with --server HOST:PORT.")
    return sorted(members)


async def ask(server: Client, each: Type, namespace: str | None, name: str) -> Answer:
    """GET an object or, without a name, the start of the list."""
    path = contents.resource_of(each, namespace if each.namespaced else None).path(name)
    try:
        ready = await _is_ready(server)
        query = None if name else {"limit": "1"}
        response = await server.request("GET", path, query=query, deadline=_DEADLINE_SECONDS)
    except Unreachable as error:
        return Answer(None, Verdict.NO_ANSWER, str(error.__cause__ or "") or str(error))
    return Answer(response.status, *judge(response.status, response.body, ready=ready))


async def _is_ready(server: Client) -> bool:
    """Raises Unreachable if nothing answers."""
    try:
        await require_ready(server)
    except NotReady:
        return False
    return True


async def leftovers(client: Client, found: Sequence[Server]) -> Leftovers:
    """The objects in namespaces that do not exist."""
    result = Leftovers([], {server.member.name: server.problem for server in found if server.problem})
    places: dict[str, tuple[Type, Server]] = {}
    for server in found:
        served = server.served or Served()
        result.unchecked.update(dict.fromkeys(served.stale, "this aggregated API does not answer"))
        for each in served.types.values():
            if each.swept:
                places.setdefault(each.name, (each, server))
    existing = await _namespaces(client)
    homeless: dict[str, tuple[Type, Server, Json]] = {}
    slots = asyncio.Semaphore(_AT_ONCE)

    async def search(each: Type, server: Server) -> None:
        try:
            async with slots:
                async for metadata in contents.every(server.client, contents.resource_of(each)):
                    if metadata.get("namespace", "default") not in existing:
                        # Events are served by two groups.
                        homeless.setdefault(metadata.get("uid") or str(metadata), (each, server, metadata))
        except ApiError as error:
            result.unchecked[each.name] = str(error)

    await asyncio.gather(*(search(*place) for place in places.values()))
    existing = await _namespaces(client)  # with those made meanwhile
    result.objects.extend(entry for entry in homeless.values() if entry[2]["namespace"] not in existing)
    result.objects.sort(key=lambda entry: (entry[2]["namespace"], entry[0].name, entry[2]["name"]))
    return result


async def _namespaces(client: Client) -> set[str]:
    return {metadata["name"] async for metadata in contents.every(client, NAMESPACES)}

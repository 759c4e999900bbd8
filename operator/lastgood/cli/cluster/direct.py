"""Reading each API server at its own address, from the user's machine. It needs no operator."""

from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import NamedTuple

from lastgood.api.base import SINGLETON
from lastgood.api.coverage import CoverageStatus, DiscoveryCoverage
from lastgood.common.result import OK, Result, failed
from lastgood.coverage.answers import ProbeVerdict, judge
from lastgood.coverage.discovery import Served, ServedType
from lastgood.coverage.servers import Member
from lastgood.kube import namespaces, servers
from lastgood.kube.client import ApiError, Client, Unreachable
from lastgood.kube.discovery import NotReady, Reader, require_ready
from lastgood.kube.resources import COVERAGES
from lastgood.kube.tasks import together

_DEADLINE_SECONDS = 3.0


@dataclass(frozen=True)
class DirectServer:
    """One API server, with a client for its own address and the types that it serves."""

    member: Member
    client: Client
    served: Served | None
    discovery: Result
    """Whether its discovery could be read. If not, `served` is None."""


class ProbeAnswer(NamedTuple):
    status: int | None
    verdict: ProbeVerdict
    message: str


async def read_coverage(client: Client) -> CoverageStatus | None:
    """Return the status of the DiscoveryCoverage, or None if the cluster has none."""
    response = await client.request("GET", COVERAGES.path(SINGLETON))
    return None if response.status == 404 else DiscoveryCoverage.model_validate(response.json()).status


@asynccontextmanager
async def each_server(client: Client, addresses: Sequence[str]) -> AsyncIterator[list[DirectServer]]:
    """Connect to the servers at these addresses, or else to all that can be found, and yield them."""
    members = [Member(address, address) for address in addresses] or await _find_servers(client)
    async with AsyncExitStack() as stack:
        clients = [client.at(member.address) for member in members]
        for each in clients:
            stack.push_async_callback(each.close)
        yield await together(*map(read, members, clients))


async def read(member: Member, client: Client) -> DirectServer:
    """Read a server's discovery, and return the server with its types or with the error."""
    try:
        return DirectServer(member, client, (await Reader(client).read()).served, OK)
    except ApiError as error:
        return DirectServer(member, client, None, failed(str(error)))


async def _find_servers(client: Client) -> list[Member]:
    """Return the API servers that the nodes, the EndpointSlice and the DiscoveryCoverage name.

    Any of these sources may be missing or forbidden. The DiscoveryCoverage adds servers that are down.
    """
    errors = []

    async def optional(source: Awaitable[list[Member]]) -> list[Member]:
        try:
            return await source
        except ApiError as error:
            errors.append(error)
            return []

    async def recorded() -> list[Member]:
        status = await read_coverage(client) or CoverageStatus()
        return [Member(server.name, server.address) for server in status.servers]

    sources = (servers.on_nodes(client), servers.Endpoints(client).read(), recorded())
    on_nodes, announced, remembered = await together(*map(optional, sources))
    members = servers.combined(servers.combined(on_nodes, remembered), announced)
    if len(errors) == len(sources) and isinstance(errors[-1], Unreachable):
        raise errors[-1]
    if not members:
        cause = errors[-1] if errors else "the kubernetes EndpointSlice is empty"
        raise ApiError(f"found no API server ({cause}). Name them with --server HOST:PORT.")
    return sorted(members)


async def ask(server: Client, each: ServedType, namespace: str | None, name: str) -> ProbeAnswer:
    """GET an object, or the first item of the list if there is no name. Return the judged answer."""
    path = namespaces.resource_of(each, namespace if each.namespaced else None).path(name)
    try:
        ready = await _is_ready(server)
        query = None if name else {"limit": "1"}
        response = await server.request("GET", path, query=query, deadline=_DEADLINE_SECONDS)
    except Unreachable as error:
        return ProbeAnswer(None, ProbeVerdict.NO_ANSWER, str(error.__cause__ or "") or str(error))
    return ProbeAnswer(response.status, *judge(response.status, response.body, ready=ready))


async def _is_ready(server: Client) -> bool:
    """Return whether the server is ready. Raise Unreachable if nothing answers."""
    try:
        await require_ready(server)
    except NotReady:
        return False
    return True

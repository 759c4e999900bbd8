"""`lastgood probe`: send the same GET to every API server, and judge each answer."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from rich.text import Text

from lastgood.cli.cluster import direct
from lastgood.cli.cluster.direct import DirectServer, ProbeAnswer
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Cell, Format, heading, print_json, print_line, row
from lastgood.coverage.answers import ProbeVerdict
from lastgood.coverage.discovery import ServedType
from lastgood.coverage.lookup import UnknownResource, resolve
from lastgood.coverage.servers import Member
from lastgood.kube.client import Client, default_namespace
from lastgood.kube.tasks import together

_TITLES = ["TIME", "SERVER", "ADDRESS", "STATUS", "ANSWER", "TRUE", ""]


class ProbeRequest(NamedTuple):
    resource: str
    name: str
    namespace: str | None


class _Observation(NamedTuple):
    time: datetime
    member: Member
    answer: ProbeAnswer


async def run_probe(
    invocation: Invocation,
    client: Client,
    request: ProbeRequest,
    addresses: Sequence[str],
    interval: float | None,
) -> Exit:
    """Ask every server once, or every `interval` seconds. A slow server does not delay the others."""
    namespace = request.namespace or default_namespace(*invocation.cluster)
    async with direct.each_server(client, addresses) as servers:
        resource_type = await _resolve_type(client, request.resource, servers)
        members = [server.member for server in servers]
        widths = [
            len("00:00:00.000"),
            max(len(text) for text in ("SERVER", *(member.name for member in members))),
            max(len(member.address) for member in members),
            *(len("STATUS"), max(map(len, ProbeVerdict)), len("TRUE"), 0),
        ]

        async def ask(server: DirectServer) -> _Observation:
            answer = await direct.ask(server.client, resource_type, namespace, request.name)
            return _Observation(datetime.now(UTC), server.member, answer)

        async def keep_asking(server: DirectServer, pause: float) -> None:
            while True:
                observation = await ask(server)
                if invocation.output is Format.JSON:
                    print_json(_json_entry(observation, resource_type), one_line=True)
                else:
                    print_line(_row(observation, widths))
                await asyncio.sleep(pause)

        if invocation.output is Format.TABLE:
            print_line(heading(_TITLES, widths))
        if interval is not None:
            await together(*(keep_asking(server, interval) for server in servers))
        observations = await together(*map(ask, servers))
    if invocation.output is Format.JSON:
        print_json([_json_entry(observation, resource_type) for observation in observations])
    else:
        print_line(Text("\n").join(_row(observation, widths) for observation in observations))
    return Exit.OK


async def _resolve_type(client: Client, typed: str, servers: Sequence[DirectServer]) -> ServedType:
    """Return the type that the user means by a name such as `ds`, according to the servers' discovery."""
    if not any(server.discovery.ok for server in servers):
        # They may all be starting, or out of this machine's reach. Each answer will say which.
        servers = [await direct.read(Member("", client.server), client)]
        if not (discovery := servers[0].discovery).ok:
            raise CommandFailed(f"cannot look up {typed!r} at {client.server}: {discovery.message}")
    try:
        return resolve(typed, (each for s in servers if s.served for each in s.served.types.values()))
    except UnknownResource as error:
        raise CommandFailed(str(error)) from None


def _row(observation: _Observation, widths: Sequence[int]) -> Text:
    status, verdict, message = observation.answer
    if observation.member.in_trial:
        message = f"{message} (in a trial: this may be the stand-in's answer)".strip()
    cells: list[Cell] = [
        f"{observation.time.astimezone():%H:%M:%S.%f}"[:-3],
        observation.member.name,
        observation.member.address,
        str(status or "-"),
        verdict.value,
        Text("yes", "green") if verdict.true else Text("no", "bold red"),
        message,
    ]
    return row(cells, widths)


def _json_entry(observation: _Observation, resource_type: ServedType) -> dict[str, object]:
    return {
        "time": observation.time.isoformat(timespec="milliseconds"),
        "server": observation.member.name,
        "address": observation.member.address,
        "inTrial": observation.member.in_trial,
        "groupVersion": resource_type.group_version,
        "resource": resource_type.resource,
        "status": observation.answer.status,
        "answer": observation.answer.verdict.value,
        "true": observation.answer.verdict.true,
        "message": observation.answer.message,
    }

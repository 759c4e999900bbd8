"""`lastgood probe`: one question to every server, and a verdict on each answer."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from rich.text import Text

from lastgood.cli.cluster import direct
from lastgood.cli.cluster.direct import DirectServer, ProbeAnswer
from lastgood.cli.outcome import CommandFailed
from lastgood.cli.output import Cell, Format, heading, row, say, say_json
from lastgood.cli.session import Session
from lastgood.coverage.answers import ProbeVerdict
from lastgood.coverage.discovery import ServedType
from lastgood.coverage.lookup import UnknownResource, resolve
from lastgood.coverage.servers import Member
from lastgood.kube.client import Client
from lastgood.kube.tasks import together

_TITLES = ["TIME", "SERVER", "ADDRESS", "STATUS", "ANSWER", "TRUE", ""]


class Question(NamedTuple):
    resource: str
    name: str
    namespace: str | None


class Line(NamedTuple):
    time: datetime
    member: Member
    answer: ProbeAnswer


async def run_probe(
    session: Session, client: Client, question: Question, addresses: Sequence[str], interval: float | None
) -> None:
    """Ask once, or else every `interval` seconds. Then each server has its own pace."""
    namespace = question.namespace or direct.default_namespace(*session.cluster)
    async with direct.each_server(client, addresses) as servers:
        asked = await _type(client, question.resource, servers)
        members = [server.member for server in servers]
        widths = [
            len("00:00:00.000"),
            max(len(text) for text in ("SERVER", *(member.name for member in members))),
            max(len(member.address) for member in members),
            *(len("STATUS"), max(map(len, ProbeVerdict)), len("TRUE"), 0),
        ]

        async def ask(server: DirectServer) -> Line:
            answer = await direct.ask(server.client, asked, namespace, question.name)
            return Line(datetime.now(UTC), server.member, answer)

        async def keep_asking(server: DirectServer, pause: float) -> None:
            while True:
                line = await ask(server)
                if session.output is Format.JSON:
                    say_json(_entry(line, asked), one_line=True)
                else:
                    say(_row(line, widths))
                await asyncio.sleep(pause)

        if session.output is Format.TABLE:
            say(heading(_TITLES, widths))
        if interval is not None:
            await together(*(keep_asking(server, interval) for server in servers))
        lines = await together(*map(ask, servers))
    if session.output is Format.JSON:
        say_json([_entry(line, asked) for line in lines])
    else:
        say(Text("\n").join(_row(line, widths) for line in lines))


async def _type(client: Client, typed: str, servers: Sequence[DirectServer]) -> ServedType:
    if all(server.problem for server in servers):
        # They may all be starting, or out of this machine's reach. Each answer will say which.
        servers = [await direct.read(Member("", client.server), client)]
        if servers[0].problem:
            raise CommandFailed(f"cannot look up {typed!r} at {client.server}: {servers[0].problem}")
    try:
        return resolve(typed, (each for s in servers if s.served for each in s.served.types.values()))
    except UnknownResource as error:
        raise CommandFailed(str(error)) from None


def _row(line: Line, widths: Sequence[int]) -> Text:
    status, verdict, message = line.answer
    if line.member.in_trial:
        message = f"{message} (in a trial: this may be the stand-in's answer)".strip()
    cells: list[Cell] = [
        f"{line.time.astimezone():%H:%M:%S.%f}"[:-3],
        line.member.name,
        line.member.address,
        str(status or "-"),
        verdict.value,
        Text("yes", "green") if verdict.true else Text("no", "bold red"),
        message,
    ]
    return row(cells, widths)


def _entry(line: Line, asked: ServedType) -> dict[str, object]:
    return {
        "time": line.time.isoformat(timespec="milliseconds"),
        "server": line.member.name,
        "address": line.member.address,
        "inTrial": line.member.in_trial,
        "groupVersion": asked.group_version,
        "resource": asked.resource,
        "status": line.answer.status,
        "answer": line.answer.verdict.value,
        "true": line.answer.verdict.true,
        "message": line.answer.message,
    }

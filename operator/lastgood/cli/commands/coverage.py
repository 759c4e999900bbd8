"""`lastgood coverage`: print the DiscoveryCoverage as a matrix of types and servers."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from rich.text import Text

from lastgood.api.base import now
from lastgood.api.coverage import ANY, HEARTBEAT_SECONDS, CoverageStatus, Server
from lastgood.cli.cluster.direct import read_coverage
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Cell, Format, print_json, print_line, print_table, warn
from lastgood.common.text import few
from lastgood.kube.client import Client

_YES, _MISSING, _UNKNOWN = Text("yes", "green"), Text("MISSING", "bold red"), Text("unknown", "yellow")


async def show_coverage(invocation: Invocation, client: Client, *, everything: bool) -> Exit:
    status = await read_coverage(client)
    if status is None or not status.conditions:
        raise CommandFailed(
            "this cluster has no DiscoveryCoverage. Install lastgood's chart, and check that its operator "
            "runs. `lastgood probe` works without it."
        )
    _warn_if_old(status.servers)
    if invocation.output is Format.JSON:
        print_json(status.wire())
        return Exit.OK
    print_table(
        ["SERVER", "ADDRESS", "VERSION", "READY", "LAST READ", ""],
        (
            [
                s.name,
                s.address,
                s.version or "-",
                "yes" if s.ready else "no",
                _age(s.last_observed_time),
                s.message,
            ]
            for s in status.servers
        ),
    )
    print_line()
    if rows := sorted(_matrix(status, everything), key=lambda cells: (str(cells[0]), str(cells[1]))):
        print_table(["GROUP/VERSION", "RESOURCE", *(server.name for server in status.servers), "SINCE"], rows)
        print_line()
    if status.stale:
        print_table(["DEAD API", "APISERVICE", "SEEN BY", "SINCE", "HOLDS NAMESPACES"], _dead_apis(status))
        print_line()
    for line in _summary(status):
        print_line(line)
    return Exit.OK


def _matrix(status: CoverageStatus, everything: bool) -> Iterator[list[Cell]]:
    """Yield a row for each gap, and with `everything` also for each other type."""
    names = [server.name for server in status.servers]

    def marks(served_by: Sequence[str], missing_on: Sequence[str]) -> list[Text]:
        return [_YES if name in served_by else _MISSING if name in missing_on else _UNKNOWN for name in names]

    for gap in status.gaps:
        yield [gap.group_version, gap.resource, *marks(gap.served_by, gap.missing_on), _age(gap.since)]
    in_gap = {(gap.group_version, gap.resource) for gap in status.gaps}
    for entry in status.group_versions if everything else []:
        for resource in [resource.name for resource in entry.resources] or [ANY]:
            if (entry.group_version, resource) not in in_gap:
                yield [entry.group_version, resource, *marks(entry.served_by, ()), ""]


def _dead_apis(status: CoverageStatus) -> Iterator[list[Cell]]:
    """Yield a row for each aggregated API that does not answer."""
    for api in status.stale:
        held = few(api.held_namespaces, api.held_namespace_count) or "none"
        yield [api.group_version, api.api_service, ",".join(api.servers), _age(api.since), held]


def _summary(status: CoverageStatus) -> Iterator[str]:
    for condition in status.conditions:
        yield f"{condition.type}: {condition.status} ({condition.message})"
    guards = {"Namespace": status.guards.namespaces, "Garbage-collector": status.guards.garbage_collector}
    for title, guard in guards.items():
        yield f"{title} guard: {'up' if guard.up else 'down'}" + (
            f" ({guard.message})" if guard.message else ""
        )
    if status.abridged:
        yield f"Abridged: {status.abridged}"


def _warn_if_old(servers: Sequence[Server]) -> None:
    times = [
        server.last_observed_time for server in servers if server.last_observed_time and not server.message
    ]
    if times and (now() - max(times)).total_seconds() > 3 * HEARTBEAT_SECONDS:
        warn(f"the operator last reported {_age(max(times))}; is it running?")


def _age(time: datetime | None) -> str:
    if time is None:
        return "never"
    seconds = max(int((now() - time).total_seconds()), 0)
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length}{unit} ago"
    return f"{seconds}s ago"

"""`lastgood restart`, and what it shares with `certs renew` and `eject`: writing and following a request."""

from collections.abc import Sequence
from functools import partial

from lastgood.api.base import SINGLETON, now
from lastgood.api.maintenance import ControlPlaneMaintenance, MaintenanceSpec
from lastgood.cli.cluster.admin import AdminClient, KindUnavailable, parsed, select_nodes
from lastgood.cli.invocation import Invocation
from lastgood.cli.maintenance_summary import MaintenanceSummary
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Format, format_time, print_line
from lastgood.cli.states import RolloutState
from lastgood.cli.watching import display, wait_for_outcome
from lastgood.common.text import some
from lastgood.kube.client import Client, Conflict, NotFound
from lastgood.kube.maintenance import request_maintenance
from lastgood.kube.resources import MAINTENANCES
from lastgood.rollout.neighbours import EJECTED


async def restart(
    invocation: Invocation,
    client: Client,
    components: Sequence[str],
    node: str | None,
    accepted: Sequence[str],
    *,
    watch: bool,
) -> Exit:
    names = [each.name for each in select_nodes(await AdminClient(client).control_plane_nodes(), node)]
    spec = MaintenanceSpec(
        restart=list(components), nodes=[node] if node else [], accept_risks=list(accepted)
    )
    await submit(client, spec, await require_idle(client), "lastgood restart")
    message = f"Restarting {' and '.join(components)} on {some(names)}, by one trial at a time."
    invocation.report(message, components=list(components), nodes=names)
    return await follow(invocation, client) if watch else Exit.OK


async def read_request(client: Client) -> ControlPlaneMaintenance | None:
    try:
        document = await client.get(MAINTENANCES, SINGLETON)
    except NotFound:
        raise KindUnavailable(
            "this cluster does not serve ControlPlaneMaintenances; install or upgrade the chart, or choose "
            "another --context"
        ) from None
    return parsed(ControlPlaneMaintenance, document) if document else None


async def require_idle(client: Client) -> ControlPlaneMaintenance | None:
    """Return the last request. Fail if a new one would cut it short, or undo an eject."""
    last = await read_request(client)
    if last and last.has_ejected:
        raise CommandFailed(EJECTED)
    require_ended(last)
    return last


def require_ended(last: ControlPlaneMaintenance | None) -> None:
    if last and (summary := MaintenanceSummary(last)).state is RolloutState.PROGRESSING:
        what, command = ("an eject", "eject") if last.spec.eject else ("a renewal or a restart", "certs")
        raise CommandFailed(
            f"{what} is under way: {summary.message}. Follow it with `lastgood {command} --watch`, or end "
            f"it with `kubectl delete controlplanemaintenance {SINGLETON}`"
        )


async def submit(
    client: Client, spec: MaintenanceSpec, last: ControlPlaneMaintenance | None, command: str
) -> None:
    generation = (last.metadata.generation or 0) if last else 0
    reason = f"{command}, request {generation + 1} at {format_time(now())}"
    try:
        await request_maintenance(client, spec.changed(reason=reason), last)
    except Conflict:
        raise CommandFailed(
            "someone else has just asked for a renewal, a restart or an eject; try again"
        ) from None


async def follow(invocation: Invocation, client: Client) -> Exit:
    """Show the latest request until it has ended, and return the exit status for its outcome."""
    with display(invocation.output) as show:
        summary = await wait_for_outcome(partial(_summary, client), show)
    if invocation.output is Format.TABLE:
        print_line(summary.page())
    return summary.exit


async def _summary(client: Client) -> MaintenanceSummary:
    if not (request := await read_request(client)):
        raise CommandFailed("no renewal, restart or eject is asked for")
    return MaintenanceSummary(request)

"""`lastgood certs`: when each certificate expires and whether it is in use; and `lastgood certs renew`."""

from collections.abc import Sequence
from datetime import datetime

from rich.text import Text

from lastgood.api.base import now
from lastgood.api.maintenance import MaintenanceSpec
from lastgood.api.node_certificates import CertificateReport, NodeCertificates, Use
from lastgood.cli.cluster.admin import AdminClient, select_nodes
from lastgood.cli.commands.maintenance import follow, read_request, require_idle, submit
from lastgood.cli.invocation import Invocation
from lastgood.cli.maintenance_summary import MaintenanceSummary
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Cell, Format, confirm, format_time, print_json, print_line, table, warn
from lastgood.cli.plans.certificates import EXTERNAL_CA, SOON, advice, renewal_plan, time_left
from lastgood.cli.states import RolloutState
from lastgood.common.text import some
from lastgood.kube.client import Client
from lastgood.rollout import explain
from lastgood.rollout.state import Fleet

_USES = {Use.LOADED: "yes", Use.NOT_LOADED: "NO", Use.RELOADS: "reloads"}


async def show_certificates(invocation: Invocation, client: Client, node: str | None) -> Exit:
    request, nodes = await read_request(client), await _read(client, node)
    summary, lines = MaintenanceSummary(request) if request else None, list(advice(nodes, now()))
    if invocation.output is Format.JSON:
        listed = [{"node": name} | certificates.wire() for name, certificates in nodes.items()]
        print_json({"nodes": listed, "advice": lines} | ({"maintenance": summary.wire()} if summary else {}))
        return Exit.OK
    rows = (_row(name, each, now()) for name, certificates in nodes.items() for each in certificates.items)
    paragraphs = [
        table(["NODE", "CERTIFICATE", "EXPIRES", "LEFT", "IN USE", "RENEWED BY"], rows),
        Text("\n".join(lines), "yellow"),
        summary.headline if summary and summary.state is not RolloutState.READY else Text(),
    ]
    print_line(Text("\n\n").join(filter(None, paragraphs)))
    return Exit.OK


async def renew(
    invocation: Invocation,
    client: Client,
    node: str | None,
    accepted: Sequence[str],
    *,
    yes: bool,
    watch: bool,
) -> Exit:
    last, nodes = await require_idle(client), await _read(client, node)
    own_ca = {name: each for name, each in nodes.items() if not each.external_ca}
    external = EXTERNAL_CA.format(nodes=some([name for name in nodes if name not in own_ca]))
    if not own_ca:
        raise CommandFailed(external, Exit.NO)
    if own_ca != nodes:
        warn(external)
    invocation.report("\n".join([*renewal_plan(own_ca), ""]), nodes=list(own_ca))
    if not yes:
        confirm("Renew?", "a renewal restarts components")
    spec = MaintenanceSpec(renew_certificates=True, nodes=list(own_ca), accept_risks=list(accepted))
    await submit(client, spec, last, "lastgood certs renew")
    if watch:
        return await follow(invocation, client)
    invocation.report("The renewal is asked for. Follow it with `lastgood certs --watch`.")
    return Exit.OK


async def _read(client: Client, name: str | None) -> dict[str, NodeCertificates]:
    """Return the certificates by node, and warn of each node whose report is missing or old."""
    nodes = select_nodes(await AdminClient(client).control_plane_nodes(), name)
    found = {each.name: each.status.certificates for each in nodes if each.status.certificates}
    for each in nodes:
        missing = f"the agent on {each.name} reports no certificates: it has just started, or is too old"
        if not found:
            raise CommandFailed(missing)
        if each.name not in found:
            warn(missing)
        elif not (reporting := explain.check_reporting(Fleet(nodes, (), now()), each)).ok:
            warn(reporting.message)
    return found


def _row(node: str, certificate: CertificateReport, at: datetime) -> list[Cell]:
    use = _USES.get(certificate.use, "unknown") if certificate.use else "-"
    return [
        node,
        certificate.name,
        format_time(certificate.not_after),
        Text(time_left(certificate.not_after, at), "red" if certificate.not_after - at < SOON else ""),
        Text(use, "red" if certificate.use is Use.NOT_LOADED else ""),
        certificate.renewed_by.lower(),
    ]

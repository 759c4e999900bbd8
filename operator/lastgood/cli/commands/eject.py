"""`lastgood eject`: show the plan, ask the operator to hand everything back to kubeadm, and follow that."""

from collections.abc import Sequence

from lastgood.api.maintenance import MaintenanceSpec
from lastgood.cli.cluster.admin import AdminClient
from lastgood.cli.commands.maintenance import follow, read_request, require_ended, submit
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import confirm, note, warn
from lastgood.cli.plans.eject import config_changes, doubts, eject_plan, restarted
from lastgood.kube.client import Client
from lastgood.kube.ejection import read_ejection
from lastgood.kube.neighbours import read_configs
from lastgood.kube.tasks import together
from lastgood.kube.versions import read_desired_version


async def eject(
    invocation: Invocation, client: Client, accepted: Sequence[str], *, yes: bool, watch: bool
) -> Exit:
    nodes, last = await AdminClient(client).control_plane_nodes(), await read_request(client)
    if watch and last and last.has_ejected and not (last.end and yes):
        return await follow(invocation, client)
    require_ended(last)
    if last and last.spec.eject and last.end:
        note(f"the last eject is {last.end.type}: {last.end.message}")
    ejection, configs, version = await together(
        read_ejection(client), read_configs(client), read_desired_version(client)
    )
    if refusal := ejection.refusal(configs, version):
        raise CommandFailed(refusal, Exit.NO)
    invocation.report(
        "\n".join([*eject_plan(ejection), ""]),
        nodes=[each.name for each in nodes],
        restarts=restarted(ejection),
        kubeadmConfig=config_changes(ejection),
    )
    for doubt in doubts(ejection, configs):
        warn(doubt)
    if not yes:
        confirm("Eject?", "an eject changes kubeadm's configuration")
    await submit(client, MaintenanceSpec(eject=True, accept_risks=list(accepted)), last, "lastgood eject")
    if watch:
        return await follow(invocation, client)
    invocation.report("The eject is asked for. Delete nothing until `lastgood eject --watch` says so.")
    return Exit.OK

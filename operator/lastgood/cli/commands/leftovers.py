"""`lastgood coverage --leftovers`: list the objects that outlived their namespace."""

from collections.abc import Sequence

from lastgood.cli.cluster import direct
from lastgood.cli.cluster.leftovers import leftovers
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Format, print_json, print_line, print_table, warn
from lastgood.kube.client import Client


async def show_leftovers(invocation: Invocation, client: Client, addresses: Sequence[str]) -> Exit:
    async with direct.each_server(client, addresses) as servers:
        if not any(server.discovery.ok for server in servers):
            first = servers[0]
            raise CommandFailed(
                f"cannot read any server directly ({first.member.address}: {first.discovery.message}). "
                "Name addresses that this machine can reach with --server."
            )
        objects, unchecked = await leftovers(client, servers)
    entries = [
        {
            "namespace": metadata["namespace"],
            "groupVersion": each.group_version,
            "resource": each.resource,
            "name": metadata["name"],
            "servedAt": server.member.address,
        }
        for each, server, metadata in objects
    ]
    if invocation.output is Format.JSON:
        print_json({"leftovers": entries, "unchecked": unchecked})
        return Exit.OK
    for what, cause in sorted(unchecked.items()):
        warn(f"could not check {what}: {cause}")
    if entries:
        titles = ["NAMESPACE", "GROUP/VERSION", "RESOURCE", "NAME", "SERVED AT"]
        print_table(titles, (list(entry.values()) for entry in entries))
        print_line()
        print_line("These namespaces are gone. Their objects would reappear in new ones of the same names.")
    else:
        print_line("No leftovers among what could be checked." if unchecked else "No leftovers.")
    return Exit.OK

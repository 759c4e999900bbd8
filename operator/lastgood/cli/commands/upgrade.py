"""`lastgood upgrade`: show the plan, write the ControlPlaneVersion, and follow what the operator does."""

from contextlib import suppress
from functools import partial

from lastgood.api.base import SINGLETON, now
from lastgood.api.release import Release
from lastgood.cli.cluster.versions import read_upgrade, require_versions
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Format, confirm, format_time, print_json, print_line, warn
from lastgood.cli.plans.upgrade import UpgradePlan, UpgradeRequest, plan
from lastgood.cli.states import RolloutState
from lastgood.cli.upgrade_summary import UpgradeSummary
from lastgood.cli.watching import display, wait_for_outcome
from lastgood.kube.client import Client, Conflict, Json
from lastgood.kube.resources import VERSIONS
from lastgood.kube.versions import read_kubelets


async def upgrade(
    invocation: Invocation, client: Client, request: UpgradeRequest, *, yes: bool, watch: bool
) -> Exit:
    summary = await read_upgrade(client)
    if request != UpgradeRequest():
        require_versions(summary)
        spec = summary.desired.spec if summary.desired else None
        found = plan(request, spec, summary.instances, await read_kubelets(client))
        _show_plan(invocation, found, summary)
        if found.finalizes and not yes:
            confirm(f"Finalize {found.release}?", "finalizing cannot be undone")
        await _write(client, summary, found)
    if watch:
        with display(invocation.output) as show:
            summary = await wait_for_outcome(partial(read_upgrade, client), show)
    else:
        summary = await read_upgrade(client)
    if invocation.output is Format.TABLE:
        print_line(summary.page())
    elif not watch:
        print_json(summary.wire(), one_line=request != UpgradeRequest())
    return summary.exit


def _show_plan(invocation: Invocation, found: UpgradePlan, summary: UpgradeSummary) -> None:
    if found.lines:
        invocation.report(
            "\n".join([*found.lines, ""]), version=str(found.release), irreversible=found.finalizes
        )
    if found.finalizes and summary.desired:
        for warning in summary.desired.status.warnings:
            warn(warning.message)


async def _write(client: Client, read: UpgradeSummary, found: UpgradePlan) -> None:
    """Write the spec, unless someone else has changed it since the plan was made."""
    version, desired = str(found.release), read.desired
    # An earlier request to finalize must not outlast a plan that does not.
    changes: Json = {"version": version, "finalize": version if found.finalizes else None}
    if not desired:
        await client.create(
            VERSIONS,
            {
                "metadata": {"name": SINGLETON},
                "spec": {name: value for name, value in changes.items() if value},
            },
        )
        return
    if not found.lines and read.state is RolloutState.READY:
        return
    if read.state is RolloutState.STALLED or Release.parse(desired.spec.version) != found.release:
        changes["retry"] = format_time(now())
    while True:
        # The operator's status writes cause conflicts too. Retry those, and stop if the spec changed.
        metadata = (await client.get(VERSIONS, SINGLETON) or {}).get("metadata", {})
        if (metadata.get("uid"), metadata.get("generation")) != (
            desired.metadata.uid,
            desired.metadata.generation,
        ):
            raise CommandFailed(
                "someone else has changed the ControlPlaneVersion meanwhile; look at it, and try again"
            )
        with suppress(Conflict):
            unchanged = {"resourceVersion": metadata["resourceVersion"]}
            await client.patch(VERSIONS, SINGLETON, {"metadata": unchanged, "spec": changes})
            return

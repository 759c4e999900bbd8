"""`lastgood status`."""

from dataclasses import replace
from functools import partial

from lastgood.api.components import COMPONENT_KINDS
from lastgood.cli.cluster.admin import AdminClient, KindUnavailable, PreconditionFailed
from lastgood.cli.cluster.versions import read_upgrade
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import Exit
from lastgood.cli.output import Format, print_json, print_line, warn
from lastgood.cli.summary import RolloutSummary
from lastgood.cli.watching import display, wait_for_outcome
from lastgood.kube.client import ApiError
from lastgood.kube.versions import find_version


async def show_status(
    invocation: Invocation,
    admin: AdminClient,
    *,
    watch: bool,
    seconds: float | None = None,
    with_others: bool = False,
) -> Exit:
    """Print the component's rollout, and return its exit code. `with_others` lists the rest below it."""
    read = partial(_read_with_others if with_others else read_summary, admin)
    if watch:
        with display(invocation.output) as show:
            summary = await wait_for_outcome(read, show, seconds)
    else:
        summary = await read()
    if invocation.output is Format.TABLE:
        print_line(summary.page())
    elif not watch:
        print_json(summary.wire())
    for why in summary.unread:
        warn(why)
    return summary.exit


async def read_summary(admin: AdminClient) -> RolloutSummary:
    # The nodes are read last, so that they are at least as recent as the config's status.
    stored = await admin.stored()
    return RolloutSummary(stored.config if stored else None, await admin.nodes(), admin.component)


async def _read_with_others(admin: AdminClient) -> RolloutSummary:
    """Return the summary with the other managed components and any upgrade. No error in those fails it."""
    summary = await read_summary(admin)
    others, unread = [], []
    for component in (each for each in COMPONENT_KINDS.values() if each is not admin.component):
        other = AdminClient(admin.client, component)
        try:
            if stored := await other.stored():
                others.append(RolloutSummary(stored.config, await other.nodes(), component))
        except KindUnavailable:
            continue  # an older chart, or a role that was written for kube-apiserver alone
        except (ApiError, PreconditionFailed) as error:
            unread.append(f"{component.name} is not shown: {error}")
    upgrade = None
    try:
        upgrade = await read_upgrade(admin.client) if await find_version(admin.client) else None
    except (ApiError, PreconditionFailed) as error:
        unread.append(f"the upgrade is not shown: {error}")
    return replace(summary, others=others, upgrade=upgrade, unread=unread)

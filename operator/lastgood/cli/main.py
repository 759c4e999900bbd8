"""The commands. Each imports its implementation only when it runs, so that --help is quick."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import typer

from lastgood.cli import options
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.program import app, command

if TYPE_CHECKING:
    from lastgood.cli.cluster.admin import AdminClient
    from lastgood.cli.specfile.loader import SpecFile

__all__ = ["app"]


def _run_change(
    invocation: Invocation,
    component: str | None,
    work: Callable[["AdminClient"], Awaitable[Exit]],
    *,
    watch: bool,
) -> Exit:
    """Run a command that changes the spec, then watch the rollout if asked to. Return the exit code."""
    from lastgood.cli.commands.status import show_status

    async def work_then_watch(admin: "AdminClient") -> Exit:
        code = await work(admin)
        return await show_status(invocation, admin, watch=True) if watch else code

    return invocation.run_for(component, work_then_watch)


def _require_one_config(file: "SpecFile | None", what: str) -> None:
    """Refuse a file with several configs or none, where `what` belongs to one component."""
    if file and not file.specs:
        raise typer.BadParameter(f"{what} belongs to one component, and {file.name} configures none")
    if file and len(file.specs) > 1:
        names = ", ".join(each.short_name for each in file.specs)
        raise typer.BadParameter(
            f"{what} belongs to one component, and {file.name} configures {names}; add --component"
        )


@command
def status(
    invocation: Invocation,
    component: options.Component = None,
    watch: options.Watch = False,
    timeout: options.Timeout = None,
) -> Exit:
    """Show each node's revision, trial and last error.

    Without --component, the other managed components are listed too. They never change the exit status.
    """
    from lastgood.cli.commands.status import show_status

    watch = watch or bool(timeout)
    return invocation.run_for(
        component,
        lambda admin: show_status(invocation, admin, watch=watch, seconds=timeout, with_others=not component),
    )


@command
def check(
    invocation: Invocation,
    path: options.File = None,
    component: options.ComponentOfFile = None,
    offline: options.Offline = False,
    kubernetes_version: options.KubernetesVersion = None,
    image: options.Image = None,
    node: options.OneNode = None,
) -> Exit:
    """Test a spec or an image on the nodes, without rolling it out."""
    if not (path or image):
        raise typer.BadParameter("give -f FILE, --image IMAGE, or both")
    if offline and (image or node):
        raise typer.BadParameter("--image and --node need a cluster", param_hint="--offline")
    if kubernetes_version and not offline:
        raise typer.BadParameter(
            "it needs --offline; a node knows its own", param_hint="--kubernetes-version"
        )
    from lastgood.cli.commands.check_offline import report_offline
    from lastgood.cli.specfile.loader import load

    file = load(path, component, kubernetes_version) if path else None
    if file and (offline or file.mistakes):
        return report_offline(file, invocation.output, kubernetes_version)
    if file and not file.specs:
        raise CommandFailed(f"{file.name} has no config to check; `lastgood diff` previews what it has")
    if image:
        _require_one_config(file, "an image")
    from lastgood.cli.commands.check import check

    return invocation.run_for(component, lambda admin: check(invocation, admin, file, image or "", node))


@command
def diff(
    invocation: Invocation,
    revisions: options.DiffRevisions = None,
    path: options.File = None,
    component: options.ComponentOfFile = None,
) -> Exit:
    """Show what would change, and which nodes restart."""
    numbers = list(map(options.revision, revisions or []))
    allowed_revisions = (0, 1) if path else (1, 2)
    if len(numbers) not in allowed_revisions:
        raise typer.BadParameter("give -f FILE, one or two revisions, or a revision and -f FILE")
    from lastgood.cli.commands.diff import diff
    from lastgood.cli.specfile.loader import load

    file = load(path, component) if path else None
    if file and file.mistakes:
        raise CommandFailed("\n".join(file.error_lines), Exit.NO)
    if numbers:
        _require_one_config(file, "a revision")
    return invocation.run_for(component, lambda admin: diff(invocation, admin, file, numbers))


@command
def history(invocation: Invocation, component: options.Component = None) -> Exit:
    """List the revisions, their outcomes and where they run."""
    from lastgood.cli.commands.history import show_history

    return invocation.run_for(component, lambda admin: show_history(invocation, admin))


@command
def logs(
    invocation: Invocation,
    revision: options.Revision = None,
    component: options.Component = None,
    node: options.OneNode = None,
    monitor: options.Monitor = False,
) -> Exit:
    """Print the log of a failed revision, or of a trial's monitor."""
    from lastgood.cli.commands.logs import show_logs, show_monitor_logs

    if monitor:
        return invocation.run_for(
            component, lambda admin: show_monitor_logs(invocation, admin, revision, node)
        )
    if revision is None:
        raise typer.BadParameter("give REV for a failed server's log, or --monitor for the latest trial's")
    return invocation.run_for(component, lambda admin: show_logs(invocation, admin, revision, node))


@command
def undo(
    invocation: Invocation,
    component: options.Component = None,
    to: options.UndoTarget = None,
    force: options.ForceFiles = False,
    watch: options.Watch = False,
) -> Exit:
    """Restore the spec of an earlier revision."""
    from lastgood.cli.commands.undo import undo

    return _run_change(
        invocation, component, lambda admin: undo(invocation, admin, to, force=force), watch=watch
    )


@command
def retry(invocation: Invocation, component: options.Component = None, watch: options.Watch = False) -> Exit:
    """Retry a stalled rollout."""
    from lastgood.cli.commands.controls import retry

    return _run_change(invocation, component, lambda admin: retry(invocation, admin), watch=watch)


@command
def pause(invocation: Invocation, component: options.Component = None) -> Exit:
    """Pause the rollout after the trial that is running."""
    from lastgood.cli.commands.controls import set_paused

    return invocation.run_for(component, lambda admin: set_paused(invocation, admin, paused=True))


@command
def resume(invocation: Invocation, component: options.Component = None, watch: options.Watch = False) -> Exit:
    """Resume a paused rollout."""
    from lastgood.cli.commands.controls import set_paused

    return _run_change(
        invocation, component, lambda admin: set_paused(invocation, admin, paused=False), watch=watch
    )


@command
def upgrade(
    invocation: Invocation,
    version: options.Version = None,
    rollback: options.Rollback = False,
    finalize: options.Finalize = False,
    yes: options.Yes = False,
    watch: options.Follow = True,
) -> Exit:
    """Upgrade Kubernetes on the control plane, roll that back, or finalize it.

    With no VERSION and no option, show where the upgrade stands.
    """
    if rollback and (version or finalize):
        raise typer.BadParameter("it takes no VERSION, and no --finalize", param_hint="--rollback")
    from lastgood.api.release import Release
    from lastgood.cli.commands.upgrade import upgrade
    from lastgood.cli.plans.upgrade import UpgradeRequest

    request = UpgradeRequest(Release.parse(version or ""), rollback, finalize)
    return invocation.run(lambda client: upgrade(invocation, client, request, yes=yes, watch=watch))


@command
def certs(
    invocation: Invocation,
    action: options.Renew = None,
    node: options.OnlyNode = None,
    yes: options.Yes = False,
    watch: options.WatchTasks = False,
    accept_risk: options.AcceptRisk = None,
) -> Exit:
    """Show when each certificate expires and whether it is in use, or renew them.

    With --watch and no action, follow the renewal or restart that is under way.
    """
    if not action and (yes or accept_risk):
        raise typer.BadParameter("--yes and --accept-risk belong to `lastgood certs renew`")
    from lastgood.cli.commands.certs import renew, show_certificates
    from lastgood.cli.commands.maintenance import follow

    if action:
        return invocation.run(
            lambda client: renew(invocation, client, node, accept_risk or [], yes=yes, watch=watch)
        )
    if watch:
        return invocation.run(lambda client: follow(invocation, client))
    return invocation.run(lambda client: show_certificates(invocation, client, node))


@command
def restart(
    invocation: Invocation,
    components: options.Restarted = None,
    node: options.OnlyNode = None,
    watch: options.WatchTasks = False,
    accept_risk: options.AcceptRisk = None,
) -> Exit:
    """Restart a component by a trial on each node, with nothing changed."""
    from lastgood.cli.commands.maintenance import restart

    names = list(dict.fromkeys(components or ["kube-apiserver"]))
    return invocation.run(
        lambda client: restart(invocation, client, names, node, accept_risk or [], watch=watch)
    )


@command
def eject(
    invocation: Invocation,
    yes: options.Yes = False,
    watch: options.WatchTasks = False,
    accept_risk: options.AcceptRisk = None,
) -> Exit:
    """Hand the configuration back to kubeadm, so that lastgood can be removed."""
    from lastgood.cli.commands.eject import eject

    return invocation.run(lambda client: eject(invocation, client, accept_risk or [], yes=yes, watch=watch))


@command
def import_(invocation: Invocation, component: options.Component = None) -> Exit:
    """Print a spec that reproduces manual edits to the manifests."""
    from lastgood.cli.commands.import_config import import_config

    return invocation.run_for(component, lambda admin: import_config(invocation, admin))


@command
def rotate_encryption_key(invocation: Invocation, force: options.ForceRetiring = False) -> Exit:
    """Turn on encryption at rest, or rotate its key. An interrupted run is resumed."""
    from lastgood.cli.commands.rotate import rotate

    return invocation.run(lambda client: rotate(invocation, client, force=force))


@command
def coverage(
    invocation: Invocation,
    everything: options.Everything = False,
    leftovers: options.Leftovers = False,
    servers: options.Servers = None,
) -> Exit:
    """Show the types that only some API servers serve."""
    if servers and not leftovers:
        raise typer.BadParameter(
            "it needs --leftovers; without that, the operator's report is shown", param_hint="--server"
        )
    from lastgood.cli.commands.coverage import show_coverage
    from lastgood.cli.commands.leftovers import show_leftovers

    if leftovers:
        return invocation.run(lambda client: show_leftovers(invocation, client, servers or []))
    return invocation.run(lambda client: show_coverage(invocation, client, everything=everything))


@command
def probe(
    invocation: Invocation,
    resource: options.Resource,
    name: options.Name = None,
    namespace: options.Namespace = None,
    watch: options.Repeat = False,
    interval: options.Interval = 1.0,
    servers: options.Servers = None,
) -> Exit:
    """Send one GET to every API server, and show which answers are true."""
    from lastgood.cli.commands.probe import ProbeRequest, run_probe

    request, pause = ProbeRequest(resource, name or "", namespace), interval if watch else None
    return invocation.run(lambda client: run_probe(invocation, client, request, servers or [], pause))

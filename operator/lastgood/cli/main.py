"""Commands and their options. Each imports its work only when it runs, so that --help is quick."""

import sys
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import TYPE_CHECKING, Annotated

import typer

from lastgood.cli import options
from lastgood.cli.options import Context, File, Kubeconfig, OneNode, Output, Servers, Watch
from lastgood.cli.session import Exit, Failure, Format, Session, reporting

if TYPE_CHECKING:
    from lastgood.kube.client import Client

app = typer.Typer(
    help="Change kube-apiserver's configuration safely, and see which server serves which type.",
    epilog="Exit status: 0 fine, 1 error, 2 wrong usage, 3 refused or stalled, 4 a change is pending.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # they would print local variables, credentials among them
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lastgood {version('lastgood')}")
        raise typer.Exit


@app.callback()
def main(
    call: typer.Context,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    call.obj = Session(kubeconfig, context)


def _change(session: Session, work: Callable[["Client"], Awaitable[None]], *, watch: bool) -> None:
    from lastgood.cli.status import show_status

    async def and_follow(client: "Client") -> Exit:
        await work(client)
        return await show_status(session, client, watch=True) if watch else Exit.OK

    session.run(and_follow)


@app.command()
def status(
    call: typer.Context,
    watch: Watch = False,
    timeout: Annotated[
        float | None,
        typer.Option(
            parser=options.duration, metavar="DURATION", help="Watch for this long at most, as in 5m."
        ),
    ] = None,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Show each node's revision, trial and last error."""
    from lastgood.cli.status import show_status

    session = options.session(call, kubeconfig, context, output)
    session.run(lambda client: show_status(session, client, watch=watch or bool(timeout), seconds=timeout))


@app.command()
def check(
    call: typer.Context,
    path: File = None,
    offline: Annotated[
        bool, typer.Option("--offline", help="Check the file alone, with no cluster.")
    ] = False,
    image: Annotated[
        str | None,
        typer.Option(
            "--image",
            metavar="IMAGE",
            callback=options.image_name,
            help="Start this image of kube-apiserver, with the file or else with what runs.",
        ),
    ] = None,
    node: OneNode = None,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Try a spec or an image, and roll nothing out."""
    if not (path or image):
        raise typer.BadParameter("give -f FILE, --image IMAGE, or both")
    if offline and (image or node):
        raise typer.BadParameter("--image and --node need a cluster", param_hint="--offline")
    from lastgood.cli.offline import report
    from lastgood.cli.specfile import load

    with reporting():
        file = load(path) if path else None
    if file and (offline or file.mistakes):
        sys.exit(report(file, output))
    from lastgood.cli.check import check

    session = options.session(call, kubeconfig, context, output)
    session.run(lambda client: check(session, client, file, image or "", node))


@app.command()
def diff(
    call: typer.Context,
    revisions: Annotated[
        list[str] | None,
        typer.Argument(metavar="[REV [REV]]", help="With one side given, the other is what runs."),
    ] = None,
    path: File = None,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Show what would change, and which nodes restart."""
    numbers = list(map(options.revision, revisions or []))
    if not 1 <= len(numbers) + bool(path) <= 2:
        raise typer.BadParameter("give -f FILE, one or two revisions, or a revision and -f FILE")
    from lastgood.cli.diff import diff
    from lastgood.cli.specfile import load

    with reporting():
        if (file := load(path) if path else None) and file.mistakes:
            raise Failure("\n".join(file.complaints), Exit.NO)
    session = options.session(call, kubeconfig, context, output)
    session.run(lambda client: diff(session, client, file, numbers))


@app.command()
def history(
    call: typer.Context,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """List the revisions, and what became of each."""
    from lastgood.cli.history import show_history

    session = options.session(call, kubeconfig, context, output)
    session.run(lambda client: show_history(session, client))


@app.command()
def logs(
    call: typer.Context,
    revision: Annotated[int, typer.Argument(parser=options.revision, metavar="REV")],
    node: OneNode = None,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Print the log of a revision's failed server."""
    from lastgood.cli.logs import show_logs

    session = options.session(call, kubeconfig, context, output)
    session.run(lambda client: show_logs(session, client, revision, node))


@app.command()
def undo(
    call: typer.Context,
    to: Annotated[
        int | None,
        typer.Option(
            parser=options.revision, metavar="REV", help="By default, the last other one that all nodes ran."
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Take hostPath files as they are now.")] = False,
    watch: Watch = False,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Make the spec that of an earlier revision."""
    from lastgood.cli.undo import undo

    session = options.session(call, kubeconfig, context, output)
    _change(session, lambda client: undo(session, client, to, force=force), watch=watch)


@app.command()
def retry(
    call: typer.Context,
    watch: Watch = False,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Try a stalled spec again."""
    from lastgood.cli.controls import retry

    session = options.session(call, kubeconfig, context, output)
    _change(session, lambda client: retry(session, client), watch=watch)


@app.command()
def pause(
    call: typer.Context,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Start no further trial."""
    from lastgood.cli.controls import set_paused

    session = options.session(call, kubeconfig, context, output)
    session.run(lambda client: set_paused(session, client, paused=True))


@app.command()
def resume(
    call: typer.Context,
    watch: Watch = False,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Go on after a pause."""
    from lastgood.cli.controls import set_paused

    session = options.session(call, kubeconfig, context, output)
    _change(session, lambda client: set_paused(session, client, paused=False), watch=watch)


@app.command("import")
def import_(
    call: typer.Context,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Print a spec for the servers' hand-made changes."""
    from lastgood.cli.importing import import_config

    session = options.session(call, kubeconfig, context, output)
    session.run(lambda client: import_config(session, client))


@app.command()
def rotate_encryption_key(
    call: typer.Context,
    force: Annotated[
        bool,
        typer.Option("--force", help="Retire the old keys even if types that are not served may use them."),
    ] = False,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Turn encryption at rest on, or move to a new key. It resumes where it was stopped."""
    from lastgood.cli.rotate import rotate

    session = options.session(call, kubeconfig, context, output)
    session.run(lambda client: rotate(session, client, force=force))


@app.command()
def coverage(
    call: typer.Context,
    everything: Annotated[bool, typer.Option("--all", "-a", help="List every type, not only gaps.")] = False,
    leftovers: Annotated[
        bool,
        typer.Option(
            "--leftovers", help="Search the servers for objects whose namespace is gone. Deletes nothing."
        ),
    ] = False,
    servers: Servers = None,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Show the types that only some API servers serve."""
    if servers and not leftovers:
        raise typer.BadParameter("it needs --leftovers; the matrix is the operator's", param_hint="--server")
    from lastgood.cli.coverage import show_coverage
    from lastgood.cli.leftovers import show_leftovers

    session = options.session(call, kubeconfig, context, output)
    if leftovers:
        session.run(lambda client: show_leftovers(session, client, servers or []))
    else:
        session.run(lambda client: show_coverage(session, client, everything=everything))


@app.command()
def probe(
    call: typer.Context,
    resource: Annotated[str, typer.Argument(help="As kubectl takes it, or as apps/v1/daemonsets.")],
    name: Annotated[
        str | None,
        typer.Argument(callback=options.path_segment, help="An object. Without one, the type is listed."),
    ] = None,
    namespace: Annotated[
        str | None,
        typer.Option("--namespace", "-n", callback=options.path_segment, help="By default, the context's."),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", "-w", help="Ask again and again, until Ctrl-C.")] = False,
    interval: Annotated[float, typer.Option(min=0.01, max=3600, help="Seconds between rounds.")] = 1.0,
    servers: Servers = None,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Ask every API server, and judge each answer."""
    from lastgood.cli.probe import Question, run_probe

    session = options.session(call, kubeconfig, context, output)
    question = Question(resource, name or "", namespace)
    session.run(
        lambda client: run_probe(session, client, question, servers or [], interval if watch else None)
    )

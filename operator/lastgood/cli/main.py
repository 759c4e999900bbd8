"""Commands and their options. Each imports its work only when it runs, so that --help is quick."""

import re
from importlib.metadata import version
from typing import Annotated

import typer

from lastgood.cli.session import Format, Session

app = typer.Typer(
    help="See which API server serves which type, and whether a 404 is true.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # they would print local variables, credentials among them
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _addresses(values: list[str] | None) -> list[str]:
    addresses = [value.removeprefix("https://").removesuffix("/") for value in values or []]
    for address in addresses:
        match = re.fullmatch(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):([0-9]{1,5})", address)
        if not match or not 0 < int(match[1]) < 2**16:
            raise typer.BadParameter(f"{address!r} is not HOST:PORT, such as 10.0.0.1:6443")
    return addresses


def _path_segment(value: str | None) -> str | None:
    if value in (".", "..") or re.search("[/%]", value or ""):
        raise typer.BadParameter(f"nothing in Kubernetes can be named {value!r}")
    return value


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lastgood {version('lastgood')}")
        raise typer.Exit


Kubeconfig = Annotated[
    str | None, typer.Option(metavar="FILE", help="The kubeconfig; by default KUBECONFIG or ~/.kube/config.")
]
Context = Annotated[str | None, typer.Option(metavar="NAME", help="The kubeconfig's context to use.")]
Output = Annotated[Format, typer.Option("--output", "-o", help="The form of the output.")]
Servers = Annotated[
    list[str] | None,
    typer.Option(
        "--server",
        metavar="HOST:PORT",
        callback=_addresses,
        help="Ask this server, and not those that the cluster lists. Can be repeated.",
    ),
]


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


def _session(call: typer.Context, kubeconfig: str | None, context: str | None, output: Format) -> Session:
    """As with kubectl, these options may stand before the command or after it."""
    return Session(kubeconfig or call.obj.kubeconfig, context or call.obj.context, output)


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
    """Show the types that some API servers serve and others do not."""
    if servers and not leftovers:
        raise typer.BadParameter("it needs --leftovers; the matrix is the operator's", param_hint="--server")
    from lastgood.cli.coverage import show_coverage
    from lastgood.cli.leftovers import show_leftovers

    session = _session(call, kubeconfig, context, output)
    if leftovers:
        session.run(lambda client: show_leftovers(session, client, servers or []))
    else:
        session.run(lambda client: show_coverage(session, client, everything=everything))


@app.command()
def probe(
    call: typer.Context,
    resource: Annotated[str, typer.Argument(help="As kubectl takes it, or as apps/v1/daemonsets.")],
    name: Annotated[
        str | None, typer.Argument(callback=_path_segment, help="An object. Without one, the type is listed.")
    ] = None,
    namespace: Annotated[
        str | None,
        typer.Option("--namespace", "-n", callback=_path_segment, help="By default, the context's."),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", "-w", help="Ask again and again, until Ctrl-C.")] = False,
    interval: Annotated[float, typer.Option(min=0.01, max=3600, help="Seconds between rounds.")] = 1.0,
    servers: Servers = None,
    output: Output = Format.TABLE,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Ask every API server directly, and say whether each answer is true."""
    from lastgood.cli.probe import Question, run_probe

    session = _session(call, kubeconfig, context, output)
    question = Question(resource, name or "", namespace)
    session.run(
        lambda client: run_probe(session, client, question, servers or [], interval if watch else None)
    )

"""The typer application, and the global options that may come before or after any command."""

import inspect
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated, Concatenate

import typer

from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import Exit, reporting
from lastgood.cli.output import Format

Kubeconfig = Annotated[
    str | None, typer.Option(metavar="FILE", help="The kubeconfig; by default KUBECONFIG or ~/.kube/config.")
]
Context = Annotated[str | None, typer.Option(metavar="NAME", help="The kubeconfig's context to use.")]
Output = Annotated[Format | None, typer.Option("--output", "-o", help="The output format; by default table.")]

app = typer.Typer(
    help="Change the configuration of kube-apiserver, kube-controller-manager and kube-scheduler safely, "
    "and see which API server serves which type.",
    epilog="Exit status: 0 success, 1 error, 2 wrong usage, 3 refused or stalled, 4 a change is pending.",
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
def _before_the_command(
    call: typer.Context,
    output: Output = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    call.obj = Invocation(kubeconfig, context, output or Format.TABLE)


def command(work: Callable[Concatenate[Invocation, ...], Exit]) -> None:
    """Register a function as a command. Its first parameter receives the global options."""

    def run(
        call: typer.Context,
        output: Output = None,
        kubeconfig: Kubeconfig = None,
        context: Context = None,
        **own: object,
    ) -> None:
        before: Invocation = call.obj
        invocation = Invocation(
            kubeconfig or before.kubeconfig, context or before.context, output or before.output
        )
        if invocation.output is Format.MARKDOWN and work.__name__ != "diff":
            raise typer.BadParameter("only `lastgood diff` prints markdown", param_hint="--output")
        with reporting():
            code = work(invocation, **own)
        raise typer.Exit(code)

    # typer reads a command's options from its signature.
    _, *own = inspect.signature(work).parameters.values()
    *shared, _ = inspect.signature(run).parameters.values()
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *shared)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    app.command(work.__name__.strip("_").replace("_", "-"), help=work.__doc__)(run)

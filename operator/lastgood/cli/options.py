"""The options that commands share, and the checks of their values."""

import re
from typing import Annotated

import typer

from lastgood.cli.session import Format, Session


def _addresses(values: list[str] | None) -> list[str]:
    addresses = [value.removeprefix("https://").removesuffix("/") for value in values or []]
    for address in addresses:
        match = re.fullmatch(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):([0-9]{1,5})", address)
        if not match or not 0 < int(match[1]) < 2**16:
            raise typer.BadParameter(f"{address!r} is not HOST:PORT, such as 10.0.0.1:6443")
    return addresses


def path_segment(value: str | None) -> str | None:
    if value in (".", "..") or re.search("[/%]", value or ""):
        raise typer.BadParameter(f"nothing in Kubernetes can be named {value!r}")
    return value


def revision(typed: str) -> int:
    if not (match := re.fullmatch(r"(?:rev-)?([1-9][0-9]{0,9})", typed)):
        raise typer.BadParameter(f"{typed!r} is not a revision, such as 3 or rev-3")
    return int(match[1])


def duration(typed: str) -> float:
    match = re.fullmatch(r"(?:([0-9]{1,6})h)?(?:([0-9]{1,6})m)?(?:([0-9]{1,9})s?)?", typed)
    if not (match and re.search("[1-9]", typed)):
        raise typer.BadParameter(f"{typed!r} is not a duration, such as 90s or 5m")
    hours, minutes, seconds = map(int, match.groups("0"))
    return 3600 * hours + 60 * minutes + seconds


def image_name(typed: str | None) -> str | None:
    if typed is None:
        return None
    if re.fullmatch(r"v?[0-9]+\.[0-9.]+", typed) or not re.fullmatch(
        r"[\w\[][\w.:/@+\[\]-]{0,510}", typed, re.A
    ):
        raise typer.BadParameter(f"{typed!r} is not an image; `kubeadm config images list` shows their names")
    return typed


def session(call: typer.Context, kubeconfig: str | None, context: str | None, output: Format) -> Session:
    """As with kubectl, these options may stand before the command or after it."""
    return Session(kubeconfig or call.obj.kubeconfig, context or call.obj.context, output)


Kubeconfig = Annotated[
    str | None, typer.Option(metavar="FILE", help="The kubeconfig; by default KUBECONFIG or ~/.kube/config.")
]
Context = Annotated[str | None, typer.Option(metavar="NAME", help="The kubeconfig's context to use.")]
Output = Annotated[Format, typer.Option("--output", "-o", help="The form of the output.")]
File = Annotated[
    str | None,
    typer.Option("--filename", "-f", metavar="FILE", help="A file with an APIServerConfig; - is stdin."),
]
OneNode = Annotated[str | None, typer.Option("--node", metavar="NAME", help="Ask this node, and not all.")]
Watch = Annotated[bool, typer.Option("--watch", "-w", help="Follow the rollout, and exit by its outcome.")]
Servers = Annotated[
    list[str] | None,
    typer.Option(
        "--server",
        metavar="HOST:PORT",
        callback=_addresses,
        help="Ask this server, and not those that the cluster lists. Can be repeated.",
    ),
]

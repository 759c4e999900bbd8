"""The arguments and options of the commands, and the checks of their values."""

import re
from typing import Annotated

import typer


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


def revision(typed: str) -> int:
    if not (match := re.fullmatch(r"(?:rev-)?([1-9][0-9]{0,9})", typed)):
        raise typer.BadParameter(f"{typed!r} is not a revision, such as 3 or rev-3")
    return int(match[1])


def _duration(typed: str) -> float:
    match = re.fullmatch(r"(?:([0-9]{1,6})h)?(?:([0-9]{1,6})m)?(?:([0-9]{1,9})s?)?", typed)
    if not (match and re.search("[1-9]", typed)):
        raise typer.BadParameter(f"{typed!r} is not a duration, such as 90s or 5m")
    hours, minutes, seconds = map(int, match.groups("0"))
    return 3600 * hours + 60 * minutes + seconds


def _image_name(typed: str | None) -> str | None:
    if typed is None:
        return None
    if re.fullmatch(r"v?[0-9]+\.[0-9.]+", typed) or not re.fullmatch(
        r"[\w\[][\w.:/@+\[\]-]{0,510}", typed, re.A
    ):
        raise typer.BadParameter(f"{typed!r} is not an image; `kubeadm config images list` shows their names")
    return typed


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
Timeout = Annotated[
    float | None,
    typer.Option(parser=_duration, metavar="DURATION", help="Watch for this long at most, as in 5m."),
]
Offline = Annotated[bool, typer.Option("--offline", help="Check the file alone, with no cluster.")]
Image = Annotated[
    str | None,
    typer.Option(
        "--image",
        metavar="IMAGE",
        callback=_image_name,
        help="Start this image of kube-apiserver, with the file or else with what runs.",
    ),
]
Revision = Annotated[
    int | None,
    typer.Argument(parser=revision, metavar="[REV]", help="With --monitor, by default the latest trial's."),
]
Monitor = Annotated[
    bool, typer.Option("--monitor", help="Print the log of the trial's monitor, and not the server's.")
]
DiffRevisions = Annotated[
    list[str] | None,
    typer.Argument(metavar="[REV [REV]]", help="With one side given, the other is what runs."),
]
UndoTarget = Annotated[
    int | None,
    typer.Option(parser=revision, metavar="REV", help="By default, the last other one that all nodes ran."),
]
ForceFiles = Annotated[bool, typer.Option("--force", help="Take hostPath files as they are now.")]
ForceRetiring = Annotated[
    bool, typer.Option("--force", help="Retire the old keys even if types that are not served may use them.")
]
Everything = Annotated[bool, typer.Option("--all", "-a", help="List every type, not only gaps.")]
Leftovers = Annotated[
    bool,
    typer.Option(
        "--leftovers", help="Search the servers for objects whose namespace is gone. Deletes nothing."
    ),
]
Resource = Annotated[str, typer.Argument(help="As kubectl takes it, or as apps/v1/daemonsets.")]
Name = Annotated[
    str | None, typer.Argument(callback=_path_segment, help="An object. Without one, the type is listed.")
]
Namespace = Annotated[
    str | None, typer.Option("--namespace", "-n", callback=_path_segment, help="By default, the context's.")
]
Repeat = Annotated[bool, typer.Option("--watch", "-w", help="Ask again and again, until Ctrl-C.")]
Interval = Annotated[float, typer.Option(min=0.01, max=3600, help="Seconds between rounds.")]

"""The commands' arguments and options, and the validation of their values."""

import re
from typing import Annotated

import typer

from lastgood.api.release import PATTERN

# lastgood.api.components has the same names, but importing it would slow --help down.
COMPONENTS = ("apiserver", "controller-manager", "scheduler")


def _addresses(values: list[str] | None) -> list[str]:
    addresses = [value.removeprefix("https://").removesuffix("/") for value in values or []]
    for address in addresses:
        match = re.fullmatch(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):([0-9]{1,5})", address)
        if not match or not 0 < int(match[1]) < 2**16:
            raise typer.BadParameter(f"{address!r} is not HOST:PORT, such as 10.0.0.1:6443")
    return addresses


def _program_name(typed: str) -> str:
    """Return the full name of a component that is typed as `scheduler` or `kube-scheduler`."""
    if (name := typed.removeprefix("kube-")) not in COMPONENTS:
        raise typer.BadParameter(f"{typed!r} is not a component; choose one of {', '.join(COMPONENTS)}")
    return f"kube-{name}"


def _path_segment(value: str | None) -> str | None:
    if value in (".", "..") or re.search("[/%]", value or ""):
        raise typer.BadParameter(f"nothing in Kubernetes can be named {value!r}")
    return value


def revision(typed: str) -> int:
    """Return the number of a revision that is typed as `3` or `rev-3`."""
    if not (match := re.fullmatch(r"(?:rev-)?([1-9][0-9]{0,9})", typed)):
        raise typer.BadParameter(f"{typed!r} is not a revision, such as 3 or rev-3")
    return int(match[1])


def _duration(typed: str) -> float:
    """Return the seconds in a duration such as `90s` or `1h5m`."""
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


def _release(typed: str | None) -> str | None:
    if typed is None:
        return None
    if not re.fullmatch(PATTERN, name := typed.strip().lower()):
        raise typer.BadParameter(f"{typed!r} is not a release with its patch number, such as v1.34.3")
    return name


def _minor(typed: str) -> int:
    if not (match := re.fullmatch(r"v?1\.([1-9][0-9]{0,2})(\.[0-9]+([-+].*)?)?", typed.strip().lower())):
        raise typer.BadParameter(f"{typed!r} is not a version of Kubernetes, such as 1.34")
    return int(match[1])


def _renew(typed: str | None) -> str | None:
    if typed not in (None, "renew"):
        raise typer.BadParameter(
            f"{typed!r} is not an action; give `renew`, or none to list the certificates"
        )
    return typed


def _component_option(help_text: str) -> object:
    return typer.Option(
        "--component",
        "-c",
        parser=_program_name,
        autocompletion=lambda: list(COMPONENTS),
        metavar="NAME",
        help=help_text,
    )


Component = Annotated[
    str | None, _component_option("apiserver (the default), controller-manager or scheduler.")
]
ComponentOfFile = Annotated[
    str | None,
    _component_option(
        "apiserver, controller-manager or scheduler. By default all in the file, or apiserver."
    ),
]
File = Annotated[
    str | None,
    typer.Option(
        "--filename",
        "-f",
        metavar="FILE",
        help="A file or folder with an APIServerConfig, a ControllerManagerConfig or a SchedulerConfig, "
        "or one of each; - is stdin.",
    ),
]
OneNode = Annotated[str | None, typer.Option("--node", metavar="NAME", help="Ask only this node.")]
Watch = Annotated[
    bool, typer.Option("--watch", "-w", help="Wait for the rollout. Its outcome sets the exit status.")
]
Servers = Annotated[
    list[str] | None,
    typer.Option(
        "--server",
        metavar="HOST:PORT",
        callback=_addresses,
        help="Ask this server instead of those that the cluster lists. Can be repeated.",
    ),
]
Timeout = Annotated[
    float | None,
    typer.Option(
        parser=_duration,
        metavar="DURATION",
        help="Stop watching after this long, such as 5m. Implies --watch.",
    ),
]
Offline = Annotated[bool, typer.Option("--offline", help="Only validate the file. Needs no cluster.")]
KubernetesVersion = Annotated[
    int | None,
    typer.Option(
        parser=_minor,
        metavar="VERSION",
        help="With --offline, check flags and feature gates for this version, such as 1.34.",
    ),
]
Image = Annotated[
    str | None,
    typer.Option(
        "--image",
        metavar="IMAGE",
        callback=_image_name,
        help="Test this image of the component with the spec from -f, or else the running configuration.",
    ),
]
Revision = Annotated[
    int | None,
    typer.Argument(
        parser=revision,
        metavar="[REV]",
        help="The revision. With --monitor, it defaults to the latest trial's.",
    ),
]
Monitor = Annotated[
    bool, typer.Option("--monitor", help="Print the trial monitor's log instead of the component's.")
]
DiffRevisions = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[REV [REV]]",
        help="Revisions to compare. One revision or -f alone is compared with what runs now.",
    ),
]
UndoTarget = Annotated[
    int | None,
    typer.Option(
        parser=revision,
        metavar="REV",
        help="The revision to restore. By default, the newest other revision that every node has run.",
    ),
]
ForceFiles = Annotated[
    bool, typer.Option("--force", help="Use the nodes' current hostPath files, even if they have changed.")
]
ForceRetiring = Annotated[
    bool,
    typer.Option(
        "--force", help="Retire the old keys even if objects of unserved types may still need them."
    ),
]
Version = Annotated[
    str | None, typer.Argument(callback=_release, metavar="[VERSION]", help="The release, such as v1.34.3.")
]
Rollback = Annotated[bool, typer.Option("--rollback", help="Go back to the version before the upgrade.")]
Finalize = Annotated[
    bool, typer.Option("--finalize", help="End the emulation of the old version. This cannot be undone.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Renew = Annotated[
    str | None,
    typer.Argument(
        callback=_renew, autocompletion=lambda: ["renew"], metavar="[renew]", help="Renew the certificates."
    ),
]
Restarted = Annotated[
    list[str] | None,
    typer.Argument(
        parser=_program_name,
        autocompletion=lambda: list(COMPONENTS),
        metavar="[COMPONENT]...",
        help="apiserver (the default), controller-manager or scheduler.",
    ),
]
OnlyNode = Annotated[str | None, typer.Option("--node", metavar="NAME", help="Only this node.")]
WatchTasks = Annotated[
    bool, typer.Option("--watch", "-w", help="Wait for the outcome, which sets the exit status.")
]
AcceptRisk = Annotated[
    list[str] | None,
    typer.Option(
        "--accept-risk",
        metavar="ENTRY",
        help="Overrule the refusal of a restart that names this entry. Can be repeated.",
    ),
]
Follow = Annotated[
    bool, typer.Option("--watch/--no-watch", "-w", help="Wait for the outcome, which sets the exit status.")
]
Everything = Annotated[bool, typer.Option("--all", "-a", help="List every type, not only gaps.")]
Leftovers = Annotated[
    bool,
    typer.Option(
        "--leftovers", help="Search the servers for objects whose namespace is gone. Deletes nothing."
    ),
]
Resource = Annotated[
    str, typer.Argument(help="A resource type, such as ds, daemonsets.apps or apps/v1/daemonsets.")
]
Name = Annotated[
    str | None,
    typer.Argument(callback=_path_segment, help="The object to get. Without it, the type is listed."),
]
Namespace = Annotated[
    str | None,
    typer.Option(
        "--namespace",
        "-n",
        callback=_path_segment,
        help="The namespace. By default, the kubeconfig context's.",
    ),
]
Repeat = Annotated[bool, typer.Option("--watch", "-w", help="Repeat the request until Ctrl-C.")]
Interval = Annotated[float, typer.Option(min=0.01, max=3600, help="Seconds between requests, with --watch.")]

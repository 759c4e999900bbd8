"""Puts the settings that all nodes share into kubeadm's ClusterConfiguration, v1beta3 or v1beta4.

What is left out here ends up in each node's patches. That includes a URL with a password: every kubelet, and
whoever has a token for joining, may read the ConfigMap.
"""

import posixpath
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

from lastgood.api.args import Flags, flag_name
from lastgood.api.components import API_SERVER, CONTROLLER_MANAGER, SCHEDULER
from lastgood.api.revision import digest_of
from lastgood.api.settings import FILES_MOUNT
from lastgood.manifest.command import escape
from lastgood.manifest.ejected import EJECTED_VOLUME, Folders
from lastgood.manifest.overlay import Overlay, render
from lastgood.manifest.pod import Json, Manifest, put
from lastgood.manifest.redact import without_users

T = TypeVar("T")

SECTIONS = {
    API_SERVER.name: "apiServer",
    CONTROLLER_MANAGER.name: "controllerManager",
    SCHEDULER.name: "scheduler",
}
_MOUNTED_BY_KUBEADM = "flex-volume-plugin-dir"
# Only a patch can move the probes, and these must never apply without that.
_NEED_OTHER_PROBES = ("secure-port", "bind-address")


class Instance(NamedTuple):
    """What one component runs on one node."""

    base: Manifest
    overlay: Overlay
    cert_sans: Sequence[str] = ()
    overridden: Collection[str] = ()
    """The flags that this node's overrides set or remove. A node that joins later may not match those."""


def with_settings(cluster: Json, instances: Mapping[str, Sequence[Instance]], folders: Folders) -> Json:
    """Return the configuration with each component's settings. Doing this twice changes nothing more."""
    result, has_lists = dict(cluster), not str(cluster["apiVersion"]).endswith("/v1beta3")
    for component, running in instances.items():
        old = cluster.get(SECTIONS[component]) or {}
        new = dict(old)
        flags = _shared(map(_flags, running))
        put(new, "extraArgs", (_listed_args if has_lists else _mapped_args)(old.get("extraArgs"), flags))
        extra = old.get("extraVolumes") or []
        volumes = _shared(_volumes(each, extra, folders) for each in running)
        put(new, "extraVolumes", _replaced(extra, "mountPath", volumes))
        if has_lists:
            put(new, "extraEnvs", _replaced(old.get("extraEnvs") or [], "name", _shared(map(_env, running))))
        names = _shared(dict.fromkeys(each.cert_sans, True) for each in running)
        put(new, "certSANs", list(dict.fromkeys([*(old.get("certSANs") or []), *names])))
        if any((old.get(field) or None) != new.get(field) for field in old | new):
            result[SECTIONS[component]] = new
    return result


def _shared(of_each_node: Iterable[Mapping[str, T]]) -> dict[str, T]:
    """Return the entries that are the same on every node."""
    first, *others = list(of_each_node) or [{}]
    return {name: value for name, value in first.items() if all(each.get(name) == value for each in others)}


def _flags(instance: Instance) -> Flags:
    """Return the overlay's flags, merged with the base's where they are sets. A removed one has no value."""
    base, overlay = instance.base, instance.overlay
    written = render(base, overlay, PurePosixPath()).written_flags
    flags = {name: written.get(name, []) for name in sorted({*overlay.flags, *overlay.removed})}
    left_out = {*instance.overridden, *_NEED_OTHER_PROBES}
    return {
        name: values
        for name, values in flags.items()
        if name not in left_out and all(map(_is_public, values))
    }


def _is_public(value: str) -> bool:
    return without_users(value) == value


def _listed_args(given: list[Json] | None, flags: Flags) -> list[Json]:
    wanted = {name: [{"name": name, "value": value} for value in values] for name, values in flags.items()}
    result: list[Json] = []
    for arg in given or []:
        name = flag_name(arg["name"])
        result += wanted.pop(name, []) if name in flags else [arg]
    return result + [arg for args in wanted.values() for arg in args]


def _mapped_args(given: Json | None, flags: Flags) -> Json:
    """Return v1beta3's map, in which no flag can be repeated."""
    kept = {name: value for name, value in (given or {}).items() if flag_name(name) not in flags}
    return kept | {name: values[0] for name, values in flags.items() if len(values) == 1}


def _volumes(instance: Instance, extra: Sequence[Json], folders: Folders) -> dict[str, Json]:
    """Return the overlay's mounts by path, except where kubeadm has its own: it would write both."""
    base, overlay = instance.base, instance.overlay
    volumes: dict[str, Json] = {
        mount.path: {
            "name": f"host-{digest_of(mount.path)}",
            "hostPath": folders.after_eject(mount.path),
            "mountPath": mount.path,
            "readOnly": mount.read_only,
        }
        for mount in overlay.host_mounts
    }
    if overlay.files:
        volumes[FILES_MOUNT] = {
            "name": EJECTED_VOLUME,
            "hostPath": str(folders.ejected / base.program.name),
            "mountPath": FILES_MOUNT,
            "readOnly": True,
            "pathType": "Directory",
        }
    taken = set(map(posixpath.normpath, (*base.mounts(), *overlay.flags.get(_MOUNTED_BY_KUBEADM, []))))
    present = {posixpath.normpath(each["mountPath"]): each for each in extra}
    normal = {posixpath.normpath(path): volume for path, volume in volumes.items()}
    return {
        path: _updated(present.get(path), volume)
        for path, volume in normal.items()
        if path in present or path not in taken
    }


def _updated(present: Json | None, volume: Json) -> Json:
    """Return the volume. If the admin has one for the same folder, that keeps its name and type."""
    if not present or posixpath.normpath(present["hostPath"]) != posixpath.normpath(volume["hostPath"]):
        return volume
    is_same = bool(present.get("readOnly")) == volume["readOnly"]
    return present if is_same else present | {"readOnly": volume["readOnly"]}


def _env(instance: Instance) -> dict[str, Json]:
    public = (each for each in sorted(instance.overlay.env.items()) if _is_public(each[1]))
    return {name: {"name": name, "value": escape(value)} for name, value in public}


def _replaced(items: Sequence[Json], key: str, new: Mapping[str, Json]) -> list[Json]:
    return list(({posixpath.normpath(each[key]): each for each in items} | dict(new)).values())

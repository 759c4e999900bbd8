"""What is left between a manifest that kubeadm renders and the one that should run, and patches for it.

A patch names as little as it can, so that the next version of kubeadm still decides the rest. It never
names the image, or `kubeadm upgrade` would keep today's version.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from lastgood.manifest.difference import differences
from lastgood.manifest.identity import canonical, retyped_volumes
from lastgood.manifest.overlay import entries
from lastgood.manifest.pod import Json, Manifest
from lastgood.manifest.program import Program
from lastgood.manifest.rebase import as_base
from lastgood.manifest.versions import UPGRADED_FROM_ANNOTATION, repository_of

# kubeadm applies patches in the order of their names, and this comes after the usual names of an admin's.
INFIX = "_ejected-"
_COMMAND = ("command", "args")
_DELETE = {"$patch": "delete"}


def remainder(rendered: Manifest, wanted: Manifest) -> list[str]:
    """Return how the wanted manifest differs from the rendered one. Nothing, if both run the same."""
    mounts = Counter(each["mountPath"] for each in rendered.container.get("volumeMounts") or [])
    doubled = [f"removed a second mount {path}" for path, count in mounts.items() if count > 1]
    return differences(*_comparable(rendered, wanted)) + doubled


def patches_for(rendered: Manifest, wanted: Manifest) -> dict[str, bytes]:
    """Return the patch files that make kubeadm render the wanted manifest, by name."""
    before, after = _comparable(rendered, wanted)
    have, want = canonical(before), canonical(after)
    server = f"/spec/containers/{rendered.spec['containers'].index(rendered.container)}"
    separately = ("image", "flags", "env", "volumeMounts", *_COMMAND)
    appended = (
        _appended_flags(server, before, wanted) if _same(have["server"], want["server"], *_COMMAND) else None
    )
    operations = [
        *(appended or []),
        *_fields(server, have["server"], want["server"], wanted.container, separately),
        *_fields("/spec", have["pod"]["spec"], want["pod"]["spec"], wanted.spec, ("containers", "volumes")),
    ]
    name = wanted.program.name
    # The JSON patches go first, since a merge may change the order of the containers.
    documents = {
        whole_command_patch(name): _whole_command(server, before, wanted) if appended is None else [],
        f"{name}{INFIX}1+json.json": operations,
        f"{name}{INFIX}2+strategic.json": _merge_patch(have, want, wanted, retyped_volumes(before, after)),
    }
    return {file: json.dumps(document, indent=2).encode() for file, document in documents.items() if document}


def whole_command_patch(component: str) -> str:
    """Return the name of the patch that sets all flags. No other kind of patch can remove one."""
    return f"{component}{INFIX}0-command+json.json"


def _comparable(rendered: Manifest, wanted: Manifest) -> tuple[Manifest, Manifest]:
    """Return copies without the differences that have no effect, and without that of the image's tag."""
    before, after = (Manifest(_pruned(as_base(each).document), each.program) for each in (rendered, wanted))
    after.annotate(UPGRADED_FROM_ANNOTATION, None)
    if repository_of(before) == repository_of(after):
        before.container["image"] = after.image
    flags, program = before.written_flags, before.program
    last_wins = (name for name in flags if not (_adds_up(name, program) or name in program.merged_flags))
    before.set_flags(
        {name: flags[name][-1:] for name in last_wins if after.written_flags.get(name) == flags[name][-1:]}
    )
    return before, after


def _pruned(value: Any) -> Any:
    """Return a document without the empty fields that kubeadm adds or leaves out."""
    if isinstance(value, list):
        return [_pruned(each) for each in value]
    if not isinstance(value, dict):
        return value
    fields = ((name, _pruned(each)) for name, each in value.items())
    return {
        name: each for name, each in fields if each not in (None, "", {}, []) and (name != "readOnly" or each)
    }


def _adds_up(flag: str, program: Program) -> bool:
    return flag.startswith(program.kubeadm_list_flags) or flag in program.other_list_flags


def _same(have: Json, want: Json, *fields: str) -> bool:
    return all(have.get(field) == want.get(field) for field in fields)


def _appended_flags(server: str, rendered: Manifest, wanted: Manifest) -> list[Json] | None:
    """Return the operations that append flags, or None if appending is not enough."""
    have, want = rendered.written_flags, wanted.written_flags
    more = {name: _to_append(name, have.get(name, []), want[name], wanted.program) for name in want}
    if have.keys() - want.keys() or None in more.values():
        return None
    end = f"{server}/{'args' if 'args' in rendered.container else 'command'}/-"
    words = (f"--{name}={value}" for name, values in more.items() for value in values or [])
    return [{"op": "add", "path": end, "value": word} for word in words]


def _whole_command(server: str, rendered: Manifest, wanted: Manifest) -> list[Json]:
    return [
        {"op": "add", "path": f"{server}/{field}", "value": wanted.container.get(field) or []}
        for field in _COMMAND
        if field in wanted.container or field in rendered.container
    ]


def _to_append(flag: str, have: list[str], want: list[str], program: Program) -> list[str] | None:
    """Return the values that give a flag the wanted effect if they come last, or None if none do."""
    if flag in program.merged_flags:
        old, new = entries(have), entries(want)
        changed = [item for key, item in new.items() if old.get(key) != item]
        return changed if old.keys() <= new.keys() else None
    if want[: len(have)] == have:
        return want[len(have) :]
    return want if len(want) == 1 and not _adds_up(flag, program) else None


def _fields(path: str, have: Json, want: Json, source: Json, separately: tuple[str, ...]) -> Iterator[Json]:
    """Yield an operation for each field that differs, which sets all of it. A null removes one."""
    for field in sorted((have.keys() | want.keys()) - set(separately)):
        if not _same(have, want, field):
            yield {"op": "add", "path": f"{path}/{field}", "value": source.get(field)}


def _merge_patch(have: Json, want: Json, wanted: Manifest, retyped: list[str]) -> Json:
    """Return the strategic merge patch for all that has a key: labels, variables, mounts and sidecars."""
    server, (old, new) = wanted.container, (have["pod"], want["pod"])
    env, mounts = (
        _keyed(have["server"][field], want["server"][field], server.get(field), key)
        for field, key in (("env", "name"), ("volumeMounts", "mountPath"))
    )
    old_sidecars, new_sidecars = ({c["name"]: c for c in pod["spec"]["containers"]} for pod in (old, new))
    sidecars = _keyed(old_sidecars, new_sidecars, wanted.spec["containers"], "name")
    shared = (
        name for name, each in new["spec"]["volumes"].items() if old["spec"]["volumes"].get(name) != each
    )
    needed = {*retyped, *shared, *(each.get("name") for each in mounts)}
    own = _filled(
        env=env, volumeMounts=[each if "$patch" in each else {"readOnly": False} | each for each in mounts]
    )
    spec = _filled(
        containers=[{"name": server["name"], **own}, *sidecars] if own or sidecars else [],
        volumes=[each for each in wanted.spec.get("volumes") or [] if each["name"] in needed],
    )
    metadata = {
        field: _changed_entries(old["metadata"].get(field, {}), new["metadata"].get(field, {}))
        for field in ("labels", "annotations")
    }
    return _filled(metadata=_filled(**metadata), spec=spec)


def _keyed(
    have: Mapping[str, Json], want: Mapping[str, Json], source: list[Json] | None, key: str
) -> list[Json]:
    """Return the items of `source` that differ, and a deletion of each that is not wanted."""
    changed = (
        each
        for each in source or []
        if (name := each[key].rstrip("/")) in want and have.get(name) != want[name]
    )
    return [*changed, *({key: name} | _DELETE for name in have if name not in want)]


def _changed_entries(have: Json, want: Json) -> Json:
    return {name: want.get(name) for name in have | want if have.get(name) != want.get(name)}


def _filled(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}

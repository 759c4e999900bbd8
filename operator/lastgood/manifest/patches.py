"""An overlay as kubeadm's patches, so that an upgrade never starts a server without it.

kubeadm writes a manifest from scratch, and a patch cannot find a flag by its name. Appending is enough for
most: the last value of a flag wins, and the merged ones merge. To remove a flag, or replace one whose values
add up, the patch must set the whole command. The new version then keeps today's flags, and so needs the
mounts and variables that they refer to.
"""

import json
from typing import NamedTuple

from lastgood.api.args import Flags
from lastgood.manifest.overlay import (
    FORCE_ANNOTATION,
    REVISION_ANNOTATION,
    VOLUME_PREFIX,
    WRITE_ANNOTATION,
    Overlay,
)
from lastgood.manifest.pod import PROBES, Json, Manifest
from lastgood.manifest.program import Program
from lastgood.manifest.versions import EMULATION_ANNOTATION, EMULATION_FLAG, own_emulation

_APPENDED = "kubeadm"  # in place of a trial's id: the flags are kubeadm's own, and then the overlay's
_INFIX = "-lastgood-"
_SERVER = "/spec/containers/0"
JOIN_PREFIX = "join-"  # begins the name of a folder that holds the files of the patches for `kubeadm join`


class PatchNames(NamedTuple):
    """The file names of a program's patches. kubeadm applies them in alphabetical order."""

    merge: str
    flags: str
    emulation_mark: str
    emulation_flag: str


def patch_names(program: Program) -> PatchNames:
    kinds = ("1+strategic", "2+json", "3+strategic", "4+json")
    return PatchNames(*(f"{program.name}{_INFIX}{kind}.json" for kind in kinds))


def is_lastgoods(file_name: str) -> bool:
    return file_name.startswith("kube-") and _INFIX in file_name


def join_folder_of(manifest: Manifest) -> str | None:
    """Return the name of the folder that a manifest from lastgood's join patches mounts, or else None."""
    name = manifest.annotations.get(REVISION_ANNOTATION, "")
    return name if name.startswith(JOIN_PREFIX) else None


def patches(base: Manifest, rendered: Manifest, overlay: Overlay) -> dict[str, bytes]:
    """Return the kubeadm patch files that apply this overlay and lastgood's emulation, by file name."""
    whole, names = not _can_append(base, overlay), patch_names(base.program)
    documents: dict[str, object] = {}
    if overlay != Overlay():
        documents[names.merge] = _merge_patch(rendered, overlay, whole=whole)
        documents[names.flags] = _flags_patch(base, rendered, overlay, whole=whole)
    if emulated := own_emulation(rendered):
        documents[names.emulation_mark] = {"metadata": {"annotations": {EMULATION_ANNOTATION: emulated}}}
        flag = {"op": "add", "path": f"{_SERVER}/command/-", "value": f"--{EMULATION_FLAG}={emulated}"}
        documents[names.emulation_flag] = [] if whole else [flag]  # the whole command has it already
    return {name: json.dumps(document, indent=2).encode() for name, document in documents.items() if document}


def _flags_patch(base: Manifest, rendered: Manifest, overlay: Overlay, *, whole: bool) -> list[Json]:
    flags = rendered.written_flags if whole else overlay.written_flags
    words = [f"--{name}={value}" for name, values in flags.items() for value in values]
    command = f"{_SERVER}/command"
    if whole:
        operations: list[Json] = [{"op": "replace", "path": command, "value": [base.program.name, *words]}]
    else:
        operations = [{"op": "add", "path": f"{command}/-", "value": word} for word in words]
    if "secure-port" in overlay.flags or rendered.http_probes != base.http_probes:
        moved = (field for field in (*PROBES, "ports") if field in rendered.container)
        operations += [{"op": "add", "path": f"{_SERVER}/{f}", "value": rendered.container[f]} for f in moved]
    return operations


def kubeadms_flags(patched: Manifest, overlay: Overlay) -> Flags:
    """Return the values that kubeadm itself wrote, for each flag that still ends with the patch's values."""
    mark, flags = patched.annotations.get(WRITE_ANNOTATION), patched.written_flags
    own = {
        name: flags[name][: -len(ours)]
        for name, ours in overlay.written_flags.items()
        if ours and flags.get(name, [])[-len(ours) :] == ours
    }
    # Unmarked patches may have set the whole command, so only a flag that has more values tells anything.
    return {name: values for name, values in own.items() if mark == _APPENDED or (values and not mark)}


def _can_append(base: Manifest, overlay: Overlay) -> bool:
    """Return whether appending the overlay's flags to kubeadm's has the same effect as rendering them."""
    program = base.program
    lists = (*program.kubeadm_list_flags, *(name for name in program.other_list_flags if name in base.flags))
    return not overlay.removed and not any(name.startswith(lists) for name in overlay.flags)


def _merge_patch(rendered: Manifest, overlay: Overlay, *, whole: bool) -> Json:
    server = rendered.container
    mounts = [m for m in server.get("volumeMounts") or [] if whole or m["name"].startswith(VOLUME_PREFIX)]
    volumes = [v for v in rendered.spec.get("volumes") or [] if any(m["name"] == v["name"] for m in mounts)]
    kept = " ".join(value for values in rendered.written_flags.values() for value in values) if whole else ""
    container = {
        "name": rendered.program.name,
        "volumeMounts": mounts,
        "env": [e for e in server.get("env") or [] if e["name"] in overlay.env or f"$({e['name']})" in kept],
        "resources": _filled(overlay.resources.wire()),
    }
    marks = {
        key: value
        for key, value in rendered.annotations.items()
        if key in (REVISION_ANNOTATION, FORCE_ANNOTATION)
    }
    if not whole:
        marks[WRITE_ANNOTATION] = _APPENDED
    spec = {"containers": [_filled(container)], "volumes": volumes}
    return {"metadata": {"annotations": marks}, "spec": _filled(spec)}


def _filled(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}


def mounted_revision(merge_patch: bytes) -> str:
    """Return the name of the revision folder whose files a patch mounts."""
    return str(json.loads(merge_patch)["metadata"]["annotations"][REVISION_ANNOTATION])

"""Derives a new base from a manifest that someone else wrote, by taking lastgood's overlay out of it.

This is a three-way merge. Where the edited manifest still has the value that lastgood rendered, the old
base's value is restored. Every other value is the editor's, and is kept.
"""

from collections.abc import Mapping
from typing import TypeVar

from lastgood.api.args import Flags
from lastgood.api.revision import digest_of
from lastgood.manifest.overlay import (
    FORCE_ANNOTATION,
    HOST_VOLUME_PREFIX,
    REVISION_ANNOTATION,
    VOLUME_PREFIX,
    WRITE_ANNOTATION,
    Overlay,
    entries,
    joined,
    move_probes,
)
from lastgood.manifest.patches import kubeadms_flags
from lastgood.manifest.pod import Json, Manifest, put
from lastgood.manifest.program import Program
from lastgood.manifest.quantity import amounts

T = TypeVar("T")


def _undo(edited: Mapping[str, T], rendered: Mapping[str, T], base: Mapping[str, T]) -> dict[str, T]:
    """Return `edited`, with the base's value for each key that is unchanged from `rendered`."""
    sides = {key: base if edited.get(key) == rendered.get(key) else edited for key in {**base, **edited}}
    return {key: side[key] for key, side in sides.items() if key in side}


def _undo_flags(edited: Flags, rendered: Flags, base: Flags, program: Program) -> Flags:
    flags = _undo(edited, rendered, base)
    for name in program.merged_flags:
        if edited.get(name) != rendered.get(name):
            flags[name] = joined(
                _undo(*(entries(f.get(name, [])) for f in (edited, rendered, base))).values()
            )
    return {name: flags.get(name, []) for name in {**edited, **flags} if flags.get(name) != edited.get(name)}


def _undo_list(edited: Json, rendered: Json, base: Json, field: str, key: str) -> None:
    sides = ({item[key]: item for item in side.get(field) or []} for side in (edited, rendered, base))
    put(edited, field, list(_undo(*sides).values()))


def as_base(manifest: Manifest) -> Manifest:
    """Return a manifest as a base, for when the revision that it was rendered from is gone.

    The overlay's mounts stay, and become part of the base.
    """
    result = _unmarked(manifest)
    volumes = result.spec.get("volumes") or []
    # Rename lastgood's volumes, or the next overlay would reuse their names for other paths.
    ours = {v["name"]: f"host-{digest_of(v)}" for v in volumes if v["name"].startswith(HOST_VOLUME_PREFIX)}
    for item in (*volumes, *(result.container.get("volumeMounts") or [])):
        item["name"] = ours.get(item["name"], item["name"])
    # The base may have the same volume from an earlier time, and the kubelet refuses a name that is repeated.
    put(result.spec, "volumes", list({volume["name"]: volume for volume in volumes}.values()))
    return result


def _unmarked(manifest: Manifest) -> Manifest:
    """Return a copy without the annotations that mark lastgood's own writes."""
    result = manifest.copy()
    for annotation in (REVISION_ANNOTATION, FORCE_ANNOTATION, WRITE_ANNOTATION):
        result.annotate(annotation, None)
    return result


def without_marks(manifest: Manifest) -> Manifest:
    """Return a copy without lastgood's annotations and volumes, even those whose paths someone has edited."""
    result = _unmarked(manifest)
    for parent, field in ((result.spec, "volumes"), (result.container, "volumeMounts")):
        items = parent.get(field) or []
        put(parent, field, [item for item in items if not item["name"].startswith(VOLUME_PREFIX)])
    return result


def without_overlay(edited: Manifest, rendered: Manifest, base: Manifest, overlay: Overlay) -> Manifest:
    """Return `edited` without the overlay. `rendered` is what that overlay produced from `base`."""
    result, rendered = without_marks(edited), without_marks(rendered)
    undone = _undo_flags(edited.written_flags, rendered.written_flags, base.written_flags, base.program)
    result.set_flags(undone | kubeadms_flags(edited, overlay))
    move_probes(result, edited.secure_port)
    _undo_list(result.container, rendered.container, base.container, "env", "name")
    _undo_list(result.container, rendered.container, base.container, "volumeMounts", "mountPath")
    # A mount that the overlay had hidden returns only if the editor has kept its volume.
    volumes = {volume["name"] for volume in result.spec.get("volumes") or []}
    mounts = result.container.get("volumeMounts") or []
    put(result.container, "volumeMounts", [mount for mount in mounts if mount["name"] in volumes])
    resources = [side.container.get("resources") or {} for side in (result, rendered, base)]
    for kind in ("requests", "limits"):
        now, ours, before = (side.get(kind) or {} for side in resources)
        # kubeadm spells an amount its own way.
        respelled = {
            name: now[name] for name, amount in amounts(ours).items() if amounts(now).get(name) == amount
        }
        put(resources[0], kind, _undo(now, ours | respelled, before))
    if resources[0] or "resources" not in base.container:
        put(result.container, "resources", resources[0])
    return result


def with_change_undone(edited: Manifest, after: Manifest, before: Manifest) -> Manifest:
    """Return `edited` without the change that led from `before` to `after`. Edits made since are kept."""
    result = edited.copy()
    result.set_flags(
        _undo_flags(edited.written_flags, after.written_flags, before.written_flags, before.program)
    )
    _undo_list(result.container, after.container, before.container, "env", "name")
    _undo_list(result.container, after.container, before.container, "volumeMounts", "mountPath")
    _undo_list(result.spec, after.spec, before.spec, "volumes", "name")
    _undo_fields(
        result.container, after.container, before.container, "command", "args", "env", "volumeMounts"
    )
    # The container stays the same object, so the list of them is merged by hand.
    sidecars = (
        {c["name"]: c for c in m.spec["containers"] if c is not m.container} for m in (result, after, before)
    )
    result.spec["containers"] = [result.container, *_undo(*sidecars).values()]
    _undo_fields(result.spec, after.spec, before.spec, "containers", "volumes")
    put(result.metadata, "annotations", _undo(edited.annotations, after.annotations, before.annotations))
    _undo_fields(result.metadata, after.metadata, before.metadata, "annotations")
    return result


def _undo_fields(edited: Json, after: Json, before: Json, *merged_already: str) -> None:
    kept = {name: value for name, value in edited.items() if name in merged_already}
    undone = {
        name: value for name, value in _undo(edited, after, before).items() if name not in merged_already
    }
    edited.clear()
    edited.update(undone | kept)

"""A manifest that someone else wrote, less whatever lastgood had put in it, is the new base.

It is a three-way merge. Wherever the edited manifest still says what lastgood rendered, the old base's
word returns; everything else is the editor's and stays.
"""

from collections.abc import Mapping
from typing import TypeVar

from lastgood.api.args import Flags
from lastgood.manifest.overlay import (
    FORCE_ANNOTATION,
    HOME_ANNOTATION,
    MERGED,
    VOLUME_PREFIX,
    WRITE_ANNOTATION,
    entries,
    joined,
    move_probes,
)
from lastgood.manifest.pod import Json, Manifest, put

T = TypeVar("T")


def _undo(edited: Mapping[str, T], rendered: Mapping[str, T], base: Mapping[str, T]) -> dict[str, T]:
    sides = {key: base if edited.get(key) == rendered.get(key) else edited for key in {**base, **edited}}
    return {key: side[key] for key, side in sides.items() if key in side}


def _undo_flags(edited: Flags, rendered: Flags, base: Flags) -> Flags:
    flags = _undo(edited, rendered, base)
    for name in MERGED:
        if edited.get(name) != rendered.get(name):
            flags[name] = joined(
                _undo(*(entries(f.get(name, [])) for f in (edited, rendered, base))).values()
            )
    return {name: flags.get(name, []) for name in {**edited, **flags} if flags.get(name) != edited.get(name)}


def _undo_list(edited: Json, rendered: Json, base: Json, field: str, key: str) -> None:
    sides = ({item[key]: item for item in side.get(field) or []} for side in (edited, rendered, base))
    put(edited, field, list(_undo(*sides).values()))


def unmarked(manifest: Manifest) -> Manifest:
    """Without the annotations by which lastgood knows its own writes."""
    result = manifest.copy()
    for annotation in (HOME_ANNOTATION, FORCE_ANNOTATION, WRITE_ANNOTATION):
        result.annotate(annotation, None)
    return result


def strip(edited: Manifest, rendered: Manifest, base: Manifest) -> Manifest:
    """Take out of `edited` what made `rendered` of `base`."""
    result = unmarked(edited)
    result.set_flags(_undo_flags(edited.written_flags, rendered.written_flags, base.written_flags))
    move_probes(result, edited.value("secure-port", "6443"))
    _undo_list(result.container, rendered.container, base.container, "env", "name")
    _undo_list(result.container, rendered.container, base.container, "volumeMounts", "mountPath")
    # These names are lastgood's, even if someone changed what is behind them; the next overlay needs them.
    for parent, field in ((result.spec, "volumes"), (result.container, "volumeMounts")):
        put(
            parent,
            field,
            [item for item in parent.get(field) or [] if not item["name"].startswith(VOLUME_PREFIX)],
        )
    resources = [side.container.get("resources") or {} for side in (result, rendered, base)]
    for kind in ("requests", "limits"):
        put(resources[0], kind, _undo(*(side.get(kind) or {} for side in resources)))
    if resources[0] or "resources" not in base.container:
        put(result.container, "resources", resources[0])
    return result

"""Manifests as a preview shows them."""

import difflib
from collections.abc import Sequence

from lastgood.manifest.overlay import FILES_VOLUME, REVISION_ANNOTATION, WRITE_ANNOTATION
from lastgood.manifest.pod import PROBES, Manifest, put
from lastgood.manifest.redact import MASK, without_users


def comparable_text(manifest: Manifest) -> bytes:
    """Return the manifest as YAML, without the names that differ between any two revisions."""
    plain = manifest.copy()
    plain.annotate(REVISION_ANNOTATION, None)
    plain.annotate(WRITE_ANNOTATION, None)
    for volume in plain.spec.get("volumes") or []:
        if volume["name"] == FILES_VOLUME:
            volume["hostPath"]["path"] = "<revision>/files"
    return plain.dump()


def hunks(old: bytes, new: bytes) -> list[str]:
    """Return the hunks of a unified diff, or none for a file that is not text."""
    try:
        before, after = (side.decode().splitlines() for side in (old, new))
    except UnicodeDecodeError:
        return []
    return list(difflib.unified_diff(before, after, lineterm="", n=2))[2:]


def changed_names(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Return the lines of a diff between two lists of certSANs."""
    return [
        *(f"-{each}" for each in old if each not in new),
        *(f"+{each}" for each in new if each not in old),
    ]


def publishable(base: Manifest) -> Manifest:
    """Return what an overlay can change of a base, without what could hold a secret.

    That leaves out annotations, the values of variables, users in URLs, any wrapper of the program, hooks,
    the probes' commands and headers, and all but the mounts of other containers.
    """
    document = base.copy().document
    others = [*document["spec"]["containers"], *(document["spec"].get("initContainers") or [])]
    own = others.pop(base.spec["containers"].index(base.container))
    for other in others:
        for key in other.keys() - {"name", "image", "volumeMounts"}:
            del other[key]
    document["metadata"].pop("annotations", None)
    flags = (f"--{name}={value}" for name, values in base.written_flags.items() for value in values)
    own["command"] = [base.program.name, *map(without_users, flags)]
    put(own, "env", [{"name": each["name"], "value": MASK} for each in own.get("env") or []])
    for key in ("args", "lifecycle"):
        own.pop(key, None)
    for probe in (own.get(name) or {} for name in PROBES):
        probe.pop("exec", None)
        (probe.get("httpGet") or {}).pop("httpHeaders", None)
    return Manifest(document, base.program)

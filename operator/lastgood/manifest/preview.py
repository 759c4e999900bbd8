"""Manifests as a preview shows them."""

import difflib
import re

from lastgood.manifest.overlay import FILES_VOLUME, REVISION_ANNOTATION, WRITE_ANNOTATION
from lastgood.manifest.pod import Manifest, put

_HIDDEN = "[redacted]"
_USER_IN_URL = re.compile(r"(?<=://)[^/\s]*@")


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


def publishable(base: Manifest) -> Manifest:
    """Return what an overlay can change of a base, without what could hold a secret.

    That leaves out annotations, the values of variables, users in URLs, hooks, the probes' headers, and all
    but the mounts of other containers.
    """
    public = base.copy()
    public.set_flags(
        {
            name: [_USER_IN_URL.sub(f"{_HIDDEN}@", each) for each in values]
            for name, values in base.written_flags.items()
        }
    )
    public.metadata.pop("annotations", None)
    public.container.pop("lifecycle", None)
    put(
        public.container,
        "env",
        [{"name": each["name"], "value": _HIDDEN} for each in base.container.get("env") or []],
    )
    for probe in public.http_probes:
        probe.pop("httpHeaders", None)
    for other in (*public.spec["containers"], *(public.spec.get("initContainers") or [])):
        if other is not public.container:
            for key in other.keys() - {"name", "image", "volumeMounts"}:
                del other[key]
    return public

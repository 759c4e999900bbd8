"""When two manifests run the same server, so that going from one to the other needs no restart."""

import hashlib
from collections.abc import Mapping

from lastgood.api.revision import digest_of
from lastgood.manifest.overlay import (
    FILES_VOLUME,
    HOME_ANNOTATION,
    MERGED,
    WRITE_ANNOTATION,
    entries,
)
from lastgood.manifest.pod import Json, Manifest


def fingerprint(manifest: Manifest, files: Mapping[str, bytes]) -> str:
    """A digest that ignores spelling, order where it has no meaning, and which folder holds the files."""
    flags = {
        name: sorted(entries(values).values()) if name in MERGED else values
        for name, values in manifest.written_flags.items()
    }
    rest = manifest.copy()
    rest.set_flags({name: [] for name in flags})
    rest.annotate(HOME_ANNOTATION, None)
    rest.annotate(WRITE_ANNOTATION, None)
    volumes = {volume["name"]: volume for volume in rest.spec.get("volumes") or []}
    if FILES_VOLUME in volumes:
        volumes[FILES_VOLUME] = {}
    rest.spec["volumes"] = volumes
    rest.container["volumeMounts"] = _by(rest.container.get("volumeMounts"), "mountPath")
    rest.container["env"] = _by(rest.container.get("env"), "name")
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return digest_of([rest.document, flags, hashes])


def _by(items: list[Json] | None, key: str) -> Json:
    return {item[key]: item for item in items or []}

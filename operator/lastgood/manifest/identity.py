"""When two manifests run the same server, so that going from one to the other needs no restart."""

import hashlib
import posixpath
from collections.abc import Mapping

from lastgood.api.revision import digest_of
from lastgood.manifest.overlay import FILES_VOLUME, REVISION_ANNOTATION, WRITE_ANNOTATION, entries
from lastgood.manifest.pod import Json, Manifest
from lastgood.manifest.quantity import amounts


def fingerprint(manifest: Manifest, files: Mapping[str, bytes]) -> str:
    """Return a digest that is equal for two manifests, with their files, if they run the same server."""
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return digest_of([canonical(manifest), hashes])


def canonical(manifest: Manifest) -> Json:
    """Return the server's container and the rest of the pod in a normal form, for comparing.

    It ignores spelling, order, the names of volumes, and which folder holds the revision's files.
    """
    flags = manifest.written_flags
    pod = manifest.copy()
    pod.set_flags({name: [] for name in flags})
    pod.annotate(REVISION_ANNOTATION, None)
    pod.annotate(WRITE_ANNOTATION, None)
    server = pod.container
    pod.spec["containers"].remove(server)
    volumes = {volume["name"]: volume for volume in pod.spec.get("volumes") or []}
    others = [*pod.spec["containers"], *(pod.spec.get("initContainers") or [])]
    shared = {mount["name"] for other in others for mount in other.get("volumeMounts") or []}
    pod.spec["volumes"] = {name: v for name, v in volumes.items() if name in shared or "hostPath" not in v}
    server["flags"] = {
        name: sorted(entries(values).values()) if name in manifest.program.merged_flags else values
        for name, values in flags.items()
    }
    server["env"] = {variable["name"]: variable for variable in server.get("env") or []}
    mounts = (_canonical_mount(mount, volumes) for mount in server.get("volumeMounts") or [])
    server["volumeMounts"] = {mount["mountPath"]: mount for mount in mounts}
    resources = server.get("resources") or {}
    server["resources"] = resources | {kind: amounts(resources.get(kind)) for kind in ("requests", "limits")}
    return {"server": server, "pod": pod.document}


def _canonical_mount(mount: Json, volumes: Mapping[str, Json]) -> Json:
    """Return a normalized mount, with the host path in place of its volume's name."""
    name = mount["name"]
    source = name if name == FILES_VOLUME else volumes.get(name, {}).get("hostPath", {}).get("path", name)
    paths = {"name": posixpath.normpath(source), "mountPath": posixpath.normpath(mount["mountPath"])}
    return mount | paths | {"readOnly": bool(mount.get("readOnly"))}


def volume_types(manifest: Manifest) -> dict[str, str]:
    """Return the type of each hostPath volume, by name.

    A changed type is no reason to restart, but a wrong one keeps the pod from starting.
    """
    volumes = manifest.spec.get("volumes") or []
    return {v["name"]: v["hostPath"].get("type") or "" for v in volumes if "hostPath" in v}


def retyped_volumes(one: Manifest, other: Manifest) -> list[str]:
    """Return the names of the hostPath volumes whose type differs between the two manifests."""
    others = volume_types(other)
    return [name for name, kind in volume_types(one).items() if others.get(name, kind) != kind]

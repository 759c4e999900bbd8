"""When two manifests run the same server, so that going from one to the other needs no restart."""

import hashlib
from collections.abc import Mapping

from lastgood.api.revision import digest_of
from lastgood.manifest.overlay import FILES_VOLUME, HOME_ANNOTATION, MERGED, WRITE_ANNOTATION, entries
from lastgood.manifest.pod import Json, Manifest
from lastgood.manifest.quantity import amounts


def fingerprint(manifest: Manifest, files: Mapping[str, bytes]) -> str:
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return digest_of([essence(manifest), hashes])


def essence(manifest: Manifest) -> Json:
    """The server's container and the rest of the pod, less what makes no difference to either.

    That is spelling, order, the names of volumes, and which folder holds the revision's files.
    """
    flags = manifest.written_flags
    pod = manifest.copy()
    pod.set_flags({name: [] for name in flags})
    pod.annotate(HOME_ANNOTATION, None)
    pod.annotate(WRITE_ANNOTATION, None)
    server = pod.container
    pod.spec["containers"].remove(server)
    volumes = {volume["name"]: volume for volume in pod.spec.get("volumes") or []}
    others = [*pod.spec["containers"], *(pod.spec.get("initContainers") or [])]
    shared = {mount["name"] for other in others for mount in other.get("volumeMounts") or []}
    pod.spec["volumes"] = {name: v for name, v in volumes.items() if name in shared or "hostPath" not in v}
    server["flags"] = {
        name: sorted(entries(values).values()) if name in MERGED else values for name, values in flags.items()
    }
    server["env"] = {variable["name"]: variable for variable in server.get("env") or []}
    server["volumeMounts"] = {m["mountPath"]: _shown(m, volumes) for m in server.get("volumeMounts") or []}
    resources = server.get("resources") or {}
    server["resources"] = resources | {kind: amounts(resources.get(kind)) for kind in ("requests", "limits")}
    return {"server": server, "pod": pod.document}


def _shown(mount: Json, volumes: Mapping[str, Json]) -> Json:
    """A mount, with the node's path in place of its volume's name."""
    name = mount["name"]
    source = name if name == FILES_VOLUME else volumes.get(name, {}).get("hostPath", {}).get("path", name)
    return mount | {"name": source, "readOnly": bool(mount.get("readOnly"))}

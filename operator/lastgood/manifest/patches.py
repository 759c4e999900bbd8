"""An overlay as kubeadm's patches, so that an upgrade never starts a server without it.

kubeadm writes a manifest from scratch, and a patch cannot find a flag by its name. Appending is enough for
most: the last value of a flag wins, and the merged ones merge. To remove a flag, or replace one whose values
add up, the patch must set the whole command, and the new version then keeps today's flags.
"""

import json

from lastgood.manifest.overlay import FORCE_ANNOTATION, HOME_ANNOTATION, VOLUME_PREFIX, Overlay
from lastgood.manifest.pod import PROBES, PROGRAM, Json, Manifest

# Those of kubeadm's own flags that take a second value in addition to the first.
_ADDING_UP = (
    "authorization-mode",
    "etcd-servers",
    "kubelet-preferred-address-types",
    "requestheader-",
    "service-account-issuer",
    "service-account-key-file",
)
_SERVER = "/spec/containers/0"
MERGE_PATCH = "kube-apiserver-lastgood-1+strategic.json"
FLAGS_PATCH = "kube-apiserver-lastgood-2+json.json"


def patches(rendered: Manifest, overlay: Overlay) -> dict[str, bytes]:
    """The files of the patch folder, by name."""
    if overlay == Overlay():
        return {}
    whole = overlay.removed or any(name.startswith(_ADDING_UP) for name in overlay.flags)
    flags = rendered.written_flags
    words = [f"--{name}={value}" for name in flags if whole or name in overlay.flags for value in flags[name]]
    command = f"{_SERVER}/command"
    if whole:
        operations: list[Json] = [{"op": "replace", "path": command, "value": [PROGRAM, *words]}]
    else:
        operations = [{"op": "add", "path": f"{command}/-", "value": word} for word in words]
    if "secure-port" in overlay.flags:
        moved = (field for field in (*PROBES, "ports") if field in rendered.container)
        operations += [{"op": "add", "path": f"{_SERVER}/{f}", "value": rendered.container[f]} for f in moved]
    documents = {MERGE_PATCH: _merge_patch(rendered, overlay), FLAGS_PATCH: operations}
    return {name: json.dumps(document, indent=2).encode() for name, document in documents.items() if document}


def _merge_patch(rendered: Manifest, overlay: Overlay) -> Json:
    def ours(items: list[Json] | None) -> list[Json]:
        return [item for item in items or [] if item["name"].startswith(VOLUME_PREFIX)]

    container = {
        "name": PROGRAM,
        "volumeMounts": ours(rendered.container.get("volumeMounts")),
        "env": [
            variable for variable in rendered.container.get("env") or [] if variable["name"] in overlay.env
        ],
        "resources": _filled(overlay.resources.wire()),
    }
    marks = {
        key: value
        for key, value in rendered.annotations.items()
        if key in (HOME_ANNOTATION, FORCE_ANNOTATION)
    }
    spec = {"containers": [_filled(container)], "volumes": ours(rendered.spec.get("volumes"))}
    return {"metadata": {"annotations": marks}, "spec": _filled(spec)}


def _filled(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}


def home_name(merge_patch: bytes) -> str:
    """The folder whose files a patch mounts."""
    return str(json.loads(merge_patch)["metadata"]["annotations"][HOME_ANNOTATION])

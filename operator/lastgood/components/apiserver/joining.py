"""What a node needs of the overlay before it can join.

A joining kubelet gets its certificate through its own node's server, by a token that is kept in a Secret. A
server that cannot decrypt Secrets never lets it in, and so no agent ever comes to give it the overlay. The
encryption configuration must therefore go in by `kubeadm join --patches`. Nothing else does: the rest of one
node's overlay may be wrong for another.
"""

from pathlib import PurePosixPath

from lastgood.api.settings import FILES_MOUNT
from lastgood.components.apiserver.keys.rotation import FLAG
from lastgood.components.apiserver.kubeadm import SYSTEM_CERTIFICATES
from lastgood.manifest.overlay import REVISION_ANNOTATION, Overlay
from lastgood.manifest.pod import Manifest
from lastgood.manifest.rebase import without_marks

HOME_PREFIX = "join-"  # in place of a revision's number, in the name of the folder that holds the file
_PKI_VOLUME = "k8s-certs"


def needed(base: Manifest, overlay: Overlay) -> Overlay:
    """The flag and its file, and the mounts, in case the file or a KMS's socket is behind one."""
    if not (paths := overlay.flags.get(FLAG, [])[-1:]):
        return Overlay()
    # What kubeadm always mounts is left to it. The base's other mounts may be hand-made.
    pki = (m["mountPath"] for m in base.container.get("volumeMounts") or [] if m["name"] == _PKI_VOLUME)
    kubeadms = set(map(PurePosixPath, (*SYSTEM_CERTIFICATES, *pki)))
    return Overlay(
        flags={FLAG: paths},
        files=[name for name in overlay.files if PurePosixPath(FILES_MOUNT, name) == PurePosixPath(paths[0])],
        host_mounts=[mount for mount in overlay.host_mounts if PurePosixPath(mount.path) not in kubeadms],
    )


def home_of(manifest: Manifest) -> str | None:
    """The name of its folder, if kubeadm wrote this manifest with those patches."""
    name = manifest.annotations.get(REVISION_ANNOTATION, "")
    return name if name.startswith(HOME_PREFIX) else None


def base_of(joined: Manifest) -> Manifest:
    """What kubeadm would have written without them."""
    base = without_marks(joined)
    base.set_flags({FLAG: joined.written_flags.get(FLAG, [])[:-1]})
    return base

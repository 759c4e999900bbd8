"""What a node needs of the overlay before it can join.

A joining kubelet gets its certificate through its own node's server, by a token that is kept in a Secret. A
server that cannot decrypt Secrets never lets it in, and so no agent ever comes to give it the overlay. The
encryption configuration must therefore go in by `kubeadm join --patches`. Nothing else does: the rest of one
node's overlay may be wrong for another.
"""

from pathlib import PurePosixPath

from lastgood.api.settings import FILES_MOUNT
from lastgood.components.apiserver.kubeadm import SYSTEM_CERTIFICATES
from lastgood.components.apiserver.program import ENCRYPTION_FLAG
from lastgood.manifest.overlay import Overlay
from lastgood.manifest.pod import Manifest
from lastgood.manifest.rebase import without_marks

_PKI_VOLUME = "k8s-certs"


def needed(base: Manifest, overlay: Overlay) -> Overlay:
    """Return the part of an overlay that a joining node needs: the encryption flag, its file and the mounts.

    The mounts are included because the file or a KMS socket may be behind one of them.
    """
    if not (paths := overlay.flags.get(ENCRYPTION_FLAG, [])[-1:]):
        return Overlay()
    # What kubeadm always mounts is left to it. The base's other mounts may be hand-made.
    pki = (m["mountPath"] for m in base.container.get("volumeMounts") or [] if m["name"] == _PKI_VOLUME)
    kubeadms = set(map(PurePosixPath, (*SYSTEM_CERTIFICATES, *pki)))
    return Overlay(
        flags={ENCRYPTION_FLAG: paths},
        files=[name for name in overlay.files if PurePosixPath(FILES_MOUNT, name) == PurePosixPath(paths[0])],
        host_mounts=[mount for mount in overlay.host_mounts if PurePosixPath(mount.path) not in kubeadms],
    )


def base_of(joined: Manifest) -> Manifest:
    """Return the manifest that kubeadm would have written without lastgood's join patches."""
    base = without_marks(joined)
    base.set_flags({ENCRYPTION_FLAG: joined.written_flags.get(ENCRYPTION_FLAG, [])[:-1]})
    return base

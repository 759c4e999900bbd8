"""What a node needs of the overlay before it can join.

A joining kubelet gets its certificate through its own node's server, by a token that is kept in a Secret. A
server that cannot decrypt Secrets never lets it in, and so no agent ever comes to give it the overlay. The
encryption configuration must therefore go in by `kubeadm join --patches`. Nothing else does: the rest of one
node's overlay may be wrong for another.
"""

from pathlib import PurePosixPath

from lastgood.api.settings import FILES_MOUNT
from lastgood.manifest.overlay import HOME_ANNOTATION, Overlay
from lastgood.manifest.pod import Manifest
from lastgood.manifest.rebase import bare
from lastgood.manifest.rekey import FLAG

HOME = "join"  # the folder, beside the revisions


def needed(base: Manifest, overlay: Overlay) -> Overlay:
    """The flag and its file, and the mounts, in case the file or a KMS's socket is behind one."""
    if not (paths := overlay.flags.get(FLAG, [])[-1:]):
        return Overlay()
    kubeadms = set(map(PurePosixPath, base.mounts()))
    return Overlay(
        flags={FLAG: paths},
        files=[name for name in overlay.files if PurePosixPath(FILES_MOUNT, name) == PurePosixPath(paths[0])],
        host_mounts=[mount for mount in overlay.host_mounts if PurePosixPath(mount.path) not in kubeadms],
    )


def base_of(joined: Manifest) -> Manifest | None:
    """kubeadm's own manifest, if this one was written with those patches."""
    if joined.annotations.get(HOME_ANNOTATION) != HOME:
        return None
    base = bare(joined)
    base.set_flags({FLAG: joined.written_flags.get(FLAG, [])[:-1]})
    return base

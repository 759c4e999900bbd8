"""A manifest as kubeadm writes it, and a short way to lay a spec over it."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from lastgood.api.revision import Snapshot
from lastgood.manifest.overlay import for_node, render
from lastgood.manifest.pod import Manifest

KUBEADM = Path(__file__).with_name("kubeadm.yaml").read_bytes()
HOME = PurePosixPath("/etc/kubernetes/lastgood/revisions/2-abc")


def base() -> Manifest:
    return Manifest.parse(KUBEADM)


def rendered(on: Manifest | None = None, overrides: Sequence[int] = (), **spec: object) -> Manifest:
    """What the kubelet would read from the file."""
    overlay = for_node(Snapshot.model_validate(spec), overrides)
    return Manifest.parse(render(on or base(), overlay, HOME).dump())

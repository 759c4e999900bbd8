"""Manifests as kubeadm writes them, and short ways to edit one and to lay a spec over it."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import yaml

from lastgood.api.revision import Snapshot
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.manifest.overlay import for_node, render
from lastgood.manifest.pod import Manifest
from tools import binaries

KUBEADM = Path(__file__).with_name("kubeadm.yaml").read_bytes()
# For a test whose probes are real: the sample's address may belong to another machine.
ON_LOOPBACK = KUBEADM.replace(b"192.0.2.10", b"127.0.0.1")
HOME = PurePosixPath("/etc/kubernetes/lastgood/revisions/2-abc")
UPGRADED = KUBEADM.replace(b"v1.34.3", b"v1.35.0")
USUAL = {"apiVersion": "kubeadm.k8s.io/v1beta4", "kubernetesVersion": f"v{binaries.KUBERNETES}"}


def base() -> Manifest:
    return Manifest.parse(KUBEADM, KUBE_APISERVER)


def rendered(on: Manifest | None = None, overrides: Sequence[int] = (), **spec: object) -> Manifest:
    """What the kubelet would read from the file."""
    overlay = for_node(Snapshot.model_validate(spec), overrides, KUBE_APISERVER)
    return Manifest.parse(render(on or base(), overlay, HOME).dump(), KUBE_APISERVER)


def written_by_kubeadm(configuration=USUAL, address="192.0.2.10", port=6443, patches=None) -> Manifest:
    """By the real kubeadm, from a ClusterConfiguration."""
    with tempfile.TemporaryDirectory() as folder:
        init = {
            "apiVersion": configuration["apiVersion"],
            "kind": "InitConfiguration",
            "localAPIEndpoint": {"advertiseAddress": address, "bindPort": port},
            "nodeRegistration": {"name": "cp", "criSocket": f"unix://{folder}/none"},
        } | ({"patches": {"directory": str(patches)}} if patches else {})
        config = Path(folder, "config")
        config.write_text(yaml.safe_dump_all([init, configuration | {"kind": "ClusterConfiguration"}]))
        phase = ["init", "phase", "control-plane", "apiserver", "--dry-run", f"--config={config}"]
        env = {"KUBEADM_INIT_DRYRUN_DIR": folder}
        subprocess.run([binaries.path("kubeadm"), *phase], env=env, check=True, capture_output=True)
        return Manifest.parse(Path(folder, "kube-apiserver.yaml").read_bytes(), KUBE_APISERVER)


def extra_args(**given):
    return [{"name": name.replace("_", "-"), "value": value} for name, value in given.items()]


def edited(manifest, flags=None, mount=None, **fields) -> Manifest:
    """`mount` is a path of the node and one in the container. `fields` are the container's."""
    result = manifest.copy()
    result.set_flags(flags or {})
    if mount:
        result.mount("mine", {"path": mount[0], "type": "DirectoryOrCreate"}, mount[1], read_only=False)
    result.container.update(fields)
    return result


def with_flag(manifest: bytes, flag: bytes) -> bytes:
    return manifest.replace(b"    - --secure-port", b"    - " + flag + b"\n    - --secure-port")

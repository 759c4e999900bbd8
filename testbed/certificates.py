"""The certificates of a kind cluster, as they are on disk and on the wire. None of this asks lastgood."""

import base64
import socket
import ssl
from collections.abc import Iterator

import yaml
from cryptography import x509
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from lastgood.api.base import SINGLETON, Condition
from lastgood.api.maintenance import ControlPlaneMaintenance
from testbed.cluster import API, Cluster
from testbed.node import Node
from testbed.shell import wait_for

KUBERNETES = "/etc/kubernetes"
SERVING = "pki/apiserver.crt"
PAIRS = (
    *(
        SERVING,
        "pki/apiserver-etcd-client.crt",
        "pki/apiserver-kubelet-client.crt",
        "pki/front-proxy-client.crt",
    ),
    *("pki/etcd/server.crt", "pki/etcd/peer.crt", "pki/etcd/healthcheck-client.crt"),
)
KUBECONFIGS = ("admin.conf", "super-admin.conf", "controller-manager.conf", "scheduler.conf")
PORTS = {SERVING: 6443, "pki/etcd/server.crt": 2379, "pki/etcd/peer.crt": 2380}


def _pairs(node: Node) -> Iterator[tuple[str, bytes, bytes]]:
    keys = [each.removesuffix(".crt") + ".key" for each in PAIRS]
    script = 'cd "$1"; shift; for file; do cat "$file" 2>/dev/null; printf "\\0"; done'
    names = (*PAIRS, *keys, *KUBECONFIGS)
    files = dict(zip(names, node.sh(script, KUBERNETES, *names).encode().split(b"\0"), strict=False))
    yield from ((name, files[name], files[key]) for name, key in zip(PAIRS, keys, strict=True))
    for name in filter(files.get, KUBECONFIGS):  # only the first node has super-admin.conf
        user = yaml.safe_load(files[name])["users"][0]["user"]
        yield (
            name,
            base64.b64decode(user["client-certificate-data"]),
            base64.b64decode(user["client-key-data"]),
        )


def leaves(node: Node) -> dict[str, x509.Certificate]:
    """Return each certificate that kubeadm renews, by its file, and assert that it matches its key."""
    found = {}
    for name, certificate, key in _pairs(node):
        found[name] = x509.load_pem_x509_certificate(certificate)
        private = load_pem_private_key(key, None, unsafe_skip_rsa_key_validation=True)
        assert found[name].public_key() == private.public_key(), f"{name} does not match its key"
    return found


def presented(node: Node, port: int) -> x509.Certificate:
    return x509.load_pem_x509_certificate(
        ssl.get_server_certificate((node.address, port), timeout=10).encode()
    )


def is_valid_for(cluster: Cluster, node: Node, name: str) -> bool:
    """Return whether a client outside the cluster, which dials this name, accepts the node's server."""
    try:
        with socket.create_connection((node.address, node.port), timeout=10) as connection:
            cluster.admin[1].wrap_socket(connection, server_hostname=name).close()
    except ssl.SSLCertVerificationError:
        return False
    return True


def configure_kubeadm(cluster: Cluster, **fields: str) -> None:
    """Set fields of the ClusterConfiguration."""
    stored = cluster.get("configmap", "kubeadm-config", "--namespace=kube-system")
    document = yaml.safe_load(stored["data"]["ClusterConfiguration"]) | fields
    metadata = {"name": "kubeadm-config", "namespace": "kube-system"}
    cluster.apply(stored | {"metadata": metadata, "data": {"ClusterConfiguration": yaml.safe_dump(document)}})


def maintenance(cluster: Cluster) -> ControlPlaneMaintenance:
    return ControlPlaneMaintenance.model_validate(cluster.read(f"{API}/controlplanemaintenances/{SINGLETON}"))


def maintenance_seconds(cluster: Cluster) -> int:
    return 120 + 480 * len(cluster.control_planes)


def await_maintenance(cluster: Cluster) -> Condition:
    return wait_for("the maintenance to end", lambda: maintenance(cluster).end, maintenance_seconds(cluster))

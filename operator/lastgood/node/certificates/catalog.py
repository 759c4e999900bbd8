"""The certificates that kubeadm makes, under its own names, and the program that presents each."""

from typing import NamedTuple

from lastgood.api.components import API_SERVER, CONTROLLER_MANAGER, SCHEDULER
from lastgood.api.node_certificates import CLUSTER_CA, SERVING

ETCD = "etcd"
PKI = "pki"
_ETCD_CA, _FRONT_PROXY_CA = "etcd-ca", "front-proxy-ca"


class Entry(NamedTuple):
    name: str
    file: str
    """Below /etc/kubernetes, in kubeadm's default layout."""
    authority: str = ""
    """Empty for a CA."""
    used_by: str = ""
    flag: str = ""
    """The flag by which that program is given the file."""

    @property
    def is_kubeconfig(self) -> bool:
        return self.file.endswith(".conf")

    @property
    def files(self) -> tuple[str, ...]:
        """Return the files that hold the certificate and its key."""
        return (self.file,) if self.is_kubeconfig else (self.file, self.file.removesuffix(".crt") + ".key")


_SERVER = API_SERVER.name
SERVING_CERTIFICATE = Entry(SERVING, "pki/apiserver.crt", CLUSTER_CA, _SERVER, "tls-cert-file")
ETCD_CLIENT = Entry(
    "apiserver-etcd-client", "pki/apiserver-etcd-client.crt", _ETCD_CA, _SERVER, "etcd-certfile"
)
ETCD_SERVER = Entry("etcd-server", "pki/etcd/server.crt", _ETCD_CA, ETCD)
ETCD_PEER = Entry("etcd-peer", "pki/etcd/peer.crt", _ETCD_CA, ETCD)
ADMIN = Entry("admin.conf", "admin.conf", CLUSTER_CA)
KUBELET = Entry("kubelet.conf", "kubelet.conf", CLUSTER_CA, "kubelet")

AUTHORITIES = (
    Entry(CLUSTER_CA, "pki/ca.crt"),
    Entry(_ETCD_CA, "pki/etcd/ca.crt"),
    Entry(_FRONT_PROXY_CA, "pki/front-proxy-ca.crt"),
)
LEAVES = (
    SERVING_CERTIFICATE,
    ETCD_CLIENT,
    Entry(
        "apiserver-kubelet-client",
        "pki/apiserver-kubelet-client.crt",
        CLUSTER_CA,
        _SERVER,
        "kubelet-client-certificate",
    ),
    Entry(
        "front-proxy-client", "pki/front-proxy-client.crt", _FRONT_PROXY_CA, _SERVER, "proxy-client-cert-file"
    ),
    Entry(
        "controller-manager.conf",
        "controller-manager.conf",
        CLUSTER_CA,
        CONTROLLER_MANAGER.name,
        "kubeconfig",
    ),
    Entry("scheduler.conf", "scheduler.conf", CLUSTER_CA, SCHEDULER.name, "kubeconfig"),
    ADMIN,
    Entry("super-admin.conf", "super-admin.conf", CLUSTER_CA),
    KUBELET,
    ETCD_SERVER,
    ETCD_PEER,
    Entry("etcd-healthcheck-client", "pki/etcd/healthcheck-client.crt", _ETCD_CA),
)

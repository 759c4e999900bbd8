"""What kubeadm would write into kube-apiserver's manifest."""

import posixpath

from lastgood.components.common.kubeadm import (
    SYSTEM_CERTIFICATES,
    ClusterConfiguration,
    ExpectedPod,
    Probe,
    Section,
)
from lastgood.manifest.pod import Manifest

__all__ = ["SYSTEM_CERTIFICATES", "expected_pod"]

_ENDPOINT_ANNOTATION = "kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint"
_PLAIN = {
    "allow-privileged": "true",
    "authorization-mode": "Node,RBAC",
    "enable-admission-plugins": "NodeRestriction",
    "enable-bootstrap-token-auth": "true",
    "kubelet-preferred-address-types": "InternalIP,ExternalIP,Hostname",
    "requestheader-allowed-names": "front-proxy-client",
    "requestheader-extra-headers-prefix": "X-Remote-Extra-",
    "requestheader-group-headers": "X-Remote-Group",
    "requestheader-username-headers": "X-Remote-User",
}
_CERTIFICATES = {
    "client-ca-file": "ca.crt",
    "kubelet-client-certificate": "apiserver-kubelet-client.crt",
    "kubelet-client-key": "apiserver-kubelet-client.key",
    "proxy-client-cert-file": "front-proxy-client.crt",
    "proxy-client-key-file": "front-proxy-client.key",
    "requestheader-client-ca-file": "front-proxy-ca.crt",
    "service-account-key-file": "sa.pub",
    "service-account-signing-key-file": "sa.key",
    "tls-cert-file": "apiserver.crt",
    "tls-private-key-file": "apiserver.key",
}
_LOCAL_ETCD = {
    "etcd-cafile": "etcd/ca.crt",
    "etcd-certfile": "apiserver-etcd-client.crt",
    "etcd-keyfile": "apiserver-etcd-client.key",
}
_EXTERNAL_ETCD = {"etcd-cafile": "caFile", "etcd-certfile": "certFile", "etcd-keyfile": "keyFile"}


def expected_pod(cluster: ClusterConfiguration, running: Manifest) -> ExpectedPod:
    """Return what kubeadm would write on the node where this server runs."""
    section = cluster.section("apiServer")
    address, port = _endpoint(running)
    domain = cluster.part("networking").get("dnsDomain", "cluster.local")
    flags = _PLAIN | cluster.in_certificates_dir(_CERTIFICATES) | _etcd(cluster, address)
    flags |= {
        "advertise-address": address,
        "secure-port": port,
        "service-account-issuer": f"https://kubernetes.default.svc.{domain}",
        "service-cluster-ip-range": cluster.service_subnet,
    }
    if "authorization-config" in section.extra_args:
        del flags["authorization-mode"]
    etcd_folders = map(posixpath.dirname, _external_etcd_files(cluster).values())
    return ExpectedPod(
        flags=section.flags(flags),
        mounts=section.mounts(read_only=[*SYSTEM_CERTIFICATES, cluster.certificates_dir, *etcd_folders]),
        env=section.env,
        requests={"cpu": "250m"},
        probes={"livenessProbe": Probe("/livez", 10, 15, 8), "readinessProbe": Probe("/readyz", 1, 15, 3)},
        node_address=address,
    )


def _endpoint(running: Manifest) -> tuple[str, str]:
    """Return the address and the port that kubeadm was given for this node."""
    from_flags = f"{running.value('advertise-address')}:{running.secure_port}"
    address, _, port = running.annotations.get(_ENDPOINT_ANNOTATION, from_flags).rpartition(":")
    return address.strip("[]"), port


def _etcd(cluster: ClusterConfiguration, address: str) -> dict[str, str]:
    """Return the flags by which the server on the node with this address reaches etcd."""
    etcd = cluster.part("etcd")
    if external := etcd.get("external"):
        return _external_etcd_files(cluster) | {"etcd-servers": ",".join(external["endpoints"])}
    own = Section(etcd.get("local") or {}).extra_args.get("advertise-client-urls")
    loopback = "[::1]" if ":" in address else "127.0.0.1"
    servers = own[-1] if own else f"https://{loopback}:2379"
    return cluster.in_certificates_dir(_LOCAL_ETCD) | {"etcd-servers": servers}


def _external_etcd_files(cluster: ClusterConfiguration) -> dict[str, str]:
    """Return the credentials for an external etcd, by flag."""
    external = cluster.part("etcd").get("external") or {}
    return {flag: external[field] for flag, field in _EXTERNAL_ETCD.items() if external.get(field)}

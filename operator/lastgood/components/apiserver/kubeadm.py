"""What kubeadm would write into kube-apiserver's manifest, by a v1beta3 or v1beta4 configuration."""

import posixpath
from dataclasses import dataclass

from lastgood.api.args import Flags, flag_name
from lastgood.manifest.pod import Json

ENDPOINT_ANNOTATION = "kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint"
REQUESTS = {"cpu": "250m"}
# The path, period, timeout and failure threshold. The startup probe's threshold follows a timeout of its own.
PROBES = {"livenessProbe": ("/livez", 10, 15, 8), "readinessProbe": ("/readyz", 1, 15, 3)}
# kubeadm mounts each of these that exists on the node.
SYSTEM_CERTIFICATES = (
    "/etc/ssl/certs",
    "/etc/pki",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
    "/etc/ca-certificates",
    "/usr/share/ca-certificates",
    "/usr/local/share/ca-certificates",
)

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


@dataclass(frozen=True)
class Kubeadm:
    configuration: Json

    def flags(self, address: str, port: str) -> Flags:
        """Return the flags that kubeadm would write for the node with this address and port."""
        network, extra = self._part("networking"), _arguments(self._part("apiServer"))
        domain = network.get("dnsDomain", "cluster.local")
        flags = _PLAIN | self._in_pki(_CERTIFICATES) | self._etcd(address)
        flags |= {
            "advertise-address": address,
            "secure-port": port,
            "service-account-issuer": f"https://kubernetes.default.svc.{domain}",
            "service-cluster-ip-range": network.get("serviceSubnet", "10.96.0.0/12"),
        }
        if "authorization-config" in extra:
            del flags["authorization-mode"]
        return {name: [value] for name, value in flags.items()} | extra

    @property
    def env(self) -> list[Json]:
        return list(self._part("apiServer").get("extraEnvs") or [])

    @property
    def mounts(self) -> dict[str, tuple[str, bool]]:
        """Return the host path and the read-only setting of each mount, by its path in the container."""
        external = self._part("etcd").get("external") or {}
        etcd = (
            posixpath.dirname(external[field]) for field in _EXTERNAL_ETCD.values() if external.get(field)
        )
        mounts = [(path, path, True) for path in (*SYSTEM_CERTIFICATES, self._pki, *etcd)] + [
            (volume["mountPath"], volume["hostPath"], bool(volume.get("readOnly")))
            for volume in self._part("apiServer").get("extraVolumes") or []
        ]
        return {posixpath.normpath(path): (posixpath.normpath(source), ro) for path, source, ro in mounts}

    @property
    def version(self) -> str:
        return str(self.configuration.get("kubernetesVersion", ""))

    @property
    def _pki(self) -> str:
        return str(self.configuration.get("certificatesDir", "/etc/kubernetes/pki"))

    def _part(self, name: str) -> Json:
        return self.configuration.get(name) or {}

    def _in_pki(self, files: dict[str, str]) -> dict[str, str]:
        return {flag: posixpath.join(self._pki, file) for flag, file in files.items()}

    def _etcd(self, address: str) -> dict[str, str]:
        if external := self._part("etcd").get("external"):
            files = {flag: external[field] for flag, field in _EXTERNAL_ETCD.items() if external.get(field)}
            return files | {"etcd-servers": ",".join(external["endpoints"])}
        own = _arguments(self._part("etcd").get("local") or {}).get("advertise-client-urls")
        loopback = "[::1]" if ":" in address else "127.0.0.1"
        return self._in_pki(_LOCAL_ETCD) | {"etcd-servers": own[-1] if own else f"https://{loopback}:2379"}


def _arguments(component: Json) -> Flags:
    given = component.get("extraArgs") or []
    pairs = given.items() if isinstance(given, dict) else ((each["name"], each["value"]) for each in given)
    flags: Flags = {}
    for name, value in pairs:
        flags.setdefault(flag_name(name), []).append(str(value))
    return flags

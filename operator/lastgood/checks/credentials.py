"""What the checks need on a node that has no API: the credentials of its own clients.

The checks ask as the clients that really use the server, so no CA key and no further RBAC is needed.
A kit holds private keys. It is kept in a 0600 file, and only for the length of a trial.
"""

import base64
import ipaddress
import posixpath
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import StrEnum
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

import yaml
from pydantic import Field, field_validator

from lastgood.api.base import Model
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.lists import items

Read = Callable[[str], bytes | None]

KUBEADM_PROBES = ("/livez", "/readyz")


class Identity(StrEnum):
    """A client of the server, as messages name it. Briefings and journals store these values."""

    ANONYMOUS = "an anonymous client"
    KUBELET = "the kubelet"
    CONTROLLER_MANAGER = "kube-controller-manager"
    SCHEDULER = "kube-scheduler"
    ADMIN = "admin.conf"
    SUPER_ADMIN = "super-admin.conf"
    OLD_TOKEN = "a service account token from before the change"
    FRESH_TOKEN = "a fresh service account token"
    BOOTSTRAP_TOKEN = "a bootstrap token"
    UNKNOWN_TOKEN = "a token that nobody issued"


_KUBECONFIGS = {
    Identity.KUBELET: "kubelet.conf",
    Identity.CONTROLLER_MANAGER: "controller-manager.conf",
    Identity.SCHEDULER: "scheduler.conf",
    Identity.ADMIN: "admin.conf",
    Identity.SUPER_ADMIN: "super-admin.conf",
}


class Credential(Model):
    """A client certificate with its key, in PEM; or a bearer token; or neither."""

    certificate: str = Field(default="", repr=False)
    token: str = Field(default="", repr=False)


class Trust(Model):
    """The name that some client expects in the serving certificate, and the CAs that it accepts."""

    name: str
    authority: str


class Etcd(Model):
    """How the last known good configuration reaches etcd."""

    endpoints: list[str] = Field(default_factory=list)
    authority: str = ""
    credential: Credential = Credential()


class CheckCredentials(Model):
    """Everything that the checks need. What is missing only drops the checks that need it."""

    node_name: str
    namespace: str
    service_account: str
    clients: dict[Identity, Credential] = Field(default_factory=dict, alias="credentials")
    trusts: list[Trust] = Field(default_factory=list)
    probes: list[str] = Field(default_factory=list)
    """The paths that the kubelet asks for, without credentials."""
    balanced: bool = False
    """Whether clients come through an address that is not this node's own."""
    etcd: Etcd = Etcd()

    @field_validator("clients", mode="before")
    @classmethod
    def _of_known_clients(cls, credentials: object) -> object:
        """Return the credentials without those of clients that only another release knows."""
        if not isinstance(credentials, dict):
            return credentials
        return {who: credential for who, credential in credentials.items() if who in set(Identity)}

    @property
    def authority(self) -> str:
        """Every CA that a client of this node accepts."""
        return "\n".join(dict.fromkeys(trust.authority for trust in self.trusts))

    @classmethod
    def gather(
        cls,
        node_name: str,
        namespace: str,
        server: EffectiveConfig,
        read: Read,
        kubernetes_dir: str,
        token: str,
        service_account: str,
        probes: Sequence[str] = KUBEADM_PROBES,
    ) -> Self:
        """Collect a kit for the running `server`. `read` takes a path of the node."""
        configs = {
            who: config
            for who, name in _KUBECONFIGS.items()
            if (config := _kubeconfig(posixpath.join(kubernetes_dir, name), read))
        }
        credentials = {who: c.credential for who, c in configs.items() if c.credential != Credential()}
        if token:
            credentials[Identity.OLD_TOKEN] = Credential(token=token)
        trusts = [config.trust for config in configs.values()]
        own_names = {node_name, server.value("advertise-address"), "localhost", "127.0.0.1", "::1"}
        balanced = any(trust.name not in own_names for trust in trusts)
        pods_trust = _text(read(posixpath.join(kubernetes_dir, "pki/ca.crt")))
        trusts += [Trust(name=name, authority=pods_trust) for name in _names_in_pods(server)]
        return cls(
            node_name=node_name,
            namespace=namespace,
            service_account=service_account,
            clients=credentials,
            trusts=[trust for trust in dict.fromkeys(trusts) if trust.name and trust.authority],
            probes=list(probes),
            balanced=balanced,
            etcd=Etcd(
                endpoints=items(server, "etcd-servers"),
                authority=_text(server.file("etcd-cafile")),
                credential=Credential(
                    certificate=_pair(server.file("etcd-certfile"), server.file("etcd-keyfile"))
                ),
            ),
        )


class _Kubeconfig(NamedTuple):
    credential: Credential
    trust: Trust


def _kubeconfig(path: str, read: Read) -> _Kubeconfig | None:
    """The current context of a kubeconfig; None if there is no such file or it makes no sense."""

    def content(section: dict[str, Any], field: str) -> bytes | None:
        if data := section.get(f"{field}-data"):
            return base64.b64decode(data)
        return read(posixpath.join(posixpath.dirname(path), section[field])) if section.get(field) else None

    def named(kind: str, name: str) -> Any:
        return {entry["name"]: entry[kind] for entry in config[f"{kind}s"]}[name]

    try:
        config = yaml.safe_load(read(path) or b"")
        context = named("context", config.get("current-context") or config["contexts"][0]["name"])
        cluster, user = named("cluster", context["cluster"]), named("user", context["user"])
        certificate = _pair(content(user, "client-certificate"), content(user, "client-key"))
        return _Kubeconfig(
            Credential(certificate=certificate, token="" if certificate else user.get("token", "")),
            Trust(
                name=cluster.get("tls-server-name") or urlsplit(cluster["server"]).hostname or "",
                authority=_text(content(cluster, "certificate-authority")),
            ),
        )
    except (yaml.YAMLError, AttributeError, LookupError, TypeError, ValueError):
        return None


def _names_in_pods(server: EffectiveConfig) -> list[str]:
    names = ["kubernetes.default.svc", server.value("advertise-address")]
    with suppress(ValueError, IndexError):
        names.append(str(ipaddress.ip_network(items(server, "service-cluster-ip-range")[0], strict=False)[1]))
    return names


def _pair(certificate: bytes | None, key: bytes | None) -> str:
    if not certificate or not key:
        return ""
    # The kubelet keeps both in one file.
    return _text(certificate if certificate == key else certificate + b"\n" + key)


def _text(pem: bytes | None) -> str:
    return (pem or b"").decode("ascii", errors="ignore")

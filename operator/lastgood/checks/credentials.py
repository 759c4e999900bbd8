"""The credentials of the node's own API clients, stored so that the checks can run while the API is down.

The checks authenticate as the server's real clients, so they need no CA key and no extra RBAC. The
credentials hold private keys. They are kept in a 0600 file, and only for the length of a trial.
"""

import base64
import posixpath
from enum import StrEnum
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import yaml
from pydantic import Field, field_serializer, field_validator

from lastgood.api.base import Model
from lastgood.checks.declared import PreparedCheck
from lastgood.checks.lease import Election
from lastgood.common.address import Address
from lastgood.manifest.file_reference import ReadFile


class Identity(StrEnum):
    """A client that the checks authenticate as. The value is part of a check's id, so it never changes."""

    ANONYMOUS = "anonymous"
    KUBELET = "kubelet"
    CONTROLLER_MANAGER = "kube-controller-manager"
    SCHEDULER = "kube-scheduler"
    ADMIN = "admin.conf"
    SUPER_ADMIN = "super-admin.conf"
    OLD_TOKEN = "old-token"
    FRESH_TOKEN = "fresh-token"
    BOOTSTRAP_TOKEN = "bootstrap-token"
    UNKNOWN_TOKEN = "unknown-token"

    @property
    def description(self) -> str:
        """Return how messages name this client."""
        return _DESCRIPTIONS.get(self, self.value)


# The keys in briefing.json that differ from the id. Every release reads them, so they never change.
_STORED_KEYS = {
    Identity.ANONYMOUS: "an anonymous client",
    Identity.KUBELET: "the kubelet",
    Identity.OLD_TOKEN: "a service account token from before the change",
    Identity.FRESH_TOKEN: "a fresh service account token",
    Identity.BOOTSTRAP_TOKEN: "a bootstrap token",
    Identity.UNKNOWN_TOKEN: "a token that nobody issued",
}
_STORED_KEYS_SCHEMA: dict[str, Any] = {
    "propertyNames": {"type": "string", "enum": [_STORED_KEYS.get(who, who.value) for who in Identity]}
}
_DESCRIPTIONS = {**_STORED_KEYS}  # to reword a client, override it here
KUBECONFIGS = {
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


class IssuerCheck(Model):
    """An OIDC issuer of the candidate, and what a token must claim to get as far as its signature."""

    url: str
    audience: str
    algorithm: str
    is_rerouted: bool = False
    """Whether the running server has this issuer too, and the candidate reaches it in another way."""


class WebhookRole(StrEnum):
    AUDIT = "audit"
    AUTHENTICATION = "authentication"
    AUTHORIZATION = "authorization"


class WebhookCheck(Model):
    """A webhook that the candidate's flags name."""

    role: WebhookRole
    flag: str
    host: str = ""
    old_host: str = ""
    """Where the running server calls it, if it has such a webhook."""
    is_rerouted: bool = False
    """Whether it is new, or the candidate reaches it in another way."""
    batch_seconds: float = 0
    """How long the server may collect events before it calls the webhook."""


class CheckCredentials(Model):
    """Everything that the checks need. A missing credential skips only the checks that use it."""

    node_name: str
    namespace: str
    service_account: str
    kubernetes_dir: str = "/etc/kubernetes"
    clients: dict[Identity, Credential] = Field(
        default_factory=dict, alias="credentials", json_schema_extra=_STORED_KEYS_SCHEMA
    )
    trusts: list[Trust] = Field(default_factory=list)
    probes: list[str] = Field(default_factory=list)
    """The paths of the kubelet's HTTP probes, which carry no credentials."""
    balanced: bool = False
    """Whether clients connect through an address that is not this node's own, such as a load balancer's."""
    etcd: Etcd = Etcd()
    issuers: list[IssuerCheck] = Field(default_factory=list)
    webhooks: list[WebhookCheck] = Field(default_factory=list)
    admission_settings: list[str] | None = None
    """The settings of the change that can affect admission; None if they are not known."""
    declared: list[PreparedCheck] = Field(default_factory=list)
    """The admin's own checks, with their tokens and client secrets."""
    login_authorities: list[str] = Field(default_factory=list, repr=False)
    """The PEM bundles to verify their token endpoints with."""

    # Only for a component with a leader.
    api: Address | None = None
    """The API server that it works through."""
    election: Election | None = None
    candidate_election: Election | None = None
    image: str = ""
    """lastgood's own, for the pods that are created and never start."""
    scheduler_names: list[str] = Field(default_factory=list)
    """The candidate's profiles."""
    new_scheduler_names: list[str] = Field(default_factory=list)
    """Those among them that the running scheduler lacks."""
    certificate_request: str = ""
    certificate_key: str = Field(default="", repr=False)

    @field_validator("clients", mode="before")
    @classmethod
    def _from_stored_keys(cls, stored: object) -> object:
        """Return the credentials by identity, without those of clients that only another release knows."""
        if not isinstance(stored, dict):
            return stored
        keys = ((who, key) for who in Identity for key in (who, _STORED_KEYS.get(who)))
        return {who: stored[key] for who, key in keys if key in stored}

    @field_serializer("clients")
    def _with_stored_keys(self, clients: dict[Identity, Credential]) -> dict[str, Credential]:
        return {_STORED_KEYS.get(who, who.value): credential for who, credential in clients.items()}

    @property
    def authority(self) -> str:
        """Return one PEM bundle of every CA that a client on this node trusts."""
        return "\n".join(dict.fromkeys(trust.authority for trust in self.trusts))


def with_kubeconfigs(credentials: CheckCredentials, read: ReadFile, token: str) -> CheckCredentials:
    """Return the credentials with those in kubeadm's kubeconfigs, and with the agent's token if one is given.

    `read` takes a path of the node.
    """
    configs = {
        who: config
        for who, name in KUBECONFIGS.items()
        if (config := read_kubeconfig(posixpath.join(credentials.kubernetes_dir, name), read))
    }
    clients = {who: config.credential for who, config in configs.items() if config.credential != Credential()}
    if token:
        clients[Identity.OLD_TOKEN] = Credential(token=token)
    return credentials.changed(clients=clients, trusts=[config.trust for config in configs.values()])


class Kubeconfig(NamedTuple):
    credential: Credential
    trust: Trust
    server: Address | None


def read_kubeconfig(path: str, read: ReadFile) -> Kubeconfig | None:
    """Return the credential and CA of a kubeconfig's current context, or None if it is missing or invalid."""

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
        certificate = pem_pair(content(user, "client-certificate"), content(user, "client-key"))
        url = urlsplit(cluster["server"])
        return Kubeconfig(
            Credential(certificate=certificate, token="" if certificate else user.get("token", "")),
            Trust(
                name=cluster.get("tls-server-name") or url.hostname or "",
                authority=pem_text(content(cluster, "certificate-authority")),
            ),
            Address(url.hostname, url.port or 443) if url.hostname else None,
        )
    except (yaml.YAMLError, AttributeError, LookupError, TypeError, ValueError):
        return None


def pem_pair(certificate: bytes | None, key: bytes | None) -> str:
    """Return a certificate and its key as one PEM text, or an empty string if either is missing."""
    if not certificate or not key:
        return ""
    # The kubelet keeps both in one file.
    return pem_text(certificate if certificate == key else certificate + b"\n" + key)


def pem_text(pem: bytes | None) -> str:
    return (pem or b"").decode("ascii", errors="ignore")

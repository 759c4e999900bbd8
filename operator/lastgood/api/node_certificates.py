"""The part of a node's status that is about its certificates. It holds no key, and no certificate."""

from datetime import datetime
from enum import StrEnum

from pydantic import Field

from lastgood.api.base import Model

CLUSTER_CA = "ca"
SERVING = "apiserver"
LOOPBACK = "apiserver-loopback"


class RenewedBy(StrEnum):
    KUBEADM = "Kubeadm"  # the key of its CA is on the node, so `lastgood certs renew` renews it
    RESTART = "Restart"  # the process makes it when it starts
    KUBELET = "Kubelet"  # the kubelet rotates it
    ADMIN = "Admin"  # it is a CA, or was issued elsewhere


class Use(StrEnum):
    LOADED = "Loaded"
    NOT_LOADED = "NotLoaded"
    RELOADS = "Reloads"  # a client's certificate, which the process reads again by itself
    UNKNOWN = "Unknown"  # the process does not run, or does not answer


class CertificateReport(Model):
    """One certificate of a node."""

    name: str
    """Its name, as in `kubeadm certs check-expiration`."""
    path: str = ""
    """The file on the node. Empty if the certificate exists only in memory."""
    issued: datetime
    """When it was issued."""
    not_after: datetime
    """When it expires."""
    fingerprint: str
    """The SHA-256 digest of the certificate."""
    authority: str = ""
    """The name of the node's CA that signed it. Empty if none did."""
    renewed_by: RenewedBy
    """Who can renew it."""
    used_by: str = ""
    """The program on the node that presents it. Empty if none does."""
    use: Use | None = None
    """Whether that program's running process has this very certificate."""
    loaded_not_after: datetime | None = None
    """When the other one expires that the process has in its place, if that is known."""

    @property
    def first_expiry(self) -> datetime:
        """Return the earlier of the expiry on disk and that in the running process."""
        return min(self.not_after, self.loaded_not_after or self.not_after)


class NodeCertificates(Model):
    """The certificates of all components on a node."""

    items: list[CertificateReport] = Field(default_factory=list)
    """One entry for each certificate that the node has."""
    external_ca: bool = Field(default=False, alias="externalCA")
    """Whether the node lacks the key of the cluster's CA. lastgood then changes no certificate."""
    unreadable: list[str] = Field(default_factory=list)
    """The files that exist, and in which no certificate was found."""
    server_names: list[str] = Field(default_factory=list)
    """The names and addresses in kube-apiserver's serving certificate."""
    client_names: list[str] = Field(default_factory=list)
    """Those by which the node's kubeconfigs reach the API."""

    def find(self, name: str) -> CertificateReport | None:
        return next((each for each in self.items if each.name == name), None)

"""Asks the node's kube-apiserver and etcd which certificates they present, and which they accept."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from cryptography import x509

from lastgood.checks.credentials import Credential
from lastgood.checks.http import PROBE_SECONDS, Connection
from lastgood.common.address import Address
from lastgood.components.common.documents import field_of, parse_file
from lastgood.manifest import command
from lastgood.manifest.file_reference import ReadFile
from lastgood.manifest.pod import Manifest
from lastgood.node.certificates.catalog import ETCD_CLIENT, ETCD_PEER, ETCD_SERVER, SERVING_CERTIFICATE
from lastgood.node.certificates.inventory import Inventory, Stored

# With no name, the server would choose among those of --tls-sni-cert-key by its own address.
_DEFAULT_NAME = "lastgood.invalid"
_LOOPBACK_NAME = "apiserver-loopback-client"
_ETCD_FLAGS = {ETCD_SERVER: "listen-client-urls", ETCD_PEER: "listen-peer-urls"}

SERVED = (SERVING_CERTIFICATE, *_ETCD_FLAGS)


@dataclass(frozen=True)
class Servers:
    node_name: str
    server: Callable[[], Manifest]
    etcd_manifest: str
    read: ReadFile

    def presented(self, stored: Stored, inventory: Inventory) -> x509.Certificate | None:
        """Return what a new connection gets in place of this one of SERVED; None if nothing answers."""
        if stored.entry == SERVING_CERTIFICATE:
            return _handshake(self.server().address, name=_DEFAULT_NAME)
        address, peer = self._etcd_listener(_ETCD_FLAGS[stored.entry]), inventory.found.get(ETCD_PEER.name)
        # Both of etcd's ports take the peer's certificate, and log a warning about a client with none.
        return _handshake(address, credential=peer.credential if peer else "") if address else None

    def loopback(self) -> x509.Certificate | None:
        """Return the certificate that kube-apiserver makes at its start, for its requests to itself."""
        return _handshake(self.server().address, name=_LOOPBACK_NAME)

    def accepts(self, client: Stored) -> bool | None:
        """Return whether the server of this client answers it now, or None if it has none to ask here."""
        server = self.server()
        if client.entry.is_kubeconfig:
            address, path = server.address, "/api"
        elif client.entry == ETCD_CLIENT and (etcd := _first_address(server.value("etcd-servers"))):
            address, path = etcd, "/version"
        else:
            return None
        with Connection(address, Credential(certificate=client.credential)) as connection:
            return connection.request(path, PROBE_SECONDS).ok

    def call_kubelet(self, admin: Stored) -> None:
        """Have kube-apiserver open a new connection to the node's kubelet, whatever comes of it.

        When it finds a new client certificate, it closes all its connections to kubelets, also the one that
        it is opening. Without this call, that would be the next `kubectl logs` or `exec`.
        """
        never_pooled = (("Connection", "Upgrade"), ("Upgrade", "SPDY/3.1"))
        credential = Credential(certificate=admin.credential)
        with Connection(self.server().address, credential, headers=never_pooled) as connection:
            connection.request(f"/api/v1/nodes/{self.node_name}/proxy/healthz", PROBE_SECONDS)

    def _etcd_listener(self, flag: str) -> Address | None:
        containers = field_of(parse_file(self.read(self.etcd_manifest)), "spec", "containers")
        words = field_of(containers[0], "command") if isinstance(containers, list) and containers else None
        flags = command.parse(list(map(str, words[1:]))) if isinstance(words, list) else {}
        return _first_address(",".join(flags.get(flag, [])[-1:]))


def _first_address(urls: str) -> Address | None:
    try:
        url = urlsplit(urls.partition(",")[0])
        return Address(url.hostname, url.port or 443) if url.scheme == "https" and url.hostname else None
    except ValueError:
        return None


def _handshake(address: Address, *, name: str = "", credential: str = "") -> x509.Certificate | None:
    with Connection(address, Credential(certificate=credential), name=name) as connection:
        der = connection.server_certificate(PROBE_SECONDS)
    return x509.load_der_x509_certificate(der) if der else None

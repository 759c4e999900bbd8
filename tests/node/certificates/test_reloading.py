"""Which certificates the real kube-apiserver reads again by itself, and what the node reports of that."""

import select
import socket
import ssl
import threading
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import pytest
from cryptography import x509

from lastgood.api.base import now
from lastgood.api.node_certificates import LOOPBACK, SERVING, Use
from lastgood.node.certificates.inventory import fingerprint_of
from tests.node.certificates.pki_node import PkiNode
from tests.support.api import Api
from tests.support.pki import Authority
from tests.support.process import free_port
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


class Recorder:
    """A TLS server that notes each client's certificate. It passes the stream on to a port, or ends it."""

    def __init__(self, pair, clients_ca, to=None):
        self.seen, self._to, self._open = [], to, []
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=clients_ca)
        self._tls.verify_mode, self._tls.verify_flags = ssl.CERT_REQUIRED, ssl.VERIFY_DEFAULT
        self._tls.load_cert_chain(*pair)
        self._tls.set_alpn_protocols(["h2" if to else "http/1.1"])
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=self._listener.accept()[:1], daemon=True).start()

    def _serve(self, connection):
        with suppress(OSError), connection, self._tls.wrap_socket(connection, server_side=True) as client:
            self.seen.append(fingerprint_of(x509.load_der_x509_certificate(client.getpeercert(True))))
            if self._to:
                with socket.create_connection(("127.0.0.1", self._to)) as server:
                    self._open.append(server)
                    relay(client, server)

    def cut(self):
        for each in self._open:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()


def relay(client, server):
    while True:
        for source in select.select([client, server], [], [])[0]:
            if not (data := source.recv(1 << 20)):
                return
            (server if source is client else client).sendall(data)


def start(cluster, node, port, more=None, version=None):
    pki = node.etc / "pki"
    (clients := cluster.folder / "clients.crt").write_bytes(
        cluster.ca.cert.read_bytes() + (pki / "ca.crt").read_bytes()
    )
    flags = {"tls-cert-file": f"{pki}/apiserver.crt", "tls-private-key-file": f"{pki}/apiserver.key"}
    server = cluster.server(
        flags | {"client-ca-file": str(clients)} | (more or {}), port=port, wait=False, version=version
    )
    server.api = Api(server.address, pki / "ca.crt", cluster.admin)
    server.wait_ready()
    return server


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def node(tmp_path, port):
    node = PkiNode(tmp_path / "node", port)
    node.set_names("127.0.0.1")
    return node


def test_the_server_uses_all_four_of_its_new_certificates_with_no_restart(cluster, node, port, request):
    pki, pair = node.etc / "pki", cluster.ca.server("neighbour")
    neighbours = {
        "apiserver-etcd-client": (etcd := Recorder(pair, pki / "etcd/ca.crt", to=cluster.etcd.port)),
        "apiserver-kubelet-client": (kubelet := Recorder(pair, pki / "ca.crt")),
        "front-proxy-client": (extension := Recorder(pair, pki / "front-proxy-ca.crt")),
    }
    for each in neighbours.values():
        request.addfinalizer(each.close)
    flags = {
        "etcd-servers": f"https://127.0.0.1:{etcd.port}",
        "etcd-cafile": str(cluster.ca.cert),
        "etcd-certfile": f"{pki}/apiserver-etcd-client.crt",
        "etcd-keyfile": f"{pki}/apiserver-etcd-client.key",
        "kubelet-client-certificate": f"{pki}/apiserver-kubelet-client.crt",
        "kubelet-client-key": f"{pki}/apiserver-kubelet-client.key",
        "proxy-client-cert-file": f"{pki}/front-proxy-client.crt",
        "proxy-client-key-file": f"{pki}/front-proxy-client.key",
        "kubelet-preferred-address-types": "InternalIP",
        "disable-admission-plugins": "ServiceAccount",
    }
    api = start(cluster, node, port, flags).api
    call_neighbours = neighbours_in(api, kubelet.port, extension.port)

    def presents_what_is_on_disk():
        call_neighbours()
        report = node.reporter.report()
        return all(each.seen[-1:] == [report.find(name).fingerprint] for name, each in neighbours.items())

    eventually(presents_what_is_on_disk, "the first certificates are presented")
    before = node.reporter.report()
    node.renew()
    etcd.cut()
    eventually(presents_what_is_on_disk, "the new certificates are presented", seconds=120)
    after = node.reporter.report()
    assert (after.find(SERVING).use, after.find(SERVING) != before.find(SERVING)) == (Use.LOADED, True)
    assert after.find(LOOPBACK) == before.find(LOOPBACK)


def neighbours_in(api, kubelet_port, extension_port):
    """Create what leads the server to both, and return a function that makes it call them."""
    status = {
        "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": kubelet_port}},
    }
    api.create("/api/v1/nodes", {"metadata": {"name": "n"}, "status": status})
    pod = {"nodeName": "n", "containers": [{"name": "c", "image": "i"}]}
    api.create("/api/v1/namespaces/default/pods", {"metadata": {"name": "p"}, "spec": pod})
    service = {"type": "ExternalName", "externalName": "localhost"}
    api.create("/api/v1/namespaces/default/services", {"metadata": {"name": "s"}, "spec": service})
    extension = {
        "group": "example.com",
        "version": "v1",
        "groupPriorityMinimum": 1,
        "versionPriority": 1,
        "service": {"namespace": "default", "name": "s", "port": extension_port},
        "insecureSkipTLSVerify": True,
    }
    services = "/apis/apiregistration.k8s.io/v1/apiservices"
    api.create(services, {"metadata": {"name": "v1.example.com"}, "spec": extension})
    return lambda: api.request("GET", "/api/v1/namespaces/default/pods/p/log")


@pytest.mark.parametrize(("version", "years"), [("1.30.3", 1), (None, 3)])
def test_the_loopback_certificate_is_reported(cluster, node, port, version, years):
    start(cluster, node, port, version=version)
    left = node.reporter.report().find(LOOPBACK).not_after - now()
    assert abs(left - timedelta(365 * years)) < timedelta(2)


def test_a_new_kubeconfig_counts_as_refused_only_if_the_server_accepts_the_old_one(cluster, node, port):
    start(cluster, node, port)
    stranger = Authority(cluster.folder, "stranger").client("stranger-client", "system:kube-scheduler")
    old = node.renewer.inventory().found["scheduler.conf"]
    new = replace(old, credential=stranger.cert.read_text() + stranger.key.read_text())
    assert (node.renewer.servers.accepts(old), node.renewer.servers.accepts(new)) == (True, False)
    assert node.renewer._is_refused(old, new)
    assert not node.renewer._is_refused(new, new)

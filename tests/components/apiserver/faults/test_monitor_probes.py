"""What the monitor asks of a real server beside the checks: availability, free CPU, the end of a drain."""

import os
import signal
import ssl
from functools import partial
from types import SimpleNamespace

import pytest

from lastgood.api.node import Availability
from lastgood.checks import capacity
from lastgood.components.apiserver import server_log
from lastgood.components.apiserver.probe import APIServerProbe
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.host import tcp
from lastgood.host.clock import Clock
from lastgood.manifest.pod import Manifest
from lastgood.node.trial.availability import ProbingMeter
from tests.components.apiserver.faults.rig import NODE, address
from tests.manifest.samples import KUBEADM
from tests.support.waiting import eventually, throughout
from tools.binaries import OLDEST


def test_the_meter_counts_the_time_without_a_server_and_no_other(shared):
    server, meter = shared.rig.launch({}, wait=True), ProbingMeter()
    manifest = SimpleNamespace(address=address(server))  # a manifest never gives a loopback address
    meter.start(
        partial(APIServerProbe(lambda: shared.credentials, Clock()).answers_clients, manifest), Availability()
    )
    try:
        throughout(lambda: meter.reading.unavailable_seconds == 0, "the server answers", 1)
        server.kill()
        eventually(lambda: meter.reading.unavailable_seconds >= 1, "the outage is counted")
    finally:
        meter.stop()


def test_free_cpu_is_what_the_nodes_running_pods_leave(shared):
    api, pods = shared.running.api, "/api/v1/namespaces/kube-system/pods"
    node = api.get(f"/api/v1/nodes/{NODE}") | {"status": {"allocatable": {"cpu": "2"}}}
    assert api.request("PUT", f"/api/v1/nodes/{NODE}/status", node).status == 200
    for name, node_name, cpu in (("here", NODE, "250m"), ("also", NODE, "1"), ("elsewhere", "cp2", "1")):
        container = {"name": "web", "image": "web", "resources": {"requests": {"cpu": cpu}}}
        api.create(
            pods, {"metadata": {"name": name}, "spec": {"nodeName": node_name, "containers": [container]}}
        )
    try:
        eventually(
            lambda: capacity.ask_free_millis(shared.address, shared.credentials) == 750, "both pods count"
        )
        assert capacity.ask_free_millis(shared.address, shared.credentials.changed(clients={})) == 0
    finally:
        api.request("DELETE", f"{pods}?gracePeriodSeconds=0")


@pytest.mark.parametrize("version", [None, OLDEST])
def test_a_server_says_that_it_has_drained_only_after_its_last_request(shared, version):
    server = shared.rig.launch({"logging-format": "json"} if version else {}, version=version, wait=True)
    manifest = Manifest.parse(KUBEADM, KUBE_APISERVER)
    body = b'{"spec": {"token": "any"}}'
    head = (
        "POST /apis/authentication.k8s.io/v1/tokenreviews HTTP/1.1\r\nHost: server\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n"
    )
    tls = ssl.create_default_context(cafile=shared.rig.ca.cert)
    tls.check_hostname = False
    tls.load_cert_chain(shared.rig.admin.cert, shared.rig.admin.key)

    def has_drained():
        return server_log.has_drained(manifest, server.log().splitlines())

    # As on any server in use, some write has started the quota plugin.
    server.api.create("/api/v1/namespaces/default/configmaps?dryRun=All", {"metadata": {"name": "any"}})
    with tls.wrap_socket(tcp.connect(address(server), 60)) as slow:
        slow.sendall(head.encode())
        assert slow.recv(4096).startswith(b"HTTP/1.1 100 ")  # its handler waits for the body
        os.kill(server.pid, signal.SIGTERM)
        eventually(lambda: not tcp.is_open(address(server)), "it has closed its port")
        throughout(lambda: not has_drained(), "a request is in flight", 2)
        slow.sendall(body)
        assert slow.recv(4096).startswith(b"HTTP/1.1 201 ")
    eventually(has_drained, "it says so")
    for flag, value in (("audit-log-mode", "batch"), ("audit-webhook-config-file", "/etc/lastgood/audit")):
        buffering = manifest.copy()
        buffering.set_flags({flag: [value]})
        assert not server_log.has_drained(buffering, server.log().splitlines())

"""A reserved port, against the real kernel and the real programs."""

import socket
from contextlib import ExitStack

import pytest

from lastgood.host import sockets
from lastgood.host.ports import reserved_port
from tests.support.cluster import Cluster, arguments
from tests.support.process import Process, free_port
from tools import binaries

SOCKETS = 200  # of each kind: among 14,000 ports, so many would all but surely collide if none were held


def test_a_reserved_port_goes_to_no_other_check_and_to_no_listener_that_wants_any_port():
    with ExitStack() as held:
        reserved = [held.enter_context(reserved_port()) for _ in range(SOCKETS)]
        listeners = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(SOCKETS)]

        assert len({*reserved, *(each.getsockname()[1] for each in listeners)}) == 2 * SOCKETS


@pytest.mark.parametrize("program", ["kube-controller-manager", "kube-scheduler"])
@pytest.mark.parametrize("flags", [{}, {"permit-port-sharing": "true"}], ids=["plain", "port-sharing"])
def test_an_elected_component_listens_on_a_reserved_port(tmp_path, program, flags):
    cluster = Cluster(tmp_path)  # only for its PKI: no etcd and no server runs
    kubeconfig = cluster.kubeconfig(f"127.0.0.1:{free_port()}", cluster.admin)
    with reserved_port() as port:
        own = {"kubeconfig": str(kubeconfig), "bind-address": "127.0.0.1", "secure-port": str(port)}
        process = Process([str(binaries.path(program)), *arguments(own | flags)], tmp_path / "log")
        assert not sockets.is_listening(sockets.LOOPBACK_V4, port)
        process.spawn()
        try:
            process.wait_until(lambda: sockets.is_listening(sockets.LOOPBACK_V4, port), "it listens")
        finally:
            process.kill()


def test_kube_apiserver_serves_on_a_reserved_port(tmp_path):
    with Cluster(tmp_path) as cluster, reserved_port() as port:
        cluster.server(port=port)

        assert sockets.is_listening(sockets.LOOPBACK_V4, port)

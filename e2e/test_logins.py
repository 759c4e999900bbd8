"""OIDC logins on a real node, with an issuer of the test's own and no declared check."""

import socket
import ssl
from http.client import HTTPSConnection

import pytest

from e2e.risks import entries, risks
from tests.support.issuer import Issuer

pytestmark = pytest.mark.faults


def own_address_towards(host):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect((host, 6443))  # this only picks a route, and sends nothing
        return probe.getsockname()[0]


def log_in(cluster, token):
    tls = ssl.create_default_context(cadata=cluster.node.read("/etc/kubernetes/pki/ca.crt"))
    connection = HTTPSConnection(cluster.admin[0], context=tls, timeout=10)
    try:
        connection.request("GET", "/api", headers={"Authorization": f"Bearer {token}"})
        return connection.getresponse().status
    finally:
        connection.close()


def test_a_user_keeps_logging_in_until_the_admin_accepts_a_lock_out(one_node, tmp_path):
    with Issuer(tmp_path, own_address_towards(one_node.node.address)) as issuer:

        def spec(accepted=(), **flags):
            args = {"issuer-url": issuer.url, "client-id": "k8s", "ca-file": "/etc/lastgood/ca.crt"}
            args |= {name.replace("_", "-"): value for name, value in flags.items()}
            return {
                "args": {f"oidc-{name}": value for name, value in args.items()},
                "files": {"ca.crt": {"content": issuer.ca.cert.read_text()}},
                "acceptRisks": list(accepted),
                "rollout": {"soakSeconds": 1},
            }

        token = issuer.token("pat", "k8s")
        assert not one_node.roll_out(spec()).warnings
        assert log_in(one_node, token) == 200
        server = one_node.node.server()

        issuer.is_up = False
        assert risks(one_node.stall(spec() | {"forceRedeploymentReason": "restart"})) == ["issuer-down"]
        issuer.is_up = True
        assert risks(one_node.stall(spec(username_prefix="sso:"))) == ["login-changed"]
        assert (one_node.node.server(), log_in(one_node, token)) == (server, 200)

        assert risks(one_node.stall(spec(ca_file="/etc/kubernetes/pki/ca.crt"))) == ["issuer-unreachable"]
        # The server has restarted, and so has counted no login yet.
        wrong_audience = one_node.stall(spec(client_id="other"))
        assert (risks(wrong_audience), log_in(one_node, token)) == (["login-changed"], 200)

        one_node.roll_out(spec(entries(wrong_audience), client_id="other"))
        assert log_in(one_node, token) == 401

        one_node.roll_out({"acceptRisks": entries(one_node.stall({}))})

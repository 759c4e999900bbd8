"""OIDC logins on a real node, with an issuer of the test's own and no declared check."""

import ssl
from http.client import HTTPSConnection

import pytest

from e2e.risks import empty_the_spec, entries, risks
from testbed import QUICKEST, condition, wait_for
from testbed.registry import address_towards
from tests.support.issuer import Issuer

pytestmark = pytest.mark.faults


@pytest.fixture
def issuer(one_node, tmp_path):
    with Issuer(tmp_path, address_towards(one_node.node)) as running:
        yield running


def spec(issuer, accepted=(), **flags):
    args = {"issuer-url": issuer.url, "client-id": "k8s", "ca-file": "/etc/lastgood/ca.crt"}
    args |= {name.replace("_", "-"): value for name, value in flags.items()}
    return {
        "args": {f"oidc-{name}": value for name, value in args.items()},
        "files": {"ca.crt": {"content": issuer.ca.cert.read_text()}},
        "acceptRisks": list(accepted),
        "rollout": QUICKEST,
    }


def log_in(cluster, issuer):
    tls = ssl.create_default_context(cadata=cluster.node.read("/etc/kubernetes/pki/ca.crt"))
    connection = HTTPSConnection(cluster.admin[0], context=tls, timeout=10)
    try:
        connection.request("GET", "/api", headers={"Authorization": f"Bearer {issuer.token('pat', 'k8s')}"})
        return connection.getresponse().status
    finally:
        connection.close()


@pytest.mark.core
def test_a_user_keeps_logging_in_until_the_admin_accepts_a_lock_out(one_node, issuer):
    assert not one_node.roll_out(spec(issuer)).warnings
    assert log_in(one_node, issuer) == 200
    server = one_node.node.server()

    issuer.is_up = False
    assert risks(one_node.stall(spec(issuer) | {"forceRedeploymentReason": "restart"})) == ["issuer-down"]
    assert log_in(one_node, issuer) == 200
    # The refused restart is tried again once the issuer is back, so it is withdrawn first.
    one_node.roll_out(spec(issuer))
    issuer.is_up = True

    assert risks(one_node.stall(spec(issuer, username_prefix="sso:"))) == ["login-changed"]
    wrong_audience = one_node.stall(spec(issuer, client_id="other"))
    assert risks(wrong_audience) == ["login-changed"]
    assert (one_node.node.server(), log_in(one_node, issuer)) == (server, 200)

    one_node.roll_out(spec(issuer, entries(wrong_audience), client_id="other"))
    assert log_in(one_node, issuer) == 401
    empty_the_spec(one_node)


def test_a_restart_waits_for_the_issuer_and_a_wrong_ca_falls_back(one_node, issuer):
    one_node.roll_out(spec(issuer))
    assert log_in(one_node, issuer) == 200

    issuer.is_up = False
    assert risks(one_node.stall(spec(issuer) | {"forceRedeploymentReason": "restart"})) == ["issuer-down"]
    server = one_node.node.server()
    issuer.is_up = True
    wait_for(
        "the restart to go ahead", lambda: condition(one_node.config().status, "Ready").status == "True", 240
    )
    assert one_node.node.server() != server

    assert risks(one_node.stall(spec(issuer, ca_file="/etc/kubernetes/pki/ca.crt"))) == ["issuer-unreachable"]
    # The server has restarted, and so has counted no login yet.
    assert risks(one_node.stall(spec(issuer, client_id="other"))) == ["login-changed"]
    assert log_in(one_node, issuer) == 200
    empty_the_spec(one_node)


def test_a_new_issuer_that_cannot_be_reached_is_only_warned_of(one_node, issuer):
    [warning] = one_node.roll_out(spec(issuer, issuer_url="https://127.0.0.1:9")).warnings
    assert warning.reason == "IssuerUnreachable"
    assert "connection refused" in warning.message

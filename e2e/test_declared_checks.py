"""A declared check stops a harm that nothing else sees."""

import secrets

import pytest

from e2e.risks import entries, why_stalled
from testbed import NAMESPACE
from testbed.node import STORE

pytestmark = pytest.mark.faults


def test_dropping_a_static_token_falls_back_until_the_risk_is_accepted(one_node):
    token = secrets.token_hex(16)
    metadata = {"name": "probe", "namespace": NAMESPACE, "labels": {"lastgood.dev/checks": "true"}}
    data = {"token": token, "file": f"{token},robot,1\n"}
    one_node.apply({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data})
    checks = [
        {
            "name": name,
            "as": {"tokenSecretKeyRef": {"name": secret, "key": "token"}},
            "request": {"path": "/api"},
            "expect": {"status": 200, "user": "robot"},
        }
        for name, secret in (("static-token", "probe"), ("no-secret", "absent"))
    ]
    with_tokens = {
        "args": {"token-auth-file": "/etc/lastgood/tokens.csv"},
        "files": {"tokens.csv": {"secretKeyRef": {"name": "probe", "key": "file"}}},
    }

    [node] = one_node.roll_out(with_tokens | {"checks": checks}).node_statuses
    [not_run] = (each for each in node.last_trial.checks_not_run if "declared" in each)
    assert 'the Secret "absent" is not in namespace' in not_run

    status = one_node.stall({"checks": checks})
    reason, message = why_stalled(status)
    assert reason == "OperandFailedFallback"
    assert '"static-token" got 401, and expects 200' in message
    assert token not in one_node.kubectl("get", "lastgood,events", "-A", "--output=json")
    assert token not in one_node.node.read(f"{STORE}/journal.json")

    one_node.roll_out({"checks": checks, "acceptRisks": entries(status)})
    assert not any("token-auth-file" in flag for flag in one_node.node.server_args())

"""A server that is ready, but loses its audit events in silence."""

import json

import pytest

from e2e.risks import entries, risks, why_stalled

pytestmark = pytest.mark.faults

POLICY = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "Metadata"}]}
CLOSED_PORT = {
    "current-context": "a",
    "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
    "clusters": [{"name": "a", "cluster": {"server": "https://127.0.0.1:9/audit"}}],
    "users": [{"name": "a", "user": {}}],
}


def auditing(args):
    files = {"policy": {"content": json.dumps(POLICY)}, "sink": {"content": json.dumps(CLOSED_PORT)}}
    return {"args": {"audit-policy-file": "/etc/lastgood/policy", **args}, "files": files}


def test_an_audit_webhook_that_is_down_falls_back_and_once_accepted_only_warns(one_node):
    spec = auditing({"audit-webhook-config-file": "/etc/lastgood/sink"})
    status = one_node.stall(spec)
    assert "the audit webhook of --audit-webhook-config-file" in why_stalled(status)[1]
    assert risks(status) == ["backend-unreachable"]

    status = one_node.roll_out(spec | {"acceptRisks": entries(status)})
    assert [warning.reason for warning in status.warnings] == ["BackendUnreachable"]


def test_an_audit_log_on_a_full_disk_falls_back(one_node):
    status = one_node.stall(auditing({"audit-log-path": "/dev/full"}))
    assert "audit events cannot be written to --audit-log-path" in why_stalled(status)[1]
    assert risks(status) == ["server-errors"]

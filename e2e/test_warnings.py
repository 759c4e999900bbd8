"""Warnings, and the causes of failures that only a real kubelet and kernel can bring about."""

import pytest

from e2e.risks import why_stalled
from testbed import QUICK

pytestmark = pytest.mark.faults

POLICY = "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Metadata}]\n"


def test_an_audit_log_that_stays_in_the_container_is_warned_of_until_it_is_mounted(one_node):
    spec = {
        "args": {
            "audit-policy-file": "/etc/lastgood/audit.yaml",
            "audit-log-path": "/var/log/lost/audit.log",
        },
        "files": {"audit.yaml": {"content": POLICY}},
        "rollout": QUICK,
    }
    assert [warning.reason for warning in one_node.roll_out(spec).warnings] == ["AuditLogNotOnNode"]
    mounted = spec | {"hostMounts": [{"path": "/var/log/lost", "readOnly": False}]}
    assert one_node.roll_out(mounted).warnings == []


def test_a_failure_names_the_memory_limit_or_the_file_that_is_not_mounted(one_node):
    _, message = why_stalled(one_node.stall({"resources": {"limits": {"memory": "100Mi"}}, "rollout": QUICK}))
    assert "It ran out of memory, with a limit of 100Mi" in message

    path = "/etc/kubernetes/tracing.yaml"
    one_node.node.write(path, "apiVersion: apiserver.config.k8s.io/v1beta1\nkind: TracingConfiguration\n")
    _, message = why_stalled(one_node.stall({"args": {"tracing-config-file": path}}))
    assert f"{path}, named by --tracing-config-file, is on the node, but is not mounted" in message

"""Changes that people reported, and the warning or the cause of failure that each must get.

Each test links to its report. The right results are model-labelled.
"""

import json

import pytest

from e2e.risks import risks, why_stalled
from testbed import QUICK, QUICKEST

pytestmark = pytest.mark.faults

POLICY = {"content": "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Metadata}]\n"}
CLUSTER_INFO = "/api/v1/namespaces/kube-public/configmaps/cluster-info"


def warnings(status):
    return {warning.reason: warning.message for warning in status.warnings}


@pytest.mark.core
def test_an_audit_log_that_stays_in_the_container_is_warned_of_until_it_is_mounted(one_node):
    """https://github.com/Azure/acs-engine/pull/3335"""
    log = "/var/log/unmounted/audit.log"
    spec = {
        "args": {"audit-policy-file": "/etc/lastgood/audit.yaml", "audit-log-path": log},
        "files": {"audit.yaml": POLICY},
        "rollout": QUICKEST,
    }
    [(reason, message)] = warnings(one_node.roll_out(spec)).items()
    assert reason == "AuditLogNotOnNode"
    assert log in message
    assert "spec.hostMounts" in message
    assert not one_node.node.exists(log)
    assert reason in {event["reason"] for event in one_node.events()}

    mounted = spec | {"hostMounts": [{"path": "/var/log/unmounted", "readOnly": False}]}
    assert warnings(one_node.roll_out(mounted)) == {}
    assert one_node.node.exists(log)


def test_hiding_cluster_info_from_anonymous_clients_is_warned_of(one_node):
    """https://github.com/kubernetes/kubeadm/issues/1105"""
    authentication = {
        "apiVersion": "apiserver.config.k8s.io/v1beta1",
        "kind": "AuthenticationConfiguration",
        "anonymous": {
            "enabled": True,
            "conditions": [{"path": p} for p in ("/livez", "/readyz", "/healthz")],
        },
    }
    spec = {
        "args": {"authentication-config": "/etc/lastgood/authn.yaml"},
        "files": {"authn.yaml": {"content": json.dumps(authentication)}},
        "rollout": QUICKEST,
    }
    [(reason, message)] = warnings(one_node.roll_out(spec)).items()
    assert reason == "JoinNeedsClusterInfo"
    assert f"{CLUSTER_INFO}, which kubeadm join by token needs" in message


def test_a_memory_limit_that_is_too_low_is_named(one_node):
    """https://github.com/zalando-incubator/kubernetes-on-aws/pull/238"""
    _, message = why_stalled(one_node.stall({"resources": {"limits": {"memory": "100Mi"}}}))
    assert "It ran out of memory, with a limit of 100Mi" in message


def test_a_blocking_audit_webhook_that_is_down_is_named(one_node):
    """https://github.com/kubernetes/kubernetes/issues/88045"""
    sink = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "s", "cluster": {"server": "https://127.0.0.1:9/audit"}}],
        "users": [{"name": "u", "user": {}}],
        "contexts": [{"name": "c", "context": {"cluster": "s", "user": "u"}}],
        "current-context": "c",
    }
    spec = {
        "args": {
            "audit-policy-file": "/etc/lastgood/audit.yaml",
            "audit-webhook-config-file": "/etc/lastgood/sink.yaml",
            "audit-webhook-mode": "blocking",
        },
        "files": {"audit.yaml": POLICY, "sink.yaml": {"content": json.dumps(sink)}},
        "rollout": QUICK | {"startupTimeoutSeconds": 20},
    }
    _, message = why_stalled(one_node.stall(spec))
    assert "the audit webhook" in message
    assert "--audit-webhook-mode=blocking" in message


def test_a_file_that_is_on_the_node_but_not_mounted_is_named(one_node):
    """https://github.com/kubernetes/kubernetes/issues/116758"""
    path = "/etc/kubernetes/tracing.yaml"
    one_node.node.write(path, "apiVersion: apiserver.config.k8s.io/v1beta1\nkind: TracingConfiguration\n")
    reason, message = why_stalled(one_node.stall({"args": {"tracing-config-file": path}}))
    assert reason == "PreflightFailed"
    assert f"{path}, named by --tracing-config-file, is on the node, but is not mounted" in message
    assert "spec.files" in message
    assert "spec.hostMounts" in message


def test_a_second_ip_family_goes_through_with_what_else_must_change(one_node):
    """https://kubernetes.io/docs/tasks/network/reconfigure-default-service-ip-ranges/"""
    one_node.spoiled = True
    spec = {"args": {"service-cluster-ip-range": "10.96.0.0/16,fd00:10:96::/112"}}
    [(reason, message)] = warnings(one_node.roll_out(spec)).items()
    assert reason == "DualStackIncomplete"
    assert "kube-controller-manager" in message
    assert risks(one_node.stall({})) == ["service-cluster-ip-range"]

"""Reinstalling, and the chart's other values. test_walkthrough.py has the first install."""

import pytest

from testbed import NAMESPACE, condition, wait_for
from tools.binaries import HELM_3

pytestmark = pytest.mark.rollouts


def test_helm_3_and_4_uninstall_and_reinstall_without_a_restart_or_a_loss(one_node):
    revision = one_node.roll_out({"args": {"profiling": False}}).latest_available_revision
    servers, uid = one_node.servers(), one_node.config().metadata.uid

    for helm in (HELM_3, None):
        one_node.uninstall(helm)
        one_node.install(helm=helm)
        # A new generation, so that it is the new operator that answers.
        status = one_node.roll_out({"args": {"profiling": False}, "revisionHistoryLimit": 7 if helm else 8})

        assert status.latest_available_revision == revision
        assert one_node.config().metadata.uid == uid
        assert one_node.servers() == servers


def test_coverage_alone_needs_no_agent_and_no_privilege(one_node):
    one_node.uninstall()
    one_node.kubectl("delete", "discoverycoverage", "cluster")
    one_node.kubectl(
        "label", "namespace", NAMESPACE, "pod-security.kubernetes.io/enforce=restricted", "--overwrite"
    )
    try:
        one_node.install({"rollout": {"enabled": False}})
        servers = wait_for("the coverage", lambda: [s for s in one_node.coverage().servers if s.ready])
    finally:
        one_node.kubectl("label", "namespace", NAMESPACE, "pod-security.kubernetes.io/enforce-")

    assert [server.address for server in servers] == [f"{one_node.node.address}:6443"]
    assert one_node.get("daemonsets", "-n", NAMESPACE)["items"] == []


def test_other_ports_and_narrow_host_paths_work(one_node):
    ports = {"standIn": 7444, "preflight": 7445, "operatorHealth": 7446, "agentHealth": 7447}
    readable = ["/etc/kubernetes", "/var/lib/kubelet/pki"]
    one_node.install({"ports": ports, "agent": {"readableHostPaths": readable}})

    one_node.configure({"args": {"profiling": False}, "rollout": {"standIn": "Always"}})

    wait_for(
        "a stand-in on its port", lambda: one_node.node.processes(".*kube-apiserver .*--secure-port=7444.*")
    )
    assert condition(one_node.settle(), "Ready").status == "True"

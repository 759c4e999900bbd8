"""spec.files with folders, on a control plane that turns rootless, and what the agent sees of the node."""

import pytest
import yaml

from e2e.kubeadm import IMPATIENT, await_drift, await_overlay, edit_by_hand
from lastgood.api.node import DriftState
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.manifest.pod import Manifest
from testbed import QUICK, wait_for
from testbed.node import LIVE_MANIFEST

pytestmark = pytest.mark.kubeadm

USER = 995
FINDINGS = """
from pathlib import Path
from lastgood.common.environment import read_environment
from lastgood.components.apiserver.component import APIServer
from lastgood.host.files import HostFiles
from lastgood.node.agent.restartability import restart_risks
from lastgood.node.layout import NodeLayout
from lastgood.node.store.revisions import RevisionStore

store = RevisionStore(read_environment(NodeLayout), APIServer.program)
live = store.live()
for risk in restart_risks(HostFiles(Path("/host")), APIServer.inputs, live, store.files_of(live)):
    print(risk.message)
"""


def audited(level):
    policy = yaml.safe_dump({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": level}]})
    return {
        "args": {"audit-policy-file": "/etc/lastgood/audit/policy.yaml", "audit-log-path": "-"},
        "files": {"audit/policy.yaml": {"content": policy}},
        "rollout": QUICK,
    }


def rootless(manifest):
    """As kubeadm's RootlessControlPlane writes it."""
    pod = yaml.safe_load(manifest)
    pod["spec"]["securityContext"] |= {"runAsUser": USER, "runAsGroup": USER, "supplementalGroups": [990]}
    capabilities = {"drop": ["ALL"], "add": ["NET_BIND_SERVICE"]}
    pod["spec"]["containers"][0]["securityContext"] = {"capabilities": capabilities}
    return yaml.safe_dump(pod)


def test_the_agent_sees_a_file_that_is_gone_or_in_memory_and_nothing_else(one_node):
    def findings():
        agent = ("exec", "--namespace=lastgood-system", "daemonset/lastgood-agent", "--")
        return one_node.kubectl(*agent, "python", "-c", FINDINGS)

    node, key = one_node.node, "/etc/kubernetes/pki/front-proxy-client.key"
    assert findings().strip() == ""

    node.run("mv", key, "/run/moved.key")
    try:
        assert f"--proxy-client-key-file needs {key}, which does not exist" in findings()
        node.sh('touch "$1" && mount --bind /run/moved.key "$1"', key)
        assert f"--proxy-client-key-file needs {key}, which is in memory" in findings()
    finally:
        node.sh('umount "$1"; mv /run/moved.key "$1"', key)
    assert findings().strip() == ""


def test_a_server_that_turns_rootless_reads_its_files_and_nobody_else_on_the_node_can(one_node):
    node, one_node.spoiled = one_node.node, True
    one_node.install(IMPATIENT)
    one_node.roll_out(audited("None"))

    node.sh('cd /etc/kubernetes/pki && chown "$1" apiserver*.key front-proxy-client.key sa.*', str(USER))
    edit_by_hand(node, rootless)
    wait_for("the rootless server", node.server_ready)
    await_drift(one_node, DriftState.ADOPTED)
    await_overlay(one_node)
    one_node.roll_out(audited("Metadata"))

    assert node.run("stat", "--format=%u", f"/proc/{node.server().pid}").strip() == str(USER)
    policy = Manifest.parse(node.read(LIVE_MANIFEST).encode(), KUBE_APISERVER).node_path(
        "/etc/lastgood/audit/policy.yaml"
    )
    assert "Metadata" in node.read(policy)
    assert "Permission denied" in node.sh('setpriv --reuid=1234 cat "$1" 2>&1', policy, check=False)

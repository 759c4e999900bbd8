"""Nodes that come and go, etcd restores, and Helm."""

import shutil

import pytest
import yaml

from e2e.kubeadm import await_overlay, example, give_keys, join_again, leave
from e2e.trials import await_step, leftovers
from lastgood.api.node import Outcome, Step
from testbed import NAMESPACE, PROJECT, QUICK, condition, wait_for
from testbed.node import MANIFESTS, STORE

pytestmark = pytest.mark.kubeadm

ETCD = "[^ ]*etcd .*"


def with_file(content):
    return {"files": {"note": {"content": content}}, "rollout": QUICK}


def test_a_helm_upgrade_in_mid_trial_is_harmless_and_an_uninstall_leaves_only_the_server(one_node, tmp_path):
    node = one_node.node
    chart = shutil.copytree(PROJECT / "charts/lastgood", tmp_path / "chart")
    definition = next((chart / "definitions").glob("*apiserverconfigs*"))
    crd = yaml.safe_load(definition.read_text())
    schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    schema["properties"]["spec"]["properties"]["later"] = {
        "type": "string",
        "description": "From a later release.",
    }
    definition.write_text(yaml.safe_dump(crd))
    (agent,) = node.processes(".*lastgood.controllers.agent")

    one_node.configure(with_file("kept") | {"rollout": {"soakSeconds": 25}})
    await_step(node, Step.JUDGE)
    one_node.helm(
        "upgrade",
        "lastgood",
        chart,
        f"--namespace={NAMESPACE}",
        "--reuse-values",
        "--set=ports.agentHealth=7447",
    )
    wait_for("a new agent", lambda: set(node.processes(".*lastgood.controllers.agent")) - {agent})
    assert node.trial_pods()
    server = node.server()

    assert condition(one_node.settle(), "Ready").status == "True"
    assert one_node.server_node(node).status.trial.outcome is Outcome.PROMOTED
    assert "From a later release." in one_node.kubectl("explain", "apiserverconfig.spec.later")

    one_node.uninstall()
    wait_for("the pods to go", lambda: not one_node.get("pods", "-n", NAMESPACE)["items"])
    assert (node.server(), node.server_file("/etc/lastgood/note"), leftovers(one_node)) == (
        server,
        "kept",
        [],
    )
    policies = "validatingadmissionpolicies,validatingadmissionpolicybindings"
    assert "lastgood" not in one_node.kubectl("get", policies, "--output=name")
    objects = one_node.get("lastgood")["items"] + one_node.get("namespaces,nodes")["items"]
    assert [item["metadata"]["name"] for item in objects if item["metadata"].get("finalizers")] == []


def with_etcd_stopped(cluster, script):
    """Run a script while etcd is stopped. Then reboot, so that no server keeps a cache of the old data."""
    node = cluster.node
    node.run("mv", f"{MANIFESTS}/etcd.yaml", "/root")
    wait_for("etcd to stop", lambda: not node.processes(ETCD))
    node.sh(script)
    node.run("mv", "/root/etcd.yaml", MANIFESTS)
    wait_for("etcd to start", lambda: node.processes(ETCD))
    node.reboot()
    wait_for("the server", node.server_ready, 180)


def test_neither_an_etcd_restore_nor_a_reinstall_reuses_a_number_or_rolls_a_node_back(one_node):
    node, one_node.spoiled = one_node.node, True
    older = one_node.roll_out(with_file("older")).latest_available_revision
    # etcd recovers from a copy made while it stands still as it does from a power cut.
    (etcd,) = node.processes(ETCD)
    node.sh('kill -STOP "$1"; cp -a /var/lib/etcd /root/etcd; kill -CONT "$1"', str(etcd.pid))
    one_node.roll_out(with_file("newer"))

    with_etcd_stopped(one_node, "rm -r /var/lib/etcd/member && cp -a /root/etcd/member /var/lib/etcd")

    wait_for("the stall", lambda: condition(one_node.config().status, "Stalled").reason == "NodesAhead", 180)
    assert one_node.config().spec.files["note"].content == "older"
    assert node.server_file("/etc/lastgood/note") == "newer"
    server = node.server()
    assert one_node.roll_out(with_file("newer")).latest_available_revision == older + 2

    one_node.uninstall()
    one_node.kubectl("delete", "--filename", PROJECT / "crds")
    one_node.install()
    assert one_node.roll_out(with_file("newer")).latest_available_revision == older + 3
    assert node.server() == server


def test_a_node_leaves_in_mid_rollout_and_joins_again_under_its_name_with_encryption_on(
    three_nodes, tmp_path
):
    cluster, three_nodes.spoiled = three_nodes, True
    first, _, last = cluster.control_planes
    give_keys(cluster, tmp_path)

    def step(name):
        return example(f"encryption/{name}") | {"rollout": QUICK | {"standIn": "Never"}}

    cluster.roll_out(step("1-add-key.yaml"))
    cluster.configure(step("2-write-with-key.yaml"))
    await_step(first, Step.JUDGE)
    leave(cluster, last)
    status = cluster.settle()
    assert (condition(status, "Ready").status, len(status.node_statuses)) == ("True", 2)
    cluster.kubectl("create", "secret", "generic", "kept", "--from-literal=a=b")

    join_again(last, first)

    wait_for("the third node", lambda: len(cluster.config().status.node_statuses) == 3)
    await_overlay(cluster)
    assert {entry.current_revision for entry in cluster.config().status.node_statuses} == {
        status.latest_available_revision
    }
    assert "secretbox" in last.server_file("/etc/lastgood/encryption.yaml")
    assert last.server_ready()
    assert "encryption" not in last.read(f"{STORE}/base.yaml")

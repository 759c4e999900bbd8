"""The guards on three control planes, where each controller manager talks to its own node's server."""

import json
import sys

import pytest

from lastgood.kube.guards import BINDINGS, NAMESPACE_GUARD
from testbed import QUICK, run, wait_for

pytestmark = pytest.mark.coverage

QUICKLY = {"rollout": QUICK}


def leader(cluster):
    lease = cluster.read("/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-controller-manager")
    return lease["spec"]["holderIdentity"]


def leads(cluster, node):
    """Return whether this node's controller manager leads. If not, kill those on the other nodes."""
    holder = leader(cluster).partition("_")[0]
    for other in cluster.control_planes:
        if holder != node.name and other != node:
            for process in other.processes(r"\S*kube-controller-manager .*"):
                other.kill(process)
    return holder == node.name


def kubectl_at(node, *words):
    own_server = ["--kubeconfig=/etc/kubernetes/admin.conf", f"--server=https://{node.address}:6443"]
    return node.run("kubectl", *own_server, *words)


def namespaces(cluster):
    return {item["metadata"]["name"]: item for item in cluster.read("/api/v1/namespaces")["items"]}


def test_a_namespace_is_held_while_it_has_objects_that_the_leaders_server_lacks(three_nodes):
    cluster = three_nodes
    wait_for("earlier guards to lift", cluster.guards_are_down)
    lacking = wait_for(
        "a leader",
        lambda: next((n for n in cluster.control_planes if leader(cluster).startswith(f"{n.name}_")), None),
    )
    full = next(node for node in cluster.control_planes if node != lacking)

    override = {"nodeSelector": {"kubernetes.io/hostname": lacking.name}}
    override["args"] = {"runtime-config": "batch/v1/cronjobs=false"}
    cluster.roll_out(QUICKLY | {"nodeOverrides": [override]})

    raised = cluster.read(BINDINGS.path(NAMESPACE_GUARD))["metadata"]["creationTimestamp"]
    assert raised < f"{cluster.server_node(lacking).status.trial.start_time:%Y-%m-%dT%H:%M:%SZ}"
    # Made only now: a revision that drops a type with objects is taken back.
    for name in ("held", "empty"):
        cluster.kubectl("create", "namespace", name)
    kubectl_at(
        full, "create", "cronjob", "hidden", "--namespace=held", "--image=none", "--schedule=0 0 29 2 *"
    )
    probe = run(
        sys.executable,
        "-m",
        "lastgood.cli",
        "probe",
        "cj",
        "hidden",
        "--namespace=held",
        "--output=json",
        env=cluster.env,
    )
    assert [each["server"] for each in json.loads(probe) if not each["true"]] == [lacking.name]

    wait_for("the leader to be on the server without CronJobs", lambda: leads(cluster, lacking), every=5)
    misled = leader(cluster)
    cluster.kubectl("delete", "namespace", "held", "empty", "--wait=false")

    wait_for("the empty namespace to finish", lambda: "empty" not in namespaces(cluster))
    logs = ["logs", "--namespace=kube-system", f"kube-controller-manager-{lacking.name}"]
    wait_for("the refusal to finish the other", lambda: 'held\\" is forbidden' in cluster.kubectl(*logs))
    conditions = {each["type"]: each for each in namespaces(cluster)["held"]["status"]["conditions"]}
    assert conditions["HeldByLastgood"]["reason"] == "ObjectsRemain"
    assert "hidden" in kubectl_at(full, "get", "cronjobs", "--namespace=held")

    cluster.roll_out(QUICKLY)

    wait_for("the namespace to finish", lambda: "held" not in namespaces(cluster))
    assert cluster.get("cronjobs", "--all-namespaces")["items"] == []
    wait_for("the guards to lift", cluster.guards_are_down)
    assert leader(cluster) != misled

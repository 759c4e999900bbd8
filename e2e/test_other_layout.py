"""A node that is set up as kubespray would: its flags, etcd outside the cluster, another port and folder."""

import pytest
import yaml

from e2e.trials import bad
from testbed import Shape, condition, wait_for
from testbed.node import MANIFESTS, STORE
from testbed.traffic import traffic

pytestmark = pytest.mark.kubeadm

FOLDER = "/etc/kubelet.d"
MANIFEST = f"{FOLDER}/kube-apiserver.manifest"
ETCD_CERTIFICATES = "/etc/ssl/etcd/ssl"
KUBESPRAY_FLAGS = {
    "anonymous-auth": "True",
    "apiserver-count": "1",
    "bind-address": "::",
    "enable-aggregator-routing": "False",
    "endpoint-reconciler-type": "lease",
    "event-ttl": "1h0m0s",
    "kubelet-preferred-address-types": "InternalDNS,InternalIP,Hostname,ExternalDNS,ExternalIP",
    "profiling": "False",
    "request-timeout": "1m0s",
    "service-node-port-range": "30000-32767",
    "storage-backend": "etcd3",
}


def take_etcd_from_the_kubelet(node):
    etcd = yaml.safe_load(node.read(f"{MANIFESTS}/etcd.yaml"))["spec"]["containers"][0]
    node.run("rm", f"{MANIFESTS}/etcd.yaml")
    wait_for("etcd to stop", lambda: not node.processes("[^ ]*etcd .*"))
    mounts = [
        f"--mount=type=bind,src={mount['mountPath']},dst={mount['mountPath']},options=rbind:rw"
        for mount in etcd["volumeMounts"]
    ]
    words = ["ctr", "--namespace=k8s.io", "run", "--detach", "--null-io", "--net-host", *mounts]
    node.run(*words, etcd["image"], "external-etcd", *etcd["command"])
    node.sh(
        'cd /etc/kubernetes/pki; install -D -t "$1" etcd/ca.crt apiserver-etcd-client.*',
        ETCD_CERTIFICATES,
    )


def manifest_by_kubeadm(node):
    documents = {each["kind"]: each for each in yaml.safe_load_all(node.read("/kind/kubeadm.conf")) if each}
    node.write(
        "/root/old.yaml", yaml.safe_dump_all(documents[f"{k}Configuration"] for k in ("Init", "Cluster"))
    )
    migrated = node.run("kubeadm", "config", "migrate", "--old-config=/root/old.yaml")
    init, whole = yaml.safe_load_all(migrated)
    whole["apiServer"]["extraArgs"] = [{"name": k, "value": v} for k, v in KUBESPRAY_FLAGS.items()]
    whole["etcd"] = {
        "external": {
            # The first member is down.
            "endpoints": [f"https://{node.address}:2", f"https://{node.address}:2379"],
            "caFile": f"{ETCD_CERTIFICATES}/ca.crt",
            "certFile": f"{ETCD_CERTIFICATES}/apiserver-etcd-client.crt",
            "keyFile": f"{ETCD_CERTIFICATES}/apiserver-etcd-client.key",
        }
    }
    node.write("/root/new.yaml", yaml.safe_dump_all([init, whole]))
    phase = ["init", "phase", "control-plane", "apiserver", "--config=/root/new.yaml", "--dry-run"]
    node.run("env", "KUBEADM_INIT_DRYRUN_DIR=/root/written", "kubeadm", *phase)
    return node.read("/root/written/kube-apiserver.yaml")


def move_the_manifests(node, manifest):
    node.run("cp", "-a", MANIFESTS, FOLDER)
    node.run("rm", f"{FOLDER}/kube-apiserver.yaml")
    node.write(MANIFEST, manifest)
    node.run("sed", "-i", f"s#{MANIFESTS}#{FOLDER}#", "/var/lib/kubelet/config.yaml")
    node.restart_kubelet()
    node.sh('rm "$1"/*', MANIFESTS)


@pytest.mark.fresh
@pytest.mark.shape(Shape(port=8443))
def test_changes_go_through_and_fall_back_with_no_failed_request(cluster):
    node, cluster.spoiled = cluster.node, True
    take_etcd_from_the_kubelet(node)
    wait_for("the server to find etcd again", node.server_ready)
    old = node.server()
    move_the_manifests(node, manifest_by_kubeadm(node))
    wait_for("the new server", lambda: node.successor_ready(old), 180)
    server, flags, before = node.server(), node.server_args(), sorted(node.ls(FOLDER))

    cluster.install_chart({})
    wait_for("the fix to be named", lambda: "agent.manifest" in cluster.server_node(node).status.hold)
    cluster.install({"agent": {"manifest": MANIFEST}})
    cluster.roll_out({})
    assert node.server() == server

    with traffic(cluster) as clients:
        good = cluster.roll_out(
            {"args": {"v": 1}, "rollout": {"standIn": "Always"}}
        ).latest_available_revision
        status = cluster.stall(bad(standIn="Always"))
    assert clients.record.problems() == []
    assert f"fell back to last-known-good revision {good}" in condition(status, "Stalled").message
    assert node.server_args() == [*flags, "--v=1"]

    node.run("sh", f"{STORE}/restore", str(good - 1))
    wait_for("the hold", lambda: "restored by hand" in cluster.server_node(node).status.hold, 180)
    assert node.server_args() == flags
    assert sorted(node.ls(FOLDER)) == before
    assert node.ls(MANIFESTS) == []

"""Every command. Only the rotation restarts a server."""

import base64
import json
import subprocess
import sys

import pytest
import yaml

from testbed import Shape, wait_for
from testbed.node import LIVE_MANIFEST, STORE

pytestmark = pytest.mark.cli

COMMAND = [sys.executable, "-m", "lastgood.cli"]
TOKEN = "only-on-the-node-5f3a9c"
# The server quotes a kind that it does not know.
BROKEN_SECRET = f"apiVersion: apiserver.config.k8s.io/v1\nkind: {TOKEN}\n"


def config(**spec):
    head = {"apiVersion": "lastgood.dev/v1alpha1", "kind": "APIServerConfig", "metadata": {"name": "cluster"}}
    return yaml.safe_dump(head | {"spec": spec})


def lastgood(cluster, *words, stdin="", exits=0):
    done = subprocess.run(
        [*COMMAND, *words], input=stdin, env=cluster.env, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == exits, done.stdout + done.stderr
    assert TOKEN not in done.stdout + done.stderr
    return done.stdout


def left_by_checks(node):
    return node.trial_pods() + (node.ls(f"{STORE}/checks") if node.exists(f"{STORE}/checks") else [])


def test_import_says_what_differs_from_kubeadm_and_applying_it_restarts_nothing(one_node):
    cluster, servers = one_node, one_node.servers()
    assert yaml.safe_load(lastgood(cluster, "import"))["spec"] == {}

    # The manifest then differs from kubeadm's as if by a hand edit, with no restart to wait for.
    def tell_kubeadm(configuration):
        patch = json.dumps({"data": {"ClusterConfiguration": yaml.safe_dump(configuration)}})
        cluster.kubectl("patch", "configmap/kubeadm-config", "-nkube-system", f"--patch={patch}")

    usual = yaml.safe_load(
        cluster.get("configmap/kubeadm-config", "-nkube-system")["data"]["ClusterConfiguration"]
    )
    other = {
        "extraArgs": [
            {"name": "profiling", "value": "false"},
            {"name": "allow-privileged", "value": "false"},
        ],
        "extraVolumes": [{"name": "ca-certs", "hostPath": "/other", "mountPath": "/etc/ssl/certs"}],
    }
    tell_kubeadm(usual | {"apiServer": other})
    try:
        imported = lastgood(cluster, "import")
    finally:
        tell_kubeadm(usual)

    spec = yaml.safe_load(imported)["spec"]
    assert spec == {
        "args": {"allow-privileged": "true"},
        "removeArgs": ["profiling"],
        "hostMounts": [{"path": "/etc/ssl/certs", "readOnly": True}],
    }
    assert "nothing restarts" in lastgood(cluster, "diff", "-f", "-", stdin=imported)
    cluster.roll_out(spec)
    assert cluster.servers() == servers


def test_diff_and_check_ask_the_node_and_change_nothing(one_node):
    cluster, node, servers = one_node, one_node.node, one_node.servers()
    node.write("/root/broken.yaml", BROKEN_SECRET)
    large = {"large.txt": {"content": "a line\n" * 100_000}}
    broken = config(
        args={"encryption-provider-config": "/etc/lastgood/keys.yaml"},
        files={"keys.yaml": {"hostPath": "/root/broken.yaml"}},
    )

    changes = lastgood(cluster, "diff", "-f", "-", stdin=broken, exits=4)
    assert "--encryption-provider-config=" in changes
    assert "file keys.yaml added (secret)" in changes
    assert f"Restarts: {node.name}." in changes

    assert "Passed" in lastgood(cluster, "check", "-f", "-", stdin=config(args={"v": 2}, files=large))
    assert "unknown flag: --foo" in lastgood(
        cluster, "check", "-f", "-", stdin=config(args={"foo": 1}), exits=3
    )
    assert "[redacted]" in lastgood(cluster, "check", "-f", "-", stdin=broken, exits=3)
    assert left_by_checks(node) == []
    assert cluster.servers() == servers
    assert cluster.config().spec.args == {}


def test_check_starts_another_image_and_names_one_that_cannot_be_pulled(one_node):
    cluster, node = one_node, one_node.node
    running = yaml.safe_load(node.read(LIVE_MANIFEST))["spec"]["containers"][0]["image"]
    # Nothing listens on the node's port 1, so only an image that is there already can start.
    present, absent = "127.0.0.1:1/kube-apiserver:present", "127.0.0.1:1/kube-apiserver:absent"
    node.run("ctr", "--namespace=k8s.io", "images", "tag", "--force", running, present)

    assert f"{present} accepts" in lastgood(cluster, "check", "--image", present)
    assert f"the image {absent} cannot be pulled" in lastgood(cluster, "check", "--image", absent, exits=3)
    wait_for("the check that was cut to clean up", lambda: not left_by_checks(node), 20)


def test_a_failed_spec_is_paused_resumed_read_retried_and_undone(one_node):
    cluster, servers = one_node, one_node.servers()
    good = cluster.config().status.latest_available_revision

    lastgood(cluster, "pause")
    cluster.configure({"args": {"foo": "bar"}})
    assert "Paused" in lastgood(cluster, "status", "--watch", exits=4)
    assert "unknown flag: --foo" in lastgood(cluster, "resume", "--watch", exits=3)
    assert "unknown flag: --foo" in lastgood(cluster, "logs", str(good + 1))
    assert "--foo=bar" in lastgood(cluster, "diff", str(good), str(good + 1), exits=4)
    lastgood(cluster, "retry", "--watch", exits=3)
    lastgood(cluster, "undo", "--watch")

    states = [entry["state"] for entry in json.loads(lastgood(cluster, "history", "-o", "json"))]
    assert states[-3:] == ["Failed", "Failed", "Complete"]
    assert json.loads(lastgood(cluster, "status", "-o", "json"))["nodes"][0]["current"]["number"] == good + 3
    assert cluster.servers() == servers


def in_etcd(node, key):
    pki, body = "/etc/kubernetes/pki/etcd", json.dumps({"key": base64.b64encode(key.encode()).decode()})
    answer = node.run(
        *("curl", "-fsS", "--noproxy", "*", "--cacert", f"{pki}/ca.crt", "--data", body),
        *("--cert", f"{pki}/healthcheck-client.crt", "--key", f"{pki}/healthcheck-client.key"),
        "https://127.0.0.1:2379/v3/kv/range",
    )
    return base64.b64decode(json.loads(answer)["kvs"][0]["value"])


@pytest.mark.parametrize("nodes", [pytest.param(n, marks=pytest.mark.shape(Shape(n))) for n in (1, 3)])
def test_encryption_is_turned_on_by_a_rotation_that_is_interrupted_once(cluster, nodes):
    node, cluster.spoiled = cluster.control_planes[nodes - 1], True
    cluster.kubectl("create", "secret", "generic", "old", "--from-literal=word=in-plain-text")
    assert b"in-plain-text" in in_etcd(node, "/registry/secrets/default/old")

    words = [*COMMAND, "rotate-encryption-key"]
    with subprocess.Popen(words, env=cluster.env, stdout=subprocess.PIPE, text=True) as first:
        assert any(line.startswith("Step 2") for line in first.stdout)
        first.kill()
    said = lastgood(cluster, "rotate-encryption-key")

    assert said.startswith("Resuming")
    assert in_etcd(node, "/registry/secrets/default/old").startswith(b"k8s:enc:secretbox:v1:key-")
    assert base64.b64decode(cluster.get("secret/old")["data"]["word"]) == b"in-plain-text"
    (entry,) = yaml.safe_load(node.server_file("/etc/lastgood/encryption.yaml"))["resources"]
    (provider,) = entry["providers"]
    everything = cluster.kubectl("get", "lastgood,secrets,configmaps,events", "-A", "-o=json")
    assert provider["secretbox"]["keys"][0]["secret"] not in everything + said
    assert cluster.config().spec.accept_risks == []

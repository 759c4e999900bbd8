"""Real `kubeadm upgrade`, by the commands of docs/upgrades.md."""

import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from e2e.kubeadm import await_drift, await_overlay, documented, example, give_keys
from lastgood.api.node import DriftState
from testbed import QUICK, Shape, run, wait_for
from testbed.node import LIVE_MANIFEST
from testbed.shell import CommandFailed
from testbed.upgrade import NEW, bring_new_version

pytestmark = [pytest.mark.kubeadm, pytest.mark.fresh, pytest.mark.shape(Shape(version="1.33.4"))]

UNATTENDED = " --yes --ignore-preflight-errors=all --etcd-upgrade=false --certificate-renewal=false"
REMOVED_GATE = "ElasticIndexedJob"  # 1.33 is the last to know it
PATIENCE = {"drift": {"readySeconds": 15, "rollbackSeconds": 100}}


def audited(more=None, **args):
    spec, more = example("audit-logging.yaml"), more or {"args": {}, "files": {}}
    return spec | {
        "args": spec["args"] | more["args"] | args,
        "files": spec["files"] | more["files"],
        "rollout": QUICK,
    }


def upgrade(node, *, patches, check=True):
    command = documented("upgrades.md", r"kubeadm upgrade apply \S+ --patches")
    command = command if patches else command.partition(" --patches")[0]
    return node.run("env", f"VERSION={NEW}", "sh", "-c", command + UNATTENDED, check=check, timeout=600)


def image(node):
    return yaml.safe_load(node.read(LIVE_MANIFEST))["spec"]["containers"][0]["image"]


def assert_the_new_base_stays(cluster, more=None):
    cluster.stall(audited(more, foo="bar"))
    assert cluster.read("/version")["gitVersion"] == NEW
    spec = audited(more)
    del spec["args"]["audit-log-maxage"]
    cluster.roll_out(spec)
    flags = [word.partition("=")[0] for word in cluster.node.server_args()]
    assert ("--audit-log-path" in flags, "--audit-log-maxage" in flags) == (True, False)
    assert cluster.read("/version")["gitVersion"] == NEW


def test_with_patches_no_server_runs_without_audit_and_encryption_and_without_them_it_recovers(
    cluster, tmp_path
):
    node, cluster.spoiled = cluster.node, True
    cluster.install(PATIENCE)
    give_keys(cluster, tmp_path)
    encryption = example("encryption/2-write-with-key.yaml")
    cluster.roll_out(audited(example("encryption/1-add-key.yaml")))
    cluster.roll_out(audited(encryption))
    cluster.kubectl("create", "secret", "generic", "kept", "--from-literal=a=b")
    bring_new_version(node)

    commands = set()
    with ThreadPoolExecutor(1) as thread:
        upgrading = thread.submit(upgrade, node, patches=True)
        while not upgrading.done():
            commands |= set(
                node.sh("pgrep -ax kube-apiserver | grep -e --secure-port; sleep 0.3").splitlines()
            )
    upgrading.result()
    upgraded = node.server()

    assert len(commands) >= 2
    assert all("--audit-log-path=" in line and "--encryption-provider-config=" in line for line in commands)
    assert any(NEW in change for change in await_drift(cluster, DriftState.ADOPTED).changes)
    await_overlay(cluster)
    assert node.server() == upgraded
    assert_the_new_base_stays(cluster, encryption)

    # The same once more with the patches forgotten. This server cannot read the Secret, and never gets ready.
    upgrade(node, patches=False, check=False)
    wait_for("the repair", lambda: "under the overlay" in cluster.server_node(node).status.drift.message, 300)
    await_overlay(cluster)
    assert cluster.get("secret", "kept")["data"] == {"a": "Yg=="}
    assert any(word.startswith("--encryption-provider-config=") for word in node.server_args())
    assert image(node).endswith(NEW)


def test_a_check_names_what_the_new_version_lacks_and_without_patches_the_overlay_returns(cluster):
    node, cluster.spoiled = cluster.node, True
    cluster.install(PATIENCE)
    bring_new_version(node)
    new_image = shlex.quote(f"{image(node).rpartition(':')[0]}:{NEW}")
    check = f"IMAGE={new_image}; {documented('upgrades.md', 'check --image')} 2>&1"

    cluster.roll_out(audited(**{"feature-gates": f"{REMOVED_GATE}=true"}))
    server = node.server()
    with pytest.raises(CommandFailed, match=f"unrecognized feature gate: {REMOVED_GATE}"):
        run("sh", "-c", check, env=cluster.env)
    assert node.server() == server
    cluster.roll_out(audited())
    run("sh", "-c", check, env=cluster.env)

    assert "SUCCESS" in upgrade(node, patches=False)
    assert "removed --audit-log-path" in await_drift(cluster, DriftState.ADOPTED).changes
    await_overlay(cluster)
    assert "--audit-log-maxage=30" in node.server_args()
    assert_the_new_base_stays(cluster)

"""Upgrades of Kubernetes through lastgood, with real binaries, by the commands of docs/upgrades.md."""

import json
import re

import pytest

from e2e.kubeadm import (
    await_drift,
    documented,
    edit_by_hand,
    example,
    give_keys,
    join_again,
    leave,
    with_flag,
)
from e2e.terminal import typed
from e2e.test_upgrades import PATIENCE, REMOVED_GATE, audited
from lastgood.api.node import DriftState, Step
from testbed import Shape, condition, wait_for
from testbed.cluster import QUICKEST, SHORT_SOAK
from testbed.node import STORE
from testbed.traffic import traffic
from testbed.upgrade import (
    NEW,
    OLD,
    await_outcome,
    bring_new_version,
    desired_version,
    kubeadm_path,
    processes,
    request_version,
    running_versions,
    upgrade_seconds,
)

pytestmark = [pytest.mark.versions, pytest.mark.fresh]

ONE_NODE = pytest.mark.shape(Shape(version=OLD[1:]))
THREE_NODES = pytest.mark.shape(Shape(control_planes=3, version=OLD[1:]))
EMULATING = {(NEW, "1.33")}
UP, BACK, FINALIZE = r'lastgood upgrade "', "upgrade --rollback", "upgrade --finalize"
ONLY_IN_NEW = "resource.k8s.io"


def lastgood(cluster, pattern, more="", code=0):
    """Run the documented command that matches, and return its output."""
    command = f"{documented('upgrades.md', pattern)} {more}"
    return typed(cluster, command, code, upgrade_seconds(cluster), VERSION=NEW)


def on_node(cluster, node, pattern, more=""):
    """Run a documented command of kubeadm, which the status must list too."""
    command = documented("upgrades.md", pattern).replace('"$VERSION"', NEW)
    assert any(command in step.commands for step in desired_version(cluster).status.remaining_steps)
    return node.run("sh", "-c", f"{command} {more}", timeout=600)


def prepare(cluster, *, new_version=True):
    cluster.spoiled = True
    cluster.install(PATIENCE)
    for node in cluster.control_planes if new_version else []:
        bring_new_version(node)


def groups(cluster):
    return {each["name"] for each in cluster.read("/apis")["groups"]}


def await_judging(cluster, node):
    """Wait until a new server on this node is being judged, and return its process."""

    def judged():
        trial = json.loads(node.read(f"{STORE}/journal.json")).get("trial") or {}
        is_judged = trial.get("version") and trial["step"] == Step.JUDGE
        return node.server() if is_judged else None

    return wait_for(f"a new server on {node.name}", judged, upgrade_seconds(cluster), every=0.5)


@pytest.mark.parametrize("nodes", [pytest.param(1, marks=ONE_NODE), pytest.param(3, marks=THREE_NODES)])
def test_an_encrypting_and_auditing_cluster_goes_up_back_up_again_and_is_finalized(
    cluster, components, tmp_path, nodes
):
    prepare(cluster)
    give_keys(cluster, tmp_path)
    cluster.roll_out(audited(example("encryption/1-add-key.yaml")))
    spec = audited(example("encryption/2-write-with-key.yaml"))
    cluster.roll_out(spec)
    cluster.roll_out(spec | {"rollout": SHORT_SOAK})
    components[1].roll_out({})  # the controller manager has no config
    old_groups = groups(cluster)

    with traffic(cluster) as clients:
        assert "undoes it until you finalize it" in lastgood(cluster, UP)
        assert (running_versions(cluster), groups(cluster)) == (EMULATING, old_groups)
        assert f"the upgrade to {NEW} is not finalized" in typed(cluster, "lastgood eject --yes", 3)
        cluster.kubectl("create", "secret", "generic", "meanwhile", "--from-literal=a=b")
        components[1].roll_out({"args": {"v": 1}})
        assert running_versions(cluster) == EMULATING

        for node in cluster.control_planes:
            node.sh('mv "$1" "$1.away"', path := kubeadm_path(node))
        lastgood(cluster, BACK)
        assert running_versions(cluster) == {(OLD, "")}
        assert cluster.get("secret", "meanwhile")["data"] == {"a": "Yg=="}
        for node in cluster.control_planes:
            node.sh('mv "$1.away" "$1"', path)

        lastgood(cluster, UP)
        assert "add --yes" in lastgood(cluster, FINALIZE, code=1)
        assert running_versions(cluster) == EMULATING
        said = lastgood(cluster, FINALIZE, "--yes")
    assert clients.record.problems() == []

    assert running_versions(cluster) == {(NEW, "")}
    assert groups(cluster) - old_groups == {ONLY_IN_NEW}
    assert ("outage of about a minute" in said) == (nodes == 1)
    for node in cluster.control_planes:
        flags = {word.partition("=")[0] for word in node.server_args()}
        assert flags >= {"--audit-log-path", "--encryption-provider-config"}
        assert "--v=1" in components[1].args(node)

    assert "no way back" in lastgood(cluster, BACK, code=3)
    request_version(cluster, {"version": OLD})
    assert await_outcome(cluster).reason == "AlreadyFinalized"
    request_version(cluster, {"version": NEW})
    assert await_outcome(cluster).reason == "UpToDate"

    wait_for("the guards to be lifted", cluster.guards_are_down, 300)  # that restarts a controller manager
    before = wait_for("every instance to run", lambda: all((found := processes(cluster)).values()) and found)
    first, *others = cluster.control_planes
    unattended = "--ignore-preflight-errors=all"  # kind's nodes fail the check of the kernel
    assert "SUCCESS" in on_node(cluster, first, r"upgrade apply \S+ --skip-phases", f"--yes {unattended}")
    for node in others:
        on_node(cluster, node, "upgrade node --skip-phases", unattended)
    on_node(cluster, first, "certs renew")
    assert processes(cluster) == before

    if nodes == 1:
        on_node(cluster, first, "phase control-plane")
        assert "etcd:3.6" in first.read("/etc/kubernetes/manifests/etcd.yaml")
        wait_for("the new server", first.server_ready)
        assert cluster.get("secret", "meanwhile")["data"] == {"a": "Yg=="}


@pytest.mark.shape(Shape(version=OLD[1:], port=7443))
def test_what_would_fail_is_refused_with_nothing_restarted_and_what_is_the_admins_survives(cluster):
    node = cluster.node
    prepare(cluster, new_version=False)
    edit_by_hand(node, with_flag("--event-ttl=2h"))
    await_drift(cluster, DriftState.ADOPTED)
    cluster.roll_out(audited(**{"feature-gates": f"{REMOVED_GATE}=true"}))
    wait_for("the guards to be lifted", cluster.guards_are_down, 300)
    before = wait_for("every instance to run", lambda: all((found := processes(cluster)).values()) and found)

    assert f"its kubeadm is {OLD}. Install kubeadm {NEW}" in lastgood(cluster, UP, code=3)
    bring_new_version(node)
    assert re.search("removed --event-ttl.*base-differs:", lastgood(cluster, UP, code=3))
    patch = [{"op": "add", "path": "/spec/containers/0/command/-", "value": "--event-ttl=2h"}]
    node.write(f"{STORE}/patches/kube-apiserver+json.json", json.dumps(patch))
    assert f"Remove the feature gate {REMOVED_GATE} from the APIServerConfig" in lastgood(cluster, UP, code=3)
    request_version(cluster, {"version": "v1.35.0"})
    assert await_outcome(cluster).reason == "VersionSkew"
    assert processes(cluster) == before

    cluster.roll_out(audited(**{"feature-gates": "PodLogsQuerySplitStreams=true"}))
    assert "alpha feature gates on (PodLogsQuerySplitStreams)" in lastgood(cluster, UP, code=3)
    assert running_versions(cluster) == {(OLD, "")}
    lastgood(cluster, UP, "--finalize --yes")
    assert running_versions(cluster) == {(NEW, "")}
    assert {"--event-ttl=2h", "--secure-port=7443", f"--advertise-address={node.address}"} <= {
        *node.server_args()
    }


@ONE_NODE
def test_an_upgrade_outlasts_reboots_and_kubeadm_and_a_failed_finalizing_keeps_the_new_binary(cluster):
    node = cluster.node
    prepare(cluster)
    cluster.roll_out({"rollout": {"soakSeconds": 5}})

    lastgood(cluster, UP, "--no-watch", code=4)
    await_judging(cluster, node)
    node.reboot()
    wait_for(
        "the upgrade to rest",
        lambda: condition(desired_version(cluster).status, "Ready").reason == "Emulating",
        900,
    )
    assert running_versions(cluster) == EMULATING

    node.reboot()
    wait_for("the instances to return", lambda: node.server_ready() and all(processes(cluster).values()))
    assert running_versions(cluster) == EMULATING
    render = f"kubeadm init phase control-plane all --dry-run --kubernetes-version={NEW}"
    node.sh(f"mkdir /root/new; KUBEADM_INIT_DRYRUN_DIR=/root/new {render} --patches={STORE}/patches")
    rendered = node.sh("cat /root/new/*.yaml")
    assert rendered.count("--emulated-version=1.33") == rendered.count("lastgood.dev/emulation") == 3

    wait_for("the agent to return", lambda: node.processes(".*lastgood.controllers.agent"))
    lastgood(cluster, FINALIZE, "--yes --no-watch", code=4)
    node.kill(await_judging(cluster, node))
    stalled = await_outcome(cluster)
    assert (stalled.reason, "The guards stay up" in stalled.message) == ("OperandFailedFallback", True)
    assert running_versions(cluster) == EMULATING
    assert "no way back" in lastgood(cluster, BACK, code=3)
    assert "until every server is finalized" in cluster.coverage().guards.garbage_collector.message
    assert condition(cluster.settle(), "Ready").status == "True"  # the revision is not to blame

    lastgood(cluster, FINALIZE, "--yes")
    assert running_versions(cluster) == {(NEW, "")}


@THREE_NODES
def test_a_failure_on_the_second_node_leaves_all_three_on_the_old_version(cluster):
    first, second, third = cluster.control_planes
    prepare(cluster)
    cluster.roll_out({"rollout": {"soakSeconds": 5}})
    untouched = third.server()

    with traffic(cluster) as clients:
        lastgood(cluster, UP, "--no-watch", code=4)
        candidate = await_judging(cluster, second)
        assert "--emulated-version=1.33" in first.server_args()
        second.kill(candidate)
        stalled = await_outcome(cluster)

    assert clients.record.problems() == []
    assert stalled.reason == "OperandFailedFallback"
    assert f"failed for kube-apiserver on {second.name}: fell back to {OLD}" in stalled.message
    assert (running_versions(cluster), third.server()) == ({(OLD, "")}, untouched)


@THREE_NODES
def test_a_node_that_joins_while_the_upgrade_rests_is_upgraded_too(cluster):
    first, _, last = cluster.control_planes
    prepare(cluster)
    cluster.roll_out({"rollout": QUICKEST})
    leave(cluster, last)
    lastgood(cluster, UP)

    # For the old version, the new kubeadm names a later patch of etcd, which a lab with no network lacks.
    wanted = f"$(kubeadm config images list --kubernetes-version={OLD} | grep etcd)"
    running = re.search(r"image: (\S+)", first.read("/etc/kubernetes/manifests/etcd.yaml"))[1]
    last.sh(f'ctr -n k8s.io images tag --force "$1" "{wanted}"', running)
    join_again(last, first)

    def has_all_nine():
        return [each.emulated_version for each in desired_version(cluster).status.instances] == ["1.33"] * 9

    wait_for("the new node to be upgraded", has_all_nine, upgrade_seconds(cluster))
    assert (await_outcome(cluster).reason, running_versions(cluster)) == ("Emulating", EMULATING)

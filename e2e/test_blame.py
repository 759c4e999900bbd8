"""Who is blamed when something else fails: etcd, the fallback itself, or a server after its promotion."""

import pytest

from e2e.risks import why_stalled
from e2e.trials import assert_nothing_is_left, await_step, await_text, bad, good
from lastgood.api.node import Step
from testbed import Shape, condition, wait_for
from testbed.node import LIVE_MANIFEST, STORE

pytestmark = pytest.mark.faults

POLICY = "/srv/audit/policy.yaml"


@pytest.mark.parametrize(
    "nodes", ["one-node", pytest.param("three-nodes", marks=pytest.mark.shape(Shape(control_planes=3)))]
)
def test_a_server_that_crash_loops_after_its_promotion_falls_back_and_the_others_follow(cluster, nodes):
    for node in cluster.control_planes:
        node.write(POLICY, "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: None}]\n")
    previous = cluster.config().status.latest_available_revision
    args = {"audit-policy-file": POLICY, "audit-log-path": "-"}
    promoted = cluster.roll_out(
        {"args": args, "hostMounts": [{"path": "/srv/audit"}]}
    ).latest_available_revision

    victim = cluster.control_planes[-1]
    victim.run("rm", POLICY)
    victim.kill(victim.server())

    wait_for("the stall", lambda: condition(cluster.config().status, "Stalled").status == "True", 420)
    status = cluster.config().status
    reason, message = why_stalled(status)
    assert reason == "OperandFailedFallback"
    assert "after its promotion" in message
    assert f"{POLICY}: no such file or directory" in message
    failed = {n.node_name for n in status.node_statuses if n.last_failed_revision == promoted}
    assert failed == {victim.name}
    assert {n.current_revision for n in status.node_statuses} == {previous}
    for node in cluster.control_planes:
        assert node.server_ready()
        assert "--audit-log-path=-" not in node.server_args()


def test_with_etcd_down_a_good_revision_is_not_blamed_and_goes_through_later(one_node):
    node = one_node.node
    [etcd] = node.processes("[^ ]*etcd[^ ]* --.*")
    one_node.configure(good(71, startupTimeoutSeconds=20))
    await_step(node, Step.SWAP)
    node.sh('kill -STOP "$1"', str(etcd.pid))
    try:
        await_text(node, f"{STORE}/journal.json", "cannot reach etcd either")
    finally:
        node.sh('kill -CONT "$1"', str(etcd.pid), check=False)

    status = one_node.settle(timeout=420)
    assert condition(status, "Ready").status == "True", why_stalled(status)
    assert status.node_statuses[0].last_failed_revision != status.latest_available_revision
    assert "--event-ttl=71m" in node.server_args()


def test_a_failed_fallback_says_how_to_recover_and_that_works(one_node):
    node, key = one_node.node, "/etc/kubernetes/pki/sa.pub"
    one_node.configure(bad(startupTimeoutSeconds=20))
    await_step(node, Step.SWAP)  # the stand-in has read the file by now, and keeps the API up
    node.run("mv", key, f"{key}.away")
    try:
        reason, message = why_stalled(one_node.settle())
    finally:
        node.run("mv", f"{key}.away", key)
    assert reason == "FallbackFailed"
    for part in (
        "unknown flag: --foo",
        f"{key}: no such file",
        f"copy {STORE}/last-known-good over {LIVE_MANIFEST}",
    ):
        assert part in message

    node.run("cp", f"{STORE}/last-known-good", LIVE_MANIFEST)
    [kubelet] = node.processes("[^ ]*kubelet --.*")
    node.kill(kubelet)  # the node starts it again
    wait_for("the server to be ready", node.server_ready, 180)
    assert_nothing_is_left(one_node)
    one_node.roll_out({})

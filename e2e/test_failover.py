"""The operator outlives its node."""

import time

import pytest

from testbed.cluster import NAMESPACE, QUICKEST
from testbed.shell import run, wait_for

pytestmark = pytest.mark.rollouts

LEASE = f"/apis/coordination.k8s.io/v1/namespaces/{NAMESPACE}/leases/lastgood-operator"
PROMISED_SECONDS = 120


def holders_node(cluster):
    """Return the name of the node whose operator holds the Lease. The pod has its node's host name."""
    return cluster.read(LEASE)["spec"].get("holderIdentity", "").partition("_")[0]


def test_the_operator_acts_from_another_node_within_two_minutes_of_its_nodes_death(three_nodes):
    cluster = three_nodes
    dead = wait_for("an operator to hold the Lease", lambda: holders_node(cluster))
    cluster.spoiled = True

    # A frozen node answers nothing, like a dead one, and keeps its address for the thaw.
    run("docker", "pause", dead)
    died = time.monotonic()
    try:
        wait_for("another holder", lambda: holders_node(cluster) not in ("", dead), 2 * PROMISED_SECONDS)
        # Only an operator that acts can say that the dead node's agent is silent.
        wait_for("the status to show the loss", lambda: cluster.config().status.ready_replicas == 2)
        seconds = time.monotonic() - died
        successor = wait_for("the new holder", lambda: holders_node(cluster))
    finally:
        run("docker", "unpause", dead)
    assert seconds < PROMISED_SECONDS

    wait_for("every server to be ready", lambda: cluster.config().status.ready_replicas == 3, 300)
    cluster.roll_out({"args": {"v": 3}, "rollout": QUICKEST})
    assert wait_for("the holder", lambda: holders_node(cluster)) == successor

"""kube-controller-manager and kube-scheduler on three nodes, where a candidate has to win the Lease."""

from itertools import pairwise

import pytest

from e2e.test_components import apply_example, trial_times
from e2e.trials import assert_nothing_is_left, await_text
from lastgood.components.controller_manager.program import KUBE_CONTROLLER_MANAGER
from lastgood.components.scheduler.program import KUBE_SCHEDULER
from testbed import condition
from testbed.leadership import overlapping, record_terms
from testbed.node import MONITOR

pytestmark = pytest.mark.components

PORTS = {each.name: each.default_port for each in (KUBE_CONTROLLER_MANAGER, KUBE_SCHEDULER)}


def manifests(component):
    return {node.name: node.read(component.live_manifest) for node in component.cluster.control_planes}


@pytest.mark.parametrize("which", [0, 1], ids=["controller-manager", "scheduler"])
def test_each_nodes_candidate_leads_and_never_beside_another(three_nodes, components, which):
    component, nodes, servers = components[which], three_nodes.control_planes, three_nodes.servers()
    with record_terms(nodes, PORTS[component.name]) as terms:
        status = component.roll_out({"args": {"v": 1}, "rollout": {"soakSeconds": 3}})

    assert overlapping(terms) == []
    for node in component.nodes():
        trial = node.status.trial
        began, ended = trial.start_time.timestamp(), trial.step_time.timestamp()
        assert any(term.node == node.metadata.name and began < term.start < ended for term in terms)
    assert [node.last_trial.checks_not_run for node in status.node_statuses] == [[], [], []]
    assert three_nodes.servers() == servers
    assert_nothing_is_left(three_nodes)


def test_a_revision_that_fails_only_as_leader_is_undone_with_one_node_touched(three_nodes, manager):
    manager.roll_out({})
    before = manifests(manager)
    with record_terms(three_nodes.control_planes, PORTS[manager.name]) as terms:
        # A leader exits over this pair, and neither a pre-flight nor a standby opens it.
        stalled = manager.stall({"args": {"cluster-signing-key-file": "/etc/kubernetes/pki/sa.pub"}})
        leader = manager.await_leader()

    assert stalled.reason == "OperandFailedFallback"
    assert "failed to start kubernetes.io/kubelet-serving certificate controller" in stalled.message
    assert "All 3 nodes still run revision" in stalled.message
    after = manifests(manager)
    assert [name for name in before if after[name] != before[name]] == [three_nodes.node.name]
    assert not any("sa.pub" in text for text in after.values())
    assert leader
    assert overlapping(terms) == []
    assert_nothing_is_left(three_nodes)


def test_a_monitor_that_dies_with_the_candidate_paused_leaves_no_instance_paused(three_nodes, scheduler):
    node = three_nodes.node
    with record_terms(three_nodes.control_planes, PORTS[scheduler.name]) as terms:
        scheduler.configure({"args": {"v": 2}})
        await_text(node, scheduler.live_manifest, "--v=2")
        node.sh("until ps -o state= -C kube-scheduler | grep -q T; do sleep 0.1; done")
        node.kill(*node.processes(MONITOR))
        status = scheduler.settle()

    assert condition(status, "Ready").status == "True"
    assert "T" not in node.run("ps", "-o", "state=", "-C", "kube-scheduler")
    assert overlapping(terms) == []


@pytest.mark.parametrize("name", ["scheduler-profile", "cis", "feature-gate"])
def test_an_example_ends_ready_with_one_trial_at_a_time(three_nodes, components, name):
    for each in components:
        each.roll_out({})

    statuses = apply_example(three_nodes, components, name)

    assert all(status.warnings == [] for status in statuses)
    if name != "scheduler-profile":
        servers, *others = trial_times(three_nodes, components)
        trials = sorted([*servers, *others[0], *others[1]])
        assert all(earlier[1] <= later[0] for earlier, later in pairwise(trials))
        assert name != "feature-gate" or trials[:3] == sorted(servers)

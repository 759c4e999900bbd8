"""Three control planes: one at a time, the first failure stops it, and nothing is left skewed."""

import json
import uuid
from functools import partial

import pytest
import yaml

from testbed import PROJECT, QUICKEST, condition, wait_for
from testbed.readiness import overlapping, record_outages

pytestmark = pytest.mark.rollouts

# Without pre-flight a bad revision goes live. The other two servers answer meanwhile.
LIVE = QUICKEST | {"standIn": "Never"}


def restarted(cluster, before):
    return [name for name, server in cluster.servers().items() if server != before[name]]


def current_revisions(status):
    return [node.current_revision for node in status.node_statuses]


def only_on(node, args):
    return [{"nodeSelector": {"kubernetes.io/hostname": node.name}, "args": args}]


def test_a_bad_revision_restarts_exactly_one_server(three_nodes):
    before, old = three_nodes.servers(), current_revisions(three_nodes.config().status)

    status = three_nodes.stall({"args": {"foo": "bar"}, "rollout": LIVE})

    failed = [
        n.node_name
        for n in status.node_statuses
        if n.last_failed_revision == status.latest_available_revision
    ]
    assert len(failed) == 1
    assert restarted(three_nodes, before) == failed
    assert current_revisions(status) == old


@pytest.mark.core
def test_a_revision_that_fails_only_on_the_second_node_leaves_all_on_the_old_one(three_nodes):
    nodes = first, second, _ = three_nodes.control_planes
    before, old = three_nodes.servers(), current_revisions(three_nodes.config().status)
    args = [node.server_args() for node in nodes]

    with record_outages(nodes) as outages:
        status = three_nodes.stall(
            {"args": {"profiling": False}, "nodeOverrides": only_on(second, {"foo": "bar"}), "rollout": LIVE}
        )

    assert second.name in condition(status, "Stalled").message
    assert current_revisions(status) == old
    assert [node.server_args() for node in nodes] == args
    assert restarted(three_nodes, before) == [first.name, second.name]
    assert [outage.node for outage in outages] == [first.name, second.name, first.name]
    assert overlapping(outages) == []


@pytest.mark.parametrize(
    ("program", "good"), [("operator", False), ("agent", True)], ids=["operator", "agent"]
)
def test_killing_a_program_in_mid_rollout_changes_no_outcome(three_nodes, program, good):
    nodes = first, second, _ = three_nodes.control_planes
    old = current_revisions(three_nodes.config().status)
    overrides = [] if good else only_on(second, {"foo": "bar"})
    rollout = QUICKEST if program == "agent" else LIVE  # the agent has a part in the stand-in's clean-up

    with record_outages(nodes) as outages:
        three_nodes.configure({"args": {"profiling": False}, "nodeOverrides": overrides, "rollout": rollout})
        # The first node is done, and the second one's real server has just gone down.
        wait_for("the second node's swap", lambda: not second.server_ready(), timeout=240, every=0.2)
        pattern = f".*python -m lastgood.controllers.{program}"
        hosts = nodes if program == "operator" else [second]
        [(host, process)] = [(node, process) for node in hosts for process in node.processes(pattern)]
        host.kill(process)
        status = three_nodes.settle()

    new = status.latest_available_revision
    assert condition(status, "Ready" if good else "Stalled").status == "True"
    assert current_revisions(status) == ([new] * 3 if good else old)
    assert ["--profiling=false" in node.server_args() for node in nodes] == [good] * 3
    assert [outage.node for outage in outages] == [
        n.name for n in (nodes if good else [first, second, first])
    ]
    assert overlapping(outages) == []
    assert [node.trial_pods() for node in nodes] == [[], [], []]
    if not good:
        failed = status.node_statuses[1]
        assert (failed.last_failed_revision, failed.last_fallback_count) == (new, 1)


@pytest.mark.coverage
def test_coverage_names_the_type_that_one_server_lacks_and_that_server(three_nodes):
    first, second, third = three_nodes.control_planes

    three_nodes.roll_out(
        {"nodeOverrides": only_on(second, {"runtime-config": "batch/v1/cronjobs=false"}), "rollout": QUICKEST}
    )

    def coverage_of_all():
        found = three_nodes.coverage()
        return found if found.gaps and all(server.ready for server in found.servers) else None

    coverage = wait_for("a gap", coverage_of_all)
    [gap] = coverage.gaps
    assert (gap.group_version, gap.resource) == ("batch/v1", "cronjobs")
    assert (gap.missing_on, gap.served_by) == ([second.name], [first.name, third.name])
    assert {c.type: c.status for c in coverage.conditions}["Consistent"] == "False"


@pytest.mark.core
def test_audit_logging_reaches_every_server_and_never_are_two_down(three_nodes):
    nodes = three_nodes.control_planes
    spec = yaml.safe_load((PROJECT / "examples/audit-logging.yaml").read_text())["spec"]

    with record_outages(nodes) as outages:
        status = three_nodes.roll_out(spec)

    assert current_revisions(status) == [status.latest_available_revision] * 3
    assert status.ready_replicas == 3
    assert [outage.node for outage in outages] == [node.name for node in nodes]
    assert overlapping(outages) == []
    for node in nodes:
        name = f"audited-{uuid.uuid4()}"
        own_server = ["--kubeconfig=/etc/kubernetes/admin.conf", f"--server=https://{node.address}:6443"]
        node.run("kubectl", *own_server, "get", "configmap", name, "--ignore-not-found")
        line = wait_for(
            "its audit event", partial(node.run, "grep", "-m1", name, spec["args"]["audit-log-path"])
        )
        assert json.loads(line)["objectRef"]["name"] == name

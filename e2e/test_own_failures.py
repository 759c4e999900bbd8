"""lastgood's own parts hang or die in mid-trial, and a server's files go while it runs."""

from contextlib import contextmanager

import pytest

from e2e.risks import why_stalled
from e2e.trials import assert_nothing_is_left, await_step, await_text, bad, good
from lastgood.api.node import Step
from testbed import condition, wait_for
from testbed.node import LIVE_MANIFEST, MONITOR
from testbed.shell import run
from testbed.traffic import traffic

pytestmark = pytest.mark.downtime

AGENT = "[^ ]*python3? -m lastgood.controllers.agent"
OPERATOR = "[^ ]*python3? -m lastgood.controllers.operator"


@contextmanager
def stopped(node, pattern):
    (process,) = node.processes(pattern)
    node.sh('kill -STOP "$1"', str(process.pid))
    try:
        yield
    finally:
        if process in node.processes(pattern):
            node.sh('kill -CONT "$1"', str(process.pid), check=False)


@pytest.mark.core
def test_a_monitor_that_hangs_is_replaced_and_no_request_fails(one_node):
    node = one_node.node
    with traffic(one_node) as clients:
        one_node.configure(bad())
        await_text(node, LIVE_MANIFEST, "--foo=bar")
        with stopped(node, MONITOR):
            _, message = why_stalled(one_node.settle())
    assert "unknown flag: --foo" in message
    assert clients.record.problems() == []
    availability = one_node.server_node(node).status.trial.availability
    assert availability.unavailable_seconds == 0
    assert availability.unmeasured_seconds >= 10
    log = run("lastgood", f"--kubeconfig={one_node.kubeconfig}", "logs", "--monitor")
    assert ": Swap" in log  # by the monitor that hung
    assert ": FallBack" in log  # by the next
    assert_nothing_is_left(one_node)


@pytest.mark.parametrize("part", [AGENT, OPERATOR], ids=["agent", "operator"])
def test_a_trial_ends_and_no_request_fails_while_another_part_hangs(one_node, part):
    node = one_node.node
    with traffic(one_node) as clients:
        one_node.configure(good(67))
        await_step(node, Step.STAND_IN)
        with stopped(node, part):
            await_step(node, Step.DONE)
        status = one_node.settle()
    assert condition(status, "Ready").status == "True"
    assert "--event-ttl=67m" in node.server_args()
    assert clients.record.problems() == []
    assert_nothing_is_left(one_node)


@pytest.mark.core
def test_a_server_that_could_not_start_again_is_reported_and_not_replaced(one_node):
    node, old, new = one_node.node, "/srv/audit/policy.yaml", "/srv/audit/renamed.yaml"

    def spec(policy):
        args = {"audit-policy-file": policy, "audit-log-path": "/dev/null"}
        return {"args": args, "hostMounts": [{"path": "/srv/audit"}], "rollout": {"soakSeconds": 0}}

    def degraded():
        return condition(one_node.config().status, "Degraded")

    node.write(old, "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: None}]\n")
    one_node.roll_out(spec(old))
    server = node.server()
    node.run("mv", old, new)
    wait_for("the missing file to be reported", lambda: degraded().status == "True")
    assert old in degraded().message

    _, message = why_stalled(one_node.stall(spec(new)))
    assert "no way back if this revision failed: kube-apiserver exited: loading audit policy file" in message
    assert old in message
    assert node.server() == server

    # With the way back restored, the same spec goes through. Here it goes without a stand-in, and says so.
    node.run("cp", new, old)
    with traffic(one_node, pods=False) as clients:
        one_node.roll_out(spec(new) | {"rollout": {"soakSeconds": 0, "standIn": "Never"}})
    assert degraded().status == "False"
    assert clients.record.outage > 0
    trial = one_node.server_node(node).status.trial
    assert trial.availability.unavailable_seconds > 0
    assert trial.checks.ran > 0

"""In probation, only its own crashes count against a component with a leader."""

import pytest

from lastgood.api.config import FailureReason
from lastgood.api.node import Outcome
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.agent import probation
from tests.node.elected_model import PORT, ElectedNode

GOOD = {"args": {"v": 2}}
NO_API = "unable to load configmap based request-header-client-ca-file: connection refused"


@pytest.fixture
def node(tmp_path):
    return ElectedNode(tmp_path)


def wait_for_next_leader(node):
    leaders = len(node.world.leaders)
    for _ in range(60):
        if len(node.world.leaders) > leaders:
            return
        node.wait(2)
    pytest.fail("no other instance has got the Lease")


def test_the_guards_restarts_are_not_taken_for_crashes(node):
    node.roll_out(GOOD)
    for _ in range(probation.EXITS):
        node.world.guards_take_lease()
        wait_for_next_leader(node)
    assert node.server.runs == 1 + probation.EXITS
    node.assert_settles(Outcome.PROMOTED)


def test_crashes_after_the_guards_restart_still_fall_back(node):
    node.roll_out(GOOD)
    node.world.guards_take_lease()
    wait_for_next_leader(node)
    node.server.fault = "exits-as-leader"
    status = node.wait(100)
    assert (status.current.number, status.last_failure.reason) == (1, FailureReason.FELL_BACK)
    assert "the range is too small" in status.last_failure.errors[0]
    assert node.leads


def test_restarts_that_the_trial_has_excused_do_not_count_in_probation(node):
    def restart_two_candidates():
        if node.leads and node.world.leader.manifest.value("v") and node.world.leader.server.runs <= 2:
            node.world.guards_take_lease()

    node.world.after_tick = restart_two_candidates
    assert node.roll_out(GOOD, soakSeconds=10, startupTimeoutSeconds=120).trial.outcome is Outcome.PROMOTED
    assert node.server.runs == 3
    node.world.exit(node.world.leader, '"Error starting controllers" err="for once"')
    wait_for_next_leader(node)
    node.assert_settles(Outcome.PROMOTED)


@pytest.mark.parametrize("api_server_is_in_a_trial", [False, True])
def test_exits_for_want_of_an_api_are_not_taken_for_crashes(node, api_server_is_in_a_trial):
    """The leader loses its Lease, and each later process exits at its start."""
    node.roll_out(GOOD)
    other_monitor = node.layout.of_component("kube-apiserver").trial_pod(TrialPod.MONITOR)
    if api_server_is_in_a_trial:
        other_monitor.touch()
    node.world.lose_api(40)
    node.world.errors[PORT] = NO_API
    node.wait(40)
    node.world.errors.clear()
    other_monitor.unlink(missing_ok=True)
    assert [server.runs for server in node.world.servers.values()] == [probation.EXITS]
    node.assert_settles(Outcome.PROMOTED)

"""No decision compares a node's clock with the operator's."""

from datetime import timedelta

import pytest

from lastgood.api.node import Outcome
from lastgood.rollout.state import Fleet
from tests.rollout import agent
from tests.rollout.world import World

GOOD = {"v": 2}
SKEWS = [timedelta(hours=-1), timedelta(seconds=-61), timedelta(hours=1)]


@pytest.fixture
def world():
    return World()


def set_clock(world, name, skew):
    world.skew[name] = skew
    world.wait(1)
    world.wait(1)


@pytest.mark.parametrize("skew", SKEWS)
def test_a_node_with_a_wrong_clock_is_alive_while_it_reports_and_no_longer(world, skew):
    set_clock(world, "cp2", skew)
    world.apply(args=GOOD)
    world.promote_all()
    assert (world.numbers, world.holds("Ready")) == ([2, 2, 2], True)

    world.silent = {"cp2"}
    world.wait(60)
    assert "the agent on cp2 has not reported" in world.condition("Degraded").message


@pytest.mark.parametrize("jump", SKEWS)
def test_a_jump_of_the_operators_clock_silences_nobody(world, jump):
    world.now += jump
    world.apply(args=GOOD)
    assert (world.busy, world.config.status.ready_replicas) == (["cp1"], 3)


def test_a_jump_of_the_operators_clock_does_not_stall_a_running_trial(world):
    world.apply(args=GOOD)
    world.claim()
    world.now += timedelta(hours=1)
    world.wait(1)
    assert not world.holds("Stalled")
    world.wait(3600)
    assert world.holds("Stalled")


@pytest.mark.parametrize("skew", SKEWS)
def test_the_pause_before_a_retry_is_not_read_from_the_nodes_clock(world, skew):
    world.apply(args=GOOD)
    status = world.nodes[world.claim()].status
    world.change("cp1", status=agent.finish(status, world.now + skew, Outcome.INCONCLUSIVE))
    world.wait(4)
    assert not world.busy
    world.wait(1)
    assert world.busy == ["cp1"]


def test_a_new_operator_restarts_no_server_on_the_word_of_an_agent_that_it_has_not_heard(world):
    set_clock(world, "cp3", timedelta(hours=1))
    world.silent = {"cp3"}
    world.wait(3590)
    world.restart_operator()
    world.apply(args=GOOD)
    for _ in range(10):
        world.wait(10)
    assert world.trials == []

    world.silent.clear()
    world.wait(1)
    assert world.busy == ["cp1"]


def test_a_new_operator_leaves_the_status_as_it_is_and_does_not_delay_a_single_node():
    world = World(1)
    before = world.config.status
    world.restart_operator()
    assert world.config.status == before
    world.apply(args=GOOD)
    assert world.busy == ["cp1"]


def test_a_heartbeat_from_while_the_operator_was_cut_off_is_not_taken_for_a_new_one(world):
    world.report("cp3", last_heartbeat_time=world.now + timedelta(seconds=1))
    world.silent = {"cp3"}
    world.now += timedelta(seconds=600)
    world.clock += 600
    world.wait(1)
    assert world.config.status.ready_replicas == 2


def test_a_reader_that_looks_once_goes_by_the_heartbeats_own_time(world):
    node = world.nodes["cp1"]
    live = [Fleet([node], (), world.now + timedelta(seconds=age)).live(node) for age in (59, 60)]
    assert live == [True, False]

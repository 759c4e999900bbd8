"""A node that refuses for a cause of its own is asked again, slowly, and the status keeps still meanwhile."""

import pytest

from lastgood.api.node import Outcome, Step
from tests.rollout import agent
from tests.rollout.world import World

GOOD = {"v": 2}


@pytest.fixture
def world():
    return World()


def begin(world, step=Step.PREFLIGHT):
    (name,) = world.busy
    node = world.nodes[name]
    status = agent.claim(node.status, node.spec.target, world.now)
    world.change(name, status=status.changed(trial=status.trial.changed(step=step), ready=True))
    world.operate()
    return name


def refuse(world, why="no stand-in", *, retriable=True):
    name = begin(world)
    status = agent.finish(world.nodes[name].status, world.now, Outcome.REFUSED, why)
    world.change(name, status=status.changed(trial=status.trial.changed(retriable=retriable)))
    world.operate()


def refuse_on_the_second_node(world):
    world.apply(args=GOOD)
    world.finish()
    refuse(world)
    begin(world)
    world.change("cp1", status=agent.finish(world.nodes["cp1"].status, world.now))
    world.operate()
    assert world.numbers == [1, 1, 1]
    return "cp2"


def refuse_on_a_joining_node(world):
    world.apply(args=GOOD)
    world.promote_all()
    world.join("cp4")
    world.operate()
    refuse(world)
    return "cp4"


@pytest.mark.parametrize("set_up", [refuse_on_the_second_node, refuse_on_a_joining_node])
def test_only_the_refusing_node_is_asked_again_ever_more_slowly_until_it_passes(world, set_up):
    name = set_up(world)
    shown = world.condition("Stalled")
    assert "no stand-in. The node is asked again by itself" in shown.message
    assert "`lastgood retry`" in shown.message
    world.events.clear()

    for pause in (60, 120, 240, 480, 600, 600):
        world.wait(pause - 1)
        assert not world.busy
        world.wait(1)
        assert world.busy == [name]
        refuse(world)
    assert world.condition("Stalled") == shown
    assert {event.reason for event in world.events} == {"TrialRequested", "TrialEnded"}

    world.wait(600)
    begin(world, Step.SWAP)
    assert world.holds("Progressing")
    world.promote_all()
    assert (set(world.numbers), world.holds("Ready")) == ({2}, True)


def test_a_later_refusal_that_needs_the_admin_is_shown_and_ends_the_retries(world):
    refuse_on_the_second_node(world)
    world.wait(60)
    refuse(world, "too risky", retriable=False)
    world.wait(3600)
    assert not world.busy
    message = world.condition("Stalled").message
    assert "too risky. After a fix on the node, run `lastgood retry`. All 3 nodes" in message


def test_a_retry_waits_for_a_pause_to_end_and_for_the_other_servers(world):
    refuse_on_the_second_node(world)
    world.apply(args=GOOD, rollout={"paused": True})
    world.wait(600)
    world.report("cp3", ready=False)
    world.apply(args=GOOD)
    world.wait(600)
    assert (world.busy, world.condition("Stalled").reason) == ([], "Refused")
    world.report("cp3", ready=True)
    world.operate()
    assert world.busy == ["cp2"]


def test_a_new_spec_during_a_retry_is_not_shown_as_refused(world):
    refuse_on_the_second_node(world)
    world.wait(60)
    begin(world)
    world.apply(args={"v": 3})
    assert world.holds("Progressing")

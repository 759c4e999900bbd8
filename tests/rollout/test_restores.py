"""What an admin restores on a node stays, and no node is taken back to what the admin left."""

import pytest

from lastgood.api.node import Outcome
from tests.rollout.world import World

BAD = {"foo": "bar"}
HOLD = "revision 2 was restored by hand"


def on_three(size):
    world = World(size)
    for verbosity in (2, 3):
        world.apply(args={"v": verbosity}, revision_history_limit=1)
        world.promote_all()
    world.asked.clear()
    return world


def restore(world, says_so):
    current = world.nodes["cp1"].ref(world.revisions[2])
    world.report("cp1", current=current, hold=HOLD, restored_by_hand=says_so)
    world.wait(1)


def apply_and_lift_the_hold(world, args):
    world.apply(args=args, revision_history_limit=1)
    world.report("cp1", hold="")
    world.operate()


@pytest.mark.parametrize("says_so", [True, False], ids=["this agent", "an older agent"])
@pytest.mark.parametrize("size", [1, 3])
def test_a_failure_after_a_restore_restarts_nothing_more(size, says_so):
    world = on_three(size)
    restore(world, says_so)
    apply_and_lift_the_hold(world, BAD)
    world.finish(Outcome.FAILED)
    world.wait(3600)
    assert (world.trials, world.holds("Stalled")) == ([("cp1", 4)], True)


@pytest.mark.parametrize("says_so", [True, False], ids=["this agent", "an older agent"])
def test_a_restored_node_that_took_a_failed_revision_goes_back_to_what_was_restored(says_so):
    world = on_three(3)
    restore(world, says_so)
    apply_and_lift_the_hold(world, BAD)
    world.finish()
    world.report("cp1", restored_by_hand=False)
    world.restart_operator()
    world.wait(1)
    world.finish(Outcome.FAILED)
    world.promote_all()
    assert world.numbers == [2, 3, 3]
    assert ("cp1", 3) not in world.trials


def test_a_revision_that_is_restored_in_turn_is_the_way_back_again():
    world = on_three(3)
    restore(world, says_so=True)
    world.report("cp1", current=world.nodes["cp2"].status.current, hold="", restored_by_hand=False)
    world.apply(args=BAD)
    world.finish()
    world.finish(Outcome.FAILED)
    world.promote_all()
    assert world.numbers == [3, 3, 3]


def test_a_trial_that_a_restore_superseded_is_not_tried_again():
    world = on_three(3)
    world.apply(args=BAD)
    world.claim()
    world.report("cp1", hold=HOLD, restored_by_hand=True)
    world.finish(Outcome.SUPERSEDED)
    world.wait(3600)
    assert world.trials == [("cp1", 4)]
    assert HOLD in world.condition("Stalled").message

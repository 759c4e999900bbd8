"""A rollout waits while real clients may be locked out of a node that has the revision."""

import pytest

from lastgood.api.config import ConfigWarning
from lastgood.api.node import LOCKED_OUT, ClientReport, LockOut
from lastgood.cli.states import RolloutState
from lastgood.cli.summary import RolloutSummary
from tests.rollout import agent
from tests.rollout.world import World

ARGS = {"oidc-required-claim": "team=a"}
LOCK_OUT = LockOut(message="clients are refused", risk="clients-locked-out:abcd1234")


@pytest.fixture
def world():
    """A fleet whose first node has just promoted a change to authentication."""
    world = World()
    world.apply(args=ARGS)
    name = world.claim()
    world.change(
        name, status=agent.finish(world.nodes[name].status, world.now).changed(clients=ClientReport())
    )
    world.wait(1)
    return world


def lock_out(world):
    warning = ConfigWarning(reason=LOCKED_OUT, message=LOCK_OUT.message)
    world.report("cp1", clients=ClientReport(compared=True, lock_out=LOCK_OUT), warnings=[warning])
    world.wait(1)


def test_the_next_node_waits_for_the_first_comparison(world):
    assert (world.busy, world.holds("Progressing")) == ([], True)
    world.report("cp1", clients=ClientReport(compared=True))
    world.wait(1)
    assert world.busy == ["cp2"]


def test_a_lock_out_pauses_until_it_is_accepted(world):
    lock_out(world)
    world.wait(1000)
    ready = world.condition("Ready")
    assert (world.busy, world.numbers, ready.reason, world.holds("Stalled")) == (
        [],
        [2, 1, 1],
        LOCKED_OUT,
        False,
    )
    assert "On cp1, clients are refused" in ready.message
    assert RolloutSummary(world.config, world.rollout.nodes).state is RolloutState.PAUSED
    assert [warning.reason for warning in world.config.status.warnings] == [LOCKED_OUT]

    world.apply(args=ARGS, accept_risks=[LOCK_OUT.risk])
    world.promote_all()
    assert (world.numbers, world.holds("Ready"), world.config.status.warnings) == ([2, 2, 2], True, [])
    assert RolloutSummary(world.config, world.rollout.nodes).wire()["warnings"] == []


def test_a_lock_out_holds_up_no_corrected_spec(world):
    lock_out(world)
    world.apply()
    assert world.trials[-1] == ("cp1", 3)


def test_a_lock_out_holds_up_no_repair(world):
    lock_out(world)
    world.report("cp3", ready=False)
    world.wait(20)
    assert world.busy == ["cp3"]

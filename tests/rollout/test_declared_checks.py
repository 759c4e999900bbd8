"""Declared checks travel in a target, and are no part of a revision."""

import pytest

from lastgood.api.node import CheckReport, Outcome
from tests.rollout.world import World

CHECKS = [{"name": "sso", "request": {"path": "/api"}}]


def test_changing_the_checks_creates_no_revision_and_no_trial():
    world = World()
    world.apply(checks=CHECKS)
    assert (list(world.revisions), world.trials, world.holds("Ready")) == ([1], [], True)


def test_a_target_has_the_latest_checks_unless_it_takes_a_node_back():
    world = World(size=2)
    world.apply(args={"v": "2"})
    assert "checks" not in world.asked[-1][1].wire()
    world.apply(args={"v": "2"}, checks=CHECKS)
    world.finish()
    world.finish(Outcome.FAILED)
    assert [(target.revision.number, bool(target.checks)) for _, target in world.asked] == [
        (2, False),
        (2, True),
        (2, True),
        (1, False),
    ]


def test_an_invalid_check_stalls_the_spec_and_reaches_no_node():
    world = World()
    world.apply(args={"v": "2"}, checks=[{"name": "a", "request": {"method": "DELETE", "path": "/api"}}])
    assert (world.condition("Stalled").reason, world.trials) == ("InvalidSpec", [])
    assert world.rollout.checks is None


@pytest.mark.parametrize(
    ("report", "is_ignored"),
    [(None, True), (CheckReport(ran=40), True), (CheckReport(ran=41, declared=["sso"]), False)],
)
def test_an_agent_that_ignores_the_checks_does_not_pass_for_having_run_them(report, is_ignored):
    world = World(size=1)
    world.apply(args={"v": "2"}, checks=CHECKS)
    name = world.claim()
    world.report(name, trial=world.nodes[name].status.trial.changed(checks=report))
    world.finish()
    world.apply(args={"v": "3"})  # which replaces the target

    (event,) = (event.message for event in world.events if event.reason == "NodeUpdated")
    listed = " ".join(world.config.status.node_statuses[0].last_trial.checks_not_run)
    for text in (event, listed):
        assert ('the declared check "sso": the node did not report on it' in text) == is_ignored

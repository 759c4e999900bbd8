"""What a later release writes is read, kept as it is, and never taken for a success."""

import json

import pytest

from lastgood.api.base import is_known, member
from lastgood.api.config import APIServerConfig
from lastgood.api.node import APIServerNode, Outcome, Step
from lastgood.api.revision import APIServerRevision, RevisionStatus, Verdict
from tests.rollout.world import World

TIME = "2026-01-01T00:00:00Z"
REF = {"number": 2, "digest": "d"}
TRIAL = {"id": "a", "revision": REF, "step": "New1", "outcome": "New2", "startTime": TIME, "stepTime": TIME}
NODE = {
    "spec": {"target": {"id": "a", "revision": REF, "options": {"standIn": "New3"}}},
    "status": {
        "trial": TRIAL,
        "lastFailure": {"revision": REF, "reason": "New4", "errors": [], "time": TIME},
        "drift": {"state": "New5", "since": TIME, "message": ""},
    },
}
CONFIG = {
    "spec": {"rollout": {"standIn": "New1"}},
    "status": {"nodeStatuses": [{"nodeName": "cp1", "lastFailedReason": "New2"}]},
}
REVISION = {"spec": REF | {"reason": ""}, "status": {"verdict": "New1", "reason": "New2"}}
NAMED = {"metadata": {"name": "cp1"}}


@pytest.mark.parametrize(
    ("model", "document", "count"),
    [(APIServerNode, NODE, 5), (APIServerConfig, CONFIG, 2), (APIServerRevision, REVISION, 2)],
)
def test_unknown_values_are_written_back_as_they_came(model, document, count):
    parsed = model.model_validate(NAMED | document)
    written = json.dumps(parsed.wire())
    assert [n for n in range(1, 6) if f'"New{n}"' in written] == list(range(1, count + 1))
    assert model.model_validate_json(parsed.model_dump_json()) == parsed


def test_an_unknown_step_is_a_running_trial():
    node = APIServerNode.model_validate(NAMED | NODE)
    assert (node.busy, is_known(node.status.running.step), is_known(Step.DONE)) == (True, False, True)


def test_an_unreadable_field_holds_its_node_and_leaves_the_rest_readable():
    status = {"trial": {"id": 1}, "drift": [], "keys": {"ledger": ["a"]}}
    node = APIServerNode.model_validate(NAMED | {"spec": {"target": "new"}, "status": status})
    assert "this release cannot read status." in node.status.hold
    assert (node.pending, node.status.keys.ledger) == (None, ["a"])


def test_an_unknown_outcome_is_neither_tried_again_nor_passed_on_to_the_next_node():
    world = World()
    world.apply(args={"v": 2})
    world.finish(member(Outcome, "Postponed"))
    world.wait(3600)
    assert world.trials == [("cp1", 2)]
    assert "ended on cp1 as Postponed" in world.condition("Stalled").message
    world.apply(args={"v": 2}, force_redeployment_reason="retry")
    world.promote_all()
    assert world.holds("Ready")


def test_an_unknown_verdict_stays_and_moves_no_node():
    world = World()
    world.apply(args={"v": 2})
    world.claim()
    status = RevisionStatus(verdict=member(Verdict, "Quarantined"))
    world.revisions[2] = world.revisions[2].changed(status=status)
    world.finish()
    assert (world.trials, world.revisions[2].status) == ([("cp1", 2)], status)
    assert "Quarantined" in world.condition("Stalled").message

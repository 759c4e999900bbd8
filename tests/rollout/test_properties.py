"""Whatever happens, in whatever order: one node at a time, an end, and no skew."""

from hypothesis import given, settings
from hypothesis import strategies as st

from lastgood.api.node import Outcome
from tests.rollout import agent
from tests.rollout.world import World

NAMES = st.sampled_from(["cp1", "cp2", "cp3"])
SPECS = st.fixed_dictionaries(
    {
        "args": st.sampled_from([{}, {"v": 1}, {"v": 2}, {"v": 3}, {"v": 1.5}]),
        "accept_risks": st.sampled_from([[], ["a"]]),
        "revision_history_limit": st.sampled_from([1, 10]),
        "rollout": st.sampled_from([{}, {}, {}, {"paused": True}]),
    }
)
HAPPENINGS = st.one_of(
    st.tuples(st.just("apply"), SPECS),
    st.tuples(st.just("finish"), st.just(Outcome.PROMOTED)),
    st.tuples(st.just("finish"), st.sampled_from(Outcome)),
    st.tuples(st.just("wait"), st.sampled_from([1, 20, 200])),
    st.tuples(st.sampled_from(["claim", "break", "hold", "silence", "fix", "lose", "replace"]), NAMES),
)


def play(world, kind, detail):
    agent_at_work = world.busy and world.busy[0] not in world.silent
    if kind == "apply":
        world.apply(**detail)
    elif kind == "wait":
        world.wait(detail)
    elif kind == "finish" and agent_at_work:
        world.finish(detail)
    elif kind == "claim" and agent_at_work:
        world.claim()
    elif kind in ("break", "hold", "lose"):
        reports = {"break": {"ready": False}, "hold": {"hold": "held"}, "lose": {"overlay_missing": True}}
        world.report(detail, **reports[kind])
    elif kind == "silence":
        world.silent.add(detail)
    elif kind == "fix":
        fix(world, detail)
    elif kind == "replace":
        world.join(detail)


def fix(world, name):
    world.silent.discard(name)
    world.report(name, ready=True, hold="", last_heartbeat_time=world.now)


def check(world):
    rollout = world.rollout
    for node in rollout.nodes:
        if node.pending:
            others = [other for other in rollout.nodes if other is not node]
            assert rollout.live(node)
            assert not node.status.ready or all(map(rollout.serving, others))
            assert not world.config.spec.rollout.paused
            assert rollout.find(node.pending.revision).status.verdict != "Failed"
        assert node.current_number == 1 or rollout.find(node.status.current)
    if world.holds("Ready"):
        assert not world.busy
        assert not any(node.needs(rollout.latest) for node in rollout.nodes)
        assert rollout.input.digest == rollout.latest.spec.digest
    assert sum(map(world.holds, ["Ready", "Stalled", "Progressing"])) <= 1


def lived_through(happenings):
    world = World()
    for happening in happenings:
        play(world, *happening)
        world.operate()
        check(world)
    return world


@settings(max_examples=150)
@given(st.lists(HAPPENINGS, min_size=10, max_size=40))
def test_left_alone_every_spec_ends_ready_or_stalled(happenings):
    world = lived_through(happenings)
    for _ in range(4):
        world.wait(400)
    assert world.holds("Ready") or world.holds("Stalled") or world.condition("Ready").reason == "Paused"


@settings(max_examples=150)
@given(
    st.lists(HAPPENINGS, min_size=10, max_size=30),
    st.integers(0, 3),
    st.sampled_from([Outcome.FAILED, Outcome.REFUSED]),
)
def test_a_last_revision_leaves_no_skew_wherever_it_fails(happenings, successes, outcome):
    world = lived_through(happenings)
    for name, node in world.nodes.items():
        if node.running:
            world.change(name, status=agent.finish(node.status, world.now))
        fix(world, name)
    world.apply(args={"last": True})
    for _ in range(successes):
        world.finish()
    if successes < 3:
        world.finish(outcome)
    asked_before = len(world.asked)
    for _ in range(3):
        world.wait(200)
        world.promote_all()
        check(world)
    assert len(world.asked) - asked_before <= 3
    assert world.holds("Ready" if successes == 3 else "Stalled")
    assert len(set(world.numbers)) == 1

"""Rollouts, step by step, on the pure decisions."""

import pytest

from lastgood.api.config import FailureReason
from lastgood.api.node import Drift, KeyRecord, Keys, NodeSpec, Outcome, RevisionRef, Step
from lastgood.host import clock
from lastgood.manifest.risk import how_to_accept
from lastgood.rollout.resolve import Source
from tests.rollout import agent
from tests.rollout.world import World

GOOD = {"v": 2}
BAD = {"foo": "bar"}


@pytest.fixture
def world():
    return World()


@pytest.fixture
def on_two(world):
    """Every node runs revision 2."""
    world.apply(args=GOOD)
    world.promote_all()
    world.asked.clear()
    return world


def stalled(world):
    assert (world.holds("Stalled"), world.holds("Ready"), world.holds("Progressing")) == (True, False, False)
    return world.condition("Stalled")


def relapse(world, name, number):
    previous = RevisionRef(number=number, digest=world.revisions[number].spec.digest)
    world.change(name, status=agent.relapse(world.nodes[name].status, previous, world.now))
    world.operate()


def test_an_empty_spec_is_ready_without_a_trial(world):
    assert world.holds("Ready")
    assert (world.trials, list(world.revisions)) == ([], [1])


def test_nodes_go_one_by_one_and_ready_waits_for_the_last(world):
    world.apply(args=GOOD)
    for name in ("cp1", "cp2", "cp3"):
        assert world.busy == [name]
        assert not world.holds("Ready")
        world.finish()
    assert world.condition("Ready").message == "All 3 nodes run revision 2."
    assert world.revisions[2].status.verdict == "Complete"
    assert [event.reason for event in world.events[-4:]] == [
        "NodeUpdated",
        "TrialRequested",
        "NodeUpdated",
        "RolledOut",
    ]


def test_the_status_does_not_change_at_rest(on_two):
    before = on_two.config.status
    on_two.wait(3600)
    assert on_two.config.status == before


def test_a_bad_revision_is_tried_once_and_explained(world):
    world.apply(args=BAD)
    world.finish(Outcome.FAILED)
    world.wait(3600)
    assert world.trials == [("cp1", 2)]
    assert stalled(world).message == (
        f"revision 2 failed on cp1: {agent.UNKNOWN_FLAG}. "
        'All 3 nodes still run revision 1. Remove "foo" from spec.args.'
    )
    assert world.condition("Degraded").reason == "StaticPodFallbackRevisionDegraded"


def test_failure_fields_outlast_a_later_success(world):
    world.apply(args=BAD)
    world.finish(Outcome.FAILED)
    world.apply()
    world.promote_all()
    first = world.config.status.node_statuses[0]
    assert (first.current_revision, first.last_failed_revision, first.last_fallback_count) == (3, 2, 1)
    assert (world.holds("Ready"), world.holds("Degraded")) == (True, False)


def test_a_failure_on_the_second_node_takes_the_first_back_before_it_stalls(world):
    world.apply(args=BAD)
    world.finish()
    world.finish(Outcome.FAILED)
    assert not world.holds("Stalled")
    assert world.asked[-1][1].proven
    world.finish()
    assert world.trials == [("cp1", 2), ("cp2", 2), ("cp1", 1)]
    assert (world.numbers, stalled(world).reason) == ([1, 1, 1], "OperandFailedFallback")


def test_a_failed_take_back_does_not_loop_or_blame_the_old_revision(on_two):
    on_two.apply(args=BAD)
    on_two.finish()
    on_two.finish(Outcome.FAILED)
    on_two.finish(Outcome.FAILED, "disk full")
    on_two.wait(3600)
    assert len(on_two.trials) == 3
    assert on_two.revisions[2].status.verdict == "Complete"
    assert "revision 3 failed on cp2" in stalled(on_two).message
    assert "revision 2 failed on cp1: disk full" in stalled(on_two).message


def test_a_relapse_takes_the_others_back_to_the_revision_before(on_two):
    on_two.apply(args={"v": 3}, revision_history_limit=1)
    on_two.promote_all()
    relapse(on_two, "cp2", 2)
    on_two.promote_all()
    assert on_two.numbers == [2, 2, 2]
    assert "revision 3 failed on cp2: kube-apiserver keeps exiting" in stalled(on_two).message


def test_a_relapse_is_seen_after_the_node_was_asked_for_a_later_revision(on_two):
    on_two.apply(args=BAD)
    on_two.finish(Outcome.FAILED, "no", FailureReason.PREFLIGHT_FAILED)
    relapse(on_two, "cp1", 1)
    on_two.promote_all()
    assert on_two.numbers == [1, 1, 1]


def test_a_relapse_is_seen_after_a_pause_withdrew_the_nodes_target(on_two):
    on_two.apply(args={"v": 3})
    on_two.promote_all()
    on_two.apply(args={"v": 4})
    on_two.apply(args={"v": 4}, rollout={"paused": True})
    relapse(on_two, "cp1", 2)
    assert on_two.revisions[3].status.verdict == "Failed"


def test_a_refused_spec_does_not_keep_nodes_from_being_taken_back(on_two):
    on_two.apply(args={"v": 3})
    on_two.finish()
    on_two.claim()
    on_two.apply(args={"v": 1.5})
    on_two.finish(Outcome.FAILED)
    on_two.promote_all()
    assert (on_two.numbers, stalled(on_two).reason) == ([2, 2, 2], "InvalidSpec")


def test_a_refused_spec_does_not_keep_the_current_revision_from_a_node_that_lacks_it(on_two):
    on_two.apply(args={"v": 1.5})
    on_two.join("cp4")
    on_two.report("cp1", overlay_missing=True)
    on_two.operate()
    on_two.promote_all()
    assert sorted(on_two.trials) == [("cp1", 2), ("cp4", 2)]


def test_an_override_that_only_a_joining_node_matches_is_not_proven_and_fails_nobody_else(on_two):
    on_two.apply(nodeOverrides=[{"nodeSelector": {"name": "cp4"}, "args": {"foo": 1}}])
    on_two.promote_all()
    on_two.join("cp4")
    on_two.operate()
    assert not on_two.asked[-1][1].proven
    on_two.finish(Outcome.FAILED)
    assert (on_two.numbers, on_two.busy) == ([3, 3, 3, 1], [])


def test_a_joining_node_gets_the_current_revision_as_proven(on_two):
    on_two.join("cp4")
    on_two.operate()
    assert [(name, target.revision.number, target.proven) for name, target in on_two.asked] == [
        ("cp4", 2, True)
    ]


@pytest.mark.parametrize("later", [False, True])
def test_a_joining_node_that_fails_rolls_nobody_back(on_two, later):
    on_two.join("cp4")
    on_two.operate()
    on_two.finish(Outcome.PROMOTED if later else Outcome.FAILED)
    if later:
        relapse(on_two, "cp4", 1)
    assert on_two.numbers == [2, 2, 2, 1]
    assert "kubectl delete apiservernode cp4" in stalled(on_two).message
    on_two.change("cp4", spec=NodeSpec())
    on_two.operate()
    on_two.promote_all()
    assert on_two.holds("Ready")


def test_a_refusal_takes_back_sets_no_failure_and_waits_for_other_terms(world):
    world.apply(args=GOOD)
    world.finish()
    world.finish(Outcome.REFUSED, "too risky")
    world.finish()
    world.wait(3600)
    assert (world.numbers, stalled(world).reason) == ([1, 1, 1], "Refused")
    assert "too risky" in stalled(world).message
    assert not any(node.last_failed_revision for node in world.config.status.node_statuses)
    world.apply(args=GOOD, accept_risks=["risk:1"])
    assert world.trials[3:] == [("cp2", 2)]
    world.promote_all()
    assert world.numbers == [2, 2, 2]


def test_keys_that_a_take_back_restores_are_no_reason_to_ask_again(world):
    def keys(name, key):
        world.report(name, keys=KeyRecord(running=Keys(reads=[key])))

    for name in world.nodes:
        keys(name, "old")
    world.apply(args=GOOD)
    keys("cp1", "new")
    world.finish()
    world.finish(Outcome.REFUSED)
    keys("cp1", "old")
    world.finish()
    assert not world.busy
    keys("cp3", "fixed")
    world.operate()
    assert world.busy == ["cp2"]


def test_accepting_the_regression_that_failed_a_revision_tries_it_once_more(world):
    failure = ("anonymous users got in", FailureReason.FELL_BACK, "access:abc")
    world.apply(args=GOOD)
    world.finish(Outcome.FAILED, *failure)
    world.apply(args=GOOD, accept_risks=["access"])
    assert not world.busy
    world.apply(args=GOOD, accept_risks=["access:abc"])
    world.finish(Outcome.FAILED, *failure)
    assert world.trials == [("cp1", 2), ("cp1", 2)]
    assert stalled(world)


def test_an_entry_that_an_error_merely_quotes_revives_nothing(world):
    world.apply(args=GOOD)
    world.finish(Outcome.FAILED, 'unknown admission plugin "Foo"')
    world.apply(args=GOOD, accept_risks=["Foo"])
    assert (world.busy, world.trials) == ([], [("cp1", 2)])


@pytest.mark.parametrize("risk", ["access:abc", None], ids=["today's agent", "an agent of 41fca6f"])
def test_a_revision_whose_regression_was_accepted_completes(world, risk):
    world.apply(args=GOOD)
    world.finish(Outcome.FAILED, how_to_accept("access:abc"), FailureReason.FELL_BACK, risk)
    world.apply(args=GOOD, accept_risks=["access:abc"])
    world.promote_all()
    world.apply(args=GOOD)
    assert (world.numbers, world.holds("Ready")) == ([2, 2, 2], True)


@pytest.mark.parametrize("outcome", [Outcome.INCONCLUSIVE, Outcome.SUPERSEDED])
def test_trials_without_a_verdict_back_off_then_stall_and_still_go_through(world, outcome):
    world.apply(args=GOOD)
    for pause in (5, 15, 30, 120):
        world.finish(outcome, "etcd does not answer")
        world.wait(pause - 2)
        assert not world.busy
        assert world.holds("Stalled") == (pause == 120)
        assert f"is tried again after {pause} s" in world.condition("Ready").message
        world.wait(1)
    assert [(name, target.attempt) for name, target in world.asked] == [("cp1", n) for n in range(1, 6)]
    world.promote_all()
    assert world.holds("Ready")


def test_a_newer_revision_takes_over_once_the_running_trial_has_ended(world):
    world.apply(args=GOOD)
    world.claim()
    world.apply(args={"v": 3})
    assert world.trials == [("cp1", 2)]
    world.promote_all()
    assert world.trials == [("cp1", 2), ("cp1", 3), ("cp2", 3), ("cp3", 3)]


@pytest.mark.parametrize(
    ("spec", "reason"),
    [({"args": GOOD, "rollout": {"paused": True}}, "Paused"), ({"args": {"v": 1.5}}, "InvalidSpec")],
)
def test_an_unclaimed_target_is_withdrawn(world, spec, reason):
    world.apply(args=GOOD)
    world.apply(**spec)
    world.wait(3600)
    assert (world.busy, world.condition("Ready").reason) == ([], reason)
    assert world.holds("Stalled") == (reason == "InvalidSpec")


def test_a_broken_node_goes_first_even_if_another_is_broken_too(world):
    world.report("cp2", ready=False)
    world.report("cp3", ready=False)
    world.apply(args=GOOD)
    world.wait(14)
    assert not world.busy
    world.wait(1)
    world.promote_all()
    assert [name for name, _ in world.trials] == ["cp2", "cp3", "cp1"]


def test_a_server_that_is_unready_now_and_then_does_not_count_as_broken(world):
    world.report("cp3", hold="kubeadm is at work")
    world.apply(args=GOOD)
    for ready in (False, True) * 5:
        world.report("cp2", ready=ready)
        world.wait(10)
    assert world.trials == []


def test_one_unready_report_from_an_agent_that_then_falls_silent_does_not_count_either(world):
    world.report("cp3", hold="kubeadm is at work")
    world.report("cp2", ready=False)
    world.silent = {"cp2"}
    world.apply(args=GOOD)
    world.wait(30)
    assert world.trials == []


@pytest.mark.parametrize("size", [1, 3])
def test_an_unready_server_is_repaired_with_no_wait_if_all_others_serve(size):
    world = World(size)
    world.report(f"cp{size}", ready=False)
    world.apply(args=GOOD)
    assert world.busy == [f"cp{size}"]


def test_the_verdict_follows_when_a_failed_fallback_gets_its_server_back(world):
    world.apply(args=BAD)
    world.finish(Outcome.FAILED, "copy it by hand", FailureReason.FALLBACK_FAILED)
    assert world.revisions[2].status.reason == "FallbackFailed"
    world.change(
        "cp1", status=agent.finish(world.nodes["cp1"].status, world.now, Outcome.FAILED, "it is back")
    )
    world.wait(1)
    assert world.revisions[2].status.reason == stalled(world).reason == "OperandFailedFallback"
    assert stalled(world).message.startswith("revision 2 failed on cp1: it is back.")
    assert world.trials == [("cp1", 2)]


def test_a_revision_that_was_not_to_blame_for_a_failed_fallback_is_tried_again(world):
    world.apply(args=GOOD)
    world.finish()
    world.finish(Outcome.FAILED, "copy it by hand", FailureReason.FALLBACK_FAILED)
    world.wait(60)

    restored = agent.finish(world.nodes["cp2"].status, world.now, Outcome.INCONCLUSIVE, "a port was taken")
    world.change("cp2", status=restored.changed(last_failure=None))
    world.wait(1)

    assert world.revisions[2].status.verdict is None
    world.promote_all()
    assert world.trials == [("cp1", 2), ("cp2", 2), ("cp2", 2), ("cp3", 2)]
    assert (world.holds("Ready"), world.holds("Degraded")) == (True, False)


def test_a_failed_fallback_stands_when_its_node_is_removed(world):
    world.apply(args=BAD)
    world.finish()
    world.finish(Outcome.FAILED, "copy it by hand", FailureReason.FALLBACK_FAILED)
    del world.nodes["cp2"]
    world.wait(1)
    assert (world.revisions[2].status.verdict, world.trials[-1]) == ("Failed", ("cp1", 1))


def test_a_failed_fallback_keeps_the_other_servers_from_restarting(world):
    world.apply(args=BAD)
    world.finish()
    world.finish(Outcome.FAILED, "copy last-known-good by hand", FailureReason.FALLBACK_FAILED)
    world.wait(120)
    assert len(world.trials) == 2
    assert "copy last-known-good by hand" in stalled(world).message
    assert world.condition("Degraded").reason == "FallbackFailed"


@pytest.mark.parametrize(
    ("name", "report", "words"),
    [
        ("cp1", {"hold": "stray file"}, "cp1 is on hold: stray file"),
        ("cp3", {"hold": "kubeadm is at work"}, "cp3 is on hold: kubeadm is at work"),
        ("cp1", {"last_heartbeat_time": None}, "the agent on cp1 has yet to report"),
        ("cp2", {"last_heartbeat_time": None, "ready": False}, "the agent on cp2 has yet to report"),
    ],
)
def test_an_obstacle_stalls_by_the_deadline_and_the_rollout_resumes_without_it(world, name, report, words):
    world.silent = {name} if "last_heartbeat_time" in report else set()
    world.report(name, **report)
    world.apply(args=GOOD)
    world.wait(30)
    assert not world.holds("Stalled")
    world.wait(120)
    assert words in stalled(world).message
    assert world.trials == []
    world.silent.clear()
    world.report(name, hold="", ready=True)
    world.wait(1)
    assert world.busy == ["cp1"]


def test_a_failed_fallback_stalls_at_once_though_its_stand_in_stays(world):
    world.apply(args=BAD)
    status = world.nodes[world.claim()].status
    status = agent.finish(status, world.now, Outcome.FAILED, "copy it by hand", FailureReason.FALLBACK_FAILED)
    trial = status.trial.model_copy(update={"step": Step.CLEAN_UP, "stand_in": "used, on port 6444"})
    world.change("cp1", status=status.model_copy(update={"trial": trial}))
    world.wait(1)
    assert (stalled(world).reason, world.condition("Degraded").reason) == ("FallbackFailed", "FallbackFailed")
    assert "copy it by hand" in stalled(world).message
    assert ("StandIn", "stand-in on cp1: used, on port 6444", False) in world.events


def test_a_target_that_nobody_claims_stalls(world):
    world.apply(args=GOOD)
    world.wait(120)
    assert "the agent on cp1 to take up revision 2" in stalled(world).message


def test_a_step_may_take_as_long_as_the_options_allow_on_a_busy_node_and_no_longer(world):
    world.apply(args=GOOD, rollout={"soakSeconds": 1000})
    world.claim()
    world.wait(1000 + clock.MAX_SLOWDOWN * (6 + 120 + 120) - 1)
    assert not world.holds("Stalled")
    world.wait(1)
    assert "cp1 is trying revision 2, at step Judge" in stalled(world).message


def test_a_stuck_trial_shows_its_cause_at_once_and_gets_no_allowance_for_load(world):
    stuck = "the trial is stuck at FallBack, and keeps trying: Read-only file system"
    world.apply(args=GOOD)
    world.report(world.claim(), hold=stuck)
    world.wait(1)
    assert stuck in world.condition("Progressing").message
    assert (world.condition("Degraded").reason, world.holds("Stalled")) == ("NodeHeld", False)
    assert stuck in world.condition("Degraded").message

    world.wait(300)
    assert stuck in stalled(world).message

    world.report("cp1", hold="")
    world.wait(1)
    assert (world.holds("Progressing"), world.holds("Degraded")) == (True, False)


def test_an_outage_of_the_api_does_not_use_up_the_deadline(world):
    world.apply(args=GOOD)
    world.claim()
    world.silent = set(world.nodes)
    world.wait(1000)
    assert not world.holds("Stalled")
    world.wait(120)
    assert "the agent on cp1 has not reported since" in stalled(world).message


def test_new_labels_bring_a_trial_with_every_check(world):
    world.apply(node_overrides=[{"nodeSelector": {"debug": "yes"}, "args": {"v": 4}}])
    world.promote_all()
    world.change("cp2", labels={"debug": "yes"})
    world.operate()
    name, target = world.asked[-1]
    assert (name, target.revision.overrides, target.proven) == ("cp2", [0], False)
    world.finish(Outcome.FAILED)
    assert (world.busy, world.revisions[2].status.verdict) == ([], "Complete")


def test_drift_and_a_hold_show_though_nothing_is_to_be_rolled_out(on_two):
    drift = Drift(state="Waiting", since=on_two.now, changes=["added --v"], message="it may be kubeadm")
    on_two.report("cp2", drift=drift, hold="stray file")
    on_two.wait(3600)
    on_two.wait(3600)
    shown = on_two.config.status.node_statuses[1]
    assert (shown.drift, shown.hold) == ("Waiting: it may be kubeadm", "stray file")
    assert (on_two.holds("Ready"), on_two.condition("Degraded").reason) == (True, "NodeHeld")
    assert [event.message for event in on_two.events if event.reason == "Drift"] == [
        "someone else changed the manifest on cp2. Waiting: it may be kubeadm. Changes: added --v."
    ]


def test_a_lost_overlay_goes_on_again(on_two):
    on_two.report("cp3", overlay_missing=True)
    on_two.operate()
    on_two.finish()
    assert (on_two.trials, on_two.holds("Ready")) == ([("cp3", 2)], True)


@pytest.fixture
def restored(on_two):
    """The nodes run revision 7, of which the API knows nothing."""
    for name in on_two.nodes:
        on_two.report(name, current=RevisionRef(number=7, digest="lost"), highest_revision=8)
    on_two.operate()
    return on_two


def test_an_etcd_restore_rolls_nobody_back_and_reuses_no_number(restored):
    assert (restored.trials, stalled(restored).reason) == ([], "NodesAhead")
    restored.apply(args=GOOD, force_redeployment_reason="restored")
    assert restored.trials == [("cp1", 9)]


def test_a_secret_that_is_renewed_after_a_restore_does_not_bring_the_restored_spec_in(world):
    spec = {"files": {"crt": {"secretKeyRef": {"name": "serving", "key": "crt"}}}}
    world.sources[Source("Secret", "serving")] = secret = {"crt": b"first"}
    world.apply(**spec)
    world.promote_all()
    for name in world.nodes:
        world.report(name, current=RevisionRef(number=7, digest="lost"))
    secret["crt"] = b"renewed"
    world.wait(1)
    assert (world.busy, stalled(world).reason) == ([], "NodesAhead")
    world.apply(**spec, force_redeployment_reason="restored")
    assert world.trials[-1] == ("cp1", 8)


def test_a_failure_after_a_restore_takes_nobody_back_past_the_lost_revision(restored):
    restored.apply(args=BAD)
    restored.finish()
    restored.finish(Outcome.FAILED)
    assert (restored.busy, restored.numbers) == ([], [9, 7, 7])
    assert "cp2, cp3 run revision 7; cp1 runs revision 9" in stalled(restored).message


def test_a_number_waits_for_an_agents_first_report(world):
    world.report("cp3", last_heartbeat_time=None)
    world.apply(args=GOOD)
    assert list(world.revisions) == [1]
    world.report("cp3", highest_revision=5)
    world.wait(1)
    assert list(world.revisions) == [1, 6]


def test_pruning_spares_what_runs_and_the_way_back(on_two):
    for attempt in range(4):
        on_two.apply(args={"foo": attempt}, revision_history_limit=2)
        on_two.finish(Outcome.FAILED)
    assert list(on_two.revisions) == [1, 2, 5, 6]


@pytest.mark.parametrize(
    ("stand_in", "available"),
    [("used, on port 6444", ("True", "StandInAnswers")), ("not used: memory", ("False", "NoServerReady"))],
)
def test_a_sole_server_that_restarts_is_available_only_behind_a_stand_in(stand_in, available):
    world = World(1)
    world.apply(args=GOOD)
    world.claim()
    world.report("cp1", ready=False, trial=world.nodes["cp1"].status.trial.changed(stand_in=stand_in))
    world.operate()
    found = world.condition("Available")
    assert ((found.status, found.reason), world.config.status.ready_replicas) == (available, 0)

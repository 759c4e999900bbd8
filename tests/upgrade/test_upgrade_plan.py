"""The order of an upgrade, its way back, and what refuses it."""

import re
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lastgood.api.base import Metadata
from lastgood.api.config import ComponentConfig, ConfigSpec, ConfigWarning, RolloutOptions
from lastgood.api.node import Outcome, Target
from lastgood.api.node_version import ComponentVersion
from lastgood.api.release import Release
from lastgood.manifest.risk import how_to_accept
from lastgood.rollout.steps import Phase
from lastgood.upgrade.goal import committed_minor, is_finalizing
from lastgood.upgrade.plan import decide
from lastgood.upgrade.steps import UpgradeReason
from tests.rollout.test_reasons import named_in
from tests.upgrade.control_plane import (
    MANAGER,
    NEW,
    OLD,
    REVISION,
    SCHEDULER,
    SERVER,
    ControlPlane,
    is_stalled,
)

EMULATING = f"{NEW} emulating 1.33"
ORDER = [(component, f"cp{number}") for component in (SERVER, MANAGER, SCHEDULER) for number in (1, 2, 3)]


@pytest.fixture
def plane():
    return ControlPlane()


def test_every_node_is_checked_and_then_the_servers_go_first(plane):
    plane.ask(NEW)
    assert (plane.step().reason, plane.checks, plane.restarts) == ("Checking", ["cp1", "cp2", "cp3"], [])
    assert plane.settle().reason == "Emulating"
    assert (plane.restarts, len(plane.checks)) == ([(*key, EMULATING) for key in ORDER], 3)
    status = plane.desired.status
    assert (status.version, status.emulated_version, status.rollback_version) == (NEW, "1.33", OLD)
    assert status.remaining_steps == []


def test_a_rollback_runs_in_reverse(plane):
    plane.reach(NEW)
    plane.restarts.clear()
    assert plane.reach(OLD).reason == "UpToDate"
    assert plane.restarts == [(*key, OLD) for key in reversed(ORDER)]


def test_finalizing_that_is_asked_for_at_once_still_emulates_first(plane):
    assert plane.reach("1.34.3", finalize=NEW).reason == "UpToDate"
    assert plane.restarts == [(*key, version) for version in (EMULATING, NEW) for key in ORDER]
    assert plane.desired.status.rollback_version == ""
    assert is_stalled(plane.reach(OLD), "AlreadyFinalized")
    assert plane.versions == {NEW}


def test_finalizing_does_not_carry_over_to_the_next_upgrade(plane):
    plane.reach(NEW, finalize=NEW)
    plane.kubelets = {}
    plane.reach("v1.35.0", finalize=NEW)
    assert plane.versions == {"v1.35.0 emulating 1.34"}


@pytest.mark.parametrize("key", ORDER)
def test_a_failure_anywhere_takes_everything_back_until_the_spec_changes(plane, key):
    plane.outcomes[key] = [Outcome.FAILED]
    stalled = plane.reach(NEW, finalize=NEW)
    assert is_stalled(stalled, "OperandFailedFallback")
    assert f"failed for {key[0]} on {key[1]}: it exited" in stalled.message
    moved = ORDER[: ORDER.index(key)]
    assert plane.restarts[len(moved) + 1 :] == [(*each, OLD) for each in reversed(moved)]
    assert plane.versions == {OLD}
    assert plane.reach(NEW, retry="again").reason == "Emulating"


def test_crashes_on_probation_take_everything_back(plane):
    plane.reach(NEW)
    plane.crash_on_probation((SERVER, "cp2"))
    assert "it crashed 3 times" in plane.settle().message
    assert plane.versions == {OLD}


def test_a_take_back_that_fails_stops_and_names_both_failures(plane):
    plane.outcomes = {(SERVER, "cp3"): [Outcome.FAILED], (SERVER, "cp2"): [Outcome.PROMOTED, Outcome.FAILED]}
    assert re.search(f"{EMULATING} failed.*cp3.*{OLD} failed.*cp2", plane.reach(NEW).message)
    assert plane.versions == {OLD, EMULATING}


def test_a_trial_without_a_verdict_is_repeated(plane):
    plane.outcomes[SERVER, "cp2"] = [Outcome.INCONCLUSIVE, Outcome.SUPERSEDED]
    assert plane.reach(NEW).reason == "Emulating"
    assert plane.nodes[SERVER, "cp2"].spec.target.attempt == 3


def test_a_failure_in_finalizing_stalls_with_no_way_back(plane):
    plane.reach(NEW)
    plane.outcomes[SERVER, "cp1"] = [Outcome.FAILED]
    assert "The guards stay up" in plane.reach(NEW, finalize=NEW).message
    assert (plane.versions, is_finalizing(plane.upgrade.instances)) == ({EMULATING}, True)
    assert is_stalled(plane.reach(OLD), "AlreadyFinalized")
    assert plane.reach(NEW, finalize=NEW, retry="again").reason == "UpToDate"


def test_no_server_can_return_to_the_old_binary_once_one_is_finalized(plane):
    plane.reach(NEW)
    plane.ask(NEW, finalize=NEW)
    while NEW not in plane.versions:
        plane.step()
    fallbacks = (plane.nodes[SERVER, name].status.version.fallback for name in ("cp1", "cp2", "cp3"))
    assert [each and each.binary for each in fallbacks] == [NEW, None, None]


def test_a_server_that_is_found_without_emulation_counts_as_finalized(plane):
    plane.reach(NEW)
    plane.report((SERVER, "cp2"), running=ComponentVersion(binary=NEW), manifest="kubeadm's", fallback=None)
    assert (plane.settle().reason, plane.versions) == ("UpToDate", {NEW})


def test_a_patch_upgrade_needs_no_emulation_and_can_be_undone(plane):
    assert (plane.reach("v1.33.7").reason, plane.versions) == ("UpToDate", {"v1.33.7"})
    assert [step.name for step in plane.desired.status.remaining_steps][1:] == [
        "kubeadm",
        "certificates",
        "etcd",
        "kubelets",
    ]
    assert (plane.reach(OLD).reason, plane.versions) == ("UpToDate", {OLD})


def test_a_patch_upgrade_during_the_rest_keeps_the_emulation_and_the_way_back(plane):
    plane.reach(NEW)
    plane.reach("v1.34.5")
    assert plane.versions == {"v1.34.5 emulating 1.33"}
    plane.reach(OLD)
    assert plane.versions == {OLD}


def test_a_node_that_joins_during_the_rest_is_checked_and_upgraded_alone(plane):
    plane.reach(NEW)
    plane.join("cp4", OLD)
    assert (plane.settle().reason, plane.checks[3:]) == ("Emulating", ["cp4"])
    assert {name for _, name, _ in plane.restarts[9:]} == {"cp4"}


@pytest.mark.parametrize(
    ("running", "wanted", "kubelet", "reason", "words"),
    [
        (OLD, "v1.35.0", OLD, "VersionSkew", "Upgrade to 1.34 first"),
        (OLD, NEW, "v1.35.0", "VersionSkew", "too old for worker (v1.35.0)"),
        (OLD, "v1.33.1", OLD, "NodesAhead", f"Set spec.version to {OLD}"),
        ("v1.30.3", "v1.31.0", "v1.30.3", "UnsupportedVersion", "Use `kubeadm upgrade`"),
    ],
)
def test_a_version_that_may_not_be_reached_is_refused_unchecked(running, wanted, kubelet, reason, words):
    plane = ControlPlane(version=running)
    plane.kubelets = {"worker": Release.parse(kubelet)}
    stalled = plane.reach(wanted)
    assert (is_stalled(stalled, reason), words in stalled.message, plane.checks) == (True, True, [])


def test_the_first_version_that_emulates_can_be_rolled_back():
    plane = ControlPlane(version="v1.31.9")
    plane.reach("v1.32.0")
    assert (plane.reach("v1.31.9").reason, plane.versions) == ("UpToDate", {"v1.31.9"})


def test_an_old_kubelet_is_a_warning_until_finalizing_and_a_new_one_prevents_a_rollback(plane):
    plane.kubelets = {"old": Release(30, 0), "new": Release(34, 0)}
    assert plane.reach(NEW).reason == "Emulating"
    assert [each.reason for each in plane.desired.status.warnings] == ["KubeletTooOld", "KubeletTooNew"]
    assert "Upgrade those of old (v1.30.0)" in plane.reach(NEW, finalize=NEW).message
    assert is_stalled(plane.reach(OLD), "VersionSkew")
    assert plane.versions == {EMULATING}


def test_a_later_version_from_kubeadm_is_never_undone(plane):
    plane.reach("v1.33.7")
    plane.report((SERVER, "cp1"), running=ComponentVersion(binary="v1.33.9"), earlier=[], fallback=None)
    plane.restarts.clear()
    assert (is_stalled(plane.settle(), "NodesAhead"), plane.restarts) == (True, [])


def test_a_refusal_on_the_last_node_restarts_nothing_and_is_asked_again(plane):
    plane.findings["cp3"] = {"problems": ["its kubeadm is old"]}
    stalled = plane.reach(NEW)
    assert (is_stalled(stalled, "Refused"), "refused on cp3" in stalled.message, plane.restarts) == (
        True,
        True,
        [],
    )
    plane.findings.clear()
    assert is_stalled(plane.settle(), "Refused")
    plane.now += timedelta(seconds=60)
    assert plane.settle().reason == "Emulating"


def test_a_refusal_says_whose_accept_risks_it_means(plane):
    plane.findings["cp1"] = {"problems": [how_to_accept("base-differs:1")]}
    assert "to the ControlPlaneVersion's spec.acceptRisks" in plane.reach(NEW).message


def test_a_manifest_that_changes_after_its_check_is_checked_again(plane):
    plane.ask(NEW)
    plane.step()
    plane.report((SCHEDULER, "cp2"), manifest="another revision")
    assert (plane.step().reason, plane.checks[3:]) == ("Checking", ["cp2"])


def test_without_emulation_an_upgrade_needs_finalize_and_cannot_be_taken_back_after_the_first_server(plane):
    plane.findings["cp2"] = {"cannot_emulate": "kube-apiserver serves alpha APIs"}
    assert (is_stalled(plane.reach(NEW), "CannotEmulate"), plane.restarts) == (True, [])
    plane.outcomes = {(SERVER, "cp1"): [Outcome.FAILED], (SERVER, "cp2"): [Outcome.FAILED]}
    assert (plane.reach(NEW, finalize=NEW).phase, plane.versions) == (Phase.STALLED, {OLD})
    assert (plane.reach(NEW, finalize=NEW, retry="1").phase, plane.versions) == (Phase.STALLED, {OLD, NEW})
    assert (plane.reach(NEW, finalize=NEW, retry="2").phase, plane.versions) == (Phase.READY, {NEW})


def test_a_warning_outlasts_the_server_that_saw_it_until_finalizing(plane):
    warning = ConfigWarning(reason="RemovedAPIInUse", message="clients have used it")
    plane.findings["cp1"] = {"warnings": [warning]}
    plane.reach(NEW)
    plane.set_status((SERVER, "cp1"), upgrade_check=None)
    plane.step()
    assert plane.desired.status.warnings == [warning]
    plane.reach(NEW, finalize=NEW)
    assert plane.desired.status.warnings == []


def test_it_waits_for_a_pause_a_hold_and_the_trial_of_a_revision(plane):
    paused = ConfigSpec(rollout=RolloutOptions(paused=True))
    plane.configs[SERVER] = ComponentConfig(metadata=Metadata(name="cluster"), spec=paused)
    assert plane.reach(NEW).phase is Phase.PAUSED
    plane.configs.clear()
    plane.set_status((MANAGER, "cp3"), hold="someone else wrote it")
    assert "someone else wrote it" in plane.settle().message
    plane.now += timedelta(seconds=120)
    plane.step()
    assert plane.desired.status.conditions[0].reason == "ProgressDeadlineExceeded"
    plane.set_status((MANAGER, "cp3"), hold="")
    node = plane.nodes[SCHEDULER, "cp1"]
    plane.nodes[SCHEDULER, "cp1"] = node.changed(
        spec=node.spec.changed(target=Target(id="a", revision=REVISION))
    )
    assert (plane.settle().reason, plane.restarts) == ("WaitingForComponent", [])


def test_a_target_that_has_not_begun_is_withdrawn_when_the_spec_changes(plane):
    plane.ask(NEW)
    plane.step()
    (asked,) = decide(plane.upgrade).actions
    plane.nodes[SERVER, "cp1"] = asked.node.changed(spec=asked.node.spec.changed(target=asked.target))
    assert not decide(plane.upgrade).actions
    plane.ask(OLD)
    assert [each.target for each in decide(plane.upgrade).actions] == [None]


def test_a_take_back_never_brings_emulation_back_to_finalized_servers(plane):
    plane.reach(NEW)
    plane.outcomes[MANAGER, "cp1"] = [Outcome.FAILED, Outcome.FAILED]
    plane.reach(NEW, finalize=NEW)
    plane.reach("v1.34.5")
    assert {str(each.version) for each in plane.upgrade.instances if each.is_server} == {NEW}


def test_a_rollback_begins_with_a_broken_server(plane):
    plane.reach(NEW)
    plane.set_status((SERVER, "cp2"), ready=False)
    assert (plane.reach(OLD).reason, plane.restarts[9]) == ("UpToDate", (SERVER, "cp2", OLD))


def test_nothing_else_is_finalized_while_a_crashing_server_may_fall_back(plane):
    plane.reach(NEW)
    plane.ask(NEW, finalize=NEW)
    while (SERVER, "cp3", NEW) not in plane.restarts:
        plane.step()
    plane.set_status((SERVER, "cp3"), ready=False)
    assert ("may yet fall back" in plane.settle().message, plane.restarts[-1][0]) == (True, SERVER)


def test_an_old_kubelet_also_stops_an_upgrade_that_cannot_emulate(plane):
    plane.findings["cp1"], plane.kubelets = {"cannot_emulate": "alpha"}, {"old": Release(30, 0)}
    assert (is_stalled(plane.reach(NEW, finalize=NEW), "VersionSkew"), plane.restarts) == (True, [])


def test_a_node_that_joined_with_the_new_version_is_rolled_back_too(plane):
    plane.reach(NEW)
    for component in (SERVER, MANAGER, SCHEDULER):
        plane.report((component, "cp1"), earlier=[])
    assert (plane.reach(OLD).reason, plane.versions) == ("UpToDate", {OLD})


def test_asking_to_finalize_does_not_hide_a_crash_on_probation(plane):
    plane.reach(NEW)
    plane.ask(NEW, finalize=NEW)
    plane.crash_on_probation((SCHEDULER, "cp1"))
    assert (plane.settle().phase, plane.versions) == (Phase.STALLED, {OLD})


def test_an_api_that_comes_into_use_during_the_rest_is_warned_of(plane):
    plane.reach(NEW)
    plane.findings["cp3"] = {"warnings": [ConfigWarning(reason="RemovedAPIInUse", message="used")]}
    plane.now += timedelta(minutes=5)
    assert plane.settle().reason == "Emulating"
    assert [each.message for each in plane.desired.status.warnings] == ["used"]


VERSIONS = st.sampled_from([OLD, "v1.33.7", NEW, "v1.34.5", "v1.35.0"])
OUTCOMES = st.lists(st.sampled_from([Outcome.PROMOTED, Outcome.FAILED, Outcome.INCONCLUSIVE]), max_size=3)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(VERSIONS, st.booleans(), st.integers(0, 16)), min_size=1, max_size=5),
    st.dictionaries(st.sampled_from([key for key in ORDER if key[1] != "cp3"]), OUTCOMES, max_size=3),
)
def test_no_sequence_of_specs_and_failures_breaks_skew_or_finalizes_unasked(specs, outcomes):
    plane, allowed = ControlPlane(nodes=2), {33}
    plane.outcomes = outcomes
    for version, finalize, steps in specs:
        plane.ask(version, finalize=version if finalize else None)
        allowed |= {Release.parse(version).minor} if finalize else set()
        for _ in range(steps):
            before = committed_minor(plane.upgrade.instances)
            plane.step()
            assert before <= committed_minor(plane.upgrade.instances) in allowed
    assert plane.settle().phase in (Phase.READY, Phase.STALLED)


def test_the_docs_have_every_reason():
    assert set(UpgradeReason) <= named_in("upgrades.md")

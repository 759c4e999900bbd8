"""A revision is failed only by evidence against it."""

import itertools
from unittest.mock import patch

import pytest

from lastgood.api.config import FailureReason
from lastgood.api.node import Outcome, Step
from lastgood.node.trial.blame import Circumstances, Culprit, ServerFailure, Symptom, blame
from lastgood.node.trial.preflight import Preflight
from tests.node.model import PREFLIGHT_PORT, REAL_PORT, STAND_IN_PORT

GOOD = {"args": {"v": 2}}
EXCUSED = "so this does not count against the revision"
ALL_CIRCUMSTANCES = [Circumstances(*facts) for facts in itertools.product([False, True], repeat=5)]


@pytest.mark.parametrize(
    ("symptom", "circumstances", "culprit"),
    [
        (Symptom.EXITED, {}, Culprit.REVISION),
        (Symptom.EXITED, {"dependency_unavailable": True}, Culprit.DEPENDENCY),
        (Symptom.EXITED, {"in_preflight": True, "dependency_unavailable": True}, Culprit.REVISION),
        (Symptom.EXITED, {"in_preflight": True, "kubelet_stopped": True}, Culprit.REVISION),
        (Symptom.NOT_STARTED, {}, Culprit.KUBELET),
        (Symptom.NOT_STARTED, {"in_preflight": True, "dependency_unavailable": True}, Culprit.DEPENDENCY),
        (Symptom.NOT_STARTED, {"in_preflight": True, "reproduced": True}, Culprit.REVISION),
        (Symptom.DIED, {}, Culprit.REVISION),
        (Symptom.DIED, {"kubelet_stopped": True}, Culprit.KUBELET),
        (Symptom.DIED, {"in_preflight": True}, Culprit.NODE),
        (Symptom.DIED, {"in_preflight": True, "reproduced": True}, Culprit.REVISION),
        (Symptom.NOT_READY, {}, Culprit.REVISION),
        (Symptom.NOT_READY, {"dependency_unavailable": True}, Culprit.DEPENDENCY),
        (Symptom.FAILED_CHECK, {}, Culprit.REVISION),
        (Symptom.FAILED_CHECK, {"dependency_unavailable": True}, Culprit.DEPENDENCY),
    ],
)
def test_who_is_blamed(symptom, circumstances, culprit):
    assert blame(symptom, Circumstances(**circumstances)) is culprit


def test_a_taken_port_is_never_the_revisions_fault():
    assert {blame(Symptom.PORT_TAKEN, each) for each in ALL_CIRCUMSTANCES} == {Culprit.PORT}


@pytest.mark.parametrize(
    ("last_line", "symptom"),
    [
        ("Error: unknown flag: --foo", Symptom.EXITED),
        (
            "Error: failed to listen on :6443: listen tcp :6443: bind: address already in use",
            Symptom.PORT_TAKEN,
        ),
        ("fatal error: runtime: out of memory", Symptom.DIED),
        ("Error: error creating fsnotify watcher: too many open files", Symptom.DIED),
        ("I0101 00:00:00.000000 1 server.go:1] Version: v1.34.3", Symptom.DIED),
    ],
)
def test_an_exit_is_classified_by_the_servers_error(last_line, symptom):
    assert ServerFailure.of_exit("kube-apiserver", [last_line]).symptom is symptom


def assert_excused(status, cause):
    assert (status.trial.outcome, status.last_failure) == (Outcome.INCONCLUSIVE, None)
    assert cause in status.trial.message
    assert EXCUSED in status.trial.message


@pytest.mark.parametrize(("etcd", "cause"), [(True, "the kubelet is slow"), (False, "cannot reach etcd")])
def test_a_kubelet_that_is_late_with_the_preflight_gets_no_revision_blamed(node, etcd, cause):
    node.world.hung, node.world.etcd = True, etcd
    assert_excused(node.roll_out(GOOD), cause)
    node.world.hung, node.world.etcd = False, True
    assert node.roll_out(GOOD).trial.outcome is Outcome.PROMOTED


def test_a_kubelet_that_is_late_with_the_server_gets_no_revision_blamed(node):
    def hang():
        node.world.hung = True
        node.at_step(Step.VERIFY, lambda: setattr(node.world, "hung", False))

    node.at_step(Step.SWAP, hang)
    assert_excused(node.roll_out(GOOD), "the kubelet is slow")
    assert node.world.outage == 0


def test_a_container_that_is_slow_to_start_has_not_ended(node):
    node.world.start_delay = 6
    assert node.roll_out(GOOD).trial.outcome is Outcome.PROMOTED


def test_a_taken_preflight_port_is_named_and_retried(node):
    node.world.taken = {PREFLIGHT_PORT}
    assert_excused(node.roll_out(GOOD), "port 6445 is taken on this node")


def test_a_server_whose_port_was_taken_during_the_swap_is_not_blamed(node):
    def take():
        node.world.taken = {REAL_PORT}
        node.at_step(Step.FALL_BACK, node.world.taken.clear)

    node.at_step(Step.SWAP, take)
    assert_excused(node.roll_out(GOOD), "another program holds a port")


@pytest.mark.parametrize(
    ("fault", "says"), [("never-starts", "did not start its pod"), ("dies", "ended with no error in its log")]
)
def test_a_preflight_that_fails_twice_without_a_word_while_the_fallback_starts_is_the_revisions_fault(
    node, fault, says
):
    before = node.server
    failure = node.roll_out({"args": {"fault": fault}}).last_failure
    assert (failure.reason, node.server) == (FailureReason.PREFLIGHT_FAILED, before)
    assert says in failure.errors[0]


def test_a_preflight_that_is_killed_once_is_run_again(node):
    node.at_step(Step.PREFLIGHT, lambda: node.world.kill(node.world.listening(PREFLIGHT_PORT)))
    assert node.roll_out(GOOD).trial.outcome is Outcome.PROMOTED


def test_a_node_on_which_every_preflight_runs_out_of_memory_gets_no_revision_blamed(node):
    node.world.errors = {PREFLIGHT_PORT: "mmap: cannot allocate memory"}
    assert_excused(node.roll_out(GOOD), "short of memory")


@pytest.mark.parametrize("mode", ["Auto", "Never"])
def test_an_error_that_the_last_known_good_configuration_has_too_is_not_the_revisions(node, mode):
    gone = "open /srv/audit/policy.yaml: no such file or directory"
    server, node.world.errors = node.server, {PREFLIGHT_PORT: gone, STAND_IN_PORT: gone}
    status = node.roll_out(GOOD, standIn=mode)
    assert_excused(status, gone)
    assert ("fails in the same way" in status.trial.message, node.server) == (True, server)


def test_a_stand_in_that_starts_saves_a_bad_revision_the_second_preflight(node):
    with patch.object(Preflight, "of_fallback", side_effect=AssertionError):
        failure = node.roll_out({"args": {"fault": "exits"}}).last_failure
    assert failure.reason is FailureReason.PREFLIGHT_FAILED

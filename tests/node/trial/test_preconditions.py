"""A working server is never given up without a way back, and a broken one can always be repaired."""

import itertools
import re
from unittest.mock import patch

import pytest

from lastgood.api.config import FailureReason
from lastgood.api.node import Outcome, Step, Target
from lastgood.api.revision import Snapshot
from lastgood.common.result import failed
from lastgood.components.apiserver import server_log
from lastgood.node.agent.installer import InstallRequest
from lastgood.node.handover.steering import Incidents
from lastgood.node.store.live_manifest import LiveManifest
from lastgood.node.trial import preconditions
from lastgood.node.trial.blame import ServerFailure
from tests.host.test_container_log import GAVE_UP, dial
from tests.node.model import PREFLIGHT_PORT, REAL_PORT, STAND_IN_PORT

GOOD = {"args": {"v": 2}}
GONE = "open /srv/audit/policy.yaml: no such file or directory"


def assert_refused(node, status, server, cause):
    assert (status.trial.outcome, status.trial.retriable, status.last_failure) == (
        Outcome.REFUSED,
        True,
        None,
    )
    assert cause in status.trial.message
    assert (node.server, node.world.outage) == (server, 0)


@pytest.mark.parametrize("mode", ["Auto", "Always"])
def test_a_stand_in_that_exits_as_the_fallback_would_stops_the_change(node, mode):
    server, node.world.errors = node.server, {STAND_IN_PORT: GONE}
    assert_refused(
        node,
        node.roll_out(GOOD, standIn=mode),
        server,
        f"no way back if this revision failed: kube-apiserver exited: {GONE}",
    )


def test_the_refusal_names_the_entry_that_overrules_it(node):
    node.world.errors = {STAND_IN_PORT: GONE}
    [entry] = re.findall(r'"(no-fallback:\w+)"', node.roll_out(GOOD).trial.message)
    assert node.roll_out(GOOD, acceptRisks=[entry]).trial.outcome is Outcome.PROMOTED


@pytest.mark.parametrize(
    "error",
    [
        "mmap: cannot allocate memory",
        "too many open files",
        "listen tcp :6444: bind: address already in use",
        'PostStartHook "rbac/bootstrap-roles" failed: timed out waiting for the condition',
    ],
)
def test_auto_goes_on_where_the_stand_in_fails_only_for_being_a_second_server(node, error):
    node.world.errors = {STAND_IN_PORT: error}
    trial = node.roll_out(GOOD).trial
    assert (trial.outcome, trial.stand_in.startswith("not used: it did not start")) == (
        Outcome.PROMOTED,
        True,
    )


@pytest.mark.parametrize("without", ["standIn is Never", "memory is short"])
def test_without_a_stand_in_a_preflight_of_the_fallback_proves_the_way_back(node, without):
    server, options = node.server, {"standIn": "Never"} if without == "standIn is Never" else {}
    node.kubelet.available = 2**29
    node.at_step(
        Step.PREFLIGHT, lambda: node.world.errors.update({PREFLIGHT_PORT: GONE})
    )  # the candidate's runs
    status = node.roll_out(GOOD, **options)
    assert_refused(node, status, server, GONE)
    assert without in status.trial.stand_in


@pytest.fixture
def policy(node, tmp_path):
    """A file on the node that the running server needs."""
    path = tmp_path / "audit/policy.yaml"
    path.parent.mkdir()
    path.write_text("kind: Policy")
    spec = {
        "args": {"audit-policy-file": str(path), "audit-log-path": "-"},
        "hostMounts": [{"path": str(path.parent)}],
    }
    assert node.roll_out(spec).trial.outcome is Outcome.PROMOTED
    return path


def gone(status, path):
    return [risk for risk in status.restart_risks if str(path) in risk and "could not start again" in risk]


def test_a_file_that_goes_is_reported_until_it_is_back(node, policy):
    assert gone(node.wait(6), policy) == []
    moved = policy.rename(policy.with_name("renamed.yaml"))
    assert len(gone(node.wait(10), policy)) == 1
    moved.rename(policy)
    assert gone(node.wait(6), policy) == []


def test_a_file_that_is_gone_for_an_instant_is_not_reported(node, policy):
    node.world.sleep(10)
    policy.unlink()
    assert gone(node.tend(), policy) == []
    policy.write_text("kind: Policy")
    assert gone(node.wait(2), policy) == []


def test_a_missing_file_stops_a_change_that_starts_no_second_server_at_all(node, policy):
    server = node.server
    policy.unlink()
    assert_refused(node, node.roll_out(GOOD, standIn="Never", preflight=False), server, str(policy))


@pytest.mark.parametrize("mode", ["Auto", "Always", "Never"])
def test_nothing_keeps_a_broken_server_from_its_repair(node, policy, mode):
    policy.unlink()
    node.world.errors, node.world.broken = {STAND_IN_PORT: GONE}, True
    node.at_step(Step.SWAP, lambda: setattr(node.world, "broken", False))
    assert node.roll_out(GOOD, standIn=mode).trial.outcome is Outcome.PROMOTED


@pytest.mark.parametrize(("can_steer", "outcome"), [(True, Outcome.PROMOTED), (False, Outcome.REFUSED)])
@pytest.mark.parametrize("failed_probes", [1, 10])
def test_a_few_failed_probes_do_not_make_a_server_broken(node, can_steer, outcome, failed_probes):
    check_ready, failures = node.network.check_ready, [failed("timed out")] * failed_probes

    def flaky(server):
        in_step = node.journal.read().trial.step is Step.STAND_IN
        return failures.pop() if failures and in_step else check_ready(server)

    node.ask(GOOD, standIn="Always")
    node.network.check_ready, node.network.can_steer = flaky, can_steer
    node.run_monitor()
    assert (node.tend().trial.outcome, node.world.outage, failures) == (outcome, 0, [])


def test_always_does_not_keep_a_broken_server_from_its_repair_where_only_the_stand_in_works(node):
    node.world.broken, node.network.can_steer = True, False
    node.at_step(Step.SWAP, lambda: setattr(node.world, "broken", False))
    assert node.roll_out(GOOD, standIn="Always").trial.outcome is Outcome.PROMOTED


def during_baseline(node, number, action):
    """Do something while the old server answers the checks for the `number`th time."""
    survey, calls = node.network.run_checks, itertools.count(1)

    def interrupted(*args):
        if next(calls) == number:
            action()
        return survey(*args)

    node.network.run_checks = interrupted


def test_always_holds_for_a_server_that_recovers_just_before_the_swap(node):
    server, node.world.broken, node.world.taken = node.server, True, {STAND_IN_PORT}
    during_baseline(node, 1, lambda: setattr(node.world, "broken", False))
    status = node.roll_out(GOOD, standIn="Always")
    node.world.outage = 0  # while it was broken
    assert_refused(node, status, server, "standIn is Always")


def test_a_server_that_is_unready_for_want_of_etcd_does_not_count_as_broken(node):
    def pause_etcd(_):
        node.world.etcd, node.network.check_ready = False, unready
        return "timed out"

    def resume_etcd():
        node.world.etcd, node.world.broken = True, True  # the server takes a moment longer
        node.at_step(Step.SWAP, lambda: setattr(node.world, "broken", False))

    server, unready = node.server, node.network.check_ready
    node.network.check_ready = pause_etcd
    during_baseline(node, 1, resume_etcd)
    node.ask(GOOD, standIn="Always")
    node.run_monitor()
    assert node.journal.read().trial.outcome is Outcome.INCONCLUSIVE
    assert node.world.listening(REAL_PORT) is server


def test_always_holds_if_the_stand_in_goes_during_the_last_baseline(node):
    def lose_stand_in():
        node.world.errors = {STAND_IN_PORT: "mmap: cannot allocate memory"}
        node.world.kill(node.world.listening(STAND_IN_PORT))

    server, node.world.load = node.server, 8  # the stand-in starts so slowly that the baseline is taken again
    node.world.sleep(20)
    node.world.outage = 0
    during_baseline(node, 2, lose_stand_in)
    status = node.roll_out(GOOD, standIn="Always", preflight=False)
    assert_refused(node, status, server, "standIn is Always")


@pytest.mark.parametrize(
    ("dial_error", "proves"),
    [
        ("authentication handshake failed: remote error: tls: expired certificate", True),
        ("authentication handshake failed: x509: certificate signed by unknown authority", True),
        ("Error while dialing: dial tcp 127.0.0.1:2379: i/o timeout", False),
    ],
)
def test_a_stand_in_that_cannot_authenticate_to_etcd_proves_that_there_is_no_way_back(dial_error, proves):
    assert (
        preconditions.real_server_would_fail_too(
            ServerFailure.of_exit("kube-apiserver", [dial(dial_error), GAVE_UP]), server_log
        )
        is proves
    )


@pytest.mark.parametrize(("mode", "outcome"), [("Auto", Outcome.PROMOTED), ("Always", Outcome.REFUSED)])
def test_steering_that_a_firewall_defeats_counts_as_no_stand_in(node, mode, outcome):
    node.network.happened = Incidents(lost="a firewall drops its packets", dropped_seconds=1.5, ended=True)
    trial = node.roll_out(GOOD, standIn=mode).trial
    assert (trial.outcome, trial.stand_in) == (outcome, "not used: a firewall drops its packets")
    assert trial.availability.unavailable_seconds == node.world.outage + 1.5


def test_always_holds_for_a_monitor_that_takes_over_just_before_the_swap(node):
    class Died(BaseException):
        pass

    server = node.server
    node.ask(GOOD, standIn="Always")
    with patch.object(LiveManifest, "write", side_effect=Died), pytest.raises(Died):
        node.run_monitor()
    node.network.can_steer = False
    node.run_monitor()
    assert_refused(node, node.tend(), server, "standIn is Always")


def test_a_failed_fallback_is_no_longer_reported_once_the_server_is_back(node):
    node.at_step(Step.SWAP, lambda: setattr(node.world, "broken", True))
    failed = node.roll_out(GOOD, standIn="Never").last_failure
    assert (failed.reason, node.wait(60).last_failure) == (FailureReason.FALLBACK_FAILED, failed)
    node.world.broken = False
    status = node.wait(4)
    assert (status.last_failure.reason, status.last_failure.fallback_count) == (FailureReason.FELL_BACK, 1)
    assert status.last_failure.errors == [status.trial.message]
    assert status.trial.message.startswith("fell back to last-known-good revision 1: ")


def test_a_revision_that_was_not_to_blame_is_cleared_once_the_server_is_back(node):
    node.at_step(Step.SWAP, lambda: node.world.taken.add(REAL_PORT))
    assert node.roll_out(GOOD, standIn="Never").last_failure.reason is FailureReason.FALLBACK_FAILED
    node.world.taken.clear()
    status = node.wait(320)
    assert (status.ready, status.trial.outcome, status.last_failure) == (True, Outcome.INCONCLUSIVE, None)


def test_a_server_that_breaks_just_after_its_promotion_falls_back_behind_the_stand_in(node):
    promote = node.store.promote

    def promote_and_break(folder):
        promote(folder)
        if folder.number == 2:
            node.server.fault = "never-ready"

    node.store.promote = promote_and_break
    status = node.roll_out(GOOD)
    assert (status.trial.step, status.last_failure.reason) == (Step.DONE, FailureReason.FELL_BACK)
    assert (status.current.number, status.ready, node.world.outage) == (1, True, 0)
    assert node.journal.read().probation is None


@pytest.mark.parametrize("gone", ["revision", "Secret"])
def test_going_back_to_a_revision_that_is_gone_from_the_api_takes_all_of_it_from_the_node(node, gone):
    spec = {"args": {"v": 2}, "files": {"key": {"secret": True}}}
    wanted = node.roll_out(spec, {"key": b"secret"}).current
    node.roll_out({"args": {"v": 3}})
    snapshot = Snapshot() if gone == "revision" else Snapshot.model_validate(spec)
    target = Target(id="back", revision=wanted, proven=True)
    trial = node.reconciler.prepare(InstallRequest(target, snapshot, {}, {}, {"cpu": "2"}, [], ""))
    candidate = node.store.folder(trial.candidate)
    assert (candidate.manifest.value("v"), candidate.secrets) == ("2", [b"secret"])

    for_other_labels = target.changed(revision=wanted.changed(overrides=[0]))
    trial = node.reconciler.prepare(InstallRequest(for_other_labels, snapshot, {}, {}, {"cpu": "2"}, [], ""))
    assert trial.reason is FailureReason.INSTALLER_FAILED

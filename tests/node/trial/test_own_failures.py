"""A trial ends well and truly when its monitor hangs, its CPU is starved, or its clock or files go wrong."""

import errno
import os
import signal
from unittest.mock import patch

import pytest

from lastgood.api.config import FailureReason
from lastgood.api.node import Outcome, Step
from lastgood.host.clock import Stopwatch, slowdown_of
from lastgood.host.kubelet import Kubelet
from lastgood.manifest import yaml_io
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.handover.steering import Incidents
from lastgood.node.store import heartbeat
from lastgood.node.store.heartbeat import Heartbeat
from lastgood.node.store.live_manifest import LiveManifest
from tests.manifest.samples import KUBEADM
from tests.support.waiting import eventually

GOOD = {"args": {"v": 2}}
NEVER_READY = {"args": {"fault": "never-ready"}}
STEPS = [Step.PREFLIGHT, Step.STAND_IN, Step.SWAP, Step.JUDGE]


class Stopped(BaseException):
    pass


def stop():
    raise Stopped


def stop_monitor_at(node, step):
    node.at_step(step, stop)
    with pytest.raises(Stopped):
        node.run_monitor()


def monitor_pod(node):
    return node.layout.trial_pod(TrialPod.MONITOR).read_bytes()


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("seconds", [-3600, 130, 86400])
def test_a_clock_step_neither_fails_a_good_revision_nor_changes_its_soak(node, tmp_path, step, seconds):
    undisturbed = type(node)(tmp_path / "undisturbed")
    undisturbed.roll_out(GOOD, soakSeconds=30)
    node.at_step(step, lambda: setattr(node.world, "clock_step", seconds))
    assert node.roll_out(GOOD, soakSeconds=30).trial.outcome is Outcome.PROMOTED
    assert (node.world.clock_step, node.world.time) == (seconds, undisturbed.world.time)


def test_a_clock_that_steps_back_does_not_put_off_a_fallback(node):
    node.at_step(Step.JUDGE, lambda: setattr(node.world, "clock_step", -3600))
    assert node.roll_out(NEVER_READY).trial.outcome is Outcome.FAILED
    assert node.world.time < 60


@pytest.mark.parametrize("seconds", [-86400, 86400])
def test_a_clock_step_does_not_end_the_probation(node, seconds):
    node.roll_out(GOOD)
    node.world.clock_step, node.server.fault = seconds, "exits"
    assert node.wait(60).last_failure.reason is FailureReason.FELL_BACK


def test_a_starved_server_gets_more_time(node):
    node.at_step(Step.SWAP, lambda: setattr(node.world, "load", 8))  # it takes 16 s to start
    assert node.roll_out(GOOD, startupTimeoutSeconds=10).trial.outcome is Outcome.PROMOTED


@pytest.mark.parametrize(("runnable", "cores", "slowdown"), [(1, 2, 1), (4, 2, 1), (12, 2, 3), (900, 2, 5)])
def test_the_slowdown_follows_the_load_up_to_a_limit(runnable, cores, slowdown):
    assert slowdown_of(runnable, cores) == slowdown


def test_time_in_which_the_monitor_was_paused_hardly_counts(node):
    stopwatch = Stopwatch(node.world)
    node.world.time += 3600
    assert stopwatch.read() == 10


@pytest.mark.parametrize(("free", "monitor"), [(2000, "100m"), (350, "50m"), (0, None), (-100, None)])
def test_a_trials_pods_request_only_cpu_that_is_free(node, free, monitor):
    node.network.free_cpu = free
    node.ask(GOOD)
    [container] = yaml_io.load(monitor_pod(node))["spec"]["containers"]
    assert container.get("resources", {}).get("requests", {}).get("cpu") == monitor


@pytest.mark.parametrize("step", [*STEPS, Step.FALL_BACK, Step.VERIFY])
def test_a_monitor_that_hangs_is_replaced_and_the_agent_steers_meanwhile(node, step):
    node.ask(NEVER_READY)
    stop_monitor_at(node, step)
    hung, steered = monitor_pod(node), node.world.steered
    node.layout.heartbeat.write_text(Heartbeat(uptime=node.world.time).model_dump_json())
    with node.journal.locked(wait=False):
        for second in range(12):
            node.tend()
            if second == 3:
                assert (node.network.agent_steers, monitor_pod(node)) == (steered, hung)
            node.world.sleep(1)
    assert monitor_pod(node) != hung
    node.run_monitor()
    status = node.tend()
    assert (status.last_failure.reason, status.ready) == (FailureReason.FELL_BACK, True)
    assert (node.world.outage, node.network.agent_steers) == (0, False)


@pytest.mark.parametrize("release", ["this", "one without a heartbeat"])
def test_a_monitor_that_works_is_left_alone(node, release):
    node.ask(NEVER_READY)
    stop_monitor_at(node, Step.JUDGE)
    working = monitor_pod(node)
    node.layout.heartbeat.unlink()
    with node.journal.locked(wait=False):
        for _ in range(60):
            if release == "this":
                node.layout.heartbeat.write_text(Heartbeat(uptime=node.world.time).model_dump_json())
            node.tend()
            node.world.sleep(1)
    assert (monitor_pod(node), node.network.agent_steers) == (working, False)


def test_a_monitor_that_cannot_write_its_heartbeat_is_not_taken_for_hung(tmp_path):
    path = tmp_path / "heartbeat.json"
    heartbeat.expect(path)
    full = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    with patch("os.fdopen", side_effect=full), heartbeat.beating(path, Heartbeat):
        eventually(lambda: not path.exists())
    assert heartbeat.read(path) is None


def test_monitors_that_keep_dying_do_not_keep_a_candidate_live(node):
    node.ask(NEVER_READY)
    for _ in range(5):
        stop_monitor_at(node, Step.JUDGE)
    node.run_monitor()
    status = node.tend()
    assert (status.trial.outcome, status.current.number, status.ready) == (Outcome.INCONCLUSIVE, 1, True)


def test_a_stand_in_that_was_lost_for_a_while_is_in_the_status(node):
    node.at_step(
        Step.JUDGE, lambda: setattr(node.network, "happened", Incidents(lost="it stopped answering"))
    )
    assert (
        node.roll_out(GOOD).trial.stand_in == "used, on port 6444; but not throughout: it stopped answering"
    )


def test_an_outage_is_in_the_status(node):
    assert (
        node.roll_out(GOOD, standIn="Never").trial.availability.unavailable_seconds == node.world.outage > 0
    )


@pytest.mark.parametrize("damage", [b"", b"{", b'{"format": 1, "trial": 7}'])
def test_a_journal_that_is_damaged_in_mid_trial_does_not_stop_the_fallback(node, damage):
    node.at_step(Step.JUDGE, lambda: (node.layout.home / "journal.json").write_bytes(damage))
    status = node.roll_out(NEVER_READY)
    assert (status.last_failure.reason, status.ready, status.hold) == (FailureReason.FELL_BACK, True, "")


def test_a_damaged_revision_record_is_a_hold_that_names_it(node):
    node.roll_out(GOOD)
    (node.store.good().path / "revision.json").write_text("{")
    node.restart_agent()
    status = node.tend()
    assert "revision.json" in status.hold
    assert status.trial.outcome is Outcome.PROMOTED


def test_a_lasting_fault_on_the_way_back_is_in_the_status_and_is_retried_ever_more_slowly(node):
    write, attempts, holds = LiveManifest.write, [], []

    def read_only(*args, vital=False, **options):
        if vital and len(attempts) < 6:
            attempts.append(node.world.time)
            holds.append(node.tend().hold)
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        write(*args, vital=vital, **options)

    with patch.object(LiveManifest, "write", read_only):
        status = node.roll_out(NEVER_READY)
    assert holds[-1].startswith("the trial is stuck at FallBack, and keeps trying: [Errno 30] Read-only")
    assert attempts[-1] - attempts[-2] > attempts[1] - attempts[0]
    assert (status.last_failure.reason, status.hold) == (FailureReason.FELL_BACK, "")


@pytest.mark.parametrize("error", [errno.EPERM, errno.ENOSYS])
def test_a_server_that_may_not_be_killed_is_left_to_the_kubelet(node, error):
    with (
        patch.object(type(node.kubelet), "kill", Kubelet.kill),
        patch.object(os, "pidfd_open", side_effect=OSError(error, os.strerror(error))),
        patch.object(signal, "pidfd_send_signal", side_effect=AssertionError),
    ):
        assert node.roll_out(GOOD).trial.outcome is Outcome.PROMOTED


@pytest.mark.parametrize("step", [Step.FALL_BACK, Step.VERIFY])
def test_a_revision_stays_failed_if_someone_writes_the_manifest_during_its_fallback(node, step):
    theirs = KUBEADM.replace(b"v1.34.3", b"v1.35.0")
    node.at_step(step, lambda: node.layout.live.write_bytes(theirs))
    status = node.roll_out(NEVER_READY)
    assert (status.trial.outcome, status.last_failure.revision.number) == (Outcome.FAILED, 2)
    assert node.layout.live.read_bytes() == theirs


def test_restoring_the_last_known_good_manifest_in_mid_trial_holds_the_node(node):
    node.at_step(Step.JUDGE, lambda: node.layout.live.write_bytes(node.layout.last_known_good.read_bytes()))
    status = node.roll_out(GOOD)
    assert (status.trial.outcome, status.restored_by_hand) == (Outcome.SUPERSEDED, True)
    assert "restored by hand" in status.hold


def test_a_broken_edit_is_set_aside_also_if_the_agent_dies_after_deciding_so(node):
    node.layout.live.write_bytes(
        KUBEADM.replace(b"    - kube-apiserver\n", b"    - kube-apiserver\n    - --fault=exits\n")
    )
    theirs = node.layout.live.read_bytes()
    with patch.object(LiveManifest, "write_over_drift", side_effect=Stopped), pytest.raises(Stopped):
        node.wait(200)
    assert (node.journal.read().trial.step, node.layout.live.read_bytes()) == (Step.FALL_BACK, theirs)
    node.restart_agent()
    status = node.wait(10)
    assert (status.drift.state, status.ready) == ("SetAside", True)


def test_checks_that_cannot_run_for_want_of_credentials_are_reported(node):
    node.network.run_checks = lambda *_: None  # as without the monitor's config
    trial = node.roll_out(GOOD).trial
    assert (trial.outcome, trial.checks.ran) == (Outcome.PROMOTED, 0)
    assert [gap.check for gap in trial.checks.not_run] == ["every client check"]


def test_a_proven_revision_needs_no_checks_and_reports_none_as_not_run(node):
    node.number += 1
    trial = node.roll_out(GOOD, again=True).trial
    assert (trial.outcome, trial.checks.ran, trial.checks.not_run) == (Outcome.PROMOTED, 0, [])


def test_a_damaged_monitor_config_is_in_the_monitors_log(node, caplog):
    node.ask(GOOD)
    node.layout.monitor_config.write_text("{")
    node.run_monitor()
    assert "briefing.json is missing or damaged, so no client check can run" in caplog.text


def test_a_trial_at_a_step_of_a_later_release_is_left_to_that_release(node):
    node.ask(GOOD)
    path = node.layout.home / "journal.json"
    path.write_text(later := path.read_text().replace('"Preflight"', '"Canary"'))
    assert "written by a later release" in node.tend().hold
    assert path.read_text() == later

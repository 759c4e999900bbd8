"""A trial also ends well when a second thing goes wrong while its monitor is away."""

import pytest

from lastgood.api.config import FailureReason
from lastgood.api.node import Outcome, Step
from lastgood.manifest.trial_pods import TrialPod
from tests.node.model import STAND_IN_PORT
from tests.node.trial.test_own_failures import GOOD, NEVER_READY, STEPS, monitor_pod, stop_monitor_at

LOSSES = {"damaged": lambda path: path.write_text("{"), "removed": lambda path: path.unlink()}


def lose_journal(node, how):
    LOSSES[how](node.layout.home / "journal.json")


@pytest.mark.parametrize(("how", "first"), [("damaged", "monitor"), ("removed", "agent")])
@pytest.mark.parametrize("step", [*STEPS, Step.FALL_BACK, Step.VERIFY])
def test_a_trial_that_loses_its_monitor_and_its_journal_is_taken_back(node, step, how, first):
    node.ask(NEVER_READY)
    stop_monitor_at(node, step)
    lose_journal(node, how)
    if first == "agent":
        assert node.tend().running
    node.run_monitor()
    status = node.tend()
    assert (status.trial.step, status.trial.outcome) == (Step.DONE, Outcome.INCONCLUSIVE)
    assert "journal" in status.trial.message
    assert (status.current.number, status.ready, status.hold, node.world.outage) == (1, True, "", 0)


def test_a_promotion_outlasts_the_loss_of_the_journal(node):
    node.ask(GOOD)
    stop_monitor_at(node, Step.CLEAN_UP)
    server = node.server
    lose_journal(node, "damaged")
    node.run_monitor()
    status = node.tend()
    assert (status.trial.outcome, status.current.number, node.server) == (Outcome.PROMOTED, 2, server)
    assert node.journal.read().probation.fallback.startswith("1-")


def test_a_monitor_that_hangs_beside_a_damaged_journal_is_replaced(node):
    node.ask(NEVER_READY)
    stop_monitor_at(node, Step.JUDGE)
    hung = monitor_pod(node)
    lose_journal(node, "damaged")
    with node.journal.locked(wait=False):
        for _ in range(40):
            node.tend()
            node.world.sleep(1)
    assert (monitor_pod(node) != hung, node.network.agent_steers) == (True, True)


@pytest.mark.parametrize("damaged", ["candidate", "fallback"])
def test_a_damaged_revision_record_neither_stops_a_fallback_nor_reveals_a_secret(node, damaged):
    spec, contents = {"files": {"key": {"secret": True}}}, {"key": b"key-of-the-secret-file"}
    node.roll_out(spec, contents)
    node.ask(spec | {"args": {"fault": "exits-late"}}, contents, soakSeconds=10)
    stop_monitor_at(node, Step.JUDGE)
    folder = node.store.folder(getattr(node.journal.read().trial, damaged))
    (folder.path / "revision.json").write_text("{")
    node.run_monitor()
    status = node.tend()
    assert (status.last_failure.reason, node.store.good().number) == (FailureReason.FELL_BACK, 2)
    assert "it is broken" in status.trial.message
    assert "key-of-the-secret-file" not in status.trial.message


def test_a_new_monitor_does_not_wait_for_a_stand_in_that_hangs(node):
    node.ask({"args": {"fault": "exits"}}, preflight=False, startupTimeoutSeconds=120)
    stop_monitor_at(node, Step.JUDGE)
    node.world.listening(STAND_IN_PORT).fault = "never-ready"
    node.run_monitor()
    status = node.tend()
    assert (status.last_failure.reason, status.ready) == (FailureReason.FELL_BACK, True)
    assert "but not throughout" in status.trial.stand_in
    assert node.world.outage < 15
    assert not node.layout.trial_pod(TrialPod.STAND_IN).exists()


def test_a_new_monitor_renews_the_steering_before_it_asks_any_server(node):
    node.ask(NEVER_READY)
    stop_monitor_at(node, Step.JUDGE)
    calls, check_ready = [], node.network.check_ready
    node.network.adopt = lambda *_: calls.append("adopt")
    node.network.check_ready = lambda server: calls.append("probe") or check_ready(server)
    node.run_monitor()
    assert calls[0] == "adopt"

"""The seconds without an answer."""

import pytest

from lastgood.api.node import Availability, Step
from lastgood.components.apiserver.probe import is_answer
from lastgood.node.store.heartbeat import Heartbeat
from lastgood.node.trial.availability import with_round
from lastgood.node.trial.telemetry import measured_before


def seconds(unavailable, unmeasured):
    return Availability(unavailable_seconds=unavailable, unmeasured_seconds=unmeasured)


def test_only_what_a_client_can_act_on_is_an_answer():
    statuses = [0, 200, 401, 403, 404, 429, 500, 503, 504]
    assert [status for status in statuses if is_answer(status)] == [200, 401, 403, 404]


@pytest.mark.parametrize(
    ("took", "answered", "total"),
    [
        (0.3, True, seconds(1, 2)),
        (2.9, True, seconds(1, 2)),
        (0.3, False, seconds(1.3, 2)),
        (3.3, False, seconds(4.3, 2)),
        (20, True, seconds(1, 22)),
        (20, False, seconds(4, 19)),
    ],
)
def test_a_round_counts_as_an_outage_or_a_pause_of_the_monitor_as_unmeasured(took, answered, total):
    assert with_round(seconds(1, 2), took, answered=answered) == total


@pytest.fixture
def trial(node):
    node.ask({"args": {"v": 2}})
    return node.journal.read().trial


def test_the_first_monitor_starts_from_nothing(trial):
    assert measured_before(trial, Heartbeat(), Heartbeat(trial_id=trial.id), step_age=3) == seconds(0, 0)


def test_a_later_monitor_carries_on_from_the_last_heartbeat(trial):
    last = Heartbeat(trial_id=trial.id, boot="a", uptime=100, availability=seconds(4, 1))
    assert measured_before(trial, last, last.changed(uptime=112), step_age=60) == seconds(4, 13)


@pytest.mark.parametrize("last", [None, Heartbeat(boot="before", availability=seconds(9, 9))])
def test_after_a_reboot_or_an_upgrade_the_whole_step_is_unmeasured(trial, last):
    trial = trial.changed(step=Step.JUDGE, availability=seconds(2, 0))
    assert measured_before(trial, last, Heartbeat(trial_id=trial.id, boot="now"), step_age=60) == seconds(
        2, 60
    )

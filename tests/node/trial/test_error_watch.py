"""What a trial makes of a server's own errors, and of a check that cannot run yet."""

import pytest

from lastgood.api.node import Outcome
from lastgood.checks.errors import ServerError

CHANGE = {"args": {"fault": "errors"}}


@pytest.fixture
def counting(node, monkeypatch):
    """Return a function that sets the old and the new server's count of errors, by the node's uptime."""
    run_checks = node.network.run_checks

    def set_counts(old, new):
        def with_errors(server, baseline=None):
            count = int((new if baseline else old)(node.world.uptime()))
            errors = [ServerError(id="audit", description="audit events are lost", count=count)]
            return run_checks(server).changed(errors=errors if count else [])

        monkeypatch.setattr(node.network, "run_checks", with_errors)

    return set_counts


def never(_):
    return 0


def always(seconds):
    return seconds + 2


def test_a_new_kind_of_error_that_goes_on_falls_back_until_it_is_accepted(node, counting):
    counting(never, always)
    failure = node.roll_out(CHANGE).last_failure
    assert "NewServerErrors" in failure.errors[0]
    assert "audit events are lost" in failure.errors[0]
    assert node.server.fault == ""

    assert node.roll_out(CHANGE, acceptRisks=[failure.risk]).trial.outcome is Outcome.PROMOTED


@pytest.mark.parametrize(("old", "new"), [(always, always), (never, lambda _: 50)], ids=["known", "over"])
def test_an_error_that_the_old_server_had_or_that_has_ended_does_not_count(node, counting, old, new):
    counting(old, new)
    assert node.roll_out(CHANGE).trial.outcome is Outcome.PROMOTED


@pytest.mark.parametrize(("batch_seconds", "outcome"), [(35, Outcome.FAILED), (3600, Outcome.PROMOTED)])
def test_a_first_batch_is_waited_for_unless_it_is_far_off(node, monkeypatch, batch_seconds, outcome):
    run_checks, first_round = node.network.run_checks, []

    def fails_late(server, baseline=None):
        results = run_checks(server)
        if baseline:
            first_round.append(node.world.uptime())
            if (left := first_round[0] + batch_seconds - node.world.uptime()) > 0:
                return results.changed(wait_seconds=left)
            return results.changed(answers={k: v.changed(status=500) for k, v in results.answers.items()})
        return results

    monkeypatch.setattr(node.network, "run_checks", fails_late)
    assert node.roll_out(CHANGE).trial.outcome is outcome


def test_a_server_that_dies_while_its_errors_are_watched_is_not_promoted(node, counting):
    readings = []

    def dies_at_the_third_reading(_):
        readings.append(None)
        if len(readings) == 3:
            node.world.kill(node.server)
        return 50

    counting(never, dies_at_the_third_reading)
    assert node.roll_out(CHANGE, soakSeconds=10).trial.outcome is Outcome.FAILED

"""Real clients try a candidate beside the stand-in, and are watched after its promotion."""

import pytest

from lastgood.api.node import Outcome, Step
from lastgood.manifest.risk import change_between
from lastgood.node.agent.probation import SECONDS
from tests.node.model import REAL_PORT, STAND_IN_PORT, Client
from tests.node.trial.test_crashes import Died

GOOD = {"args": {"oidc-required-claim": "team=a"}}
BAD = {"args": {"oidc-required-claim": "team=b", "fault": "locks-out"}}


def joined(node, **habits):
    node.world.clients.append(client := Client(**habits))
    return client


def unproven(status):
    return [each.message for each in status.trial.checks.not_run if each.check == "real clients"]


def once_diverted(node, action):
    def act_if_due():
        if node.world.diverted_until:
            node.world.after_tick = lambda: None
            action()

    node.world.after_tick = act_if_due


@pytest.mark.parametrize("flood", [0, 200])
def test_a_good_change_passes_and_fails_no_request(node, flood):
    user = joined(node)
    joined(node, is_outsider=True, per_tick=flood)
    status = node.roll_out(GOOD)
    assert (status.trial.outcome, status.trial.checks.ran, unproven(status)) == (Outcome.PROMOTED, 2, [])
    assert (user.refused, node.world.outage, node.wait(60).warnings) == (0, 0, [])


@pytest.mark.parametrize("flood", [0, 200])
def test_a_lock_out_falls_back_and_goes_through_once_accepted(node, flood):
    joined(node)
    joined(node, is_outsider=True, per_tick=flood)
    status = node.roll_out(BAD)
    failure = status.last_failure
    assert (status.trial.outcome, status.current.number, node.world.outage) == (Outcome.FAILED, 1, 0)
    for words in ("LIST pods from 6.0 to 0.0 a second", "--oidc-required-claim", f'add "{failure.risk}"'):
        assert words in failure.errors[0]
    assert node.roll_out(BAD, acceptRisks=[failure.risk]).trial.outcome is Outcome.PROMOTED
    assert node.wait(60).warnings == []


def test_accepting_a_changed_login_needs_no_second_entry(node):
    joined(node)
    failure = node.roll_out(BAD).last_failure
    change = change_between(node.store.good().record.revision.digest, failure.revision.digest)
    assert node.roll_out(BAD, acceptRisks=[f"login-changed:{change}"]).trial.outcome is Outcome.PROMOTED


@pytest.mark.parametrize(("spec", "options"), [({"args": {"v": 2}}, {}), (BAD, {"again": True})])
def test_an_ordinary_change_and_a_take_back_pay_nothing(node, spec, options):
    node.number += "again" in options
    joined(node)
    status = node.roll_out(spec, **options)
    assert (status.trial.outcome, unproven(status)) == (Outcome.PROMOTED, [])
    assert (node.wait(20).clients, node.network.readings) == (None, 0)


@pytest.mark.parametrize(
    ("network", "options", "says"),
    [
        ({}, {"standIn": "Never"}, "there was no stand-in"),
        ({"has_metrics": False}, {}, "/metrics could not be read"),
        ({"outage_found": "the issuer is down"}, {}, "the issuer is down"),
    ],
)
def test_what_cannot_be_measured_is_unproven_and_blocks_nothing(node, network, options, says):
    joined(node)
    vars(node.network).update(network)
    status = node.roll_out(BAD, **options)
    assert status.trial.outcome is Outcome.PROMOTED
    assert says in unproven(status)[0]


def test_too_little_traffic_is_unproven(node):
    status = node.roll_out(GOOD)
    assert status.trial.outcome is Outcome.PROMOTED
    assert unproven(status)[0].startswith("unproven: the new server served 0 of their requests")


def test_an_outage_that_begins_while_clients_try_the_candidate_undoes_nothing(node):
    joined(node)
    once_diverted(node, lambda: setattr(node.network, "outage_found", "the issuer is down"))
    assert node.roll_out(BAD).trial.outcome is Outcome.PROMOTED


def test_a_candidate_that_dies_of_real_traffic_loses_it_at_once_and_falls_back(node):
    joined(node)
    once_diverted(node, lambda: node.world.kill(node.world.ready(REAL_PORT)))
    assert node.roll_out(GOOD).trial.outcome is Outcome.FAILED
    assert node.world.outage <= 0.5


def test_clients_return_to_the_stand_in_when_the_monitor_and_the_agent_stop(node):
    def stop():
        raise Died

    user = joined(node)
    once_diverted(node, stop)
    node.ask(BAD)
    with pytest.raises(Died):
        node.run_monitor()
    node.world.sleep(10)
    assert (user.server.port, node.journal.read().trial.step) == (STAND_IN_PORT, Step.JUDGE)
    node.run_monitor()
    assert node.tend().trial.outcome is Outcome.FAILED


def test_a_client_that_keeps_its_connection_gives_a_warning_after_the_promotion_and_no_fallback(node):
    joined(node, keeps_connection=True)
    status = node.roll_out(BAD)
    assert (status.trial.outcome, len(unproven(status)), status.clients.compared) == (
        Outcome.PROMOTED,
        1,
        False,
    )
    status = node.wait(12)
    [warning] = status.warnings
    assert (warning.reason, warning.message) == ("ClientsLockedOut", status.clients.lock_out.message)
    assert "--oidc-required-claim" in warning.message

    node.world.clients.clear()  # it has given up
    node.restart_agent()
    node.world.time += SECONDS
    assert (node.wait(4).warnings, node.tend().current.number) == ([warning], 2)
    assert node.roll_out({"args": {"v": 2}}).warnings == []


def test_the_warning_goes_when_the_successes_return(node):
    joined(node, keeps_connection=True)
    node.roll_out(BAD)
    assert node.wait(12).warnings
    node.server.fault = ""
    assert node.wait(64).warnings == []


def test_the_rollout_does_not_wait_for_counters_that_cannot_be_read_and_the_watch_ends(node):
    joined(node)
    node.roll_out(GOOD)
    node.network.has_metrics = False
    assert node.wait(12).clients.compared
    node.world.time += SECONDS
    assert node.wait(2).clients is None


def test_a_suspected_lock_out_outlasts_a_change_that_has_nothing_to_do_with_access(node):
    joined(node, keeps_connection=True)
    node.roll_out(BAD)
    assert node.wait(60).clients.lock_out
    assert node.roll_out({"args": BAD["args"] | {"v": 3}}).clients.lock_out
    assert not (clients := node.roll_out(GOOD).clients) or not clients.lock_out

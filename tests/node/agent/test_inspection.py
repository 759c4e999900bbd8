"""What the agent does with the risks that only the running server can show."""

from lastgood.api.config import ConfigWarning
from lastgood.api.node import Outcome
from lastgood.common.result import failed
from lastgood.components.base import Inspection
from lastgood.manifest.risk import Risk, RiskKind

GOOD = {"args": {"v": 2}}


def test_a_wait_restarts_nothing_is_retried_and_can_be_overruled(node):
    node.network.inspection = Inspection([Risk("issuer-down", "it is down", "Wait", RiskKind.NODE)])
    server = node.server.uid
    trial = node.roll_out(GOOD).trial
    assert (trial.outcome, trial.retriable, node.server.uid) == (Outcome.REFUSED, True, server)
    entry = f"issuer-down:{node.journal.read().trial.change}"
    assert entry in trial.message
    assert node.roll_out(GOOD, acceptRisks=[entry]).trial.outcome is Outcome.PROMOTED


def test_a_node_is_taken_back_whatever_its_server_shows(node):
    node.roll_out({"args": {"v": 3}})
    node.network.inspection = Inspection([Risk("login-changed", "users would be locked out", "Do not")])
    assert node.roll_out(GOOD, again=True).trial.outcome is Outcome.PROMOTED


def test_what_was_in_use_is_remembered_through_restarts_and_unchanged_revisions(node):
    node.network.inspection = Inspection(in_use=["an issuer"])
    node.roll_out(GOOD)
    node.restart_agent()
    assert node.roll_out(GOOD).trial.outcome is Outcome.UNCHANGED
    node.roll_out({"args": {"v": 3}})
    assert node.network.used_before == ["an issuer"]


def test_the_start_of_an_outage_is_remembered_for_the_next_attempt(node):
    wait = Risk("webhook-down", "it is down", "Wait", RiskKind.NODE)
    node.network.inspection = Inspection([wait], outages={"a webhook": 7.0})
    node.roll_out(GOOD)
    node.restart_agent()
    node.roll_out(GOOD)
    assert node.network.outages == {"a webhook": 7.0}


def test_its_warnings_are_reported_redacted_from_the_promotion_until_the_next_one(node):
    node.network.inspection = Inspection(warnings=[ConfigWarning(reason="A", message="of hunter2hunter2")])
    status = node.roll_out({"files": {"a": {"secret": True}}}, {"a": b"hunter2hunter2"})
    assert status.warnings == [ConfigWarning(reason="A", message="of [redacted]")]
    node.network.inspection = Inspection()
    assert node.roll_out(GOOD).warnings == []


def test_a_server_that_was_unready_for_a_moment_is_not_replaced_uninspected(node):
    node.network.inspection, server = Inspection(server_was_ready=False), node.server.uid
    assert (node.roll_out(GOOD).trial.outcome, node.server.uid) == (Outcome.INCONCLUSIVE, server)


def test_a_server_that_an_outage_makes_unready_after_its_inspection_is_not_taken_for_broken(node):
    node.network.inspection = Inspection(server_was_ready=True)
    node.ask(GOOD, standIn="Never")
    server = node.server.uid
    node.world.broken, node.network.restart = True, failed("a KMS plugin is down")
    node.run_monitor()
    node.world.broken = False
    assert (node.tend().trial.outcome, node.server.uid) == (Outcome.REFUSED, server)


def test_an_outage_that_the_server_notices_late_still_stops_a_swap_without_a_stand_in(node):
    node.network.inspection = Inspection(server_was_ready=True)
    node.network.can_steer, node.network.restart = False, failed("a KMS plugin is down")
    server = node.server.uid
    trial = node.roll_out(GOOD).trial
    assert (trial.outcome, trial.retriable, node.server.uid) == (Outcome.REFUSED, True, server)
    assert node.roll_out(GOOD, again=True).trial.outcome is Outcome.PROMOTED

"""What the agent does with the risks that only the running server can show."""

from lastgood.api.node import Outcome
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

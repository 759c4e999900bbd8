"""A trial with declared checks, from the agent's briefing to the node's status."""

import json
import logging

import pytest

from lastgood.api.checks import DeclaredCheck
from lastgood.api.node import Outcome
from lastgood.checks.declared import DeclaredAnswer, DeclaredRound, PreparedCheck
from lastgood.node.store.monitor_config import MonitorConfig

SECRET = "the-clients-secret"
LOGIN = {"tokenURL": "https://sso.example/token", "clientID": "a", "secretKeyRef": {"name": "a", "key": "a"}}
CHECK = DeclaredCheck.model_validate(
    {"name": "sso", "as": {"clientCredentials": LOGIN}, "request": {"path": "/api"}}
)
LOCKS_OUT = {"args": {"fault": "locks-out"}}


@pytest.fixture
def node(node, monkeypatch):
    """A node with one declared check. The model answers it from the briefing, and sends nothing."""
    begin, run_checks = node.reconciler.begin, node.network.run_checks

    def with_answers(server, baseline=None):
        status = 401 if node.world.ready(server.address.port).fault == "locks-out" else 200
        declared = MonitorConfig.read(node.layout.monitor_config).credentials.declared
        answers = {each.check.name: DeclaredAnswer(status=status) for each in declared}
        return run_checks(server).changed(declared=DeclaredRound(answers=answers, server_was_ready=True))

    prepared = [PreparedCheck(check=CHECK, secret=SECRET)]
    monkeypatch.setattr(node.reconciler, "begin", lambda *given: begin(*given, prepared))
    monkeypatch.setattr(node.network, "run_checks", with_answers)
    return node


def test_a_failed_check_falls_back_until_its_risk_is_accepted(node):
    failure = node.roll_out(LOCKS_OUT).last_failure
    assert 'DeclaredCheckFailed: spec.checks is not met: "sso" got 401' in failure.errors[0]
    assert (node.server.fault, node.world.reached) == ("", {""})

    trial = node.roll_out(LOCKS_OUT, acceptRisks=[failure.risk]).trial
    assert (trial.outcome, trial.checks.declared) == (Outcome.PROMOTED, ["sso"])


def test_the_secret_is_only_in_the_briefing_and_only_during_the_trial(node, tmp_path, caplog):
    def holders():
        return [
            path for path in tmp_path.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()
        ]

    caplog.set_level(logging.DEBUG)
    node.ask(LOCKS_OUT)
    assert holders() == [node.layout.monitor_config]
    assert node.layout.monitor_config.stat().st_mode & 0o777 == 0o600
    node.run_monitor()
    assert SECRET not in node.tend().model_dump_json() + caplog.text
    assert holders() == []


def test_a_login_trusts_the_ca_of_an_issuer_that_only_the_candidate_names(node):
    document = {"jwt": [{"issuer": {"url": "https://sso.example", "certificateAuthority": "the new CA"}}]}
    spec = {"args": {"authentication-config": "/etc/lastgood/authn"}, "files": {"authn": {}}}
    node.ask(spec, {"authn": json.dumps(document).encode()})
    assert "the new CA" in MonitorConfig.read(node.layout.monitor_config).credentials.login_authorities

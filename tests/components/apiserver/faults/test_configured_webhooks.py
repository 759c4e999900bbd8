"""The webhooks that flags name, and a server's own errors, as real servers count and log them."""

import json
from types import SimpleNamespace

import pytest

from lastgood.api.config import ConfigWarning
from lastgood.checks.results import RegressionKind, find_regression
from lastgood.components.apiserver import server_log
from lastgood.components.apiserver.checks.run import run_checks
from lastgood.components.apiserver.webhook_routes import webhook_checks
from lastgood.manifest.change import Change
from tests.components.apiserver.faults import Configuration
from tests.components.apiserver.faults.rig import Rig, Trial, address
from tests.support.process import free_port
from tests.support.waiting import eventually
from tests.support.webhook import Webhook
from tools.binaries import OLDEST

POLICY = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "Metadata"}]}
POD = SimpleNamespace(spec={}, container={})


@pytest.fixture
def webhook(tmp_path):
    with Webhook(tmp_path) as webhook:
        yield webhook


def closed():
    return f"https://127.0.0.1:{free_port()}"


def audit_log(folder):
    (folder / "policy").write_text(json.dumps(POLICY))
    return {"audit-policy-file": str(folder / "policy")}


def all_three(webhook, name, **where):
    kubeconfig = webhook.kubeconfig(name, **where)
    return audit_log(webhook.folder) | {
        "audit-webhook-config-file": kubeconfig,
        "audit-webhook-batch-max-wait": "200ms",
        "authentication-token-webhook-config-file": kubeconfig,
        "authorization-mode": "Node,RBAC,Webhook",
        "authorization-webhook-config-file": kubeconfig,
    }


def judged(trial, running, candidate, version=None):
    """Return the roles whose check regressed, the warnings, and the reported regression."""
    rig = trial.rig
    change = Change(POD, rig.describe(running), POD, rig.describe(candidate))
    credentials = trial.credentials.changed(webhooks=webhook_checks(change))
    before = run_checks(trial.address, credentials)
    server = rig.launch(candidate, version=version, wait=True)
    after = eventually(
        lambda: (now := run_checks(address(server), credentials, before)).wait_seconds <= 0 and now,
        "the first batch is sent",
    )
    server.kill()
    regressed = [
        answer.id.split("-")[1]
        for description, answer in after.answers.items()
        if answer.reason == RegressionKind.BACKEND and not answer.ok and before.answers[description].ok
    ]
    return sorted(regressed), after.warnings, find_regression(before, after)


def test_new_webhooks_that_work_pass(shared, webhook):
    assert judged(shared, {}, all_three(webhook, "good")) == ([], [], None)


def test_a_new_webhook_that_is_down_stops_the_change_unless_it_only_adds_users(shared, webhook):
    regressed, warnings, regression = judged(shared, {}, all_three(webhook, "closed", url=closed()))
    assert regressed == ["audit", "authorization"]
    assert regression.reason is RegressionKind.BACKEND
    assert "--authorization-webhook-config-file" in regression.message
    assert "connection refused" in regression.message
    assert any("--authentication-token-webhook-config-file" in each.message for each in warnings)


@pytest.mark.slow
@pytest.mark.parametrize("version", [OLDEST, None])
def test_a_broken_way_to_a_working_webhook_stops_the_change_and_an_outage_only_warns(
    tmp_path, webhook, version
):
    good = all_three(webhook, "good")
    with Rig(tmp_path / "rig") as rig:
        trial = Trial(rig, Configuration(args=good), version)
        for broken in ({"ca": rig.ca.cert}, {"url": f"{webhook.url}/denied"}):
            regressed, _, _ = judged(trial, good, all_three(webhook, "broken", **broken), version)
            assert regressed == ["audit", "authentication", "authorization"]

        webhook.is_up = False
        flags = good | {"v": "2"}
        credentials = trial.credentials.changed(
            webhooks=webhook_checks(Change(POD, rig.describe(good), POD, rig.describe(flags)))
        )
        before = run_checks(trial.address, credentials)
        server = address(rig.launch(flags, version=version, wait=True))
        after = eventually(
            lambda: len((now := run_checks(server, credentials, before)).warnings) == 3 and now
        )
        assert find_regression(before, after) is None


def test_the_warning_about_a_new_issuer_gets_the_servers_error(shared):
    server = shared.rig.launch({"oidc-issuer-url": closed(), "oidc-client-id": "k8s"})
    warning = ConfigWarning(reason="IssuerUnreachable", message="It is unreachable")
    eventually(
        lambda: (
            "connection refused" in server_log.with_logged_cause(warning, server.log().splitlines()).message
        )
    )

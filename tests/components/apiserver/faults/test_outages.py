"""Services that go down while a real server lives on what it has cached from them."""

import base64
import json
from contextlib import ExitStack

import pytest

from lastgood.checks.session import CheckSession
from lastgood.components.apiserver.outages import conversion, kms
from lastgood.components.apiserver.readiness import check_ready
from lastgood.manifest.risk import RiskKind
from tests.components.apiserver.faults import Configuration
from tests.components.apiserver.faults.inspecting import bind, change_of, findings, inspected
from tests.components.apiserver.faults.rig import Rig, Trial, address
from tests.support.api import Api
from tests.support.kms import KMSPlugin
from tests.support.review_webhook import ERROR_PAGE, TOKEN, USER, ReviewWebhook
from tests.support.waiting import eventually
from tools.binaries import OLDEST

TOKEN_FLAG, ACCESS_FLAG = "authentication-token-webhook-config-file", "authorization-webhook-config-file"
ORDINARY = {"v": "2"}
VERSIONS = [None, pytest.param(OLDEST, marks=pytest.mark.slow)]


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path) as rig:
        yield rig


@pytest.fixture
def webhook(tmp_path):
    with ExitStack() as stack:
        yield lambda name: stack.enter_context(ReviewWebhook(tmp_path, name))


def as_user(rig, server):
    client = Api(server.address, rig.ca.cert)
    return client.request("GET", "/api/v1/nodes", headers={"Authorization": f"Bearer {TOKEN}"}).status


def written(rig, name, document):
    (rig.folder / name).write_text(json.dumps(document))
    return str(rig.folder / name)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_restart_waits_for_a_webhook_only_while_its_answers_are_cached(rig, webhook, version):
    tokens, access, other = webhook("tokens"), webhook("access"), webhook("other")
    flags = {
        TOKEN_FLAG: tokens.kubeconfig,
        ACCESS_FLAG: access.kubeconfig,
        "authorization-mode": "Node,RBAC,Webhook",
    }
    trial = Trial(rig, Configuration(args=flags), version)

    def inspect(changes, **options):
        return inspected(trial, change_of(rig, flags, changes), **options)

    access.status = 503
    assert findings(inspect(ORDINARY)) == {}, "it has allowed nobody yet"
    access.status = 200
    assert as_user(rig, trial.running) == 200
    assert findings(inspect(ORDINARY)) == {}
    bind(trial.running, "pat", "User", USER)
    dropped = inspect({TOKEN_FLAG: None, ACCESS_FLAG: None, "authorization-mode": "Node,RBAC"})
    assert list(findings(dropped)) == ["AuthorizerInUse", "BindingsMayNotMatch"]

    access.status = 503
    assert as_user(rig, trial.running) == 200
    first = inspect(ORDINARY)
    [risk] = first.risks
    assert (risk.id, risk.kind, ACCESS_FLAG in risk.reason) == ("webhook-down", RiskKind.NODE, True)
    assert ERROR_PAGE not in str(first)
    assert inspect({ACCESS_FLAG: other.kubeconfig}).risks == []
    assert inspect(ORDINARY, outages=first.outages, now=299).risks == [risk]
    assert inspect(ORDINARY, outages=first.outages, now=300).risks == []
    assert inspect(ORDINARY, outages=first.outages, now=86400).risks == []

    access.status = 200
    assert inspect(ORDINARY).risks == []
    access.status = 503
    assert inspect(ORDINARY, outages=first.outages, now=300).risks == []
    assert inspect(ORDINARY, outages=first.outages, now=86400).risks == [risk], "this is another outage"

    access.status = 200
    tokens.status = 403
    assert inspect(ORDINARY).risks == [], "some webhooks reject an unknown token like this"
    tokens.stop()
    assert TOKEN_FLAG in findings(inspect(ORDINARY))["webhook-down"]
    assert inspect({TOKEN_FLAG: other.kubeconfig}).risks == []


@pytest.mark.slow
@pytest.mark.parametrize("has_conditions", [True, False], ids=["match conditions", "first, and denies"])
def test_a_webhook_of_a_structured_configuration_is_waited_for_too(rig, webhook, has_conditions):
    tokens, access = webhook("tokens"), webhook("access")
    settings = {
        "timeout": "3s",
        "unauthorizedTTL": "5m",
        "subjectAccessReviewVersion": "v1",
        "matchConditionSubjectAccessReviewVersion": "v1",
        "failurePolicy": "Deny",
        "connectionInfo": {"type": "KubeConfigFile", "kubeConfigFile": access.kubeconfig},
        "matchConditions": [{"expression": f"request.user == '{USER}'"}] * has_conditions,
    }
    built_in = [{"type": kind, "name": kind.lower()} for kind in ("Node", "RBAC")]
    config = {
        "apiVersion": "apiserver.config.k8s.io/v1",
        "kind": "AuthorizationConfiguration",
        "authorizers": [{"type": "Webhook", "name": "policy", "webhook": settings}, *built_in],
    }
    flags = {TOKEN_FLAG: tokens.kubeconfig, "authorization-mode": None}
    flags["authorization-config"] = written(rig, "authorization.yaml", config)
    trial = Trial(rig, Configuration(args=flags))
    change = change_of(rig, flags, ORDINARY)
    assert (as_user(rig, trial.running), findings(inspected(trial, change))) == (200, {})

    access.stop()
    assert as_user(rig, trial.running) == 200
    assert 'webhook "policy" of --authorization-config' in findings(inspected(trial, change))["webhook-down"]


@pytest.mark.slow
@pytest.mark.parametrize("version", VERSIONS)
def test_a_server_without_its_kms_plugin_is_not_taken_for_a_broken_one(rig, tmp_path_factory, version):
    def encryption(name, endpoint):
        provider = {"kms": {"apiVersion": "v2", "name": "vault", "endpoint": endpoint, "timeout": "1s"}}
        config = {
            "apiVersion": "apiserver.config.k8s.io/v1",
            "kind": "EncryptionConfiguration",
            "resources": [{"resources": ["secrets"], "providers": [provider]}],
        }
        return {"encryption-provider-config": written(rig, name, config)}

    with KMSPlugin(tmp_path_factory.mktemp("kms") / "socket") as plugin:
        flags = encryption("encryption.yaml", plugin.endpoint)
        trial = Trial(rig, Configuration(args=flags), version)
        assert findings(inspected(trial, change_of(rig, flags, ORDINARY))) == {}
    eventually(lambda: not check_ready(trial.address, trial.credentials).ok, "the server notices")

    secret = "/api/v1/namespaces/kube-system/secrets/bootstrap-token-abcdef"
    assert trial.running.api.request("GET", secret).status == 200
    [risk] = inspected(trial, change_of(rig, flags, ORDINARY)).risks
    assert (risk.id, risk.kind) == ("kms-down", RiskKind.NODE)
    with CheckSession(trial.address, trial.credentials) as session:
        assert not kms.check_plugins(session).ok
    moved = encryption("moved.yaml", f"{plugin.endpoint}-2")
    assert inspected(trial, change_of(rig, flags, moved)).risks == []

    restarted = rig.launch(flags, version=version)
    restarted.wait_until(
        lambda: "/readyz" in check_ready(address(restarted), trial.credentials).message, "it answers"
    )
    assert restarted.api.request("GET", secret).status == 500


@pytest.mark.slow
@pytest.mark.parametrize("version", VERSIONS)
def test_a_conversion_webhook_behind_a_warm_cache_only_warns(rig, webhook, monkeypatch, version):
    monkeypatch.setattr(conversion, "_SECONDS", 5)  # so that a busy machine gets as far
    converter, trial = webhook("converter"), Trial(rig, version=version)
    api, schema = trial.running.api, {"openAPIV3Schema": {"type": "object"}}
    client = {"url": converter.url, "caBundle": base64.b64encode(converter.ca.cert.read_bytes()).decode()}
    spec = {
        "group": "example.com",
        "scope": "Namespaced",
        "names": {"plural": "things", "kind": "Thing"},
        "versions": [
            {"name": v, "served": True, "storage": v == "v1", "schema": schema} for v in ("v1", "v2")
        ],
        "conversion": {
            "strategy": "Webhook",
            "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": client},
        },
    }
    crd = {"metadata": {"name": "things.example.com"}, "spec": spec}
    api.create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd)
    things = "/apis/example.com/{}/namespaces/default/things"
    thing = {"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "one"}}
    eventually(lambda: api.request("POST", things.format("v1"), thing).status == 201)
    cached = things.format("v2") + "?resourceVersion=0"
    eventually(lambda: b'"one"' in api.request("GET", cached).body)
    change = change_of(rig, {}, ORDINARY)
    assert findings(inspected(trial, change)) == {}

    converter.stop()
    found = inspected(trial, change)
    assert (found.risks, "things.example.com" in findings(found)["ConversionWebhookDown"]) == ([], True)

    restarted = rig.launch({}, version=version, wait=True)
    eventually(lambda: restarted.api.request("GET", things.format("v2") + "/one").status == 500)
    assert findings(inspected(trial, change, at=address(restarted))) == {}, "nothing is left to lose"

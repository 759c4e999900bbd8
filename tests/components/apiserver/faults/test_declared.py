"""Declared checks against real servers, from the agent's reading of a Secret to the verdict."""

import asyncio
import json

import pytest

from lastgood.api.checks import SECRET_LABEL, DeclaredCheck
from lastgood.checks.credentials import CheckCredentials, Identity
from lastgood.checks.declared import Finding, PreparedCheck, verdicts
from lastgood.checks.login import log_in
from lastgood.checks.report import report
from lastgood.checks.results import RegressionKind, find_regression
from lastgood.components.apiserver.checks.declared import run_declared
from lastgood.components.apiserver.checks.run import run_checks
from lastgood.components.apiserver.login_trust import login_authorities
from lastgood.components.apiserver.readiness import check_ready
from lastgood.controllers.agent.check_secrets import prepare_checks
from lastgood.kube.aggregated import refuse_aggregated_writes
from lastgood.kube.client import connect
from tests.components.apiserver.faults import Configuration
from tests.components.apiserver.faults.rig import AGENT, Rig, Trial, address
from tests.support.cluster import NAMESPACE
from tests.support.process import free_port
from tests.support.token_endpoint import AUDIENCE, CLIENT, SECRET, TokenEndpoint
from tests.support.waiting import eventually

CONFIG_MAPS = "/api/v1/namespaces/default/configmaps"
ROOT = {"impersonate": {"user": "root", "groups": ["system:masters"]}}


@pytest.fixture(scope="module")
def issuer(tmp_path_factory):
    with TokenEndpoint(tmp_path_factory.mktemp("issuer")) as started:
        yield started


def check(name, path="/api", client=None, expect=None, **request):
    document = {"name": name, "as": client, "request": {"path": path, **request}, "expect": expect}
    return DeclaredCheck.model_validate(document)


def token_in(secret, key="token"):
    return {"tokenSecretKeyRef": {"name": secret, "key": key}}


def login_at(url):
    ref = {"name": "sso", "key": "secret"}
    return {"clientCredentials": {"tokenURL": url, "clientID": CLIENT, "secretKeyRef": ref}}


def put_secret(trial, name, label="true", **data):
    metadata = {"labels": {SECRET_LABEL: label} if label else {}}
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}
    trial.running.api.apply(f"/api/v1/namespaces/{NAMESPACE}/secrets/{name}", secret)


def with_client(kubeconfig, call):
    async def run():
        async with connect(str(kubeconfig)) as client:
            return await call(client)

    return asyncio.run(run())


def briefed(trial, *checks, authorities=()):
    """Return the credentials as the monitor reads them from what the agent has written."""
    declared = with_client(trial.running.kubeconfig, lambda client: prepare_checks(client, NAMESPACE, checks))
    written = trial.credentials.changed(declared=declared, login_authorities=list(authorities))
    return CheckCredentials.model_validate_json(written.model_dump_json())


def answers(trial, *checks):
    return run_declared(trial.address, briefed(trial, *checks)).answers


def test_each_kind_of_client_is_known_to_the_server_as_declared(shared):
    put_secret(shared, "probe", token=shared.running.token(NAMESPACE, AGENT) + "\n")
    put_secret(shared, "stale", token="nobody-issued-this")
    account = {"user": f"system:serviceaccount:{NAMESPACE}:{AGENT}"}

    found = answers(
        shared,
        check("token", client=token_in("probe"), expect=account),
        check("other-user", client=token_in("probe"), expect={"user": "pat"}),
        check("stale", client=token_in("stale"), expect=account),
        check("user", CONFIG_MAPS, {"impersonate": {"user": "sso:zoë"}}, {"user": "sso:zoë"}),
        check("group", CONFIG_MAPS, ROOT),
        check("anonymous", CONFIG_MAPS),
        check("text", "/readyz?verbose"),
        check("long", "/openapi/v2", ROOT, {"user": "root"}),
    )

    assert {name: (each.status, each.is_expected_user) for name, each in found.items()} == {
        "token": (200, True),
        "other-user": (200, False),
        "stale": (401, False),
        "user": (403, True),
        "group": (200, None),
        "anonymous": (403, None),
        "text": (200, None),
        "long": (200, True),
    }
    assert not any(word in repr(found) for word in ("forbidden", "Unauthorized", "eyJ", "nobody-issued"))


def test_a_write_is_a_dry_run_even_for_a_client_that_may_do_anything(shared):
    api, pods = shared.running.api, "/api/v1/namespaces/kube-system/pods"
    api.create(CONFIG_MAPS, {"metadata": {"name": "kept"}, "data": {"a": "b"}})
    api.create(pods, {"metadata": {"name": "kept"}, "spec": {"containers": [{"name": "a", "image": "a"}]}})
    before = [api.get(path)["items"] for path in (CONFIG_MAPS, pods)]
    named = {"metadata": {"name": "kept"}}
    eviction = named | {"apiVersion": "policy/v1", "kind": "Eviction", "deleteOptions": {"dryRun": []}}

    found = answers(
        shared,
        check("post", f"{CONFIG_MAPS}?fieldManager=%", ROOT, method="POST", body={"metadata": {"name": "a"}}),
        check("put", f"{CONFIG_MAPS}/kept", ROOT, method="PUT", body=named),
        check("patch", f"{CONFIG_MAPS}/kept?dryRun=All", ROOT, method="PATCH", body={"data": None}),
        check("evict", f"{pods}/kept/eviction", ROOT, method="POST", body=eviction),
        check("bind", f"{pods}/kept/binding", ROOT, method="POST", body=named | {"target": {"name": "cp1"}}),
    )

    assert [each.status for each in found.values()] == [201, 200, 200, 201, 201]
    assert [api.get(path)["items"] for path in (CONFIG_MAPS, pods)] == before
    api.delete(f"{pods}/kept")
    api.delete(f"{CONFIG_MAPS}/kept")


def test_the_monitor_sends_no_check_that_the_api_should_have_refused(shared):
    api = shared.running.api
    api.create(CONFIG_MAPS, {"metadata": {"name": "spared"}})

    found = answers(
        shared,
        check("delete", f"{CONFIG_MAPS}/spared", ROOT, method="DELETE"),
        check("watch", f"{CONFIG_MAPS}?%77atch=1", ROOT),
        check("log-level", "/debug/flags/v", ROOT, method="PUT", body={}),
        check("unknown-client", client={"ofALaterRelease": {}}),
    )

    assert [each.obstacle.startswith("it is invalid") for each in found.values()] == [True] * 4
    api.delete(f"{CONFIG_MAPS}/spared")


def test_a_write_to_an_aggregated_api_is_refused_by_the_operator_and_by_the_monitor(shared):
    api, service = shared.running.api, "/apis/apiregistration.k8s.io/v1/apiservices/v1.far.example.com"
    spec = {"group": "far.example.com", "version": "v1", "groupPriorityMinimum": 9, "versionPriority": 9}
    spec["service"] = {"namespace": "default", "name": "absent"}
    api.apply(service, {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "spec": spec})
    checks = [
        check("local", CONFIG_MAPS, method="POST", body={}),
        check("read", "/apis/far.example.com/v1/things"),
        check("write", "/apis/far.example.com/v1/things", method="POST", body={}),
    ]
    try:
        refusal = with_client(shared.running.kubeconfig, lambda c: refuse_aggregated_writes(c, checks))
        found = answers(shared, *checks)
        blind = run_declared(shared.address, briefed(shared, *checks).changed(clients={})).answers
    finally:
        api.delete(service)

    assert refusal.message.startswith("spec.checks[2].request writes to the aggregated API v1.far.example")
    assert [each.status for each in found.values()] == [403, 403, 0]
    assert "is an aggregated API" in found["write"].obstacle
    assert "could not be read" in blind["write"].obstacle


def test_a_check_without_its_credential_is_reported_as_not_run_and_stops_nothing(shared, issuer):
    put_secret(shared, "unlabelled", label=None, token="hunter2")
    put_secret(shared, "off", label="false", token="hunter2")
    put_secret(shared, "odd", empty="", header="Bearer hunter2", expired=issuer.token(CLIENT, AUDIENCE, -1))
    reasons = {
        ("absent", "token"): f"is not in namespace {NAMESPACE}",
        ("unlabelled", "token"): f"label it {SECRET_LABEL}=true",
        ("off", "token"): f"label it {SECRET_LABEL}=true",
        ("odd", "token"): 'has no key "token"',
        ("odd", "empty"): "one line",
        ("odd", "header"): 'without "Bearer"',
        ("odd", "expired"): "has expired",
    }
    checks = [check("-".join(ref), client=token_in(*ref), expect={"status": 200}) for ref in reasons]
    credentials = briefed(shared, *checks)

    before = run_checks(shared.address, credentials)
    after = run_checks(shared.address, credentials, before)

    assert "hunter2" not in credentials.model_dump_json()
    assert find_regression(before, after) is None
    for gap, words in zip(report(before, after).not_run, reasons.values(), strict=False):
        assert words in gap.message
    assert len(report(before, after).not_run) >= len(reasons)


def test_a_secret_that_the_agent_may_not_read_stops_only_its_check(shared):
    nobody = shared.rig.kubeconfig(shared.running, shared.rig.user("nobody"))
    checks = [check("a", client=token_in("probe")), check("b")]
    prepared = with_client(nobody, lambda client: prepare_checks(client, NAMESPACE, checks))
    assert [each.obstacle for each in prepared] == [
        'the Secret "probe" could not be read: the API answered 403',
        "",
    ]


def test_a_refused_impersonation_does_not_pass_for_the_users_own_denial(shared):
    weak = {Identity.ADMIN: shared.credentials.clients[Identity.SCHEDULER]}
    denied = check("a", CONFIG_MAPS, {"impersonate": {"user": "pat"}}, {"status": 403})
    credentials = shared.credentials.changed(clients=weak, declared=[PreparedCheck(check=denied)])
    assert "impersonation itself" in run_declared(shared.address, credentials).answers["a"].obstacle


@pytest.mark.parametrize(
    ("url", "secret", "words", "posts"),
    [
        ("https://127.0.0.1:{port}/token", SECRET, "", 1),
        ("https://127.0.0.1:{port}/form", SECRET, "", 2),
        ("https://127.0.0.1:{port}/token", "hunter2", "answered 401; check clientID", 2),
        ("https://127.0.0.1:{port}/moved", SECRET, "no redirect is followed", 1),
        ("https://127.0.0.1:{port}/empty", SECRET, "answered without a token", 1),
        ("https://127.0.0.1:{port}/hangs", SECRET, "did not answer within 2 s", 1),
        ("https://localhost:{port}/token", SECRET, "not trusted", 0),
        ("https://127.0.0.1:{closed}/token", SECRET, "cannot be reached", 0),
    ],
)
def test_a_login_yields_a_token_or_a_reason_that_quotes_nothing(issuer, url, secret, words, posts):
    issuer.posts.clear()
    client = check("a", client=login_at(url.format(port=issuer.port, closed=free_port()))).login

    login = log_in(client, secret, ["not PEM", issuer.ca.cert.read_text()], 2)

    assert (bool(login.token), len(issuer.posts)) == (not words, posts)
    assert words in login.obstacle
    assert not any(word in repr(login) for word in ("s3cret", "hunter2", "eyJ"))


def test_the_secret_is_not_sent_to_an_endpoint_that_no_known_ca_vouches_for(issuer):
    issuer.posts.clear()
    login = log_in(check("a", client=login_at(f"{issuer.url}/token")).login, SECRET, [], 2)
    assert "not trusted" in login.obstacle
    assert issuer.posts == []


def oidc(issuer, audience=AUDIENCE, prefix="sso:"):
    trust = {"url": issuer.url, "audiences": [audience], "certificateAuthority": issuer.ca.cert.read_text()}
    document = {
        "apiVersion": "apiserver.config.k8s.io/v1beta1",
        "kind": "AuthenticationConfiguration",
        "jwt": [{"issuer": trust, "claimMappings": {"username": {"claim": "sub", "prefix": prefix}}}],
    }
    return Configuration(
        args={"authentication-config": "/etc/lastgood/authn"}, files={"authn": json.dumps(document)}
    )


def start(trial, configuration, version=None):
    server = trial.rig.launch(trial.rig.stage(configuration), version=version)
    server.wait_until(lambda: check_ready(address(server), trial.credentials).ok, "it is ready")
    return address(server)


def briefed_for_login(trial, issuer):
    put_secret(trial, "sso", secret=SECRET)
    config = trial.rig.describe(trial.rig.stage(oidc(issuer)))
    sso = check("sso", client=login_at(f"{issuer.url}/token"), expect={"status": 200, "user": "sso:probe"})
    return briefed(trial, sso, authorities=login_authorities(config, lambda _: None))


def test_a_login_proves_a_new_issuer_and_stops_a_prefix_that_nothing_else_sees(shared, issuer):
    credentials = briefed_for_login(shared, issuer)
    without_issuer = run_checks(shared.address, credentials)
    good, renamed = start(shared, oidc(issuer)), start(shared, oidc(issuer, prefix="corp:"))

    before = run_checks(good, credentials)
    after = run_checks(renamed, credentials, before)

    assert without_issuer.declared.answers["sso"].status == 401
    assert [each.finding for each in verdicts(without_issuer.declared, before.declared)] == [Finding.PASSED]
    regression = find_regression(before, after, "c0ffee")
    assert (regression.reason, regression.entry) == (RegressionKind.DECLARED, "check-sso:c0ffee")
    assert '"sso" got 200, and the server does not know the client as "sso:probe"' in regression.message
    assert find_regression(before, after, "c0ffee", [regression.entry]) is None
    kept = regression.message + after.model_dump_json() + repr(credentials)
    assert not any(word in kept for word in ("corp:", SECRET, *issuer.issued))

    issuer.is_up = False
    try:
        during_outage = run_checks(renamed, credentials, before)
    finally:
        issuer.is_up = True
    assert find_regression(before, during_outage) is None
    assert report(before, during_outage).not_run[0].message == "the token endpoint answered 503"


@pytest.mark.slow
def test_on_the_oldest_version_a_login_works_within_the_time_that_a_trial_allows(tmp_path, issuer):
    with Rig(tmp_path) as rig:
        trial = Trial(rig, version="1.30")
        credentials = briefed_for_login(trial, issuer)
        wrong = run_declared(start(trial, oidc(issuer, audience="other"), "1.30"), credentials)
        good = start(trial, oidc(issuer), "1.30")
        eventually(lambda: run_declared(good, credentials).answers["sso"].is_expected_user, "it logs in", 4)
    assert wrong.answers["sso"].status == 401


def test_without_declared_checks_the_results_have_no_trace_of_them(shared):
    assert shared.before.declared is None
    assert report(shared.before, shared.before).declared is None

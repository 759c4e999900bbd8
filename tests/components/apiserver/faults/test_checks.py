"""The checks' own promises, against a real server: they ask everything, keep no secret and leave nothing."""

import base64
import json
import os
import signal
import subprocess
import sys

import pytest

from lastgood.checks.credentials import CheckCredentials, Credential, Identity
from lastgood.checks.http import Connection
from lastgood.checks.report import report
from lastgood.checks.results import CheckResults, RegressionKind, find_regression
from lastgood.common.address import Address
from lastgood.components.apiserver import etcd
from lastgood.components.apiserver.checks.discovery import missing_crds, served_crds
from lastgood.components.apiserver.checks.run import run_checks
from lastgood.components.apiserver.readiness import check_ready
from lastgood.controllers.operator.namespace import ENFORCE
from lastgood.host import container_log, tcp
from lastgood.manifest.redact import redact
from tests.components.apiserver.faults import CASES, Configuration
from tests.components.apiserver.faults.rig import HOST, Rig, Trial, address, collect, read
from tests.support.cluster import NAMESPACE
from tests.support.process import free_port
from tests.support.waiting import eventually

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
MERGE = {"Content-Type": "application/merge-patch+json"}


def only(credentials, *clients):
    return credentials.changed(clients={who: credentials.clients[who] for who in clients})


def crd(plural, kind, served=True):
    version = {
        "name": "v1",
        "served": served,
        "storage": True,
        "schema": {"openAPIV3Schema": {"type": "object"}},
    }
    names = {"plural": plural, "kind": kind}
    spec = {"group": "example.com", "scope": "Cluster", "names": names, "versions": [version]}
    return {"metadata": {"name": f"{plural}.example.com"}, "spec": spec}


def assert_all_is_well(found):
    """A question that a healthy server fails could never show a regression."""
    for question, answer in found.answers.items():
        if answer.reason == RegressionKind.OPENED:
            assert answer.status in (401, 403), question
        elif answer.reason != RegressionKind.KUBELET:  # there is none
            assert answer.ok, f"{question} {answer.said}"
    assert all(
        any(who.description in question for question in found.answers)
        for who in set(Identity) - {Identity.SUPER_ADMIN}
    )
    assert len({answer.id for answer in found.answers.values()} - {""}) == len(found.answers)
    assert {"secrets", "deployments.apps"} <= set(found.populated)
    assert "jobs.batch" in set(found.served) - set(found.populated)


def test_a_healthy_server_gives_every_client_what_it_needs_and_nothing_more(shared):
    assert_all_is_well(shared.before)


@pytest.mark.slow
def test_so_does_the_oldest_supported_version(tmp_path):
    with Rig(tmp_path) as rig:
        trial = Trial(rig, version="1.30")
        assert_all_is_well(trial.before)
        assert missing_crds(trial.address, trial.credentials) == []


def test_the_checks_leave_nothing_in_the_cluster(shared):
    def stored():
        paths = ("pods", "nodes", "secrets", "serviceaccounts", "events")
        return [shared.running.api.get(f"/api/v1/{path}")["items"] for path in paths]

    before = stored()
    assert find_regression(shared.before, run_checks(shared.address, shared.credentials)) is None
    assert stored() == before


def test_results_hold_no_credential_and_credentials_print_no_secret(shared):
    for text in (shared.before.model_dump_json(), repr(shared.credentials)):
        assert not any(secret in text for secret in ("PRIVATE KEY", "eyJ", "0123456789abcdef"))
    assert CheckCredentials.model_validate_json(shared.credentials.model_dump_json()) == shared.credentials
    assert CheckResults.model_validate_json(shared.before.model_dump_json()) == shared.before


@pytest.mark.parametrize("junk", [None, b"", b"[", b"contexts: 3", b"\xff"])
def test_missing_credentials_only_drop_their_checks(shared, junk):
    credentials = collect(shared.rig.describe({}), lambda _: junk, "/etc/kubernetes")
    found = run_checks(shared.address, credentials)
    assert credentials.clients == {}
    assert all(answer.ok for answer in found.answers.values() if answer.reason == RegressionKind.PROBES)
    assert (
        find_regression(found, run_checks(Address(HOST, free_port()), credentials)).reason
        is RegressionKind.PROBES
    )
    assert missing_crds(shared.address, credentials) == []


def test_on_a_healthy_node_every_check_runs(shared):
    checks = report(shared.before, run_checks(shared.address, shared.credentials, shared.before))
    # There is no kubelet here.
    assert [gap.check for gap in checks.not_run] == ["admin.conf, calling the kubelet through the server"]
    assert checks.ran > len(shared.before.served)


def test_the_checks_that_lack_a_credential_are_reported_as_not_run(shared):
    credentials = only(
        shared.credentials, *set(shared.credentials.clients) - {Identity.SCHEDULER, Identity.SUPER_ADMIN}
    )
    before = run_checks(shared.address, credentials)
    gaps = report(before, run_checks(shared.address, credentials, before)).not_run
    assert [gap.check for gap in gaps if "no credential" in gap.message] == [
        "kube-scheduler, listing nodes",
        "kube-scheduler, reading its lease",
        "kube-scheduler, listing Secrets in kube-system",
    ]


def test_a_kit_with_a_client_of_a_later_release_loses_only_that_credential(shared):
    written = shared.credentials.wire()
    written["credentials"]["kube-proxy"] = {"token": "a"}
    assert CheckCredentials.model_validate_json(json.dumps(written)) == shared.credentials


def test_a_kubeconfig_may_embed_its_certificate_or_name_it_by_a_relative_path(shared):
    config = json.loads(read(f"{shared.rig.folder}/kubelet.conf"))
    user = config["users"][0]["user"]
    user["client-key-data"] = base64.b64encode(read(user.pop("client-key"))).decode()
    files = {"/k/kubelet.conf": None, "/k/pki/node.crt": read(user["client-certificate"])}
    user["client-certificate"] = "pki/node.crt"
    config["clusters"][0]["cluster"]["server"] = "https://balancer.example.com:6443"
    files["/k/kubelet.conf"] = json.dumps(config).encode()
    credentials = collect(shared.rig.describe({}), files.get, "/k")
    assert credentials.clients == only(shared.credentials, Identity.KUBELET).clients
    assert credentials.balanced
    assert not shared.credentials.balanced


def test_a_token_that_has_expired_meanwhile_blames_nobody(shared):
    claims = base64.urlsafe_b64encode(b'{"exp": 1700000000}').decode().rstrip("=")
    expired = shared.credentials.clients | {Identity.OLD_TOKEN: Credential(token=f"e30.{claims}.e30")}
    after = run_checks(shared.address, shared.credentials.changed(clients=expired))
    assert find_regression(shared.before, after) is None
    gaps = {gap.check: gap.message for gap in report(shared.before, after).not_run}
    assert "about to expire" in gaps[f"{Identity.OLD_TOKEN.description}, reading a namespace"]


def test_a_token_is_not_sent_to_a_server_that_the_ca_does_not_vouch_for(shared):
    token = shared.credentials.clients[Identity.OLD_TOKEN]
    for authority, said in (("", "no CA"), (shared.credentials.etcd.authority, "x509")):
        with Connection(shared.address, token, authority) as connection:
            reply = connection.request("/api", 5)
        assert reply.status == 0
        assert said in reply.text


def test_admission_that_would_refuse_the_agents_next_pod_is_a_regression(shared):
    def enforce(level):
        shared.running.api.patch(
            f"/api/v1/namespaces/{NAMESPACE}", {"metadata": {"labels": {ENFORCE: level}}}
        )

    def found():
        return find_regression(shared.before, run_checks(shared.address, shared.credentials))

    enforce("baseline")
    try:
        assert "a pod like lastgood's agent" in eventually(found, "admission knows the label").message
    finally:
        enforce("privileged")
        eventually(lambda: not found(), "the pod is admitted again")


def test_a_closed_port_is_not_ready():
    assert "Connection refused" in check_ready(Address(HOST, free_port())).message


@pytest.mark.slow
def test_readiness_is_told_by_whichever_credential_still_works(shared):
    broken = {"anonymous-auth": "false", "client-ca-file": f"{shared.rig.pki}/front-proxy-ca.crt"}
    server = shared.rig.launch(broken | {"requestheader-client-ca-file": None})
    server.wait_until(lambda: check_ready(address(server), shared.credentials).ok, "it is ready")
    assert "401 Unauthorized" in check_ready(address(server)).message
    assert (
        "401 Unauthorized"
        in check_ready(
            address(server), only(shared.credentials, Identity.KUBELET, Identity.SUPER_ADMIN)
        ).message
    )


def test_only_an_established_and_served_crd_belongs_in_discovery(shared):
    api = shared.running.api
    for definition in (crd("hats", "Hat"), crd("caps", "Hat"), crd("socks", "Sock", served=False)):
        api.create(CRDS, definition)
    eventually(lambda: api.find("/apis/example.com/v1"), "a hat is served")
    eventually(lambda: missing_crds(shared.address, shared.credentials) == [], "none is missing")


@pytest.fixture
def lost_crd(shared):
    """Return a CRD that is established but not in discovery, since another has taken its plural."""
    api, name = shared.running.api, "gloves.example.com"
    rival = crd("mittens", "Mitten")
    rival["spec"]["names"]["shortNames"] = ["gloves"]
    api.create(CRDS, rival)
    eventually(
        lambda: "mittens.example.com" in served_crds(shared.address, shared.credentials),
        "the rival is served",
    )
    api.create(CRDS, crd("gloves", "Glove"))
    conditions = eventually(lambda: api.get(f"{CRDS}/{name}")["status"]["conditions"], "it has conditions")
    established = [c | {"status": "True"} if c["type"] == "Established" else c for c in conditions]
    api.patch(f"{CRDS}/{name}/status", {"status": {"conditions": established}})
    eventually(lambda: missing_crds(shared.address, shared.credentials) == [name], "it is named")
    yield name
    for doomed in (name, "mittens.example.com"):
        api.delete(f"{CRDS}/{doomed}")
        api.request("PATCH", f"{CRDS}/{doomed}", {"metadata": {"finalizers": None}}, MERGE)


def test_a_crd_that_discovery_lacks_is_waited_for_only_if_the_old_server_had_it(shared, lost_crd):
    had = served_crds(shared.address, shared.credentials)
    assert lost_crd not in had
    assert run_checks(shared.address, shared.credentials).crds == had
    for who in (Identity.CONTROLLER_MANAGER, Identity.ADMIN, Identity.OLD_TOKEN):
        credentials = only(shared.credentials, who)
        assert missing_crds(shared.address, credentials, had) == []
        assert missing_crds(shared.address, credentials, [*had, lost_crd, "deleted.example.com"]) == [
            lost_crd
        ]


def test_the_old_servers_crds_are_lacking_while_the_new_one_does_not_answer(shared):
    silent = Address(HOST, free_port())
    assert served_crds(silent, shared.credentials) is None
    assert missing_crds(silent, shared.credentials, ["hats.example.com"]) == ["hats.example.com"]


def test_an_authorizer_that_is_down_neither_hides_a_lacking_crd_nor_invents_one(shared, lost_crd):
    had = served_crds(shared.address, shared.credentials)
    server = shared.rig.launch(shared.rig.stage(CASES["authorization-webhook-unreachable"]))
    server.wait_until(lambda: check_ready(address(server), shared.credentials).ok, "it is ready")

    def missing(credentials):
        return missing_crds(address(server), credentials, [*had, lost_crd])

    eventually(lambda: missing(shared.credentials) == [lost_crd], "only the lost one is named")
    assert missing(only(shared.credentials, Identity.ADMIN)) == sorted([*had, lost_crd])


def test_a_crd_whose_group_an_aggregated_api_has_taken_is_not_waited_for(shared):
    """Such a CRD stays established, but is in no server's discovery."""
    api, service = shared.running.api, "/apis/apiregistration.k8s.io/v1/apiservices/v1.away.example.com"
    spec = {"group": "away.example.com", "version": "v1", "groupPriorityMinimum": 9, "versionPriority": 9}
    spec["service"] = {"namespace": "default", "name": "absent"}
    api.apply(service, {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "spec": spec})
    definition, name = crd("boots", "Boot"), "boots.away.example.com"
    definition["metadata"]["name"], definition["spec"]["group"] = name, "away.example.com"
    api.create(CRDS, definition)

    def is_established():
        conditions = api.get(f"{CRDS}/{name}")["status"]["conditions"] or []
        return any((c["type"], c["status"]) == ("Established", "True") for c in conditions)

    try:
        eventually(is_established, "it is established")
        eventually(lambda: name not in served_crds(shared.address, shared.credentials), "discovery lacks it")
        assert missing_crds(shared.address, shared.credentials) == []
        asked = run_checks(shared.address, shared.credentials).answers.values()
        assert [answer.status for answer in asked if answer.reason == RegressionKind.AGGREGATION] == [503]
    finally:
        api.delete(service)


def test_etcd_is_reachable_only_while_it_answers(tmp_path):
    with Rig(tmp_path) as rig:
        members = {"etcd-servers": f"https://127.0.0.1:{free_port()},{rig.etcd.url}"}
        credentials = collect(rig.describe(members), read, str(tmp_path))
        eventually(lambda: etcd.reachable(credentials), "etcd answers")
        os.kill(rig.etcd.pid, signal.SIGSTOP)
        assert not etcd.reachable(credentials)
        rig.etcd.kill()
        assert not etcd.reachable(credentials)


def test_an_etcd_without_a_quorum_is_not_reachable(tmp_path):
    rig, peer = Rig(tmp_path), f"http://127.0.0.1:{free_port()}"
    members = f"default={peer},absent=http://127.0.0.1:{free_port()}"
    rig.etcd.command += [f"--initial-advertise-peer-urls={peer}", f"--initial-cluster={members}"]
    with rig:
        rig.etcd.wait_until(lambda: tcp.is_open(Address("127.0.0.1", rig.etcd.port)), "it listens")
        assert not etcd.reachable(collect(rig.describe({}), read, str(tmp_path)))


MARKER = "zebra7Quartz4Marker"
AUTHN = "apiVersion: apiserver.config.k8s.io/v1\nkind: AuthenticationConfiguration\n"


@pytest.mark.parametrize(
    ("flag", "content", "kept"),
    [
        ("encryption-provider-config", f"resources: [{MARKER}]", "error while parsing file"),
        ("authentication-config", f"{AUTHN}{MARKER}: true", "unknown field"),
        pytest.param(
            "authentication-config", f"{AUTHN}jwt: *{MARKER}", "unknown anchor", marks=pytest.mark.slow
        ),
        pytest.param("authorization-config", f"kind: {MARKER}", "is missing", marks=pytest.mark.slow),
    ],
)
def test_what_the_server_quotes_from_a_secret_file_is_removed(tmp_path, flag, content, kept):
    args = {flag: "/etc/lastgood/file", "authorization-mode": None}
    with Rig(tmp_path) as rig:
        server = rig.preflight(rig.stage(Configuration(args=args, files={"file": content})))
        eventually(lambda: not server.running, "the server exits", 60)
    error = container_log.last_error(server.log().splitlines())
    assert MARKER in error
    left = redact(error, [content.encode()])
    assert "zebra" not in left
    assert kept in left


def test_the_monitor_imports_no_cryptography():
    program = "import sys, lastgood.node.monitor; assert 'cryptography' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)

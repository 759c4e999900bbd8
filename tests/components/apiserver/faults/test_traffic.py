"""What a real server counts of its clients' requests, and which outages it shows."""

import json
from types import SimpleNamespace

import pytest

from lastgood.checks.credentials import Credential, Identity, IssuerCheck
from lastgood.checks.http import connect
from lastgood.checks.traffic import WITH_TOKEN, Stage
from lastgood.components.apiserver.checks.run import run_checks
from lastgood.components.apiserver.traffic.counters import read_counters
from lastgood.components.apiserver.traffic.outages import find_outage
from tests.components.apiserver.faults.rig import NODE, Rig, address
from tests.components.apiserver.faults.test_logins import Logins
from tests.support.issuer import Issuer
from tests.support.process import free_port
from tools.binaries import OLDEST

PODS = "/api/v1/namespaces/default/pods"
RBAC = "/apis/rbac.authorization.k8s.io/v1"
TIMES = 5


def manifest(at, flags=None):
    """A manifest never gives a loopback address, so this has only what the code asks of one."""
    flags = flags or {}
    listed = {name: [value] for name, value in flags.items()}
    return SimpleNamespace(address=at, flags=listed, value=lambda name: flags.get(name, ""))


@pytest.fixture(scope="module", params=[None, pytest.param(OLDEST, marks=pytest.mark.slow)])
def logins(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("traffic")
    with Rig(folder) as rig, Issuer(folder) as issuer:
        logins = Logins(rig, issuer, request.param)
        role = {"kind": "ClusterRole", "name": "cluster-admin"}
        subjects = [{"kind": "User", "name": f"{issuer.url}#pat"}]
        binding = {"metadata": {"name": "pat"}, "roleRef": role, "subjects": subjects}
        logins.trial.running.api.create(f"{RBAC}/clusterrolebindings", binding)
        yield logins


def read(logins):
    return read_counters(manifest(logins.trial.address), logins.trial.credentials, 5)


def counted(logins, credential, path, **request):
    """Send a request a few times. Return its status, and how the successes and the refusals grew."""
    trial, before = logins.trial, read(logins)
    with connect(trial.address, credential, trial.credentials) as connection:
        (status,) = {connection.request(path, 10, **request).status for _ in range(TIMES)}
    after = read(logins)

    def grown(old, new):
        # The server renews its own lease meanwhile.
        return {
            key: count - old.get(key, 0) for key, count in new.items() if count - old.get(key, 0) >= TIMES
        }

    return status, grown(before.served, after.served), grown(before.refused, after.refused)


def user(logins, name):
    return Credential(token=logins.issuer.token(name, "k8s"))


def test_every_request_of_a_user_counts_although_the_token_is_cached(logins):
    assert counted(logins, user(logins, "pat"), PODS) == (200, {"LIST pods": TIMES, WITH_TOKEN: TIMES}, {})
    assert counted(logins, user(logins, "pat"), "/version") == (200, {WITH_TOKEN: TIMES}, {})


def test_a_refusal_counts_at_its_stage(logins):
    assert counted(logins, user(logins, "sam"), PODS) == (
        403,
        {WITH_TOKEN: TIMES},
        {Stage.AUTHORIZATION: TIMES},
    )
    pod = {
        "metadata": {"name": "a"},
        "spec": {"serviceAccountName": "absent", "containers": [{"name": "a", "image": "a"}]},
    }
    refused = counted(logins, user(logins, "pat"), PODS, method="POST", body=pod)
    assert refused == (403, {WITH_TOKEN: TIMES}, {Stage.ADMISSION: TIMES})


def test_an_outsider_can_cause_refusals_but_no_success(logins):
    forged = logins.issuer.token("pat", "k8s")[:-8] + "A" * 8
    [before] = read(logins).issuers.values()
    for token in (forged, "no token"):
        assert counted(logins, Credential(token=token), PODS) == (401, {}, {Stage.AUTHENTICATION: TIMES})
    assert list(read(logins).issuers.values()) == [before._replace(refused=before.refused + TIMES)]
    assert counted(logins, Credential(), "/version") == (200, {}, {})
    assert counted(logins, Credential(), PODS) == (403, {}, {Stage.AUTHORIZATION: TIMES})


def test_the_availability_meter_and_cluster_info_count_for_nothing(logins):
    clients = logins.trial.credentials.clients
    assert counted(logins, clients[Identity.KUBELET], f"/api/v1/nodes/{NODE}") == (200, {}, {})
    public = "/api/v1/namespaces/kube-public/configmaps"
    logins.trial.running.api.create(public, {"metadata": {"name": "cluster-info"}})
    assert counted(logins, clients[Identity.ADMIN], f"{public}/cluster-info") == (200, {}, {})


def test_what_the_checks_provoke_is_over_when_they_return(logins):
    run_checks(logins.trial.address, logins.trial.credentials)
    assert read(logins).refused == read(logins).refused != {}


def test_a_server_that_does_not_answer_has_no_counters(logins):
    closed = logins.trial.address._replace(port=free_port())
    assert read_counters(manifest(closed), logins.trial.credentials, 1) is None


@pytest.mark.slow
def test_an_issuer_is_an_outage_only_if_the_old_server_had_its_keys(logins):
    trial, check = logins.trial, IssuerCheck(url=logins.issuer.url, audience="k8s", algorithm="RS256")
    credentials, old = trial.credentials.changed(issuers=[check]), manifest(trial.address)
    assert find_outage(old, old, credentials, 5) == ""
    logins.issuer.is_up = False
    try:
        server = logins.rig.launch(logins.flags, version=logins.version, wait=True)
        new = manifest(address(server))
        assert logins.issuer.url in find_outage(old, new, credentials, 5)
        assert find_outage(new, new, credentials, 5) == ""
        server.kill()
    finally:
        logins.issuer.is_up = True


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flag", "says"),
    [
        ("authentication-token-webhook-config-file", "the token webhook"),
        ("authorization-webhook-config-file", "an authorization webhook"),
    ],
)
def test_a_webhook_that_the_old_server_cannot_call_is_an_outage(logins, tmp_path, flag, says):
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "a",
        "clusters": [{"name": "a", "cluster": {"server": f"https://127.0.0.1:{free_port()}"}}],
        "contexts": [{"name": "a", "context": {"cluster": "a"}}],
    }
    (tmp_path / "webhook").write_text(json.dumps(kubeconfig))
    flags, credentials = {flag: str(tmp_path / "webhook")}, logins.trial.credentials
    if flag.startswith("authorization"):
        flags["authorization-mode"] = "Node,RBAC,Webhook"
    working = manifest(logins.trial.address, flags)  # it calls no webhook, and so none fails
    assert find_outage(working, working, credentials, 5) == ""
    server = logins.rig.launch(flags, version=logins.version, wait=True)
    old = manifest(address(server), flags)
    assert find_outage(old, old, credentials, 5).startswith(says)
    assert (WITH_TOKEN in read_counters(old, credentials, 5).served) == flag.startswith("authorization")
    server.kill()

"""What hangs behind a server holds up only the checks that meet it, and is reported."""

import base64
import json
import socket
import threading
import time
from contextlib import contextmanager, suppress

import pytest

from lastgood.checks.credentials import Credential
from lastgood.checks.http import Connection
from lastgood.checks.report import report
from lastgood.checks.results import RegressionKind, find_regression
from lastgood.common.address import Address
from lastgood.components.apiserver.checks.discovery import missing_crds
from lastgood.components.apiserver.checks.run import run_checks
from lastgood.components.apiserver.readiness import check_ready
from tests.components.apiserver.faults import Configuration
from tests.components.apiserver.faults.rig import Rig, Trial, address
from tests.components.apiserver.faults.test_checks import CRDS, crd
from tests.support.waiting import eventually

WEBHOOKS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
API_SERVICES = "/apis/apiregistration.k8s.io/v1/apiservices"
NO_APPS = {"runtime-config": "apps/v1=false"}


@pytest.fixture
def silent_port():
    """Return a port that never answers, which to a caller is as if its packets were dropped."""
    with socket.create_server(("127.0.0.1", 0), backlog=512) as listener:
        yield listener.getsockname()[1]


@contextmanager
def pod_webhook(trial, port, policy, seconds=30):
    hook = {
        "name": "silent.example.com",
        "clientConfig": {"url": f"https://127.0.0.1:{port}/"},
        "rules": [
            {"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}
        ],
        "failurePolicy": policy,
        "timeoutSeconds": seconds,
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    api = trial.running.api
    api.create(WEBHOOKS, {"metadata": {"name": "silent"}, "webhooks": [hook]})
    try:
        yield
    finally:
        api.delete(f"{WEBHOOKS}/silent")
        eventually(
            lambda: all(a.ok for a in dry_runs(run_checks(trial.address, trial.credentials))),
            "it is forgotten",
        )


def dry_runs(found):
    return [answer for answer in found.answers.values() if answer.reason == RegressionKind.ADMISSION]


def baseline_where(trial, is_so):
    """Return the first results in which every dry run of a pod shows that the server knows the webhook."""

    def attempt():
        found = run_checks(trial.address, trial.credentials)
        return found if all(map(is_so, dry_runs(found))) else None

    return eventually(attempt, "the webhook is called", 120)


def started(trial, flags):
    server = trial.rig.launch(flags)
    server.wait_until(lambda: check_ready(address(server), trial.credentials).ok, "it is ready")
    return address(server)


@pytest.mark.parametrize("policy", ["Ignore", pytest.param("Fail", marks=pytest.mark.slow)])
def test_a_silent_webhook_hides_no_regression_and_blames_no_good_revision(shared, silent_port, policy):
    with pod_webhook(shared, silent_port, policy):
        before = baseline_where(shared, lambda answer: answer.status == 0)
        harmful = run_checks(started(shared, NO_APPS), shared.credentials, before)
        good = run_checks(shared.address, shared.credentials, before)
    assert find_regression(before, harmful).reason is RegressionKind.NOT_SERVED
    assert find_regression(before, good) is None
    assert dry_runs(harmful) == dry_runs(good) == []
    unanswered = [gap.check for gap in report(before, good).not_run if "did not answer" in gap.message]
    assert len(unanswered) == 4
    assert all("creating" in check for check in unanswered)
    assert report(before, good).ran == report(shared.before, shared.before).ran - 4


@pytest.mark.slow
def test_a_webhook_that_falls_silent_only_for_the_new_server_is_a_regression(shared, silent_port):
    with pod_webhook(shared, silent_port, "Ignore"):
        after = baseline_where(shared, lambda answer: answer.status == 0)
    assert "as a dry run, got no answer within 5 s" in find_regression(shared.before, after).message


@pytest.mark.slow
def test_an_answer_that_was_slow_on_the_old_server_may_be_slower_on_the_new(shared, silent_port):
    with pod_webhook(shared, silent_port, "Ignore", seconds=3):
        before = baseline_where(shared, lambda answer: answer.ok and answer.seconds >= 3)
    with pod_webhook(shared, silent_port, "Ignore", seconds=7):
        baseline_where(shared, lambda answer: answer.status == 0)
        after = run_checks(shared.address, shared.credentials, before)
    assert [answer.ok for answer in dry_runs(after)] == [True] * 4
    assert find_regression(before, after) is None


@pytest.mark.slow
def test_a_slow_authorizer_drops_no_check_and_is_a_regression_only_when_it_is_new(shared, silent_port):
    hook = {
        "timeout": "1s",
        "subjectAccessReviewVersion": "v1",
        "matchConditionSubjectAccessReviewVersion": "v1",
        "failurePolicy": "NoOpinion",
        "connectionInfo": {"type": "KubeConfigFile", "kubeConfigFile": "/etc/lastgood/hook"},
    }
    authorizers = [{"type": kind, "name": kind.lower()} for kind in ("Webhook", "Node", "RBAC")]
    authorizers[0]["webhook"] = hook
    header = {"apiVersion": "apiserver.config.k8s.io/v1", "kind": "AuthorizationConfiguration"}
    configuration = Configuration(
        args={"authorization-mode": None, "authorization-config": "/etc/lastgood/authz"},
        files={
            "authz": json.dumps(header | {"authorizers": authorizers}),
            "hook": shared.rig.kubeconfig(f"127.0.0.1:{silent_port}", "token").read_text(),
        },
    )
    slow = started(shared, shared.rig.stage(configuration))
    before = run_checks(slow, shared.credentials)
    assert before.answers.keys() == shared.before.answers.keys()
    assert before.populated == run_checks(shared.address, shared.credentials).populated
    assert find_regression(before, run_checks(slow, shared.credentials, before)) is None
    assert find_regression(shared.before, before).reason is RegressionKind.BURST


@pytest.mark.slow
def test_under_a_low_limit_only_the_burst_is_throttled(shared):
    limited = started(shared, {"max-requests-inflight": "4", "enable-priority-and-fairness": "false"})
    answers = run_checks(limited, shared.credentials).answers.values()
    assert {answer.reason for answer in answers if answer.status == 429} == {RegressionKind.BURST}


@pytest.mark.slow
def test_hundreds_of_crds_a_dead_conversion_webhook_and_a_dead_api_hide_no_regression(tmp_path, silent_port):
    with Rig(tmp_path) as rig:
        trial = Trial(rig)
        api = trial.running.api
        for number in range(200):
            api.create(CRDS, crd(f"hat{number}s", f"Hat{number}"))
        eventually(lambda: api.request("GET", "/apis/example.com/v1/hat0s").status == 200, "hats are served")
        hat = {"apiVersion": "example.com/v1", "kind": "Hat0", "metadata": {"name": "a"}}
        api.create("/apis/example.com/v1/hat0s", hat)
        [stored] = crd("hat0s", "Hat0")["spec"]["versions"]
        config = {"url": f"https://127.0.0.1:{silent_port}/", "caBundle": encoded(rig.ca.cert)}
        webhook = {"conversionReviewVersions": ["v1"], "clientConfig": config}
        versions = [stored | {"storage": False}, stored | {"name": "v2"}]
        spec = {"versions": versions, "conversion": {"strategy": "Webhook", "webhook": webhook}}
        api.patch(f"{CRDS}/hat0s.example.com", {"spec": spec})
        spec = {"group": "dead.example.com", "version": "v1", "groupPriorityMinimum": 9, "versionPriority": 9}
        spec["service"] = {"namespace": "default", "name": "absent"}
        api.create(API_SERVICES, {"metadata": {"name": "v1.dead.example.com"}, "spec": spec})
        eventually(
            lambda: len(run_checks(trial.address, trial.credentials).crds or ()) == 200, "all are served", 300
        )

        before, candidate = run_checks(trial.address, trial.credentials), started(trial, NO_APPS)
        eventually(lambda: missing_crds(candidate, trial.credentials, before.crds) == [], "it has every CRD")
        after = run_checks(candidate, trial.credentials, before)
    assert find_regression(before, after).reason is RegressionKind.NOT_SERVED
    gaps = report(before, after).not_run
    assert "could not be read from the new server" in gaps[0].message  # which serves no Deployments
    assert [gap.check for gap in gaps] == [
        "creating a pod of Deployment default/web as a dry run",
        "admin.conf, calling the kubelet through the server",
        "kube-controller-manager, reading dead.example.com/v1",
    ]


def encoded(file):
    return base64.b64encode(file.read_bytes()).decode()


def test_a_body_that_comes_in_drops_does_not_outlast_the_deadline():
    def drip(listener):
        with suppress(OSError), listener.accept()[0] as client:
            client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 200\r\n\r\n")
            for _ in range(200):
                client.sendall(b".")
                time.sleep(0.05)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = threading.Thread(target=drip, args=[listener])
        server.start()
        with Connection(Address(*listener.getsockname()), Credential(), tls=False) as connection:
            reply = connection.request("/", 1)
        server.join()
    assert (reply.status, reply.text) == (0, "timed out")

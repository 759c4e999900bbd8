"""A server's own errors, as real servers count and log them."""

import base64
import json

import pytest

from lastgood.checks.credentials import Credential, Identity
from lastgood.checks.http import connect
from lastgood.components.apiserver import server_log
from lastgood.components.apiserver.checks.run import run_checks
from tests.components.apiserver.faults import Configuration
from tests.components.apiserver.faults.rig import Rig, Trial, address
from tests.components.apiserver.faults.test_configured_webhooks import audit_log, closed
from tests.components.apiserver.faults.test_references import Files
from tests.support.process import free_port
from tests.support.waiting import eventually
from tests.support.webhook import Webhook

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def errors_of(trial, server):
    counted = run_checks(address(server), trial.credentials).errors
    return [str(error) for error in (*counted, *server_log.logged_errors(server.log().splitlines()))]


def test_a_healthy_server_has_no_errors_of_its_own_whatever_clients_send(shared):
    forged = "unable to sync kubernetes service"
    with connect(shared.address, Credential(token=forged), shared.credentials) as connection:
        assert connection.request("/api/v1/%0Aunable%20to%20sync?timeout=1ns", 5).status in (401, 504)
    assert errors_of(shared, shared.running) == []


def test_an_audit_log_on_a_full_disk_is_counted(shared, tmp_path):
    flags = audit_log(tmp_path) | {"audit-log-path": "/dev/full"}
    assert errors_of(shared, shared.rig.launch(flags, wait=True)) == [
        "audit events cannot be written to --audit-log-path"
    ]


@pytest.mark.slow
def test_a_dead_egress_proxy_is_counted(tmp_path):
    with Rig(tmp_path / "rig") as rig, Webhook(tmp_path) as webhook:
        trial, files = Trial(rig), Files(rig)
        egress = files.egress()
        egress["egressSelections"][0]["name"] = "controlplane"
        flags = {
            "egress-selector-config-file": files.write("egress", egress),
            "authentication-token-webhook-config-file": webhook.kubeconfig("good"),
        }
        assert errors_of(trial, rig.launch(flags, wait=True)) == [
            "the proxy of --egress-selector-config-file cannot be reached"
        ]


def logs_all(server, *expected):
    def found():
        logged = " ".join(map(str, server_log.logged_errors(server.log().splitlines())))
        return all(words in logged for words in expected)

    eventually(found, f"it logs {expected}")


@pytest.mark.slow
def test_what_admission_keeps_the_server_from_writing_is_logged(tmp_path):
    with Rig(tmp_path) as rig:
        trial = Trial(rig)
        resources = ["endpoints", "configmaps"]
        rule = {"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": resources}
        webhook = {"name": "down.example.com", "clientConfig": {"url": closed()}, "rules": [rule]}
        webhook |= {"sideEffects": "None", "admissionReviewVersions": ["v1"]}
        trial.running.api.create(
            "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations",
            {"metadata": {"name": "down"}, "webhooks": [webhook]},
        )
        flags = {"advertise-address": "192.0.2.1", "endpoint-reconciler-type": "lease"}
        server = rig.launch(flags | {"requestheader-allowed-names": "another"})
        logs_all(server, "the Service kubernetes", "the ConfigMap that aggregated APIs")


@pytest.mark.slow
def test_custom_resources_that_cannot_be_decrypted_or_converted_are_logged(tmp_path):
    key = {"name": "a", "secret": base64.b64encode(b"0" * 32).decode()}
    resources = [{"resources": ["sealeds.example.com"], "providers": [{"aescbc": {"keys": [key]}}]}]
    encryption = {"apiVersion": "apiserver.config.k8s.io/v1", "kind": "EncryptionConfiguration"}
    before = Configuration(
        args={"encryption-provider-config": "/etc/lastgood/keys"},
        files={"keys": json.dumps(encryption | {"resources": resources})},
    )
    with Rig(tmp_path) as rig:
        trial = Trial(rig, before)
        trial.running.env = {"HTTPS_PROXY": f"http://127.0.0.1:{free_port()}"}
        trial.running.restart(rig.stage(before))
        api, schema = trial.running.api, {"openAPIV3Schema": {"type": "object"}}
        versions = [
            {"name": name, "served": True, "storage": name == "v1", "schema": schema} for name in ("v1", "v2")
        ]
        # The name is never resolved: the request goes to the proxy, whose port is closed.
        hook = {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://convert.test"}}
        for kind, more in (
            ("Sealed", {}),
            ("Widget", {"conversion": {"strategy": "Webhook", "webhook": hook}}),
        ):
            plural = f"{kind.lower()}s"
            spec = {"group": "example.com", "scope": "Cluster", "names": {"kind": kind, "plural": plural}}
            api.create(
                CRDS,
                {"metadata": {"name": f"{plural}.example.com"}, "spec": spec | {"versions": versions} | more},
            )
        paths = ["/apis/example.com/v1/sealeds", "/apis/example.com/v1/widgets"]
        eventually(lambda: all(map(api.find, paths)), "both types are served")
        for path, kind in zip(paths, ("Sealed", "Widget"), strict=True):
            api.create(path, {"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": "a"}})
        logs_all(trial.running, "the conversion webhook of widgets.example.com")

        server = rig.launch({}, wait=True)
        with connect(address(server), trial.credentials.clients[Identity.ADMIN], None) as connection:
            assert not connection.request(paths[0], 5).ok
        logs_all(server, "stored sealeds.example.com cannot be decrypted")

"""Rotations, with the real server restarted on each configuration that the node promotes."""

import base64
import json
import urllib.request

import pytest
import yaml

from lastgood.cli.cluster import rewrite
from tests.cli.stage import API, CONFIG, OWN, Stage
from tests.node.agent.test_reconciler import crash
from tests.support.fleet import CRDS, crd
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

SECRETS = "/api/v1/namespaces/default/secrets"
POLICIES = "/apis/admissionregistration.k8s.io/v1"
FLAG = "encryption-provider-config"


@pytest.fixture
def stage(cluster):
    def follow(node):
        good = node.store.good()
        if (path := good.manifest.value(FLAG)) and good.name != followed[-1]:
            followed.append(good.name)
            stage.server.restart({FLAG: good.manifest.node_path(path)})

    followed = [""]
    with Stage(cluster, ["cp1"]) as stage:
        stage.after_trial = follow
        yield stage


def stored(stage, prefix="/registry/"):
    """What etcd holds."""
    bounds = {"key": prefix, "range_end": f"{prefix}\x7f"}
    body = json.dumps({name: base64.b64encode(key.encode()).decode() for name, key in bounds.items()})
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"{stage.cluster.etcd.url}/v3/kv/range", body.encode()) as answer:
        return [base64.b64decode(pair["value"]) for pair in json.load(answer)["kvs"]]


def providers(stage):
    (content,) = stage.nodes["cp1"].store.good().files.values()
    return [entry["providers"] for entry in yaml.safe_load(content)["resources"]]


def assert_all_under_the_one_key(stage, prefix, kind):
    (provider,) = providers(stage)[-1]
    (key,) = provider[kind]["keys"]
    assert {value.split(b":")[4].decode() for value in stored(stage, prefix)} == {key["name"]}
    assert not any(key["secret"].encode() in value for value in stored(stage))
    return key["name"]


def test_encryption_is_turned_on_and_rotated_and_an_object_that_resists_keeps_the_old_key(stage):
    for number in range(520):  # more than one page
        stage.api.create(
            SECRETS, {"metadata": {"name": f"s{number}"}, "stringData": {"a": "b"}, "immutable": True}
        )
    stage.lastgood("rotate-encryption-key")
    first = assert_all_under_the_one_key(stage, "/registry/secrets/", "secretbox")

    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["secrets"]}
    policy = {
        "matchConstraints": {"resourceRules": [rule]},
        "validations": [{"expression": "object.metadata.name != 's7'"}],
    }
    stage.api.create(f"{POLICIES}/validatingadmissionpolicies", {"metadata": {"name": "s7"}, "spec": policy})
    binding = {"metadata": {"name": "s7"}, "spec": {"policyName": "s7", "validationActions": ["Deny"]}}
    stage.api.create(f"{POLICIES}/validatingadmissionpolicybindings", binding)
    assert (
        "1 of 520 objects could not be rewritten" in stage.lastgood("rotate-encryption-key", exits=1).stderr
    )
    assert len(providers(stage)[0]) == 2

    stage.api.delete(f"{SECRETS}/s7")
    assert stage.lastgood("rotate-encryption-key").stdout.startswith("Resuming")

    assert assert_all_under_the_one_key(stage, "/registry/secrets/", "secretbox") != first
    assert {item["data"]["a"] for item in stage.api.get(SECRETS)["items"]} == {"Yg=="}
    assert "acceptRisks" not in stage.spec()
    assert "annotations" not in stage.api.get(CONFIG)["metadata"]


def test_the_old_keys_stay_if_a_node_falls_back_while_objects_are_rewritten(stage, monkeypatch):
    really_rewrite = rewrite.rewrite

    async def rewrite_and_fall_back(*arguments):
        refused = await really_rewrite(*arguments)
        with stage.between_rounds:
            crash(stage.nodes["cp1"], 3)
            stage.after_trial(stage.nodes["cp1"])
        eventually(lambda: stage.api.get(f"{API}/apiservernodes/cp1")["status"].get("lastFailure"))
        stage.api.create(SECRETS, {"metadata": {"name": "late"}, "stringData": {"a": "b"}})
        return refused

    with monkeypatch.context() as patch:
        patch.setattr(rewrite, "rewrite", rewrite_and_fall_back)
        said = stage.lastgood("rotate-encryption-key", exits=3)

    assert not stored(stage, "/registry/secrets/default/late")[0].startswith(b"k8s:enc:")
    assert stage.spec()["files"]["encryption.yaml"]["hostPath"].endswith("2-write-with-key.yaml")
    assert "step 3 must be repeated" in said.stderr

    stage.lastgood("retry", "--watch")
    stage.lastgood("rotate-encryption-key")
    assert_all_under_the_one_key(stage, "/registry/secrets/", "secretbox")


def test_an_admins_own_configuration_keeps_its_provider_its_resources_and_its_exemptions(stage):
    key = {"name": "mine", "secret": base64.b64encode(b"k" * 32).decode()}
    entries = [
        {"resources": ["events"], "providers": [{"identity": {}}]},
        {"resources": ["*.example.com"], "providers": [{"identity": {}}, {"aesgcm": {"keys": [key]}}]},
    ]
    own = {
        "apiVersion": "apiserver.config.k8s.io/v1",
        "kind": "EncryptionConfiguration",
        "resources": entries,
    }
    stage.api.create(
        f"{OWN}/secrets", {"metadata": {"name": "mine"}, "stringData": {"file": json.dumps(own)}}
    )
    stage.api.create(CRDS, crd("example.com"))
    widgets = "/apis/example.com/v1/namespaces/default/widgets"
    eventually(lambda: stage.api.find(widgets))
    stage.api.create(widgets, {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}})
    files = {"mine.json": {"secretKeyRef": {"name": "mine", "key": "file"}}}
    stage.apply({"args": {f"--{FLAG}": "/etc/lastgood/mine.json"}, "files": files})

    assert "Add --force" in stage.lastgood("rotate-encryption-key", exits=1).stderr
    stage.lastgood("rotate-encryption-key", "--force")

    assert assert_all_under_the_one_key(stage, "/registry/example.com/", "aesgcm") != "mine"
    assert providers(stage)[0] == [{"identity": {}}]
    assert list(stage.spec()["args"]) == [f"--{FLAG}"]

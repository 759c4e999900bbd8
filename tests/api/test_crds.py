"""The CRDs are current, and a real server enforces what they say."""

import json

import pytest

from lastgood.api import crds, reference
from lastgood.api.config import ConfigSpec
from tests.support.cluster import ROOT

API = "/apis/lastgood.dev/v1alpha1"


@pytest.fixture(scope="module")
def server(module_cluster):
    started = module_cluster.server()
    applied = started.kubectl("apply", "-f", "-", stdin="---\n".join(crds.files().values()))
    assert (applied.returncode, applied.stderr) == (0, "")
    for file in crds.files():
        path = f"{API}/{file.removesuffix('.yaml')}"
        started.wait_until(
            lambda path=path: started.api.request("GET", path).status == 200, f"{path} is served"
        )
    return started


def document(kind, name, spec):
    return {"apiVersion": "lastgood.dev/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def try_config(server, spec, name="cluster"):
    path = f"{API}/apiserverconfigs?dryRun=All&fieldValidation=Strict"
    return server.api.request("POST", path, document("APIServerConfig", name, spec))


@pytest.mark.parametrize("folder", ["crds", "charts/lastgood/definitions"])
def test_the_files_match_the_models(folder):
    found = {file.name: file.read_text() for file in (ROOT / folder).glob("*.yaml")}
    assert found == crds.files(), "run: make crds"


def test_the_reference_matches_the_models():
    assert (ROOT / "docs/reference.md").read_text() == reference.page(), "run: make crds"


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"arg": {}}, 'unknown field "spec.arg"'),
        ({"image": "x"}, 'unknown field "spec.image"'),
        ({"files": {"../x": {"content": ""}}}, '"../x" is not a file name'),
        ({"files": {"ok": {"content": ""}, "a/../b": {"content": ""}}}, '"a/../b" is not a file name'),
        ({"files": {"a": {"content": ""}, "a/b": {"content": ""}}}, '"a" is both a file and the folder'),
        ({"files": {"..": {"content": ""}}}, '".." is not a file name'),
        ({"files": {"": {"content": ""}}}, "is not a file name"),
        ({"files": {"a\n": {"content": ""}}}, "is not a file name"),
        ({"files": {"x" * 254: {"content": ""}}}, "is not a file name"),
        ({"files": {"a": {}}}, "give exactly one of"),
        ({"files": {"a": {"content": "", "hostPath": "/a"}}}, "give exactly one of"),
        ({"files": {"a": {"hostPath": "a"}}}, "must be an absolute path"),
        ({"files": {"a": {"hostPath": "/a/../b"}}}, "must be an absolute path"),
        ({"files": {"a": {"secretKeyRef": {"name": "../x", "key": "k"}}}}, "secretKeyRef.name"),
        ({"files": {"a": {"configMapKeyRef": {"name": "x"}}}}, "configMapKeyRef.key: Required"),
        ({"files": {f"f{n}": {"content": ""} for n in range(65)}}, "at most 64"),
        ({"hostMounts": [{"path": "/var/.."}]}, "spec.hostMounts[0].path"),
        ({"hostMounts": [{"path": "/var\0"}]}, "spec.hostMounts[0].path"),
        ({"resources": {"requests": {"memory": "2GB"}}}, "spec.resources.requests.memory"),
        ({"resources": {"limits": {"cpu": -1}}}, "spec.resources.limits.cpu"),
        ({"resources": {"limits": {"ram": "1Gi"}}}, '"ram" is not a resource'),
        ({"rollout": {"standIn": "Sometimes"}}, "spec.rollout.standIn"),
        ({"rollout": {"startupTimeoutSeconds": 0}}, "spec.rollout.startupTimeoutSeconds"),
        ({"revisionHistoryLimit": 0}, "spec.revisionHistoryLimit"),
    ],
)
def test_a_bad_spec_is_refused_with_its_field(server, spec, words):
    answer = try_config(server, spec)
    assert answer.status in (400, 422)
    assert words in json.loads(answer.body)["message"]


def test_a_config_must_be_named_cluster(server):
    assert 'metadata.name must be "cluster"' in json.loads(try_config(server, {}, "other").body)["message"]


def test_values_reach_the_operator_as_typed(server):
    spec = {
        "args": {"a": None, "b": 1.3, "c": [1, True, "x"], "d": "$(X)\n"},
        "env": {"A": True},
        "files": {"a..b": {"content": ""}, "k": {"hostPath": "/a..b/..c"}},
        "resources": {"requests": {"cpu": 1, "memory": "1.5Gi"}, "limits": {"cpu": "2"}},
    }
    assert spec.items() <= try_config(server, spec).json()["spec"].items()


def test_a_new_config_does_not_look_reconciled(server):
    server.api.create(f"{API}/apiserverconfigs", document("APIServerConfig", "cluster", {}))
    status = server.api.get(f"{API}/apiserverconfigs/cluster")["status"]
    server.api.delete(f"{API}/apiserverconfigs/cluster")
    assert status["observedGeneration"] == -1


def test_a_revision_is_immutable_down_to_a_flags_value(server):
    spec = {"number": 2, "digest": "d", "reason": "r", "snapshot": {"args": {"v": "4", "w": ["1", "2"]}}}
    server.api.create(f"{API}/apiserverrevisions", document("APIServerRevision", "rev-2", spec))
    path, merge = f"{API}/apiserverrevisions/rev-2", {"Content-Type": "application/merge-patch+json"}
    for change in ({"digest": "e"}, {"snapshot": {"args": {"v": "5"}}}, {"snapshot": {"args": {"w": ["1"]}}}):
        assert b"immutable" in server.api.request("PATCH", path, {"spec": change}, merge).body
    server.api.patch(path, {"metadata": {"labels": {"a": "b"}}})
    server.api.patch(f"{path}/status", {"status": {"verdict": "Complete"}})


def test_every_field_has_a_description(server):
    def undescribed(schema, path):
        inner = schema.get("items") or schema.get("additionalProperties") or schema
        for name, field in inner.get("properties", {}).items():
            if name != "metadata" and not field.get("description"):
                yield f"{path}.{name}"
            yield from undescribed(field, f"{path}.{name}")

    served = server.api.get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions")["items"]
    assert len(served) == len(crds.KINDS)
    for crd in served:
        schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
        assert list(undescribed(schema, crd["metadata"]["name"])) == []


FULL = {
    "files": {"a": {"content": "x"}},
    "args": {"v": 1},
    "env": {"A": "b"},
    "resources": {"requests": {"cpu": 1}},
    "rollout": {"paused": True},
}


@pytest.mark.parametrize("emptied", [{name: {} for name in FULL}, {"resources": {"requests": {}}}, {}])
def test_server_side_apply_can_empty_a_map(server, emptied):
    for spec in (FULL, emptied):
        text = json.dumps(document("APIServerConfig", "cluster", spec))
        applied = server.kubectl("apply", "--server-side", "-f", "-", stdin=text)
        assert applied.stderr == ""
    stored = server.api.get(f"{API}/apiserverconfigs/cluster")
    assert ConfigSpec.model_validate(stored["spec"]) == ConfigSpec()
    server.api.delete(f"{API}/apiserverconfigs/cluster")

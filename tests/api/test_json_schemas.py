"""The JSON Schemas for editors and kubeconform."""

import json

import pytest
import yaml
from jsonschema import Draft7Validator

from lastgood.api import json_schemas
from lastgood.api.crds import KINDS
from tests.cli.stage import document
from tests.support.cluster import ROOT


def errors(found):
    schema = json.loads((ROOT / f"schemas/{found['kind'].lower()}_v1alpha1.json").read_text())
    Draft7Validator.check_schema(schema)
    return [error.json_path for error in Draft7Validator(schema).iter_errors(found)]


def test_the_files_match_the_models():
    assert {file.name: file.read_text() for file in (ROOT / "schemas").iterdir()} == json_schemas.files(), (
        "run: make crds"
    )


def test_every_example_fits():
    documents = (
        each for file in (ROOT / "examples").rglob("*.yaml") for each in yaml.safe_load_all(file.read_text())
    )
    own = [each for each in documents if each and each["apiVersion"].startswith("lastgood.dev/")]
    assert (len(own) > 20, [error for each in own for error in errors(each)]) == (True, [])


@pytest.mark.parametrize(
    ("kind", "spec", "found"),
    [
        ("APIServerConfig", {"args": None, "resources": {"limits": {"cpu": 1, "memory": "1Gi"}}}, []),
        ("APIServerConfig", {"hostMounts": [{"path": "/a", "readonly": True}]}, ["$.spec.hostMounts[0]"]),
        ("APIServerConfig", {"rollout": {"soakSeconds": "10s"}}, ["$.spec.rollout.soakSeconds"]),
        ("SchedulerConfig", {"certSANs": []}, ["$.spec"]),
        ("ControlPlaneVersion", {"version": "1.34"}, ["$.spec.version"]),
    ],
)
def test_a_mistake_is_found(kind, spec, found):
    assert errors(document(spec, kind)) == found


def test_no_column_of_free_text_is_in_the_default_rows():
    paths = [column["jsonPath"] for kind in KINDS for column in kind.columns if "priority" not in column]
    assert [path for path in paths if path.endswith((".message", ".spec.reason", ".hold"))] == []

"""Each CEL rule that `check --offline` meets has a Python form."""

from lastgood.api import constraints, crds
from lastgood.api.config import APIServerConfig

EMPTY = {"object": {}, "array": [], "string": "", "integer": 0, "boolean": False}


def rules_in(schema):
    """Yield each CEL expression with the type of the value that it tests."""
    for rule in schema.get("x-kubernetes-validations", []):
        yield rule["rule"], schema["type"]
    inner = [*schema.get("properties", {}).values(), schema.get("items"), schema.get("additionalProperties")]
    for each in filter(None, inner):
        yield from rules_in(each)


def test_every_rule_of_the_config_can_be_applied_offline():
    (kind,) = (kind for kind in crds.KINDS if kind.model is APIServerConfig)
    root = crds.root_schema(kind)
    checks = root["properties"]["spec"]["properties"].pop("checks")

    found = [constraints.violations(rule, EMPTY[of]) for rule, of in rules_in(root)]
    in_checks = [constraints.violations(rule, EMPTY[of]) for rule, of in rules_in(checks)]

    assert any(in_checks)  # test_declared_checks.py compares their messages with the API's
    assert {violation.message for each in found for violation in each} == {
        'metadata.name must be "cluster"',
        "give exactly one of content, configMapKeyRef, secretKeyRef and hostPath",
        'must be an absolute path with no ".." in it',
    }

"""Generates the CRDs from the models: `python -m lastgood.api.crds FOLDER`.

A CRD takes only a structural subset of what pydantic emits: no references, no unions, no titles.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from lastgood.api.base import GROUP, VERSION, Condition, Model
from lastgood.api.components import COMPONENT_KINDS, ComponentKinds
from lastgood.api.config import ComponentConfig
from lastgood.api.constraints import HAS_SINGLETON_NAME
from lastgood.api.coverage import CONSISTENT, DiscoveryCoverage
from lastgood.api.maintenance import ControlPlaneMaintenance
from lastgood.api.version import ControlPlaneVersion

Schema = dict[str, Any]

SERVER_ONLY_FIELDS = ("spec.checks", "spec.certSANs", "spec.rollout.standIn", "spec.rollout.drainSeconds")

_HEADER = "# Generated from the models by `make crds`. Do not edit.\n"


def _column(name: str, path: str, kind: str = "string", *, wide: bool = False) -> Schema:
    return {"name": name, "type": kind, "jsonPath": path} | ({"priority": 1} if wide else {})


def _condition(name: str, field: str) -> str:
    return f'.status.conditions[?(@.type=="{name}")].{field}'


_AGE = _column("Age", ".metadata.creationTimestamp", "date")


@dataclass(frozen=True)
class Kind:
    """One custom resource: its model, its `kubectl get` columns, and whether a cluster has only one.

    A row must fit 80 characters, so a column of free text is always `wide`.
    """

    model: type[Model]
    columns: Sequence[Schema]
    singleton: bool = False
    without: Sequence[str] = ()
    """The paths of the model's fields that this kind does not have."""


def _kinds_of(component: ComponentKinds) -> Iterator[Kind]:
    yield Kind(
        component.config,
        [
            _column("Revision", ".status.latestAvailableRevision", "integer"),
            _column("Ready", _condition("Ready", "status")),
            _column("Reason", _condition("Ready", "reason")),
            _column("Nodes" if component.elects_leader else "Servers", ".status.readyReplicas", "integer"),
            _AGE,
            _column("Message", _condition("Ready", "message"), wide=True),
        ],
        singleton=True,
        without=SERVER_ONLY_FIELDS if component.elects_leader else (),
    )
    yield Kind(
        component.revision,
        [
            _column("Verdict", ".status.verdict"),
            _column("Failure", ".status.reason"),
            _AGE,
            _column("Reason", ".spec.reason", wide=True),
            _column("Digest", ".spec.digest", wide=True),
            _column("Message", ".status.message", wide=True),
        ],
        without=("spec.snapshot.certSANs",) if component.elects_leader else (),
    )
    yield Kind(
        component.node,
        [
            _column("Ready", ".status.ready", "boolean"),
            _column("Current", ".status.current.number", "integer"),
            _column("Trial", ".status.trial.revision.number", "integer"),
            _column("Step", ".status.trial.step"),
            _column("Outcome", ".status.trial.outcome"),
            _AGE,
            _column("Address", ".status.address", wide=True),
            _column("Heartbeat", ".status.lastHeartbeatTime", "date", wide=True),
            _column("Hold", ".status.hold", wide=True),
        ],
        without=("status.certificates",) if component.elects_leader else (),
    )


KINDS = (
    *(kind for component in COMPONENT_KINDS.values() for kind in _kinds_of(component)),
    Kind(
        ControlPlaneVersion,
        [
            _column("Desired", ".spec.version"),
            _column("Running", ".status.version"),
            _column("Emulating", ".status.emulatedVersion"),
            _column("Ready", _condition("Ready", "status")),
            _column("Reason", _condition("Ready", "reason")),
            _AGE | {"priority": 1},
            _column("Message", _condition("Ready", "message"), wide=True),
        ],
        singleton=True,
    ),
    Kind(
        ControlPlaneMaintenance,
        [
            _column("Ready", _condition("Ready", "status")),
            _column("Reason", _condition("Ready", "reason")),
            _column("Since", _condition("Progressing", "lastTransitionTime"), "date"),
            _column("Message", _condition("Ready", "message"), wide=True),
        ],
        singleton=True,
    ),
    Kind(
        DiscoveryCoverage,
        [
            _column(CONSISTENT, _condition(CONSISTENT, "status")),
            _column("Reason", _condition(CONSISTENT, "reason")),
            _AGE,
            _column("Message", _condition(CONSISTENT, "message"), wide=True),
            _column("Namespace-Guard", ".status.guards.namespaces.up", "boolean", wide=True),
            _column("GC-Guard", ".status.guards.garbageCollector.up", "boolean", wide=True),
        ],
        singleton=True,
    ),
)


def files() -> dict[str, str]:
    """Return each CRD as YAML, by file name."""
    return {
        f"{crd['spec']['names']['plural']}.yaml": _HEADER
        + yaml.dump(crd, Dumper=_NoAliasDumper, sort_keys=False, width=110)
        for crd in map(_definition, KINDS)
    }


class _NoAliasDumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _definition(kind: Kind) -> Schema:
    name = kind.model.__name__
    names = {"kind": name, "plural": f"{name.lower()}s", "singular": name.lower(), "categories": ["lastgood"]}
    version = {
        "name": VERSION,
        "served": True,
        "storage": True,
        "subresources": {"status": {}},
        "additionalPrinterColumns": list(kind.columns),
        "schema": {"openAPIV3Schema": root_schema(kind)},
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{names['plural']}.{GROUP}"},
        "spec": {"group": GROUP, "scope": "Cluster", "names": names, "versions": [version]},
    }


def root_schema(kind: Kind) -> Schema:
    """Return the OpenAPI schema of a whole object, as its CRD holds it."""
    emitted = kind.model.model_json_schema()
    root = _structural(emitted, emitted.pop("$defs"))
    root["properties"]["metadata"] = {"type": "object"}
    root["required"].remove("metadata")
    if not root["required"]:
        del root["required"]
    status = root["properties"]["status"]
    _open_enums(status)
    if "observedGeneration" in status["properties"]:
        # Without a status, kstatus (and so Flux and `helm --wait`) would call a new object healthy at once.
        status["default"] = {"observedGeneration": status["properties"]["observedGeneration"]["default"]}
    for path in kind.without:
        *parents, name = path.split(".")
        del reduce(lambda schema, parent: schema["properties"][parent], parents, root)["properties"][name]
    if issubclass(kind.model, ComponentConfig):
        _default_maps(root["properties"]["spec"])
    return root | (HAS_SINGLETON_NAME if kind.singleton else {})


def _open_enums(schema: Schema) -> None:
    """Replace each enum in a status by a list of its known values in the description.

    A later release can then report new values before its CRDs are installed, or after they are rolled back.
    """
    if schema.get("x-kubernetes-list-map-keys") == ["type"]:
        return  # Kubernetes fixes the values of a condition's status
    if values := schema.pop("enum", None):
        schema["description"] += f" Known values: {', '.join(values)}."
    for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        _open_enums(inner)


def _default_maps(schema: Schema) -> None:
    """Give every map the default `{}`.

    Server-side apply turns a map that it empties into null, which is valid only if there is a default.
    """
    for field in schema.get("properties", {}).values():
        if "additionalProperties" in field:
            field["default"] = {}
        _default_maps(field)


def _structural(emitted: Schema, definitions: dict[str, Schema]) -> Schema:
    """Return pydantic's JSON schema reduced to the structural schema that a CRD accepts."""
    schema = _flat(emitted, definitions)
    schema.pop("title", None)
    if "description" in schema:
        schema["description"] = " ".join(schema["description"].split())
    if schema.get("default") in (None, "") or isinstance(schema["default"], dict | list):
        schema.pop("default", None)
    if "properties" in schema:
        fields = schema["properties"].items()
        schema["properties"] = {name: _structural(field, definitions) for name, field in fields}
    if "items" in schema:
        if schema["items"].get("$ref") == f"#/$defs/{Condition.__name__}":
            schema |= {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"]}
        schema["items"] = _structural(schema["items"], definitions)
    if schema.get("additionalProperties") is True:
        # Nullable, so that the operator sees `flag: null` and explains it. The API would drop it silently.
        schema["additionalProperties"] = {"x-kubernetes-preserve-unknown-fields": True, "nullable": True}
    elif "additionalProperties" in schema:
        schema["additionalProperties"] = _structural(schema["additionalProperties"], definitions)
    return schema


def _flat(emitted: Schema, definitions: dict[str, Schema]) -> Schema:
    """Return the schema with its `$ref` or `anyOf` resolved. A field's keywords win over its type's."""
    schema = dict(emitted)
    if reference := schema.pop("$ref", None):
        return definitions[reference.rpartition("/")[2]] | schema
    match [choice for choice in schema.pop("anyOf", []) if choice != {"type": "null"}]:
        case []:
            return schema
        case [only]:
            return _flat(only, definitions) | schema
        case [{"type": "integer"}, {"type": "string"}]:
            return schema | {"x-kubernetes-int-or-string": True}
        case union:
            raise TypeError(f"a CRD cannot hold the union {union}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python -m lastgood.api.crds FOLDER")
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in files().items():
        (folder / file).write_text(text)

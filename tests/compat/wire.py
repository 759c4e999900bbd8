"""The shape of all that two releases exchange: resources, the files on a node, and the CLI's questions."""

import re
from pathlib import Path

import yaml

from lastgood.api import inquiry
from lastgood.api.config import APIServerConfig
from lastgood.api.coverage import DiscoveryCoverage
from lastgood.api.node import APIServerNode
from lastgood.api.revision import APIServerRevision
from lastgood.cli.plans.rotation import Rotation
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Journal
from lastgood.node.store.monitor_config import MonitorConfig
from lastgood.node.store.revision_metadata import RevisionMetadata

RESOURCES = {m.__name__: m for m in (APIServerConfig, APIServerRevision, APIServerNode, DiscoveryCoverage)}
_MESSAGES = ("Check", "Checked", "Compare", "Compared", "ReadLog", "Log", "AddKey", "KeyAdded")
_MODELS = {
    **RESOURCES,
    "journal.json": Journal,
    "revision.json": RevisionMetadata,
    "briefing.json": MonitorConfig,
    "the monitor's environment": NodeLayout,
    "the key-rotation annotation": Rotation,
    **{f"inquiry {name}": getattr(inquiry, name) for name in _MESSAGES},
}
_FACTS = ("type", "format", "const", "default", "pattern", "minimum", "maximum")
_SIZES = ("maxLength", "maxItems", "maxProperties")
REQUIRED = "required"


def fields(schema, definitions, path, required=False) -> dict[str, str]:
    """Return one line of facts for each field of a JSON schema, by its path."""
    schema = dict(schema)
    choices = [choice for choice in schema.pop("anyOf", []) if choice != {"type": "null"}]
    if len(choices) == 1:
        schema = choices[0] | schema
    if "$ref" in schema:
        schema = definitions[schema.pop("$ref").rpartition("/")[2]] | schema
    facts = [REQUIRED] if required else []
    if "enum" in schema:
        facts.append("one of " + "|".join(sorted(schema["enum"])))
    facts += [
        f"{name}={schema[name]}"
        for name in (*_FACTS, *_SIZES)
        if isinstance(schema.get(name), str | int | float)  # an object's default is that of its fields
    ]
    found = {path: ", ".join(facts)}
    for name, field in schema.get("properties", {}).items():
        found |= fields(field, definitions, f"{path}/{name}", name in schema.get("required", []))
    for keyword, name in (("items", "[]"), ("additionalProperties", "*"), ("propertyNames", "keys")):
        if isinstance(schema.get(keyword), dict):
            found |= fields(schema[keyword], definitions, f"{path}/{name}")
    return found


def crds(root: Path) -> list[dict]:
    """Return the `spec` of each CRD of a source tree."""
    return [yaml.safe_load(file.read_text())["spec"] for file in sorted((root / "crds").glob("*.yaml"))]


def crd_fields(root: Path) -> dict[str, str]:
    """Return the fields of each version that the CRDs of a source tree serve."""
    found = {}
    for crd in crds(root):
        for version in filter(lambda version: version["served"], crd["versions"]):
            name = f"{crd['scope']} {crd['names']['plural']}.{version['name']}.{crd['group']}"
            found |= fields(version["schema"]["openAPIV3Schema"], {}, name)
    return found


def less_opened_enums(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    """Return the old fields, without the enum of each status field that now accepts any value."""
    opened = {path for path in old if "/status/" in path and "one of " not in new.get(path, "")}
    return {
        path: re.sub(r"one of [^,]+, ", "", facts) if path in opened else facts for path, facts in old.items()
    }


def record() -> dict[str, str]:
    """Return the fields of every model that crosses between releases."""
    found = {}
    for name, model in _MODELS.items():
        schema = model.model_json_schema()
        found |= fields(schema, schema.get("$defs", {}), name)
    return found


def breaks(old: dict[str, str], new: dict[str, str]) -> list[str]:
    """Return why one release could not read what the other writes. Only an optional field may be added."""
    changed = [
        f"{path} was ({facts}), and is " + (f"({new[path]})" if path in new else "gone")
        for path, facts in old.items()
        if new.get(path) != facts
    ]
    return changed + [
        f"{path} is new and required"
        for path, facts in new.items()
        if path not in old and path.rpartition("/")[0] in old and facts.startswith(REQUIRED)
    ]

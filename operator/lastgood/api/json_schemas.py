"""Generates JSON Schemas for editors and kubeconform: `python -m lastgood.api.json_schemas FOLDER`.

They are the CRDs' schemas in standard keywords. They refuse an unknown field, which the API prunes.
"""

import json
import sys
from pathlib import Path

from lastgood.api.base import API_VERSION, SINGLETON, VERSION
from lastgood.api.crds import KINDS, Kind, Schema, root_schema


def files() -> dict[str, str]:
    """Return the schema of each kind that people write, by the file name that kubeconform looks for."""
    written = (kind for kind in KINDS if kind.singleton and "spec" in kind.model.model_fields)
    return {
        f"{kind.model.__name__.lower()}_{VERSION}.json": json.dumps(_of_kind(kind), indent=2) + "\n"
        for kind in written
    }


def _of_kind(kind: Kind) -> Schema:
    root = root_schema(kind)
    root["properties"]["status"] = {"type": "object"}
    schema = _standard(root)
    schema["properties"] |= {
        "apiVersion": {"const": API_VERSION},
        "kind": {"const": kind.model.__name__},
        "metadata": {"type": "object", "properties": {"name": {"const": SINGLETON}}, "required": ["name"]},
    }
    required = ["apiVersion", "kind", "metadata", *root.get("required", [])]
    return {"$schema": "http://json-schema.org/draft-07/schema#", **schema, "required": required}


def _standard(structural: Schema) -> Schema:
    schema = {key: value for key, value in structural.items() if not key.startswith(("x-", "nullable"))}
    if structural.get("x-kubernetes-int-or-string"):
        schema["type"] = ["integer", "string"]
    if "properties" in schema:
        required = schema.get("required", [])
        schema["properties"] = {
            name: _standard(field) if name in required else _or_null(_standard(field))
            for name, field in schema["properties"].items()
        }
        schema["additionalProperties"] = False
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            schema[key] = _standard(schema[key])
    return schema


def _or_null(schema: Schema) -> Schema:
    """Return the schema of an optional field. The API drops one that has no value, such as a bare `args:`."""
    return schema | {"type": [schema["type"], "null"]} if isinstance(schema.get("type"), str) else schema


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python -m lastgood.api.json_schemas FOLDER")
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in files().items():
        (folder / file).write_text(text)

"""Generates docs/reference.md from the CRDs: `python -m lastgood.api.reference`."""

import json
from collections.abc import Iterator

from lastgood.api.base import API_VERSION, Model
from lastgood.api.components import API_SERVER, COMPONENT_KINDS
from lastgood.api.crds import KINDS, Schema, root_schema

_INTRODUCTION = f"""\
<!-- Generated from the models by `make crds`. Do not edit. -->

# Reference

Every field of every resource. All are cluster-scoped, in `{API_VERSION}`, and `kubectl get lastgood`
lists them. In a field's path, `[]` is an item of a list and `*` a key of a map.
[Configuration](configuration.md) and [Status](status.md) tell how the fields work together.
"""

# The kind of kube-apiserver whose fields each other kind shares.
_SIBLINGS: dict[type[Model], type[Model]] = {
    own: sibling
    for each in COMPONENT_KINDS.values()
    if each is not API_SERVER
    for own, sibling in (
        (each.config, API_SERVER.config),
        (each.revision, API_SERVER.revision),
        (each.node, API_SERVER.node),
    )
}


def page() -> str:
    sections = [_INTRODUCTION]
    for kind in KINDS:
        schema = root_schema(kind)
        del schema["properties"]["metadata"]
        if sibling := _SIBLINGS.get(kind.model):
            lacks = ", ".join(f"`{path}`" for path in kind.without)
            fields = f"It has the fields of [{sibling.__name__}](#{sibling.__name__.lower()})"
            fields += f", except for {lacks}." if lacks else "."
        else:
            fields = "\n".join(["| Field | Type | Meaning |", "|---|---|---|", *_rows(schema, "")])
        sections.append(f"## {kind.model.__name__}\n\n{schema['description']}\n\n{fields}\n")
    return "\n".join(sections)


def _rows(schema: Schema, path: str) -> Iterator[str]:
    """Yield a Markdown table row for each field below this path."""
    if "items" in schema:
        yield from _rows(schema["items"], f"{path}[]")
    if "additionalProperties" in schema:
        yield from _rows(schema["additionalProperties"], f"{path}.*")
    for name, field in schema.get("properties", {}).items():
        inner = f"{path}.{name}".removeprefix(".")
        meaning = " ".join(
            [field["description"], *_limits(field, required=name in schema.get("required", []))]
        )
        escaped = meaning.replace("|", "\\|").replace("<", "&lt;")
        yield f"| `{inner}` | {_type(field)} | {escaped} |"
        yield from _rows(field, inner)


def _type(schema: Schema) -> str:
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    if "additionalProperties" in schema:
        return f"map of {_type(schema['additionalProperties'])}"
    if schema.get("x-kubernetes-int-or-string"):
        return "quantity"
    return "time" if schema.get("format") == "date-time" else str(schema.get("type", "value"))


def _limits(schema: Schema, *, required: bool) -> Iterator[str]:
    if required:
        yield "Required."
    if "maximum" in schema:
        yield f"From {schema['minimum']} to {schema['maximum']}."
    if most := schema.get("maxItems") or schema.get("maxProperties"):
        yield f"At most {most} entries."
    if "default" in schema and "properties" not in schema:
        yield f"Default: `{json.dumps(schema['default'])}`."


if __name__ == "__main__":
    print(page(), end="")

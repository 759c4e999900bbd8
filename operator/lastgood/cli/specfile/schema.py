"""Validating a document against the CRD's schema without an API server, with hints for misspelt fields."""

import difflib
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from lastgood.api.constraints import violations
from lastgood.api.crds import Schema
from lastgood.cli.specfile.document import FieldPath
from lastgood.common.result import OK, Result, failed
from lastgood.common.text import some
from lastgood.rollout.validation import field

Problem = tuple[FieldPath, str]

_TYPES = {"object": dict, "array": list, "string": str, "integer": int, "boolean": bool}
_NAMES = {
    dict: "a map",
    list: "a list",
    str: "text",
    int: "an integer",
    bool: "a boolean",
    float: "a decimal",
    type(None): "empty",
}
_SIZES = {"maxLength": "characters", "maxItems": "items", "maxProperties": "entries"}


def pruned(value: Any, schema: Schema) -> Any:
    """Return the value without the null fields that the API drops, such as a bare `args:`."""
    if isinstance(value, list) and "items" in schema:
        return [pruned(item, schema["items"]) for item in value]
    if not isinstance(value, dict):
        return value
    parts = {key: (part, _schema_of(key, schema)) for key, part in value.items()}
    return {
        key: pruned(part, own or {})
        for key, (part, own) in parts.items()
        if part is not None or own is None or own.get("nullable")
    }


def problems(value: Any, schema: Schema, path: FieldPath = (), name: str = "") -> Iterator[Problem]:
    """Yield the path and message of each violation of the schema. `name` is `path` as messages spell it."""
    for check in (_check_type, _check_bounds):
        if not (result := check(value, schema)).ok:
            yield path, f"{name} {result.message}"
            return
    inner = _inner_problems(value, schema, path, name)
    if first := next(inner, None):
        yield first
        yield from inner
    else:  # only now, since a misspelt field would break its parent's rules too
        yield from _broken_rules(value, schema, path, name)


def closest_match(typed: str, choices: Iterable[str]) -> str | None:
    """Return the choice that the user probably meant, ignoring case and punctuation, or None."""
    plain = {_normalized(choice): choice for choice in choices}
    word = _normalized(typed)[:100]
    within = [each for each in plain if len(each) > 3 and len(word) > 3 and (each in word or word in each)]
    found = difflib.get_close_matches(word, plain, 1, 0.74) or sorted(within, key=len)
    return plain[found[0]] if found else None


def _normalized(word: str) -> str:
    return re.sub(r"[\W_]", "", word).lower()


def _schema_of(key: str, schema: Schema) -> Schema | None:
    found: Schema | None = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
    return found


def _check_type(value: Any, schema: Schema) -> Result:
    if schema.get("x-kubernetes-int-or-string"):
        wanted: list[type] = [int, str]
    else:
        wanted = [_TYPES[schema["type"]]] if "type" in schema else [type(value)]
    if type(value) in wanted:
        return OK
    advice = ""
    if str in wanted and isinstance(value, int | float):
        advice = "; quote it"
    elif isinstance(value, str) and wanted in ([int], [bool]):
        advice = ", with no quotes and no unit" if wanted == [int] else ": true or false, with no quotes"
    elif wanted == [dict]:
        advice = ", with `name: value` on each line"
    expected = " or ".join(_NAMES[each] for each in wanted)
    return failed(f"is {_NAMES[type(value)]}, and must be {expected}{advice}")


def _check_bounds(value: Any, schema: Schema) -> Result:
    if "enum" in schema and value not in schema["enum"]:
        return failed(
            f"must be one of {', '.join(schema['enum'])}{_hint(closest_match(value, schema['enum']))}"
        )
    if type(value) is int and value < schema.get("minimum", value):
        return failed(f"is {value}, and must be at least {schema['minimum']}")
    if type(value) is int and value > schema.get("maximum", value):
        return failed(f"is {value}, and must be at most {schema['maximum']}")
    for keyword, unit in _SIZES.items():
        if keyword in schema and len(value) > schema[keyword]:
            return failed(f"has {len(value)} {unit}, and the limit is {schema[keyword]}")
    if isinstance(value, str) and "pattern" in schema and not re.fullmatch(schema["pattern"], value):
        return failed(f"is {json.dumps(value[:80])}, and must match {schema['pattern']}")
    return OK


def _inner_problems(value: Any, schema: Schema, path: FieldPath, name: str) -> Iterator[Problem]:
    """Yield the problems of a list's items, a map's entries or an object's fields."""
    if "items" in schema:
        for position, item in enumerate(value):
            yield from problems(item, schema["items"], (*path, position), f"{name}[{position}]")
    elif "additionalProperties" in schema:
        for key, part in value.items():
            yield from problems(part, schema["additionalProperties"], (*path, key), field(name, key))
    elif "properties" in schema:
        known = schema["properties"]
        for key, part in value.items():
            if key in known:
                yield from problems(part, known[key], (*path, key), f"{name}.{key}".lstrip("."))
            else:
                yield (*path, key), _unknown(key, schema, name)
        if value.keys() <= known.keys():
            yield from (
                (path, f"{name or 'the document'} needs {key}")
                for key in schema.get("required", [])
                if key not in value
            )


def _unknown(key: str, schema: Schema, name: str) -> str:
    """Return the message for a field that the schema does not have, with the best hint."""
    known = schema["properties"]
    deeper = [f"{parent}.{key}" for parent, own in known.items() if key in own.get("properties", {})]
    message = f"{name or 'the document'} has no field {json.dumps(key[:80])}"
    if found := next(iter(deeper), None) or closest_match(key, known):
        return message + _hint(found)
    if "args" in known and "-" in key:
        return f"{message}; a flag belongs under args"
    return f"{message}; it has {some(list(known))}"


def _hint(found: str | None) -> str:
    return f'; did you mean "{found}"?' if found else ""


def _broken_rules(value: Any, schema: Schema, path: FieldPath, name: str) -> Iterator[Problem]:
    """Yield a problem for each violation of the schema's CEL rules."""
    for rule in schema.get("x-kubernetes-validations", []):
        for message, key in violations(rule["rule"], value):
            if key is not None:
                yield (*path, key), f"{field(name, key)} {message}"
            elif path:
                yield path, f"{name}: {message}"
            else:  # the only rule of the whole object is about its name
                yield ("metadata", "name"), message

"""One object of each kind with every field set, as a release's models write it."""

from pathlib import Path

from tests.compat.digests import EVERY_SETTING
from tests.compat.wire import RESOURCES, crds

# For the fields whose rules no made-up value would pass.
_SOURCES = {
    "inline": {"content": "text"},
    "shared": {"configMapKeyRef": {"name": "files", "key": "a.yaml"}},
    "secret": {"secretKeyRef": {"name": "files", "key": "b.yaml"}},
    "own": {"hostPath": "/etc/own"},
}
_GIVEN = {
    "APIServerConfig/spec": EVERY_SETTING | {"files": _SOURCES},
    "APIServerRevision/spec/snapshot": EVERY_SETTING | {"files": {"own": {"hostPath": "/etc/own"}}},
}


def _filled(schema, path):
    """Return a value for a schema, with every field set and none at its default."""
    if "enum" in schema:
        return schema["enum"][-1]
    match schema["type"]:
        case "object":
            given, fields = _GIVEN.get(path, {}), schema.get("properties", {})
            return given | {n: _filled(field, f"{path}/{n}") for n, field in fields.items() if n not in given}
        case "array":
            return [_filled(schema["items"], path)]
        case "boolean":
            return not schema.get("default")
        case "integer":
            return schema.get("maximum", 7)
    return "2030-01-01T00:00:00Z" if schema.get("format") == "date-time" else "text"


def record() -> dict[str, dict]:
    """Return each object by its path in the API."""
    found = {}
    for crd in crds(Path.cwd()):
        kind, (version,) = crd["names"]["kind"], crd["versions"]
        filled = _filled(version["schema"]["openAPIV3Schema"], kind) | {"metadata": {"name": "cluster"}}
        head = {"apiVersion": f"{crd['group']}/{version['name']}", "kind": kind}
        path = f"/apis/{head['apiVersion']}/{crd['names']['plural']}"
        found[path] = head | RESOURCES[kind].model_validate(filled).wire()
    return found

"""Outlines a pod, so that two can be compared and the difference be told. Pure.

An outline has the values only of fields that hold no secret. Of the others it has the names, which also
leaves out most of what injectors choose at random.
"""

import re
from collections.abc import Iterator

from lastgood.common.text import few
from lastgood.manifest.pod import Json

Outline = dict[str, list[str]]
"""The parts of each field. A container's field is named `<container>/<field>`."""

_SHOWN = {
    *("automountServiceAccountToken", "dnsPolicy", "hostIPC", "hostNetwork", "hostPID", "hostUsers", "image"),
    *("imagePullPolicy", "nodeName", "nodeSelector", "overhead", "preemptionPolicy", "priority"),
    *("priorityClassName", "resources", "restartPolicy", "runtimeClassName", "schedulerName"),
    *("securityContext", "serviceAccountName"),
}
_TOKEN_VOLUME = re.compile(r"^(kube-api-access)-\w{5}$")
_TOKEN_MOUNT = "/var/run/secrets/kubernetes.io/serviceaccount"
_SHORTEST_SECRET = 6


def containers(pod: Json) -> list[Json]:
    return [*(pod["spec"].get("initContainers") or []), *pod["spec"]["containers"]]


def outline(pod: Json, template: Json) -> Outline:
    """Return the outline of a pod that was made of this template. An injected container is only named."""
    fields = pod["spec"] | {name: pod["metadata"].get(name) for name in ("labels", "annotations")}
    found = {name: _parts(name, value) for name, value in fields.items()}
    own = {container["name"] for container in containers(template)}
    for container in containers(pod):
        if container["name"] in own:
            found |= {f"{container['name']}/{name}": _parts(name, value) for name, value in container.items()}
    return found


def differing(old: Outline, new: Outline) -> Outline:
    """Return the fields of `new` that are not as in `old`. One that it lacks has no parts."""
    return {name: new.get(name, []) for name in sorted(old | new) if old.get(name, []) != new.get(name, [])}


def describe(field: str, old: list[str], new: list[str]) -> str:
    """Return words that complete "new pods ..."."""
    name = field.rpartition("/")[2]
    gained, lost = (
        few([part for part in new if part not in old]),
        few([part for part in old if part not in new]),
    )
    if gained and lost:
        return f"get {name} {gained} in place of {lost}"
    return f"get {name} {gained}" if gained else f"lose {name} {lost}"


def has_token(pod: Outline) -> bool:
    """Return whether a container has the service account's token."""
    return any(_TOKEN_MOUNT in parts for field, parts in pod.items() if field.endswith("/volumeMounts"))


def without_content(message: str, template: Json) -> str:
    """Return a server's message without the template's variables, arguments and annotations."""
    values = list((template["metadata"].get("annotations") or {}).values())
    for container in containers(template):
        values += [variable.get("value") or "" for variable in container.get("env") or []]
        for word in (container.get("command") or [])[1:] + (container.get("args") or []):
            values += [word, word.partition("=")[2]]
    lines = {line.strip() for value in values for line in value.splitlines()}
    for line in sorted(lines, key=len, reverse=True):
        if len(line) >= _SHORTEST_SECRET:
            quoted = line.replace("\\", "\\\\").replace('"', '\\"')
            message = message.replace(quoted, "[...]").replace(line, "[...]")
    return message


def _parts(field: str, value: object) -> list[str]:
    if not value and field not in _SHOWN:
        return []
    if field in _SHOWN:
        return sorted(_leaves(value))
    if isinstance(value, dict):
        return sorted(value)
    if isinstance(value, list):
        return sorted({_name(field, item) for item in value})
    return ["(set)"]


def _leaves(value: object, path: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, path)
    else:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        yield f"{path}={text}" if path else text


def _name(field: str, item: object) -> str:
    if not isinstance(item, dict):
        return "(set)"
    if field == "tolerations":
        taint = "=".join(filter(None, (item.get("key", "*"), item.get("value"))))
        seconds = f" for {item['tolerationSeconds']} s" if "tolerationSeconds" in item else ""
        return f"{taint}:{item.get('effect', '*')}{seconds}"
    return _TOKEN_VOLUME.sub(r"\1", str(item.get("mountPath") or item.get("name") or "(set)"))

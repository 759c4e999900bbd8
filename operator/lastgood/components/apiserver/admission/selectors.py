"""Kubernetes' label selectors and node selector terms. Pure."""

from collections.abc import Mapping

from lastgood.manifest.pod import Json


def requirements(selector: Json | None) -> list[Json]:
    """Return a label selector as a list of expressions."""
    selector = selector or {}
    labels = selector.get("matchLabels") or {}
    exact = [{"key": key, "operator": "In", "values": [value]} for key, value in labels.items()]
    return exact + (selector.get("matchExpressions") or [])


def is_met(requirement: Json, labels: Mapping[str, str]) -> bool:
    value, values = labels.get(requirement["key"]), requirement.get("values") or []
    match requirement["operator"]:
        case "In":
            return value in values
        case "NotIn":
            return value not in values
        case "Exists":
            return value is not None
        case "DoesNotExist":
            return value is None
        case operator:
            try:
                difference = int(value or "") - int(values[0])
            except (IndexError, ValueError):
                return False
            return difference > 0 if operator == "Gt" else difference < 0


def labels_for(wanted: list[Json], labels: Mapping[str, str]) -> dict[str, str]:
    """Return the labels, changed as little as is needed to meet the requirements."""
    changed = dict(labels)
    for requirement in wanted:
        if is_met(requirement, changed):
            continue
        if requirement["operator"] in ("In", "Exists"):
            changed[requirement["key"]] = (requirement.get("values") or ["true"])[0]
        else:
            changed.pop(requirement["key"], None)
    return changed


def as_query(wanted: list[Json]) -> str:
    """Return requirements as the parameter `labelSelector`."""
    forms = {"In": "{} in ({})", "NotIn": "{} notin ({})", "Exists": "{}", "DoesNotExist": "!{}"}
    return ",".join(
        forms.get(each["operator"], "{}").format(each["key"], ",".join(each.get("values") or []))
        for each in wanted
    )

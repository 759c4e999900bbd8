"""The condition that says whether a terminating namespace may finish, and if not, why.

While the namespace guard is up, its policy lets a namespace finish only if this condition is False. So the
admin and the policy read the same field, and cannot be told different things.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from lastgood.common.text import few
from lastgood.coverage.discovery import Document

CONDITION_TYPE = "HeldByLastgood"


class NamespaceCondition(NamedTuple):
    status: str
    reason: str
    message: str


def condition_for(
    remaining: Mapping[str, str], unchecked: Mapping[str, str], in_gap: frozenset[str]
) -> NamespaceCondition:
    """Return the condition for a namespace, given what an inspection found in it.

    `remaining` maps each resource that still has objects to an address that lists them. `unchecked` maps each
    resource that could not be listed to the error.
    """
    # The message changes when the gap closes, because any change makes the namespace controller try again.
    if remaining:
        where = few([f"{name} (at {address})" for name, address in remaining.items()])
        advice = (
            "Not every API server serves them, so the namespace controller may not see them. "
            "Delete them at that address, or make the servers agree."
            if in_gap & remaining.keys()
            else "The namespace controller has yet to delete them."
        )
        return NamespaceCondition("True", "ObjectsRemain", f"It still holds {where}. {advice}")
    if unchecked:
        name, cause = next(iter(unchecked.items()))
        until = "the servers agree" if in_gap & unchecked.keys() else "the guard lifts"
        message = (
            f"It may hold {few(list(unchecked))}, and waits until {until}. Listing {name} failed: {cause}"
        )
        return NamespaceCondition("True", "CannotCheck", message)
    return NamespaceCondition("False", "NothingRemains", "It holds no object of a guarded type.")


def current_condition(namespace: Document) -> NamespaceCondition | None:
    """Return lastgood's condition on the namespace, or None if it has none."""
    found = _condition(namespace, CONDITION_TYPE)
    return (
        NamespaceCondition(found["status"], found.get("reason", ""), found.get("message", ""))
        if found
        else None
    )


def is_blocked(namespace: Document) -> bool:
    found = current_condition(namespace)
    return found is not None and found.status == "True"


def blocked_by_stale_apis(namespaces: Iterable[Document]) -> dict[str, Sequence[str]]:
    """Return, for each group/version, the namespaces that cannot finish because its discovery fails.

    The group/versions are parsed from the namespace controller's message, since no field names them.
    """
    blocked: dict[str, list[str]] = {}
    for namespace in namespaces:
        failure = _condition(namespace, "NamespaceDeletionDiscoveryFailure")
        if failure and failure["status"] == "True":
            for group_version in set(
                re.findall(r"(?<!\S)([a-z0-9.-]+/[a-z0-9-]+):", failure.get("message", ""))
            ):
                blocked.setdefault(group_version, []).append(namespace["metadata"]["name"])
    return dict(blocked)


def _condition(namespace: Document, kind: str) -> Document | None:
    conditions = namespace.get("status", {}).get("conditions") or []
    return next((condition for condition in conditions if condition["type"] == kind), None)

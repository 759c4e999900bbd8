"""Finds for each webhook a dry run that makes the server call it.

The best is to create a sample. For other types, an existing object is patched, or created once more: the
server asks its webhooks before it finds that the name is taken. With no object either, an empty one is tried.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from lastgood.checks.credentials import Identity
from lastgood.checks.http import Reply
from lastgood.checks.session import TABLE, CheckSession, Request, rows, whole_table
from lastgood.common.discovery import ACCEPT_OWN_TYPES, DiscoveredVersion, parse_aggregated
from lastgood.components.apiserver.admission.hooks import Hook, Target
from lastgood.components.apiserver.admission.reading import METADATA, get, items, list_metadata
from lastgood.components.apiserver.admission.samples import NAME, SAMPLES
from lastgood.components.apiserver.admission.selectors import as_query, labels_for
from lastgood.manifest.pod import Json

_MOST_TARGETS, _MOST_NAMESPACES, _MOST_OBJECTS = 4, 2, 20  # that are looked at for one webhook


class _Search(NamedTuple):
    """Where to look for a request that one webhook takes."""

    hook: Hook
    targets: list[Target]
    namespaces: list[str]

    def lists(self, target: Target) -> list[Request]:
        """Return the lists that may hold an object for this target."""
        selected = self.namespaces[:_MOST_NAMESPACES] if self.hook.namespace_selector else []
        return [list_metadata(target.path(namespace), _MOST_OBJECTS) for namespace in ("", *selected)]


def find_triggers(session: CheckSession, hooks: Sequence[Hook]) -> dict[str, Request]:
    """Return a dry run for each webhook that has one, by the webhook's id."""
    apis = _own_apis(session)
    selected = _ask_once(session, (_namespaces_of(hook) for hook in hooks))
    searches = []
    for hook in hooks:
        active = [name for name, phase, *_ in rows(selected[_namespaces_of(hook)]) if phase == "Active"]
        targets = [target for target in hook.targets(apis) if active or not target.resource.namespaced]
        searches.append(
            _Search(hook, targets[:_MOST_TARGETS], sorted(active, key=lambda name: name != "default"))
        )
    unsampled = [search for search in searches if search.targets and not search.targets[0].has_sample]
    listed = _ask_once(
        session, (each for search in unsampled for target in search.targets for each in search.lists(target))
    )
    found = {search.hook.id: next(_triggers(session, search, listed), None) for search in searches}
    return {hook: request for hook, request in found.items() if request}


def _own_apis(session: CheckSession) -> list[DiscoveredVersion]:
    """Return the APIs that the server itself serves. An aggregated API might ignore `dryRun`."""
    services, *roots = session.request_all(
        [
            whole_table(Identity.ADMIN, "/apis/apiregistration.k8s.io/v1/apiservices"),
            *(Request(Identity.ADMIN, root, accept=ACCEPT_OWN_TYPES) for root in ("/api", "/apis")),
        ]
    )
    local = {name for name, service, *_ in rows(services) if service == "Local"}
    return [
        api
        for root in roots
        for api in parse_aggregated(root.json())
        if f"{api.version}.{api.group}" in local
    ]


def _namespaces_of(hook: Hook) -> Request:
    request = get(
        "/api/v1/namespaces", labelSelector=as_query(hook.namespace_selector), includeObject="None", limit=500
    )
    return request._replace(accept=TABLE)


def _ask_once(session: CheckSession, requests: Iterable[Request]) -> dict[Request, Reply]:
    distinct = list(dict.fromkeys(requests))
    return dict(zip(distinct, session.request_all(distinct), strict=True))


def _triggers(session: CheckSession, search: _Search, listed: dict[Request, Reply]) -> Iterator[Request]:
    """Yield dry runs, the most promising first."""
    hook, namespace = search.hook, next(iter(search.namespaces), "")
    for target in search.targets:
        if target.has_sample:
            yield _create(hook, target, {"namespace": namespace}, SAMPLES[target.type])
        elif not (metadata := _existing(search, target, listed)):
            continue
        elif target.operation == "UPDATE":
            yield _patch(hook, target, metadata)
        elif (stored := session.request(get(_path(target, metadata)))).ok:
            yield _create(hook, target, metadata, stored.json())
    for target in search.targets:
        if target.operation == "CREATE":
            yield _create(hook, target, {"namespace": namespace}, {})


def _existing(search: _Search, target: Target, listed: dict[Request, Reply]) -> Json | None:
    """Return the metadata of an object in one of the webhook's namespaces."""
    if target.is_namespace:
        return {"name": search.namespaces[0]} if search.namespaces else None
    for request in search.lists(target):
        for item in items(listed[request]):
            metadata: Json = item["metadata"]
            if not target.resource.namespaced or metadata["namespace"] in search.namespaces:
                return metadata
    return None


def _path(target: Target, metadata: Json) -> str:
    return f"{target.path(metadata.get('namespace', ''))}/{quote(metadata['name'], safe='')}"


def _create(hook: Hook, target: Target, metadata: Json, fields: Json) -> Request:
    wanted = hook.object_selector + (hook.namespace_selector if target.is_namespace else [])
    labels = labels_for(wanted, metadata.get("labels") or {})
    name = metadata.get("name") or labels.get("kubernetes.io/metadata.name", NAME)
    body = fields | {
        "apiVersion": target.api.group_version,
        "kind": target.resource.kind,
        "metadata": {"name": name, "labels": labels},
    }
    return Request(
        Identity.ADMIN, f"{target.path(metadata.get('namespace', ''))}?dryRun=All", "POST", body, METADATA
    )


def _patch(hook: Hook, target: Target, metadata: Json) -> Request:
    old = metadata.get("labels") or {}
    new = labels_for(hook.object_selector, old)
    changes = {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}
    path = f"{_path(target, metadata)}/{target.subresource}".removesuffix("/")
    body = {"metadata": {"labels": changes}} if changes else {}
    return Request(Identity.ADMIN, f"{path}?dryRun=All", "PATCH", body, METADATA)

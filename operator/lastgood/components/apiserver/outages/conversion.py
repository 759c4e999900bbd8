"""A CRD's conversion webhook that is down, while the running server serves lists from its watch cache.

This only warns. Reads and writes of single objects fail already, and the webhook may stay down for months.
"""

from collections.abc import Collection, Iterator

from lastgood.api.config import ConfigWarning
from lastgood.checks.http import Connection, Deadline
from lastgood.checks.results import DEADLINE_SECONDS
from lastgood.checks.session import rows, whole_table
from lastgood.common.discovery import DiscoveredVersion
from lastgood.common.text import few
from lastgood.components.apiserver.reader import METADATA_ONLY, ServerReader

_CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_SECONDS = 0.3  # every change pays for this, so it looks only as far as it gets in this time
_SERVERS_WORDS = "conversion webhook for"


def outages(server: ServerReader) -> Iterator[ConfigWarning]:
    """Yield a warning that names the types which a new server could not list."""
    if not server.admin or server.is_out_of_time:
        return
    crds = server.session.request(whole_table(server.admin, _CRDS))
    types = _crds_with_versions({cells[0] for cells in rows(crds)}, server.discovery())
    deadline = Deadline(_SECONDS * server.session.deadline_seconds / DEADLINE_SECONDS)
    with server.session.connect(server.admin) as connection:
        cached = [
            f"{plural}.{group}"
            for (group, plural), versions in types.items()
            if any(
                _is_only_cached(connection, f"/apis/{group}/{each}", plural, deadline) for each in versions
            )
        ]
    if cached:
        yield ConfigWarning(
            reason="ConversionWebhookDown",
            message=f"the conversion webhook of {few(cached)} is down. The server from before this change "
            "lists those objects from its cache, but a new one cannot. Bring the webhook back",
        )


def _crds_with_versions(
    crds: Collection[str], discovery: list[DiscoveredVersion]
) -> dict[tuple[str, str], list[str]]:
    """Return the versions of each CRD that serves several, by its group and plural."""
    types: dict[tuple[str, str], list[str]] = {}
    for version in discovery:
        for resource in version.resources:
            if f"{resource.plural}.{version.group}" in crds:
                types.setdefault((version.group, resource.plural), []).append(version.version)
    return {name: versions for name, versions in types.items() if len(versions) > 1}


def _is_only_cached(connection: Connection, root: str, plural: str, deadline: Deadline) -> bool:
    """Return whether one version of a type can be read from the watch cache, but not from etcd."""
    if deadline.has_passed:
        return False
    reply = connection.request(f"{root}/{plural}?limit=1", deadline.left, accept=METADATA_ONLY)
    for item in reply.json().get("items") or []:  # a list may come from the cache, but one object never does
        namespace = item["metadata"].get("namespace")
        scope = f"{root}/namespaces/{namespace}" if namespace else root
        reply = connection.request(f"{scope}/{plural}/{item['metadata']['name']}", deadline.left)
    if reply.ok or _SERVERS_WORDS not in reply.text:
        return False
    nothing = "resourceVersion=0&fieldSelector=metadata.name%3Dlastgood-check"
    return connection.request(f"{root}/{plural}?{nothing}", deadline.left).ok

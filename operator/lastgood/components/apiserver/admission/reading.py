"""Requests that read the cluster's objects, as admin.conf."""

from urllib.parse import urlencode

from lastgood.checks.credentials import Identity
from lastgood.checks.http import Reply
from lastgood.checks.session import Request
from lastgood.manifest.pod import Json

METADATA = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
_METADATA_LIST = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"


def get(path: str, **query: object) -> Request:
    return Request(Identity.ADMIN, f"{path}?{urlencode(query)}" if query else path)


def list_metadata(path: str, limit: int) -> Request:
    return get(path, limit=limit)._replace(accept=_METADATA_LIST)


def items(reply: Reply) -> list[Json]:
    """Return the objects of a list, or none if the request failed."""
    return reply.json().get("items") or []

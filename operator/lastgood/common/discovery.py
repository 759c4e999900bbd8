"""Parses aggregated discovery: the APIGroupDiscoveryList that a server returns for /api and /apis."""

from collections.abc import Mapping
from typing import Any, NamedTuple

_MEDIA_TYPE = "application/json;g=apidiscovery.k8s.io;v={};as=APIGroupDiscoveryList"
# Without `nopeer`, a server with a peer proxy also lists its peers' types. Older servers lack that profile.
ACCEPT_OWN_TYPES = f"{_MEDIA_TYPE.format('v2')};profile=nopeer,{_MEDIA_TYPE.format('v2')}"
ACCEPT_BETA = _MEDIA_TYPE.format("v2beta1")


class DiscoveredResource(NamedTuple):
    plural: str
    kind: str
    """Empty for an entry that only carries subresources."""
    namespaced: bool
    verbs: tuple[str, ...]
    short_names: tuple[str, ...]


class DiscoveredVersion(NamedTuple):
    group: str
    version: str
    stale: bool
    """Whether the server failed to refresh this entry, as when an aggregated API does not answer."""
    resources: tuple[DiscoveredResource, ...]

    @property
    def group_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version


def is_aggregated(document: Mapping[str, Any]) -> bool:
    """Return whether the document is aggregated discovery. An old server answers in another form."""
    return document.get("kind") == "APIGroupDiscoveryList"


def parse_aggregated(document: Mapping[str, Any]) -> list[DiscoveredVersion]:
    """Return every version of every group, in the server's order: a group's preferred version is first."""
    return [
        DiscoveredVersion(
            group=group.get("metadata", {}).get("name", ""),
            version=version["version"],
            stale=version.get("freshness") == "Stale",
            resources=tuple(map(_resource, version.get("resources") or [])),
        )
        for group in document.get("items") or []
        for version in group.get("versions") or []
    ]


def _resource(entry: Mapping[str, Any]) -> DiscoveredResource:
    return DiscoveredResource(
        plural=entry["resource"],
        kind=(entry.get("responseKind") or {}).get("kind") or "",
        namespaced=entry.get("scope") == "Namespaced",
        verbs=tuple(sorted(entry.get("verbs") or ())),
        short_names=tuple(entry.get("shortNames") or ()),
    )

"""The types that one server serves, from aggregated or legacy discovery. Subresources are left out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lastgood.common.discovery import parse_aggregated

# A group without a dot is built in too: a CRD's group must have one.
_BUILT_IN_GROUPS = frozenset(
    f"{name}.k8s.io"
    for name in (
        *("admissionregistration", "apiextensions", "apiregistration", "authentication", "authorization"),
        *("certificates", "coordination", "discovery", "events", "flowcontrol.apiserver"),
        *("internal.apiserver", "networking", "node", "rbac.authorization", "resource", "scheduling"),
        *("storage", "storagemigration"),
    )
)

Document = Mapping[str, Any]
Key = tuple[str, str]  # group/version and resource


class ServedType(NamedTuple):
    group_version: str
    resource: str
    kind: str
    namespaced: bool
    verbs: tuple[str, ...]
    short_names: tuple[str, ...] = ()

    @property
    def key(self) -> Key:
        return self.group_version, self.resource

    @property
    def group(self) -> str:
        return self.group_version.rpartition("/")[0]

    @property
    def version(self) -> str:
        return self.group_version.rpartition("/")[2]

    @property
    def name(self) -> str:
        """Return the name that kubectl accepts, which has no version: `daemonsets.apps`."""
        return f"{self.resource}.{self.group}".removesuffix(".")

    @property
    def swept(self) -> bool:
        """Return whether deleting a namespace must delete objects of this type."""
        return self.namespaced and "delete" in self.verbs and "list" in self.verbs


@dataclass(frozen=True)
class Served:
    """The types that one server serves. The types of a `stale` group/version are unknown."""

    types: Mapping[Key, ServedType] = field(default_factory=dict)
    stale: frozenset[str] = frozenset()


def built_in(group_version: str) -> bool:
    """Return whether this API comes from the server's binary and flags, and not from a CRD or APIService."""
    group = group_version.rpartition("/")[0]
    return "." not in group or group in _BUILT_IN_GROUPS


def united(parts: Iterable[Served]) -> Served:
    """Return the union of several sets of types."""
    types: dict[Key, ServedType] = {}
    stale: set[str] = set()
    for part in parts:
        types.update(part.types)
        stale.update(part.stale)
    return Served(types, frozenset(stale))


def from_aggregated(document: Document) -> Served:
    """Return the types in an APIGroupDiscoveryList."""
    versions = parse_aggregated(document)
    types = [
        ServedType(
            version.group_version, each.plural, each.kind, each.namespaced, each.verbs, each.short_names
        )
        for version in versions
        if not version.stale
        for each in version.resources
        if each.kind
    ]
    stale = frozenset(version.group_version for version in versions if version.stale)
    return Served({each.key: each for each in types}, stale)


def from_resource_list(group_version: str, document: Document) -> Served:
    """Return the types in the APIResourceList of one group/version."""
    types = [
        ServedType(
            group_version, entry["name"], entry["kind"], entry["namespaced"], *_verbs_and_short_names(entry)
        )
        for entry in document.get("resources") or []
        if "/" not in entry["name"]
    ]
    return Served({each.key: each for each in types})


def _verbs_and_short_names(entry: Document) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return tuple(sorted(entry.get("verbs") or ())), tuple(entry.get("shortNames") or ())

"""An admission webhook, and the requests that its rules take. Pure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lastgood.api.revision import digest_of
from lastgood.common.discovery import DiscoveredResource, DiscoveredVersion
from lastgood.components.apiserver.admission.samples import SAMPLES
from lastgood.components.apiserver.admission.selectors import requirements
from lastgood.manifest.pod import Json


class Target(NamedTuple):
    """An operation on a type."""

    operation: str
    api: DiscoveredVersion
    resource: DiscoveredResource
    subresource: str = ""

    @property
    def type(self) -> tuple[str, str]:
        return self.api.group, self.resource.plural

    @property
    def is_namespace(self) -> bool:
        return self.type == ("", "namespaces")

    @property
    def has_sample(self) -> bool:
        return self.operation == "CREATE" and self.type in SAMPLES

    def path(self, namespace: str = "") -> str:
        root = f"/{'apis' if self.api.group else 'api'}/{self.api.group_version}"
        within = f"/namespaces/{namespace}" if namespace and self.resource.namespaced else ""
        return f"{root}{within}/{self.resource.plural}"


class Hook(NamedTuple):
    phase: str  # "mutating" or "validating"
    configuration: str
    entry: Json

    @property
    def name(self) -> str:
        return str(self.entry["name"])

    @property
    def id(self) -> str:
        return f"the {self.phase} webhook {self.name} of {self.configuration}"

    @property
    def digest(self) -> str:
        return digest_of(self.entry)[:12]

    @property
    def namespace_selector(self) -> list[Json]:
        return requirements(self.entry.get("namespaceSelector"))

    @property
    def object_selector(self) -> list[Json]:
        return requirements(self.entry.get("objectSelector"))

    def targets(self, apis: Sequence[DiscoveredVersion]) -> list[Target]:
        """Return the harmless operations that it is called for, those with a sample first.

        A deletion is never among them, not even as a dry run.
        """
        if self.entry.get("sideEffects") not in ("None", "NoneOnDryRun"):
            return []
        found = [target for rule in self.entry.get("rules") or [] for target in _targets(rule, apis)]
        order = {sampled: rank for rank, sampled in enumerate(SAMPLES)}
        return sorted(found, key=lambda target: (not target.has_sample, order.get(target.type, len(order))))


def _targets(rule: Json, apis: Sequence[DiscoveredVersion]) -> Iterator[Target]:
    def takes(part: str, *values: str) -> bool:
        return not {"*", *values}.isdisjoint(rule.get(part) or [])

    for api in apis:
        if not (takes("apiGroups", api.group) and takes("apiVersions", api.version)):
            continue
        for resource in api.resources:
            is_stored = {"create", "list", "patch"} <= set(resource.verbs)
            if not is_stored or rule.get("scope", "*") not in (
                "*",
                "Namespaced" if resource.namespaced else "Cluster",
            ):
                continue
            plural = resource.plural
            if takes("resources", plural, "*/*", f"{plural}/*"):
                yield from (
                    Target(each, api, resource) for each in ("UPDATE", "CREATE") if takes("operations", each)
                )
            elif takes("operations", "UPDATE"):
                named = (
                    each
                    for each in ("status", "scale")
                    if takes("resources", f"{plural}/{each}", f"*/{each}")
                )
                yield from (Target("UPDATE", api, resource, each) for each in named)

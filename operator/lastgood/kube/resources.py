"""The kinds of object that lastgood reads and writes, and where the API keeps them."""

from dataclasses import dataclass, replace
from urllib.parse import quote

from lastgood.api.base import GROUP, VERSION, Model
from lastgood.api.components import API_SERVER, CONTROLLER_MANAGER, SCHEDULER


@dataclass(frozen=True)
class ResourceType:
    """A collection in the API. A namespaced one is narrowed with `within`."""

    group: str
    version: str
    plural: str
    kind: str
    namespace: str | None = None

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def gvr(self) -> tuple[str, str, str]:
        """Return the group, version and resource, which is how kopf's decorators take a type."""
        return self.group, self.version, self.plural

    @property
    def discovery_path(self) -> str:
        return f"/apis/{self.api_version}" if self.group else f"/api/{self.api_version}"

    def within(self, namespace: str) -> "ResourceType":
        return replace(self, namespace=namespace)

    def reference(self, name: str, uid: str | None) -> dict[str, str | None]:
        """Return a reference to one object, for use as an owner or as the subject of an event."""
        return {"apiVersion": self.api_version, "kind": self.kind, "name": name, "uid": uid}

    def path(self, name: str = "", subresource: str = "") -> str:
        scope = ["namespaces", self.namespace] if self.namespace else []
        parts = [quote(part, safe="") for part in (*scope, self.plural, name, subresource) if part]
        return "/".join([self.discovery_path, *parts])


def resource_type(kind: type[Model]) -> ResourceType:
    """Return where the API keeps one of lastgood's own kinds."""
    return ResourceType(GROUP, VERSION, f"{kind.__name__.lower()}s", kind.__name__)


CONFIGS = resource_type(API_SERVER.config)
REVISIONS = resource_type(API_SERVER.revision)
SERVER_NODES = resource_type(API_SERVER.node)
CONTROLLER_MANAGER_CONFIGS = resource_type(CONTROLLER_MANAGER.config)
CONTROLLER_MANAGER_REVISIONS = resource_type(CONTROLLER_MANAGER.revision)
CONTROLLER_MANAGER_NODES = resource_type(CONTROLLER_MANAGER.node)
SCHEDULER_CONFIGS = resource_type(SCHEDULER.config)
SCHEDULER_REVISIONS = resource_type(SCHEDULER.revision)
SCHEDULER_NODES = resource_type(SCHEDULER.node)
VERSIONS = ResourceType(GROUP, VERSION, "controlplaneversions", "ControlPlaneVersion")
MAINTENANCES = ResourceType(GROUP, VERSION, "controlplanemaintenances", "ControlPlaneMaintenance")
COVERAGES = ResourceType(GROUP, VERSION, "discoverycoverages", "DiscoveryCoverage")

CONFIG_MAPS = ResourceType("", "v1", "configmaps", "ConfigMap")
EVENTS = ResourceType("", "v1", "events", "Event")
NAMESPACES = ResourceType("", "v1", "namespaces", "Namespace")
NODES = ResourceType("", "v1", "nodes", "Node")
PODS = ResourceType("", "v1", "pods", "Pod")
SECRETS = ResourceType("", "v1", "secrets", "Secret")
SERVICE_ACCOUNTS = ResourceType("", "v1", "serviceaccounts", "ServiceAccount")
SERVICES = ResourceType("", "v1", "services", "Service")
ENDPOINT_SLICES = ResourceType("discovery.k8s.io", "v1", "endpointslices", "EndpointSlice")

CONTROL_PLANE_LABEL = "node-role.kubernetes.io/control-plane"

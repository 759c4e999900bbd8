"""Reads and writes the guards' policy bindings, and kube-controller-manager's Lease.

The chart installs the policies, which have no effect and no cost without a binding. A guard is up while its
binding exists. The binding lists the guarded types in an annotation, and is its own parameter object.

The usual parameter objects fail just when they are needed. A restarted server cannot resolve a custom
resource for up to 30 s, and its ConfigMap informer stops for good once the last binding that uses it is
deleted.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from lastgood.api.base import GROUP
from lastgood.common.leases import PLACEHOLDER, TAKEN_ANNOTATION, taken_note
from lastgood.kube.client import Client, Json
from lastgood.kube.resources import ResourceType

_GROUP = "admissionregistration.k8s.io"
POLICIES = ResourceType(_GROUP, "v1", "validatingadmissionpolicies", "ValidatingAdmissionPolicy")
BINDINGS = ResourceType(_GROUP, "v1", "validatingadmissionpolicybindings", "ValidatingAdmissionPolicyBinding")
LEASES = ResourceType("coordination.k8s.io", "v1", "leases", "Lease", "kube-system")

NAMESPACE_GUARD = "lastgood-namespace-guard"
COLLECTOR_GUARD = "lastgood-garbage-collector-guard"
_TYPES = f"{GROUP}/types"


class NoPolicy(Exception):
    """The guard cannot go up, because its policy is not installed."""


@dataclass(frozen=True)
class Binding:
    types: frozenset[str] = frozenset()  # empty while the guard is down
    annotations: dict[str, str] = field(default_factory=dict)


async def read_binding(client: Client, name: str) -> Binding:
    found = await _find(client, BINDINGS, name)
    annotations = found["metadata"].get("annotations", {}) if found else {}
    return Binding(frozenset(annotations.get(_TYPES, "").split()), annotations)


async def write_binding(client: Client, name: str, types: frozenset[str]) -> None:
    """Make the guard cover exactly these types, or raise NoPolicy. With no types, delete its binding."""
    if not types:
        await client.delete(BINDINGS, name)
        return
    policy = await _find(client, POLICIES, name)
    if policy is None:
        raise NoPolicy(f"the ValidatingAdmissionPolicy {name} is not installed; it needs Kubernetes 1.30")
    spec: Json = {"policyName": name, "validationActions": ["Deny"]}
    if "paramKind" in policy["spec"]:
        spec["paramRef"] = {"name": name, "parameterNotFoundAction": "Allow"}
    metadata = {
        "name": name,
        "annotations": {_TYPES: " ".join(sorted(types))},
        "ownerReferences": [POLICIES.reference(name, policy["metadata"]["uid"])],  # deleted with the chart
    }
    await client.apply(BINDINGS, {"metadata": metadata, "spec": spec})


async def _find(client: Client, resource: ResourceType, name: str) -> Json | None:
    """Return the object, or None if it does not exist or the cluster is too old for admission policies."""
    response = await client.request("GET", resource.path(name))
    return None if response.status == 404 else response.json()


async def controller_manager_lease(client: Client) -> Json | None:
    return await client.get(LEASES, "kube-controller-manager")


async def take_lease(client: Client, lease: Json) -> None:
    """Take the Lease from its holder. lastgood never renews it, so it expires after one lease duration."""
    moment = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    spec = {"holderIdentity": PLACEHOLDER, "acquireTime": moment, "renewTime": moment}
    note = taken_note(lease["spec"]["holderIdentity"], lease["spec"].get("leaseTransitions", 0))
    metadata = {
        "resourceVersion": lease["metadata"]["resourceVersion"],
        "annotations": {TAKEN_ANNOTATION: note},
    }
    await client.patch(LEASES, lease["metadata"]["name"], {"metadata": metadata, "spec": spec})

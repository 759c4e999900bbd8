"""A Lease in the API. Each write fails with a Conflict if the Lease has changed since it was read."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from lastgood.kube.client import Client, Json
from lastgood.kube.guards import LEASES


@dataclass(frozen=True)
class LeaseRecord:
    version: str
    holder: str
    duration_seconds: int
    transitions: int
    released: bool
    """Whether its last holder gave it up. A new Lease has no holder either."""


class Lease:
    def __init__(self, client: Client, namespace: str, name: str) -> None:
        self._client = client
        self._resource = replace(LEASES, namespace=namespace)
        self._name = name

    async def read(self) -> LeaseRecord:
        """Return the Lease, which is created with no holder if it is missing."""
        found = await self._client.get(self._resource, self._name)
        # Unlike a POST, an apply has the name in its path, so RBAC can allow it for this Lease alone.
        found = found or await self._client.apply(self._resource, {"metadata": {"name": self._name}})
        spec = found.get("spec", {})
        holder = spec.get("holderIdentity", "")
        return LeaseRecord(
            version=found["metadata"]["resourceVersion"],
            holder=holder,
            duration_seconds=spec.get("leaseDurationSeconds", 0),
            transitions=spec.get("leaseTransitions", 0),
            released=not holder and "renewTime" in spec,
        )

    async def hold(self, read: LeaseRecord, holder: str, seconds: int) -> None:
        """Take or renew the Lease."""
        moment = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        spec = {"holderIdentity": holder, "leaseDurationSeconds": seconds, "renewTime": moment}
        if holder != read.holder:
            spec |= {"acquireTime": moment, "leaseTransitions": read.transitions + 1}
        await self._write(read, spec)

    async def release(self, read: LeaseRecord) -> None:
        await self._write(read, {"holderIdentity": None})

    async def _write(self, read: LeaseRecord, spec: Json) -> None:
        patch = {"metadata": {"resourceVersion": read.version}, "spec": spec}
        await self._client.patch(self._resource, self._name, patch)

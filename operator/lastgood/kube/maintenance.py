"""Reads and writes the ControlPlaneMaintenance."""

from lastgood.api.base import SINGLETON
from lastgood.api.maintenance import ControlPlaneMaintenance, MaintenanceSpec
from lastgood.kube.client import Client
from lastgood.kube.nodes import if_served
from lastgood.kube.resources import MAINTENANCES


async def find_maintenance(client: Client) -> ControlPlaneMaintenance | None:
    """Return the latest request, or None if there is none, or the installed chart does not know the kind."""
    document = await if_served(client, lambda: client.get(MAINTENANCES, SINGLETON))
    return ControlPlaneMaintenance.model_validate(document) if document else None


async def has_ejected(client: Client) -> bool:
    return (request := await find_maintenance(client)) is not None and request.has_ejected


async def request_maintenance(
    client: Client, spec: MaintenanceSpec, last: ControlPlaneMaintenance | None
) -> None:
    """Write a new request in place of `last`. Raises Conflict if that has changed since it was read."""
    if last:
        version = last.metadata.resource_version
        await client.write_spec(MAINTENANCES, SINGLETON, spec.wire(), resource_version=version)
    else:
        await client.create(MAINTENANCES, {"metadata": {"name": SINGLETON}, "spec": spec.wire()})

"""Keeps one APIServerNode for each control-plane Node, and the same for each other managed component.

Each is owned by its Node. The owner's UID is checked here too, so a machine that is replaced under the same
name gets a new one without waiting for the garbage collector.
"""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from lastgood.api.components import ComponentKinds
from lastgood.api.node import NodeSpec
from lastgood.kube.client import Client, Denied, Json, NotFound
from lastgood.kube.resources import CONTROL_PLANE_LABEL, NODES, SERVER_NODES, resource_type
from lastgood.kube.tasks import together
from lastgood.rollout.state import Node

log = logging.getLogger(__name__)

T = TypeVar("T")


async def sync_nodes(client: Client, component: ComponentKinds) -> list[Node]:
    """Create and delete the component's node resources to match the Nodes, and return them sorted by name."""
    resource = resource_type(component.node)
    machines, existing = await together(
        client.list(NODES, labels=CONTROL_PLANE_LABEL, metadata_only=True), client.list(resource)
    )
    owners = {machine["metadata"]["name"]: machine["metadata"] for machine in machines}
    members = {}
    for member in existing:
        name = member["metadata"]["name"]
        if name in owners and _is_owned_by(member, owners[name]):
            members[name] = member
        else:
            await client.delete(resource, name, uid=member["metadata"]["uid"])
            log.info("%s has left the control plane, with its %s", name, component.name)
    for name in sorted(owners.keys() - members.keys()):
        owner = NODES.reference(name, owners[name]["uid"])
        body = {"metadata": {"name": name, "ownerReferences": [owner]}, "spec": {}}
        members[name] = await client.create(resource, body)
        log.info("%s is in the control plane, with its %s", name, component.name)
    return [
        Node.model_validate(members[name] | {"labels": owners[name]["labels"]}) for name in sorted(members)
    ]


async def read_nodes(client: Client, component: ComponentKinds) -> list[Node]:
    """Return the component's node resources by name, without the Nodes' labels.

    There are none if it is not managed.
    """
    found = await if_in_chart(client, component, lambda: client.list(resource_type(component.node)))
    return [Node.model_validate(each | {"labels": {}}) for each in found or []]


async def write_node_spec(client: Client, component: ComponentKinds, node: Node, spec: NodeSpec) -> None:
    """Replace the spec. That fails if the agent has meanwhile claimed a target, or begun to fall back."""
    version = node.metadata.resource_version
    await client.write_spec(resource_type(component.node), node.name, spec.wire(), resource_version=version)


async def if_in_chart(
    client: Client, component: ComponentKinds, read: Callable[[], Awaitable[T]]
) -> T | None:
    """Return what `read` gives, or None if the installed chart has no CRD or no rights for the component."""
    return await (if_served(client, read) if component.elects_leader else read())


async def if_served(client: Client, read: Callable[[], Awaitable[T]]) -> T | None:
    """Return what `read` gives, or None if an older chart has no CRD or no rights for its kind."""
    with suppress(Denied, NotFound):
        return await read()
    # A starting server denies everything. This raises then, or an object that exists would be overlooked.
    await client.list(SERVER_NODES, metadata_only=True)
    with suppress(Denied, NotFound):
        return await read()
    return None


def _is_owned_by(member: Json, owner: Json) -> bool:
    return any(each["uid"] == owner["uid"] for each in member["metadata"].get("ownerReferences", []))

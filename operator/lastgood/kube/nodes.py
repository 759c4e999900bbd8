"""Keeps one APIServerNode for each control-plane Node.

Each is owned by its Node. The owner's UID is checked here too, so a machine that is replaced under the same
name gets a new APIServerNode without waiting for the garbage collector.
"""

import logging

from lastgood.kube.client import Client, Json
from lastgood.kube.resources import CONTROL_PLANE_LABEL, NODES, SERVER_NODES
from lastgood.kube.tasks import together
from lastgood.rollout.state import Node

log = logging.getLogger(__name__)


async def sync_nodes(client: Client) -> list[Node]:
    """Create and delete APIServerNodes to match the Nodes, and return them sorted by name."""
    machines, existing = await together(
        client.list(NODES, labels=CONTROL_PLANE_LABEL, metadata_only=True), client.list(SERVER_NODES)
    )
    owners = {machine["metadata"]["name"]: machine["metadata"] for machine in machines}
    members = {}
    for member in existing:
        name = member["metadata"]["name"]
        if name in owners and _is_owned_by(member, owners[name]):
            members[name] = member
        else:
            await client.delete(SERVER_NODES, name, uid=member["metadata"]["uid"])
            log.info("%s has left the control plane", name)
    for name in sorted(owners.keys() - members.keys()):
        owner = NODES.reference(name, owners[name]["uid"])
        body = {"metadata": {"name": name, "ownerReferences": [owner]}, "spec": {}}
        members[name] = await client.create(SERVER_NODES, body)
        log.info("%s is in the control plane", name)
    return [
        Node.model_validate(members[name] | {"labels": owners[name]["labels"]}) for name in sorted(members)
    ]


def _is_owned_by(member: Json, owner: Json) -> bool:
    return any(each["uid"] == owner["uid"] for each in member["metadata"].get("ownerReferences", []))

"""Reads what a rollout must know of the other components."""

from lastgood.api.base import SINGLETON
from lastgood.api.components import COMPONENT_KINDS, ComponentKinds
from lastgood.api.config import ComponentConfig
from lastgood.kube.client import Client, Json
from lastgood.kube.nodes import if_in_chart, read_nodes
from lastgood.kube.resources import resource_type
from lastgood.kube.revisions import Revisions
from lastgood.kube.tasks import together
from lastgood.rollout.state import Neighbour, Node


async def find_config(client: Client, component: ComponentKinds) -> Json | None:
    return await if_in_chart(
        client, component, lambda: client.get(resource_type(component.config), SINGLETON)
    )


async def read_configs(client: Client) -> dict[str, ComponentConfig]:
    """Return the configs that exist, by component and without their statuses."""
    documents = await together(*(find_config(client, each) for each in COMPONENT_KINDS.values()))
    return {
        name: ComponentConfig.model_validate(document | {"status": {}})
        for name, document in zip(COMPONENT_KINDS, documents, strict=True)
        if document
    }


async def other_components_nodes(client: Client, own: ComponentKinds) -> dict[str, list[Node]]:
    """Return the node resources of each other managed component, by its name."""
    others = [each for each in COMPONENT_KINDS.values() if each is not own]
    found = await together(*(read_nodes(client, each) for each in others))
    return {each.name: nodes for each, nodes in zip(others, found, strict=True) if nodes}


async def read_neighbours(client: Client, namespace: str, own: ComponentKinds) -> list[Neighbour]:
    """Return the other managed components."""

    async def read(component: ComponentKinds) -> Neighbour | None:
        document, nodes = await together(find_config(client, component), read_nodes(client, component))
        if not (document or nodes):
            return None
        revisions = await Revisions(client, namespace, component).read()
        # The spec is left out: it may be one that this release cannot read.
        config = ComponentConfig.model_validate(document | {"spec": {}}) if document else None
        refusal = revisions[-1].status.refusal if revisions else None
        return Neighbour(component.name, nodes, config, (refusal and refusal.waits_for) or ())

    found = await together(*(read(each) for each in COMPONENT_KINDS.values() if each is not own))
    return list(filter(None, found))

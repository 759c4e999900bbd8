"""Reads what an eject hands back, and writes kubeadm's configuration."""

from lastgood.api.base import now
from lastgood.api.components import COMPONENT_KINDS, ComponentKinds
from lastgood.components.static_rules import PROGRAMS
from lastgood.kube.client import Client
from lastgood.kube.nodes import read_nodes
from lastgood.kube.resources import CONFIG_MAPS
from lastgood.kube.revisions import read_revisions
from lastgood.kube.tasks import together
from lastgood.kube.versions import CLUSTER_CONFIGURATION, KUBEADM_CONFIG, read_cluster_configuration
from lastgood.maintenance.ejection import Ejection
from lastgood.manifest import yaml_io
from lastgood.rollout.state import Fleet


async def read_ejection(client: Client) -> Ejection:
    async def read_fleet(component: ComponentKinds) -> Fleet:
        nodes, revisions = await together(read_nodes(client, component), read_revisions(client, component))
        return Fleet(nodes, revisions, now(), component=component)

    fleets, cluster = await together(
        together(*map(read_fleet, COMPONENT_KINDS.values())), read_cluster_configuration(client)
    )
    return Ejection({each.component.name: each for each in fleets}, PROGRAMS, cluster)


async def upload_configuration(client: Client, ejection: Ejection) -> None:
    """Write the wanted ClusterConfiguration, unless someone has changed it since it was read."""
    config_maps = CONFIG_MAPS.within("kube-system")
    found = await client.get(config_maps, KUBEADM_CONFIG) or {}
    if (found.get("data") or {}).get(CLUSTER_CONFIGURATION) == ejection.cluster_configuration:
        unchanged = {"resourceVersion": found["metadata"]["resourceVersion"]}
        data = {CLUSTER_CONFIGURATION: yaml_io.dump(ejection.wanted).decode()}
        await client.patch(config_maps, KUBEADM_CONFIG, {"metadata": unchanged, "data": data})

"""Reads the ControlPlaneVersion, and the versions of what lastgood does not upgrade."""

from lastgood.api.base import SINGLETON
from lastgood.api.release import Release
from lastgood.kube.client import Client, Json
from lastgood.kube.nodes import if_served
from lastgood.kube.resources import CONFIG_MAPS, NODES, VERSIONS

KUBEADM_CONFIG, CLUSTER_CONFIGURATION = "kubeadm-config", "ClusterConfiguration"

_TABLE = "application/json;as=Table;g=meta.k8s.io;v=v1"


async def find_version(client: Client) -> Json | None:
    """Return the ControlPlaneVersion, or None if there is none, or the installed chart does not know it."""
    return await if_served(client, lambda: client.get(VERSIONS, SINGLETON))


async def read_desired_version(client: Client) -> str:
    """Return the version that the ControlPlaneVersion asks for, or an empty string if there is none."""
    return str(found["spec"]["version"]) if (found := await find_version(client)) else ""


async def read_cluster_configuration(client: Client) -> str:
    """Return kubeadm's ClusterConfiguration as YAML, or an empty string if the cluster has none."""
    found = await client.get(CONFIG_MAPS.within("kube-system"), KUBEADM_CONFIG) or {}
    return str((found.get("data") or {}).get(CLUSTER_CONFIGURATION, ""))


async def read_kubelets(client: Client) -> dict[str, Release]:
    """Return each node's kubelet version. It is read from a table, since whole Nodes are large."""
    query, headers = {"includeObject": "None"}, {"Accept": _TABLE}
    table = (await client.request("GET", NODES.path(), query=query, headers=headers)).json()
    column = [each["name"] for each in table["columnDefinitions"]].index("Version")
    rows = (each["cells"] for each in table["rows"] or [])
    return {cells[0]: release for cells in rows if (release := Release.parse(cells[column]))}

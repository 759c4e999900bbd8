"""Finds the names and addresses by which the cluster's own clients reach the API."""

from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urlsplit

from lastgood.api.components import API_SERVER
from lastgood.components.common.documents import field_of, parse_file
from lastgood.kube.client import Client, Denied
from lastgood.kube.nodes import read_nodes
from lastgood.kube.resources import CONFIG_MAPS
from lastgood.manifest.server_names import normal

# Each with the key that holds its document. A worker's kubelet got its address from cluster-info.
_CONFIG_MAPS = (
    ("kube-system", "kubeadm-config", "ClusterConfiguration"),
    ("kube-system", "kube-proxy", "kubeconfig.conf"),
    ("kube-public", "cluster-info", "kubeconfig"),
)


async def read_client_names(client: Client) -> dict[str, str]:
    """Return each host that is dialled, with words for one client that dials it."""
    found: dict[str, str] = {}
    for namespace, name, key in _CONFIG_MAPS:
        with suppress(Denied):  # by the role of an older chart
            text = field_of(await client.get(CONFIG_MAPS.within(namespace), name), "data", key)
            hosts = _hosts_in(parse_file(str(text or "").encode()))
            found = dict.fromkeys(hosts, f"the ConfigMap {namespace}/{name}") | found
    for node in await read_nodes(client, API_SERVER):
        dialled = node.status.certificates.client_names if node.status.certificates else []
        found = dict.fromkeys(dialled, f"a kubeconfig on {node.name}") | found
    return found


def _hosts_in(document: object) -> Iterator[str]:
    """Yield the hosts that a kubeconfig or a ClusterConfiguration names."""
    clusters = field_of(document, "clusters")
    servers = [
        field_of(each, "cluster", "tls-server-name") or field_of(each, "cluster", "server")
        for each in (clusters if isinstance(clusters, list) else [])
    ]
    for server in map(str, filter(None, [*servers, field_of(document, "controlPlaneEndpoint")])):
        with suppress(ValueError):
            if host := urlsplit(server if "//" in server else f"//{server}").hostname:
                yield normal(host)

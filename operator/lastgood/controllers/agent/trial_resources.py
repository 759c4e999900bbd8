"""What a trial puts into the API: an EndpointSlice, and the mirrors of its static pods."""

import socket
from contextlib import suppress

from lastgood.api.base import GROUP
from lastgood.common.address import Address
from lastgood.kube.client import Client, Conflict, Json
from lastgood.kube.resources import ENDPOINT_SLICES, PODS, ResourceType
from lastgood.manifest.trial_pods import TRIAL_LABEL

_SLICES = ENDPOINT_SLICES.within("default")
_ROLES = ResourceType("rbac.authorization.k8s.io", "v1", "roles", "Role").within("default")
_OWNER = "lastgood-agent-stand-in"  # the chart's, so that an uninstall in mid-trial takes the slice along


class TrialResources:
    def __init__(self, client: Client, node_name: str) -> None:
        self._client, self._node = client, node_name
        self._name = f"lastgood-{node_name}"

    async def is_sole_endpoint(self, server: Address) -> bool:
        """Return whether the `kubernetes` Service has this server and no other."""
        return _addresses(await self._client.get(_SLICES, "kubernetes")) == {server.host}

    async def add_slice(self, server: Address) -> None:
        """Keep this node in the `kubernetes` Service, which a server leaves as it shuts down.

        The slice has the real server's port. Steering takes the connections on from there; with no stand-in,
        pods are back as soon as the server is, and need not wait for kube-proxy to find it again. It is only
        for the sole endpoint: beside other servers it would outlast a node that dies in mid-trial.

        There is none on Cilium, which takes a backend out of a Service when any one slice loses it.
        Deleting this slice would leave the Service empty there, and nothing would fill it again.
        """
        if _has_cilium():
            return
        role = await self._client.get(_ROLES, _OWNER)
        metadata = {
            "name": self._name,
            "labels": {
                "kubernetes.io/service-name": "kubernetes",
                "endpointslice.kubernetes.io/managed-by": GROUP,
            },
            "ownerReferences": [_ROLES.reference(_OWNER, role["metadata"]["uid"])] if role else [],
        }
        body = {
            "metadata": metadata,
            "addressType": "IPv6" if ":" in server.host else "IPv4",
            "endpoints": [{"addresses": [server.host], "conditions": {"ready": True}}],
            "ports": [{"name": "https", "port": server.port, "protocol": "TCP"}],
        }
        with suppress(Conflict):
            await self._client.create(_SLICES, body)

    async def server_is_listed(self) -> bool:
        """Whether the Service would keep this node without the slice."""
        ours, theirs = (
            await self._client.get(_SLICES, self._name),
            await self._client.get(_SLICES, "kubernetes"),
        )
        return _addresses(ours) <= _addresses(theirs)

    async def remove_slice(self) -> None:
        await self._client.delete(_SLICES, self._name)

    async def has_mirror_pods(self) -> bool:
        pods = PODS.within("kube-system")
        return bool(
            await self._client.list(
                pods, labels=TRIAL_LABEL, fields=f"spec.nodeName={self._node}", metadata_only=True
            )
        )


def _has_cilium() -> bool:
    """Return whether this node has the link that Cilium's agent creates in every mode."""
    return any(name == "cilium_host" for _, name in socket.if_nameindex())


def _addresses(endpoint_slice: Json | None) -> set[str]:
    endpoints = (endpoint_slice or {}).get("endpoints") or []
    return {address for endpoint in endpoints for address in endpoint["addresses"]}

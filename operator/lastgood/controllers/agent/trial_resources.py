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
# A Role from the chart owns the slice, so that an uninstall during a trial deletes the slice too.
_OWNER = "lastgood-agent-stand-in"


class TrialResources:
    def __init__(self, client: Client, node_name: str) -> None:
        self._client, self._node = client, node_name
        self._name = f"lastgood-{node_name}"

    async def is_sole_endpoint(self, server: Address) -> bool:
        """Return whether the `kubernetes` Service has this server and no other."""
        return _addresses(await self._client.get(_SLICES, "kubernetes")) == {server.host}

    async def add_slice(self, server: Address) -> None:
        """Keep this node in the `kubernetes` Service, which a server leaves when it shuts down.

        The slice names the real server's port, and steering redirects from there to the stand-in. Without a
        stand-in, pods can connect as soon as the server is back, and need not wait for kube-proxy.

        Use it only if this server is the sole endpoint. With several servers, the slice would keep sending
        clients to a node that died during its trial.

        No slice is added on Cilium, which removes a backend from a Service when any one slice loses it.
        Deleting the slice would leave the Service empty there, and nothing would fill it again.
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
        """Return whether the Service would keep this node without lastgood's slice."""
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

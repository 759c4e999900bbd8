"""Fetches everything that a trial needs from the API in advance, since the trial may take the API down."""

from collections.abc import Mapping
from datetime import datetime

from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.node import KeyRecord, Target
from lastgood.api.revision import ComponentRevision, Snapshot, revision_name
from lastgood.common.address import Address
from lastgood.controllers.agent.check_secrets import prepare_checks
from lastgood.kube.client import Client, Json, NotFound
from lastgood.kube.client_names import read_client_names
from lastgood.kube.neighbours import other_components_nodes
from lastgood.kube.resources import (
    NAMESPACES,
    NODES,
    SECRETS,
    SERVICE_ACCOUNTS,
    SERVICES,
    ResourceType,
    resource_type,
)
from lastgood.kube.revisions import files_in
from lastgood.kube.tasks import together
from lastgood.node.agent.installer import InstallRequest
from lastgood.rollout.state import shared_settings

_TOKEN_MARGIN_SECONDS = 1800


class RevisionFetcher:
    def __init__(
        self, client: Client, namespace: str, service_account: str, component: ComponentKinds = API_SERVER
    ) -> None:
        self._component, self._revisions = component, resource_type(component.revision)
        self._client, self._namespace, self._account = client, namespace, service_account

    async def identity(self, node_name: str) -> tuple[str, str]:
        """Return the UIDs of the cluster and of the node."""
        cluster, node = await self._require(NAMESPACES, "kube-system"), await self._require(NODES, node_name)
        return cluster["metadata"]["uid"], node["metadata"]["uid"]

    async def newest_revision_time(self) -> datetime | None:
        """Return when the newest revision was created, or None if there is no revision."""
        revisions = await self._client.list(self._revisions, metadata_only=True)
        return max(
            (datetime.fromisoformat(r["metadata"]["creationTimestamp"]) for r in revisions), default=None
        )

    async def fetch(self, node_name: str, target: Target, fleet: Mapping[str, KeyRecord]) -> InstallRequest:
        """Return the target with everything that is needed to install it, including a newly issued token.

        A deleted revision or Secret is returned as empty. The installer notices that when it checks the
        digest.
        """
        number = target.revision.number
        revision, secret, node, service, token, others = await together(
            self._client.get(self._revisions, revision_name(number)),
            self._client.get(SECRETS.within(self._namespace), self._component.secret_name(number)),
            self._require(NODES, node_name),
            self._require(SERVICES.within("default"), "kubernetes"),
            self._token(target),
            other_components_nodes(self._client, self._component),
        )
        snapshot = ComponentRevision.model_validate(revision).spec.snapshot if revision else Snapshot()
        return InstallRequest(
            target=target,
            snapshot=snapshot,
            contents={name: content for name, content in files_in(secret).items() if name in snapshot.files},
            fleet=fleet,
            allocatable=node["status"].get("allocatable", {}),
            services=[
                Address(ip, port["port"])
                for ip in service["spec"]["clusterIPs"]
                for port in service["spec"]["ports"]
            ],
            token=token,
            declared=await prepare_checks(self._client, self._namespace, target.checks or []),
            others={name: shared_settings(nodes) for name, nodes in others.items()},
            client_names={} if self._component.elects_leader else await read_client_names(self._client),
        )

    async def _token(self, target: Target) -> str:
        """Return a service account token for the checks, which is valid for longer than the trial.

        It is not bound to the agent's pod. Otherwise replacing that pod would invalidate the token, and the
        revision would be blamed for the failed checks. Only a server's checks need one.
        """
        if self._component.elects_leader:
            return ""
        seconds = (
            3 * target.options.startup_timeout_seconds + target.options.soak_seconds + _TOKEN_MARGIN_SECONDS
        )
        request = {
            "apiVersion": "authentication.k8s.io/v1",
            "kind": "TokenRequest",
            "spec": {"expirationSeconds": seconds},
        }
        answer = await self._client.post(
            SERVICE_ACCOUNTS.within(self._namespace), self._account, "token", request
        )
        return str(answer["status"]["token"])

    async def _require(self, resource: ResourceType, name: str) -> Json:
        if (found := await self._client.get(resource, name)) is None:
            raise NotFound(f"there is no {resource.kind} {name}")
        return found

"""Reading and writing lastgood's resources with the user's own credentials."""

import base64
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from pydantic import ValidationError

from lastgood.api.base import SINGLETON, Model
from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.config import ComponentConfig
from lastgood.api.revision import ComponentRevision
from lastgood.kube.client import Client, Conflict, Denied, Json, NotFound
from lastgood.kube.resources import CONTROL_PLANE_LABEL, NODES, SERVER_NODES, ResourceType, resource_type
from lastgood.kube.sources import kind_of, read_sources
from lastgood.kube.tasks import together
from lastgood.rollout.resolve import Source
from lastgood.rollout.state import Node

M = TypeVar("M", bound=Model)

_BINDINGS = ResourceType("rbac.authorization.k8s.io", "v1", "clusterrolebindings", "ClusterRoleBinding")
_DEFAULT_NAMESPACE = "lastgood-system"
_NOT_INSTALLED = (
    "this cluster does not serve lastgood's resources; install the chart, or choose another --context"
)


class PreconditionFailed(Exception):
    """The cluster's state does not allow the command. The message names the cause and the fix."""


class KindUnavailable(PreconditionFailed):
    """The cluster does not serve one of lastgood's kinds, or the user may not read it."""


class ControlPlaneNode(Node):
    """An APIServerNode, with the labels and allocatable resources of its Node."""

    allocatable: dict[str, str]


@dataclass(frozen=True)
class StoredConfig:
    """A component's config as raw JSON, so that a write keeps the fields that this release does not know."""

    document: Json

    @property
    def config(self) -> ComponentConfig:
        return parsed(ComponentConfig, self.document)

    @property
    def spec(self) -> Json:
        return dict(self.document.get("spec") or {})

    @property
    def annotations(self) -> dict[str, str]:
        return dict(self.document["metadata"].get("annotations") or {})


class AdminClient:
    """Reads and writes the resources of one component."""

    def __init__(self, client: Client, component: ComponentKinds = API_SERVER) -> None:
        self.client, self.component = client, component
        self._configs = resource_type(component.config)

    @property
    def kind(self) -> str:
        """Return the kind of the component's config, such as SchedulerConfig."""
        return self._configs.kind

    async def namespace(self) -> str:
        """Return the namespace that lastgood is installed in.

        Unless LASTGOOD_NAMESPACE names it, it is read from the chart's ClusterRoleBinding, which only an
        admin can write. Searching for agent pods would be unsafe, because anyone can label a pod as an agent.
        If the binding is missing or forbidden, the result is `lastgood-system`.
        """
        if given := os.environ.get("LASTGOOD_NAMESPACE"):
            return given
        with suppress(Denied):
            if binding := await self.client.get(_BINDINGS, "lastgood-agent"):
                return str(binding["subjects"][0]["namespace"])
        return _DEFAULT_NAMESPACE

    async def stored(self) -> StoredConfig | None:
        """Return the config, or None if there is none. Fail if lastgood is not installed."""
        with self._explaining(self._configs):
            document = await self.client.get(self._configs, SINGLETON)
        return StoredConfig(document) if document else None

    async def require_stored(self) -> StoredConfig:
        if not (stored := await self.stored()):
            raise PreconditionFailed(f"this cluster has no {self.kind}; apply one first")
        return stored

    async def revisions(self) -> list[ComponentRevision]:
        """Return the revisions, oldest first."""
        documents = await self._list(resource_type(self.component.revision))
        found = [parsed(ComponentRevision, each) for each in documents]
        return sorted(found, key=lambda revision: revision.spec.number)

    async def nodes(self) -> list[Node]:
        """Return the component's node resources in order of name, without the Nodes' labels."""
        documents = await self._list(resource_type(self.component.node))
        return [parsed(Node, each | {"labels": {}}) for each in documents]

    async def control_plane_nodes(self) -> list[ControlPlaneNode]:
        """Return each APIServerNode that has a control-plane Node. Fail if there is none.

        They stand for the nodes of every component, since the others have no node resources until they have
        a config.
        """
        if self.component.elects_leader:
            await self.stored()  # name a chart that is too old, before its agents refuse the request
        server_nodes, nodes = await together(
            self._list(SERVER_NODES), self.client.list(NODES, labels=CONTROL_PLANE_LABEL)
        )
        facts = {
            node["metadata"]["name"]: {
                "labels": node["metadata"]["labels"],
                "allocatable": node["status"].get("allocatable", {}),
            }
            for node in nodes
        }
        known = (each for each in server_nodes if each["metadata"]["name"] in facts)
        if not (
            found := [parsed(ControlPlaneNode, each | facts[each["metadata"]["name"]]) for each in known]
        ):
            raise PreconditionFailed(
                "lastgood knows no control-plane node; is its operator running, with rollout.enabled?"
            )
        return found

    async def ensure_source(self, namespace: str, source: Source, data: Mapping[str, bytes]) -> None:
        """Create a ConfigMap or Secret with this data. Raise Conflict if it exists with other data."""
        encoded = {key: base64.b64encode(value).decode() for key, value in data.items()}
        body = {
            "metadata": {"name": source.name},
            "data" if source.kind == "Secret" else "binaryData": encoded,
        }
        try:
            await self.client.create(kind_of(source).within(namespace), body)
        except Conflict:
            if await read_sources(self.client, namespace, [source]) != {source: data}:
                raise

    async def write(
        self, read: StoredConfig | None, spec: Json, annotations: Mapping[str, str | None] | None = None
    ) -> StoredConfig:
        """Replace the spec and update annotations in one write, and return the new config.

        It fails if the spec has changed since `read`. If `read` is None, the config is created. An annotation
        with the value None is removed.
        """
        while True:
            # The operator's status writes cause conflicts too. Retry those, and stop if the spec changed.
            present = await self.stored()
            if _spec_version(present) != _spec_version(read):
                raise PreconditionFailed(
                    f"someone else has changed the {self.kind} meanwhile; look at it, and try again"
                )
            document = present.document if present else {"metadata": {"name": SINGLETON}}
            merged = {**(present.annotations if present else {}), **(annotations or {})}
            kept = {key: value for key, value in merged.items() if value is not None}
            body = document | {"metadata": document["metadata"] | {"annotations": kept}, "spec": spec}
            with suppress(Conflict):
                return StoredConfig(
                    await (self.client.update if present else self.client.create)(self._configs, body)
                )

    async def _list(self, resource: ResourceType) -> list[Json]:
        with self._explaining(resource):
            return list(await self.client.list(resource))

    @contextmanager
    def _explaining(self, resource: ResourceType) -> Iterator[None]:
        """Turn the error for a kind that is missing or forbidden into a message that names the fix."""
        try:
            yield
        except NotFound:
            if not self.component.elects_leader:
                raise KindUnavailable(_NOT_INSTALLED) from None
            raise KindUnavailable(
                f"this cluster does not serve {resource.kind}s; install or upgrade the chart, or choose "
                "another --context"
            ) from None
        except Denied as error:
            if not self.component.elects_leader:
                raise
            raise KindUnavailable(
                f"you may not read {resource.kind}s; ask for the same rights as on kube-apiserver's kinds. "
                f"The API said: {error}"
            ) from None


def select_nodes(nodes: Sequence[ControlPlaneNode], name: str | None) -> list[ControlPlaneNode]:
    """Return the node with this name, or all nodes if the name is None. Fail if none matches."""
    if not (found := [each for each in nodes if name in (None, each.name)]):
        names = ", ".join(each.name for each in nodes)
        raise PreconditionFailed(f"{name} is not a control-plane node; choose one of {names}")
    return found


def parsed(model: type[M], document: Json) -> M:
    try:
        return model.model_validate(document)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise PreconditionFailed(
            f"this release cannot read {field} of the {document['kind']} {document['metadata']['name']}; "
            "install the same release of the command line as of the chart"
        ) from None


def _spec_version(stored: StoredConfig | None) -> object:
    """Return a value that changes when the spec changes or the config is recreated."""
    return stored and (stored.document["metadata"]["uid"], stored.document["metadata"]["generation"])

"""DiscoveryCoverage: which API server serves which type, and the state of the guards."""

from datetime import datetime

from pydantic import Field

from lastgood.api.base import Condition, Metadata, Model

CONSISTENT = "Consistent"
ANY = "*"
HEARTBEAT_SECONDS = 30


class Server(Model):
    """One API server, as the operator last saw it."""

    name: str
    """The name of its node, or its address if the node is unknown."""
    address: str
    """The host and port at which the operator reads it."""
    version: str = ""
    """Its Kubernetes version."""
    ready: bool = False
    """Whether it is ready. While it is not, the types that it last served are still reported."""
    last_observed_time: datetime | None = None
    """When its set of types was last read. Unset if it never was."""
    message: str = ""
    """Why its set of types cannot be read now; empty if it can."""


class Resource(Model):
    """One type of a group/version."""

    name: str
    """Its plural name, as in a URL."""
    kind: str
    """Its kind."""
    namespaced: bool
    """Whether its objects live in namespaces."""
    verbs: list[str] = Field(default_factory=list)
    """The API verbs that it supports."""


class GroupVersion(Model):
    """One version of an API group."""

    group_version: str
    """As in apiVersion: the core group is "v1"."""
    served_by: list[str]
    """The servers that serve any of its resources."""
    resources: list[Resource] = Field(default_factory=list)
    """The resources that any server serves in it. status.gaps lists those that some server lacks."""


class Gap(Model):
    """A type that some servers serve and others do not."""

    group_version: str
    """The type's group/version; "*" if gaps were merged to save space."""
    resource: str
    """The type's plural name; "*" if gaps were merged to save space."""
    served_by: list[str]
    """The servers that serve it."""
    missing_on: list[str]
    """The servers that answer 404 for it."""
    unknown_on: list[str] = Field(default_factory=list)
    """The servers for which it is unknown whether they serve it."""
    since: datetime
    """When the gap was first seen."""


class StaleAPI(Model):
    """An aggregated API that does not answer."""

    group_version: str
    """Its group/version."""
    servers: list[str]
    """The servers that cannot reach it."""
    since: datetime
    """When it was first seen not to answer."""
    api_service: str = ""
    """The APIService to fix or delete."""
    held_namespaces: list[str] = Field(default_factory=list)
    """The first few namespaces that stay Terminating because of it."""
    held_namespace_count: int = 0
    """How many namespaces stay Terminating because of it."""


class Guard(Model):
    """The state of one guard."""

    up: bool = False
    """Whether the guard is active."""
    message: str = ""
    """Why the guard is in this state, and what it waits for."""
    types: list[str] = Field(default_factory=list)
    """The first few types that it guards."""


class Guards(Model):
    """The protections that keep kube-controller-manager from acting on a false 404."""

    namespaces: Guard = Guard()
    """Keeps a namespace from being removed while it holds objects of a type that only some servers serve."""
    garbage_collector: Guard = Guard()
    """Keeps the garbage collector from deleting objects whose owner's type is, or was, served by only some
    servers."""


class CoverageStatus(Model):
    """What each API server's discovery reports, and where they differ."""

    servers: list[Server] = Field(default_factory=list)
    """Every known API server."""
    group_versions: list[GroupVersion] = Field(default_factory=list)
    """Every group/version that some server serves."""
    gaps: list[Gap] = Field(default_factory=list)
    """The types that some servers serve and others do not."""
    stale: list[StaleAPI] = Field(default_factory=list)
    """The aggregated APIs that do not answer."""
    guards: Guards = Guards()
    """The state of the guards, which keep kube-controller-manager from acting on a false 404."""
    abridged: str = ""
    """What was left out to keep this object small; empty if nothing was."""
    conditions: list[Condition] = Field(default_factory=list)
    """Consistent: True, False while there is a gap, or Unknown while a server cannot be read."""


class DiscoveryCoverage(Model):
    """Which API servers serve which group/versions and resources. The operator writes it."""

    metadata: Metadata
    status: CoverageStatus = CoverageStatus()

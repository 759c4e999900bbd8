"""The settings that are applied on top of each node's own manifest, which is called the base.

A config and its revisions share these fields.
"""

from typing import Annotated, Any

from pydantic import Field

from lastgood.api.base import Model
from lastgood.api.constraints import NodePath, Quantities, schema

FILES_MOUNT = "/etc/lastgood"

# Flags as the user typed them. `lastgood.api.args` normalizes them.
Args = Annotated[dict[str, Any], schema(maxProperties=256)]
FlagNames = Annotated[list[str], schema(maxItems=256)]
CertSANs = Annotated[list[Annotated[str, schema(maxLength=512)]], schema(maxItems=128)]


class HostMount(Model):
    """A file or folder of the node, at the same path in the server's container."""

    path: NodePath
    """An absolute path. A read-only path must exist. A missing writable path is created as a folder."""
    read_only: bool = True
    """Set to false for a place that the server writes to, such as the folder of an audit log."""


class Resources(Model):
    """Requests and limits of the server's container. Each replaces the same entry in the manifest."""

    requests: Quantities = Field(default_factory=dict)
    """What the node reserves for the server, for example `memory: 2Gi`. Quote a decimal: `cpu: "0.5"`."""
    limits: Quantities = Field(default_factory=dict)
    """What the server may use at most."""


class NodeOverride(Model):
    """Flags for some nodes only."""

    name: Annotated[str, schema(maxLength=63)] = ""
    """A name for this override in messages."""
    node_selector: dict[str, str] = Field(default_factory=dict)
    """Labels that a node must all have. Without any, every node matches."""
    args: Args = Field(default_factory=dict)
    """Flags that replace those of the same name in spec.args and in earlier overrides."""
    remove_args: FlagNames = Field(default_factory=list)
    """Flags to remove, whether the node's own manifest, spec.args or an earlier override sets them."""


class Settings(Model):
    """Everything that makes up a revision, except its files."""

    args: Args = Field(default_factory=dict)
    """Flags, as `name` or `--name`, applied on top of each node's own manifest. A value is a string, boolean
    or integer; a list repeats the flag. feature-gates, runtime-config and enable-admission-plugins are merged
    with the manifest's values, unless removeArgs names them too."""
    remove_args: FlagNames = Field(default_factory=list)
    """Flags to remove from each node's own manifest."""
    host_mounts: Annotated[list[HostMount], schema(maxItems=64)] = Field(default_factory=list)
    """Files and folders of the node that the server needs."""
    env: Annotated[dict[str, Any], schema(maxProperties=256)] = Field(default_factory=dict)
    """Environment variables of the server. A value is a string, boolean or integer."""
    resources: Resources = Resources()
    """Requests and limits of the server's container."""
    node_overrides: Annotated[list[NodeOverride], schema(maxItems=64)] = Field(default_factory=list)
    """Flags for some nodes only. Every match applies, in order, so the last one wins."""
    cert_sans: CertSANs = Field(default_factory=list, alias="certSANs")
    """More DNS names and IP addresses for the serving certificate. A change of these alone restarts
    nothing."""
    force_redeployment_reason: Annotated[str, schema(maxLength=1024)] = ""
    """Changing this text creates a new revision and restarts the servers."""

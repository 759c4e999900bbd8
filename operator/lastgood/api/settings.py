"""What an admin can lay over kubeadm's manifest. A config and its revisions share these fields."""

from typing import Annotated, Any

from pydantic import Field

from lastgood.api.base import Model
from lastgood.api.constraints import NodePath, Quantities, schema

FILES_MOUNT = "/etc/lastgood"

# As typed: a string, boolean or integer, or a list of them. See `lastgood.api.args`.
Args = Annotated[dict[str, Any], schema(maxProperties=256)]
FlagNames = Annotated[list[str], schema(maxItems=256)]


class HostMount(Model):
    """A file or folder of the node, at the same path in the server's container."""

    path: NodePath
    """An absolute path. A read-only one must exist; a writable one is created as a folder if it does not."""
    read_only: bool = True
    """Set to false for a place that the server writes to, such as the folder of an audit log."""


class Resources(Model):
    """Requests and limits of the server's container, laid over the base's one by one."""

    requests: Quantities = Field(default_factory=dict)
    """What the node sets aside, for example `memory: 2Gi`. Quote a decimal: `cpu: "0.5"`."""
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
    """Flags to take away, from the base as well as from spec.args and earlier overrides."""


class Settings(Model):
    """Everything that makes up a revision, but for its files."""

    args: Args = Field(default_factory=dict)
    """Flags, as `name` or `--name`, laid over each node's own manifest. A value is a string, boolean or
    integer; a list repeats the flag. feature-gates, runtime-config and enable-admission-plugins merge
    with the base, unless removeArgs names them too."""
    remove_args: FlagNames = Field(default_factory=list)
    """Flags to take away from the base."""
    host_mounts: Annotated[list[HostMount], schema(maxItems=64)] = Field(default_factory=list)
    """Files and folders of the node that the server needs."""
    env: Annotated[dict[str, Any], schema(maxProperties=256)] = Field(default_factory=dict)
    """Environment variables of the server. A value is a string, boolean or integer."""
    resources: Resources = Resources()
    """Requests and limits of the server's container."""
    node_overrides: Annotated[list[NodeOverride], schema(maxItems=64)] = Field(default_factory=list)
    """Flags for some nodes only. Every match applies, in order, so the last one wins."""
    force_redeployment_reason: Annotated[str, schema(maxLength=1024)] = ""
    """Any change here cuts a new revision and restarts the servers."""

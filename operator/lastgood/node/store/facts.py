"""What the agent notes before a candidate starts, so that a failure can be explained later.

The monitor cannot see the node's files. This is a disk format, as part of the journal.
"""

from pydantic import Field

from lastgood.api.base import Model


class UnmountedFile(Model):
    """A file that the configuration names, and that the container does not get from the node."""

    path: str
    """The path in the container."""
    named_by: str
    """The setting that names it."""
    on_node: str | None = None
    """Where the node has it, after symlinks; None if the agent cannot see that place."""
    is_file: bool = True
    """False for a folder or a socket, which spec.files cannot copy."""


class NodeFacts(Model):
    unmounted: list[UnmountedFile] = Field(default_factory=list)
    memory_used: int = 0
    """The bytes that the running server used. It is measured only if the candidate lowers the limit."""
    oom_kills: int | None = None
    """How many processes the kernel had killed for lack of memory; None if it does not say."""

"""APIServerRevision: a numbered snapshot of the configuration.

The content of its files is in an immutable Secret of the same name, in lastgood's namespace.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from lastgood.api.base import Metadata, Model
from lastgood.api.config import FailureReason
from lastgood.api.constraints import FILE_NAMES, IS_IMMUTABLE, NodePath, schema
from lastgood.api.settings import Settings

# Revision 1 lays nothing over the base. Every node starts with it, without being asked.
ADOPTED = 1


class RevisionFile(Model):
    """A file of a revision, without its content."""

    host_path: NodePath | None = None
    """The file to copy on each node. If unset, the content is in the revision's Secret."""
    secret: bool = False
    """Whether the content must be kept out of messages."""


class Snapshot(Settings):
    """The resolved input of a revision."""

    files: Annotated[dict[str, RevisionFile], FILE_NAMES] = Field(default_factory=dict)
    """The files under /etc/lastgood, by name."""

    def digest(self, contents: Mapping[str, bytes]) -> str:
        """Identify this input together with the content of its files.

        Defaults are left out, so that a field added by a later release changes no digest.
        """
        hashes = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
        parts: list[object] = [self.model_dump(mode="json", exclude_defaults=True), hashes]
        if any("/" in name for name in self.files):
            # An agent from before subfolders then gets another digest, and refuses the revision untouched.
            parts.append("subfolders")
        return digest_of(parts)


class RevisionSpec(Model):
    """What a revision holds. It never changes."""

    number: int = Field(ge=1)
    """Counts up from 1, and starts above every number that a node has seen."""
    digest: str
    """Identifies the snapshot together with the content of its files."""
    reason: str
    """How it differs from the revision before."""
    snapshot: Snapshot = Snapshot()
    """The resolved input."""


class Verdict(StrEnum):
    COMPLETE = "Complete"
    FAILED = "Failed"


class Refusal(Model):
    """A node's refusal to try a revision. It holds for as long as its terms do."""

    node: str
    """The node that refused."""
    trial: str
    """The id of the trial in which it did."""
    terms: str
    """A digest of spec.rollout, spec.acceptRisks and the nodes' keys, as they were then."""
    retriable: bool = False
    """Whether the cause is on the node, which is then asked again from time to time."""


class RevisionStatus(Model):
    """What became of a revision."""

    verdict: Verdict | None = None
    """Complete once every node ran it; Failed once it failed on one, and then it is not tried again."""
    reason: FailureReason | None = None
    """How it failed."""
    refusal: Refusal | None = None
    """The last refusal to try it, while it has no verdict."""
    message: str = ""
    """Where and why it failed or was refused."""
    left_by_hand: bool = False
    """Whether an admin left it by restoring an earlier revision on a node. No node is taken back to it."""


class APIServerRevision(Model):
    """A numbered, immutable snapshot of the APIServerConfig, cut by the operator."""

    metadata: Metadata
    spec: Annotated[RevisionSpec, schema(**IS_IMMUTABLE)]
    status: RevisionStatus = RevisionStatus()


def revision_name(number: int) -> str:
    return f"rev-{number}"


def data_key(file_name: str) -> str:
    """Return the key under which a Secret or ConfigMap holds a file. A key can have no slash.

    A plain name is its own key. `a/bc/d.yaml` becomes `.1-4.a.bc.d.yaml`, which begins with the positions of
    the slashes. No name starts with a dot, so no two files share a key.
    """
    slashes = [str(position) for position, character in enumerate(file_name) if character == "/"]
    return f".{'-'.join(slashes)}.{file_name.replace('/', '.')}" if slashes else file_name


def file_name_of(key: str) -> str:
    """Return the name that `data_key` made a key from."""
    if not (match := re.fullmatch(r"\.([0-9-]+)\.(.+)", key)):
        return key
    slashes = match[1].split("-")
    return "".join("/" if str(at) in slashes else character for at, character in enumerate(match[2]))


def digest_of(value: object) -> str:
    """A short digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]

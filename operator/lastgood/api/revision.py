"""APIServerRevision and its siblings: a numbered snapshot of a component's configuration.

The content of its files is in an immutable Secret that is named after it, in lastgood's namespace.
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

# Revision 1 is each node's own manifest, unchanged. Every node starts at it, without a trial.
ADOPTED = 1


class RevisionFile(Model):
    """A file of a revision, without its content."""

    host_path: NodePath | None = None
    """The file to copy on each node. If unset, the content is in the revision's Secret."""
    secret: bool = False
    """Whether the content must be kept out of messages."""


class Snapshot(Settings):
    """The settings and the list of files that a revision was created from."""

    files: Annotated[dict[str, RevisionFile], FILE_NAMES] = Field(default_factory=dict)
    """The files under /etc/lastgood, by name."""

    def digest(self, contents: Mapping[str, bytes]) -> str:
        """Return a digest of this snapshot and the content of its files.

        Defaults are left out, so that a field added by a later release changes no digest.
        """
        return self.digest_with({name: file_digest(content) for name, content in contents.items()})

    def digest_with(self, hashes: Mapping[str, str]) -> str:
        """Return the same digest, from the digests of the files."""
        parts: list[object] = [self.model_dump(mode="json", exclude_defaults=True), dict(hashes)]
        if any("/" in name for name in self.files):
            # An agent too old for subfolders then computes another digest, and safely refuses the revision.
            parts.append("subfolders")
        return digest_of(parts)


class RevisionSpec(Model):
    """What a revision holds. It never changes."""

    number: int = Field(ge=1)
    """The revision's number. Numbers count up from 1, and a new one is above any that a node has seen."""
    digest: str
    """Identifies the snapshot together with the content of its files."""
    reason: str
    """How it differs from the revision before."""
    snapshot: Snapshot = Snapshot()
    """The settings and the list of files, taken from the config."""


class Verdict(StrEnum):
    COMPLETE = "Complete"
    FAILED = "Failed"


class Refusal(Model):
    """A node's refusal to try a revision. It applies until one of the inputs in `terms` changes."""

    node: str
    """The node that refused."""
    trial: str
    """The id of the trial that was refused."""
    terms: str
    """A digest of spec.rollout, spec.acceptRisks and the nodes' keys at the time of the refusal. The revision
    is tried again when it changes."""
    retriable: bool = False
    """Whether the cause is on the node and not in the spec. If so, the node is asked again periodically."""
    waits_for: list[str] | None = None
    """The components that must change first, if nothing else speaks against the revision."""


class RevisionStatus(Model):
    """The outcome of a revision's rollout."""

    verdict: Verdict | None = None
    """Complete once every node has run it. Failed once it has failed on a node; it is then tried again
    only if its risk is accepted, or the node withdraws the failure."""
    reason: FailureReason | None = None
    """How it failed."""
    refusal: Refusal | None = None
    """The last refusal of a node to try this revision. Set only while there is no verdict."""
    message: str = ""
    """Where and why it failed or was refused."""
    left_by_hand: bool = False
    """Whether an admin replaced this revision on a node by manually restoring an earlier one. If so, no node
    is rolled back to it."""


class ComponentRevision(Model):
    """The fields of every kind of revision."""

    metadata: Metadata
    spec: Annotated[RevisionSpec, schema(**IS_IMMUTABLE)]
    status: RevisionStatus = RevisionStatus()


class APIServerRevision(ComponentRevision):
    """A numbered, immutable snapshot of the APIServerConfig. The operator creates it."""


class ControllerManagerRevision(ComponentRevision):
    """A numbered, immutable snapshot of the ControllerManagerConfig. The operator creates it."""


class SchedulerRevision(ComponentRevision):
    """A numbered, immutable snapshot of the SchedulerConfig. The operator creates it."""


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


def file_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest_of(value: object) -> str:
    """Return a short digest of any value that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]

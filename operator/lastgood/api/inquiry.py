"""The requests that the command line sends to one node's agent, and their answers.

A request is one line of JSON on the stdin of a program in the agent's pod, and the answer is its output.
Neither is stored, so a request may hold secret files. An answer never does.
"""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from lastgood.api.base import Model
from lastgood.api.config import ConfigWarning
from lastgood.api.node import KeyRecord, RevisionRef, SharedSettings
from lastgood.api.revision import Snapshot

CHECK_POD = "lastgood-check"

# Restricted, because it becomes part of file names on the node.
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{0,39}$")]


class Message(Model):
    """The base of all requests and answers. Bytes travel as base64, and errors never quote the input."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", hide_input_in_errors=True)


class Proposal(Message):
    """A revision as it applies to one node. One that has not been created yet has the number 0."""

    revision: RevisionRef
    snapshot: Snapshot
    contents: dict[str, bytes] = Field(default_factory=dict, repr=False)
    past: bool = False
    """Use the node's stored copies of the hostPath files, if it still has this revision."""


class Check(Message):
    """Asks whether the node would start a proposal, or without one the configuration that it runs."""

    kind: Literal["check"] = "check"
    id: Name
    proposal: Proposal | None = None
    image: str = ""
    """An image to start instead of the manifest's."""
    preflight: bool = True
    fleet: dict[str, KeyRecord] = Field(default_factory=dict)
    """The keys that each node reports, by node name, for the key safety rules."""
    allocatable: dict[str, str] = Field(default_factory=dict)
    """The allocatable resources of this node."""
    accept_risks: list[str] = Field(default_factory=list)
    others: dict[str, dict[str, SharedSettings]] = Field(default_factory=dict)
    """What each other managed component runs with, by its name and then by node."""
    client_names: dict[str, str] = Field(default_factory=dict)
    """Each host by which the cluster's own clients reach the API, with words for one such client."""


class Finding(StrEnum):
    PASSED = "Passed"
    UNCHANGED = "Unchanged"
    REFUSED = "Refused"  # by a safety rule, before any server was started
    FAILED = "Failed"


class CheckResult(Message):
    """The answer to `Check`."""

    finding: Finding
    message: str
    warnings: list[ConfigWarning] | None = None
    """What is probably not meant. Unset if the agent is too old to look, or the files could not be read."""
    waits_for: list[str] | None = None
    """The components that must change first, if it was refused for no other cause."""
    shared: SharedSettings | None = None
    """What the other components would have to agree with."""


class Compare(Message):
    """Asks for the differences from `old` to `new`. Without `old`, from what runs now."""

    kind: Literal["compare"] = "compare"
    old: Proposal | None = None
    new: Proposal


class FileChange(Message):
    name: str
    change: Literal["added", "changed", "removed"]
    secret: bool
    diff: list[str] = Field(default_factory=list)
    """The changed lines. Empty if the file is secret or is not text."""


class DiffResult(Message):
    """The answer to `Compare`."""

    restarts: bool
    manifest: list[str] = Field(default_factory=list)
    files: list[FileChange] = Field(default_factory=list)
    cert_sans: list[str] | None = Field(default=None, alias="certSANs")
    """The names that come (+) and go (-) in spec.certSANs. Unset if there are none."""
    warnings: list[ConfigWarning] | None = None
    """What is probably not meant in `new`. Unset if the agent is too old to look."""
    refusals: list[str] | None = None
    """Why the node would refuse it. Only a preview with read-only rights sets this, and the next."""
    unchecked: list[str] | None = None
    """What could not be checked with those rights."""


class ReadLog(Message):
    """Asks for the log of the last server of this revision that failed on the node."""

    kind: Literal["log"] = "log"
    number: int


class ReadMonitorLog(Message):
    """Asks for the monitor's log of this revision's trials, or without a number of the latest trial."""

    kind: Literal["monitorLog"] = "monitorLog"
    number: int | None = None


class Log(Message):
    """The answer to `ReadLog` and `ReadMonitorLog`. `lines` is None if the node has no such log."""

    lines: list[str] | None = None


class AddKey(Message):
    """Asks the node to write an encryption configuration for each stage of a rotation to this key.

    The server does not use them until the spec names one.
    """

    kind: Literal["key"] = "key"
    name: Name
    secret: str = Field(repr=False)


class KeyAdded(Message):
    """The answer to `AddKey`."""

    folder: str
    """The folder on the node that holds the configurations."""
    key: str
    """The key's fingerprint, as the APIServerNode's status shows it."""


class ForComponent(Message):
    """Asks about another component than kube-apiserver.

    It is a kind of its own, so that an older agent refuses it and does not answer for kube-apiserver.
    """

    kind: Literal["component"] = "component"
    component: Name
    request: Annotated[Check | Compare | ReadLog | ReadMonitorLog, Field(discriminator="kind")]


Request = Annotated[
    Check | Compare | ReadLog | ReadMonitorLog | AddKey | ForComponent, Field(discriminator="kind")
]

# Earlier names, which are public and must keep working.
Checked = CheckResult
Compared = DiffResult
Question = Request

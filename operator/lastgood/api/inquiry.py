"""What the command line asks of one node, and the answers.

A question is one line of JSON to a program in the agent's pod, and so is its answer. Neither is stored
anywhere, so secret files can travel in a question. None ever travels in an answer.
"""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from lastgood.api.base import Model
from lastgood.api.node import KeyRecord, RevisionRef
from lastgood.api.revision import Snapshot

CHECK_POD = "lastgood-check"

# It becomes a part of file names on the node.
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{0,39}$")]


class Message(Model):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", hide_input_in_errors=True)


class Proposal(Message):
    """A revision as it applies to one node. One that has not been cut has the number 0."""

    revision: RevisionRef
    snapshot: Snapshot
    contents: dict[str, bytes] = Field(default_factory=dict, repr=False)
    past: bool = False
    """Take its hostPath files as they were, if the node still has the revision."""


class Check(Message):
    """Would the node start this? Without a proposal, the question is about the overlay that it runs."""

    kind: Literal["check"] = "check"
    id: Name
    proposal: Proposal | None = None
    image: str = ""
    preflight: bool = True
    fleet: dict[str, KeyRecord] = Field(default_factory=dict)
    allocatable: dict[str, str] = Field(default_factory=dict)
    accept_risks: list[str] = Field(default_factory=list)


class Finding(StrEnum):
    PASSED = "Passed"
    UNCHANGED = "Unchanged"
    REFUSED = "Refused"  # by a rule
    FAILED = "Failed"


class CheckResult(Message):
    finding: Finding
    message: str


class Compare(Message):
    """What would change? Without `old`, from what runs."""

    kind: Literal["compare"] = "compare"
    old: Proposal | None = None
    new: Proposal


class FileChange(Message):
    name: str
    change: Literal["added", "changed", "removed"]
    secret: bool
    diff: list[str] = Field(default_factory=list)
    """Empty for a file that is secret or no text."""


class DiffResult(Message):
    restarts: bool
    manifest: list[str] = Field(default_factory=list)
    files: list[FileChange] = Field(default_factory=list)


class ReadLog(Message):
    """What did the last server of this revision that failed here say?"""

    kind: Literal["log"] = "log"
    number: int


class ReadMonitorLog(Message):
    """What did the monitor log in the trials of this revision? Without one, in the latest trial."""

    kind: Literal["monitorLog"] = "monitorLog"
    number: int | None = None


class Log(Message):
    lines: list[str] | None = None


class AddKey(Message):
    """Write the encryption configuration of each step that leads to this key. Nothing uses them yet."""

    kind: Literal["key"] = "key"
    name: Name
    secret: str = Field(repr=False)


class KeyAdded(Message):
    folder: str
    key: str
    """Its fingerprint, as a node's status has it."""


Request = Annotated[Check | Compare | ReadLog | ReadMonitorLog | AddKey, Field(discriminator="kind")]

# Earlier names, which are public and must keep working.
Checked = CheckResult
Compared = DiffResult
Question = Request

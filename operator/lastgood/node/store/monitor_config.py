"""What the agent leaves for the monitor, which can read neither the API nor the node's other files."""

from pathlib import Path
from typing import Self

from pydantic import ConfigDict, Field

from lastgood.api.base import Model
from lastgood.checks.credentials import CheckCredentials
from lastgood.common import logs
from lastgood.node.store.journal import Journal


class MonitorConfig(Model):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    credentials: CheckCredentials | None = Field(default=None, alias="kit")
    secrets: list[bytes] = Field(default_factory=list)
    """Files of the node that a server may quote in an error."""
    log_format: str = Field(default_factory=logs.chosen_format)
    """The agent's log format, so that the monitor logs alike."""
    journal: Journal | None = None
    """A copy of the journal from the start of the trial, in case the journal itself is lost."""

    @classmethod
    def read(cls, path: Path) -> Self:
        """Return the file's content, or the defaults if it is missing or damaged.

        With the defaults, a trial can still be judged by readiness and can still fall back.
        """
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValueError):
            return cls()

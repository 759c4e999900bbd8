"""What the journal keeps about real clients, so that the agent can go on watching them after a promotion."""

from pydantic import Field

from lastgood.api.base import Model
from lastgood.api.node import LockOut


class UsualTraffic(Model):
    """What clients did while the stand-in served them."""

    stage: int
    """The first `Stage` that the change touches."""
    settings: list[str]
    """The flags that it changes."""
    served: dict[str, float] = Field(default_factory=dict)
    """Successes per second, by kind of request."""
    refused: float = 0
    """Refusals per second."""
    issuers: list[str] = Field(default_factory=list)
    """The ids of the issuers whose tokens the stand-in accepted."""


class TrafficWatch(Model):
    """The traffic of a promoted server whose change was about access."""

    usual: UsualTraffic
    revision: int
    change: str
    compared: bool = False
    """Whether the agent has compared the traffic once, or has found that it cannot."""
    lock_out: LockOut | None = None

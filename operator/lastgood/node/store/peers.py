"""What a trial of a component with a leader knows of that component on the other nodes."""

from lastgood.api.base import Model
from lastgood.api.node import LeaderReport


class Peers(Model):
    """This is a disk format, as part of the journal."""

    exist: bool = True
    """False if this is the only control-plane node."""
    leader: LeaderReport | None = None
    """What the leader reported when the trial was claimed, on whichever node."""

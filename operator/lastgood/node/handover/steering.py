"""What a trial needs from steering, which sends new connections to the stand-in during a swap."""

from typing import NamedTuple, Protocol

from lastgood.node.handover.server_observer import Servers
from lastgood.node.handover.steering_rules import Route, SteeringFailed


class Incidents(NamedTuple):
    """What went wrong while connections were steered."""

    lost: str = ""
    """Why connections were taken off the stand-in, if they ever were."""
    dropped_seconds: float = 0
    """For how long a firewall dropped steered connections."""
    ended: bool = False
    """Whether steering has been given up for good."""


class Steering(Protocol):
    def start(self, route: Route, servers: Servers) -> None:
        """Steer new connections to a ready stand-in while this process lives, or raise SteeringFailed."""

    def adopt(self, route: Route, servers: Servers) -> None:
        """Renew the steering that another process has started. If there is none, this changes nothing."""

    def release(self) -> None:
        """Stop renewing, and leave the rules to another process."""

    def divert(self, seconds: float) -> None:
        """Send the steered connections to this node's real server, or raise SteeringFailed.

        That ends by itself, a second or two after `seconds`, also if no process is left to end it.
        """

    def end_diversion(self) -> None:
        """Send them to the stand-in again, or raise SteeringFailed. Those on the real server stay there."""

    def stop(self) -> None:
        """Send new connections to the real server again. Those on the stand-in stay there.

        A process that renews steering first waits some seconds for the gate to open.
        """

    def remove(self) -> None:
        """Delete the rules. On a node with no other NAT rule this cuts the stand-in's connections."""

    def is_active(self) -> bool:
        """Return whether new connections go to the stand-in now."""

    def incidents(self) -> Incidents:
        """Return what has gone wrong since this process first steered."""

    def uncovered(self, route: Route) -> str:
        """Return a message about the clients that this route cannot always steer, or an empty string."""


class NoSteering:
    """For a component that has no clients. It must leave alone the rules of a server on the same node."""

    def start(self, route: Route, servers: Servers) -> None:
        raise SteeringFailed("this component has no clients")

    adopt = start

    def divert(self, seconds: float) -> None:
        raise SteeringFailed("this component has no clients")

    def stop(self) -> None:
        """Do nothing, since nothing is steered."""

    release = end_diversion = remove = stop

    def is_active(self) -> bool:
        return False

    def incidents(self) -> Incidents:
        return Incidents()

    def uncovered(self, route: Route) -> str:
        return ""

"""Send new connections to the stand-in while the real server is replaced.

Two NAT chains, ahead of kube-proxy's, translate the real server's port and the `kubernetes` Service.
Connections that exist stay where they are until their server asks them to leave.

The hard part is that kube-apiserver dials itself, and no rule can tell that from another local client.
Usually it does so on [::1], which is left alone. Where it shares an address with other clients, that
address is steered only while nothing listens on the real port, and so nothing can be dialing itself.
That is when the kubelet and the controllers reconnect, and they then keep their connections.
"""

import logging
import socket
import threading
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from lastgood.api.base import Model
from lastgood.node import gate, nft, sockets
from lastgood.node.address import Address
from lastgood.node.sockets import IP, LOOPBACK_V6

log = logging.getLogger(__name__)

# Long enough for the kubelet to restart a monitor that died, which then carries on without a gap.
TIMEOUT_SECONDS = 10
RENEW_SECONDS = 2
LOOK_SECONDS = 0.1
PROOF_SECONDS = 2
PRIORITY = -110  # kube-proxy translates at -100, in iptables and in nftables mode

ON = "active"
VACANT = "vacant"
TABLE = nft.Table("lastgood_steering", (ON, VACANT), TIMEOUT_SECONDS)


class SteeringFailed(Exception):
    """Connections cannot be steered on this node. No rule was left behind."""


class Route(Model):
    """Which connections go where."""

    port: int
    """The real server's port."""
    stand_in: Address
    """The node's address and the spare port."""
    services: list[Address]
    """The addresses of the `kubernetes` Service."""
    bind_addresses: list[str]
    """The --bind-address of the old and of the new configuration; 0.0.0.0 where it is not set."""
    sole_endpoint: bool = False
    """Whether this node is known to be the only endpoint of the `kubernetes` Service."""

    def binds(self) -> list[IP]:
        # A server that is given something else exits before it listens.
        return list(dict.fromkeys(filter(None, map(sockets.parse_ip, self.bind_addresses))))


class Servers(NamedTuple):
    """How steering looks at the two servers. A readiness probe may block for a few seconds."""

    real_is_ready: Callable[[], bool]
    stand_in_is_ready: Callable[[], bool]
    stand_in_pid: Callable[[], int | None]
    kill_stand_in: Callable[[], None]


class Incidents(NamedTuple):
    """What went wrong while connections were steered."""

    lost: str = ""
    """Why connections were taken off the stand-in, if they ever were."""
    dropped_seconds: float = 0
    """For how long a firewall dropped steered connections."""


def shared_addresses(route: Route, *, has_ipv6_loopback: bool) -> list[IP]:
    """Where the server dials itself and other clients on the node are to be expected too."""
    own = (sockets.dials_itself_on(bind, has_ipv6_loopback=has_ipv6_loopback) for bind in route.binds())
    return [address for address in dict.fromkeys(own) if address != LOOPBACK_V6]


def chains(route: Route, shared: Iterable[IP]) -> list[nft.Chain]:
    """The rules for a route."""
    node = _checked(route.stand_in)
    to_stand_in = {"dnat": {"family": nft.family(node), "addr": str(node), "port": route.stand_in.port}}
    real_port = nft.to_port(route.port)

    rules = nft.only_new_clients(ON)
    rules.append([*nft.to_itself(LOOPBACK_V6), nft.RETURN])
    rules += [[*nft.to_itself(address), nft.unless(VACANT), nft.RETURN] for address in shared]
    # A connection is translated only once: after kube-proxy has chosen an endpoint, it is too late.
    for service in route.services:
        if (address := _checked(service)).version != node.version:
            raise SteeringFailed(
                f"the Service {service} and the stand-in {route.stand_in} differ in IP family"
            )
        rules.append([nft.to_host(address), nft.to_port(service.port), to_stand_in])

    if any(bind.is_unspecified for bind in route.binds()):
        local = nft.match({"fib": {"result": "type", "flags": ["daddr"]}}, "local")
        same_family = nft.match({"meta": {"key": "nfproto"}}, f"ipv{node.version}")
        rules.append([real_port, local, same_family, to_stand_in])
        rules.append([real_port, local, {"dnat": {"port": route.stand_in.port}}])
    else:
        # Beside a server that binds to one address, the same port on a virtual IP is a load balancer's.
        binds = (bind for bind in route.binds() if bind.version == node.version)
        rules += [[real_port, nft.to_host(bind), to_stand_in] for bind in binds]
    return [nft.Chain("nat", hook, PRIORITY, rules) for hook in ("prerouting", "output")]


def _checked(address: Address) -> IP:
    host = sockets.parse_ip(address.host)
    if host is None or not 0 < address.port < 65536:
        raise SteeringFailed(f"{str(address)!r} is not an IP address and a port")
    return host


class Steering:
    """This node's steering. Its state is the kernel's, so any instance can stop or remove it."""

    def __init__(self) -> None:
        self._ended = threading.Event()
        self._incidents = Incidents()
        self._renewer: threading.Thread | None = None

    def start(self, route: Route, servers: Servers) -> None:
        """Steer new connections to the stand-in, which must be listening, while this process lives."""
        self._end_renewal()
        shared = _shared_here(route)
        try:
            rules = chains(route, shared)
            switches = _switches(route, shared)
            TABLE.install(rules, switches)
            for address in (Address(route.stand_in.host, route.port), *route.services):
                _prove(address, route.stand_in, shared)
        except (nft.NftFailed, SteeringFailed) as error:
            TABLE.remove()
            raise SteeringFailed(str(error)) from error
        self._ended.clear()
        self._renewer = threading.Thread(
            target=self._renew, args=(route, shared, rules, switches), name="steering", daemon=True
        )
        self._renewer.start()

    def incidents(self) -> Incidents:
        """Return what has gone wrong since this instance first steered."""
        return self._incidents

    def stop(self) -> None:
        """Send new connections to the real server again. Those on the stand-in stay there."""
        if self._renewer:
            gate.await_open()  # the agent may learn that the server is ready a moment later than we did
        self._end_renewal()
        TABLE.switch_off()

    def remove(self) -> None:
        """Delete the table. On a node with no other NAT rule this cuts the stand-in's connections."""
        self._end_renewal()
        TABLE.remove()

    @staticmethod
    def uncovered(route: Route) -> str:
        """Which clients on this node may reach the new server before it is promoted, if any."""
        shared = " or ".join(str(Address(str(host), route.port)) for host in _shared_here(route))
        if not shared:
            return ""
        return (
            f"clients on this node that dial {shared} are steered only while no server listens there, "
            "because kube-apiserver dials itself on that address"
        )

    def _end_renewal(self) -> None:
        self._ended.set()
        if self._renewer:
            self._renewer.join()
            self._renewer = None

    def _renew(self, route: Route, shared: list[IP], rules: list[nft.Chain], last: dict[str, bool]) -> None:
        due = 0.0
        while not self._ended.wait(LOOK_SECONDS):
            switches = _switches(route, shared)
            if switches == last and time.monotonic() < due:
                continue
            last, due = switches, time.monotonic() + RENEW_SECONDS
            try:
                TABLE.renew(rules, switches)
            except nft.NftFailed as error:
                log.warning("steering was not renewed: %s", error)


def _shared_here(route: Route) -> list[IP]:
    return shared_addresses(route, has_ipv6_loopback=sockets.has_ipv6_loopback())


def _switches(route: Route, shared: list[IP]) -> dict[str, bool]:
    vacant = bool(shared) and not any(sockets.is_listening(bind, route.port) for bind in route.binds())
    return {ON: True, VACANT: vacant}


def _prove(address: Address, stand_in: Address, shared: list[IP]) -> None:
    """Connect as a client would, and find the other end of that connection on the stand-in's port."""
    host = _checked(address)
    # From the address itself, this would be taken for the server's own connection.
    source = ("::1" if host.version == 6 else "127.0.0.2", 0) if host in shared else None
    try:
        with socket.create_connection((str(host), address.port), PROOF_SECONDS, source) as connection:
            deadline = time.monotonic() + PROOF_SECONDS
            # The kernel's list can skip a socket while others come and go.
            while not sockets.has_connection(stand_in.port, connection.getsockname()[1]):
                if time.monotonic() > deadline:
                    raise SteeringFailed(
                        f"a connection to {address} did not land on the stand-in at {stand_in}"
                    )
                time.sleep(LOOK_SECONDS)
    except OSError as error:
        raise SteeringFailed(
            f"a connection to {address} did not reach the stand-in at {stand_in}: {error}"
        ) from error

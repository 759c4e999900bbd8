"""The rules that send new connections to the stand-in.

Two NAT chains, ahead of kube-proxy's, translate the real server's port and the `kubernetes` Service.
Connections that exist stay where they are until their server asks them to leave.

The hard part is that kube-apiserver dials itself, and no rule can tell that from another local client.
Usually it does so on [::1], which is left alone. Where it shares an address with other clients, that
address is steered only while nothing listens on the real port, and so nothing can be dialing itself.
That is when the kubelet and the controllers reconnect, and they then keep their connections.

For real clients to try a candidate, steered connections are diverted to it for a few seconds. Turning
steering off would not do: kube-proxy would spread the Service's connections over all nodes, and their
requests would seem to be lost.

A host firewall allows the real port and knows nothing of the stand-in's. So a steered packet carries the
real port while it crosses the filters, and is counted on both sides of them in case one drops it anyway.
The stand-in's replies carry the real port too, for a firewall that lets out only what comes from there.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from lastgood.api.base import Model
from lastgood.common.address import Address
from lastgood.host import nft, sockets
from lastgood.host.sockets import IP, LOOPBACK_V6
from lastgood.node.handover import gate

# Long enough to outlast a monitor that is starved, hung or being restarted.
TIMEOUT_SECONDS = 30
PRIORITY = -110  # kube-proxy translates at -100, in iptables and in nftables mode
_AFTER_NAT = -99  # the kernel runs every NAT chain of these hooks at -100, whatever its own priority
_BEFORE_FILTERS = -300
_AFTER_FILTERS = 300

ON = "active"
VACANT = "vacant"
DIVERTED = "diverted"
TABLE = nft.Table("lastgood_steering", {ON: "choose", VACANT: "translate"}, TIMEOUT_SECONDS)

_NAT_HOOKS = ("prerouting", "output")
_TO_REAL = "to_real_server"
_GIVEN_UP = "given_up"  # a chain that holds a rule once a firewall has been found to drop steered packets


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


class Counts(NamedTuple):
    """Steered attempts to connect from off the node, since the rules were installed."""

    passed: int = 0
    dropped_of_known: int = 0
    """From clients that had a connection to the real server, and so are allowed by the firewall."""
    dropped_of_others: int = 0


def shared_addresses(route: Route, *, has_ipv6_loopback: bool) -> list[IP]:
    """Return the addresses that the server's loopback client shares with other clients on the node."""
    own = (sockets.dials_itself_on(bind, has_ipv6_loopback=has_ipv6_loopback) for bind in route.binds())
    return [address for address in dict.fromkeys(own) if address != LOOPBACK_V6]


def chains(
    route: Route, shared: Iterable[IP], foreign: Iterable[IP] = (), known_clients: Iterable[IP] = ()
) -> list[nft.Chain]:
    """Return the rules for a route. The `foreign` addresses use the real port for another service."""
    choose = [[*nft.to_itself(LOOPBACK_V6), nft.RETURN]]
    choose += [[*nft.to_itself(address), nft.goto(VACANT)] for address in shared]
    choose += [[nft.jump(DIVERTED)], [nft.goto("translate")]]
    return [
        *(nft.Chain(hook, nft.new_clients(ON), nft.Hook("nat", hook, PRIORITY)) for hook in _NAT_HOOKS),
        nft.Chain("choose", choose),
        nft.Chain("translate", _translation(route, foreign)),
        nft.Chain(DIVERTED, []),
        nft.Chain(_TO_REAL, _to_real_server(route)),
        *_counting(route, list(known_clients)),
        *_port_rewriting(route),
        nft.Chain(_GIVEN_UP, []),
    ]


def diversion(seconds: float) -> nft.Table:
    """Return the same table with only the switch DIVERTED, which lasts at least this long.

    It is none of TABLE's switches: those are renewed, also in the table of a release that lacks this one.
    """
    return nft.Table(TABLE.name, {DIVERTED: _TO_REAL}, math.ceil(seconds) + 1)


def ending(*, given_up: bool) -> list[nft.Chain]:
    """Return the chains to replace when steering ends. The others keep existing connections working."""
    emptied = [nft.Chain(hook, []) for hook in _NAT_HOOKS]
    return [*emptied, nft.Chain(_GIVEN_UP, [[nft.RETURN]])] if given_up else emptied


def is_given_up(table: nft.Listing) -> bool:
    return bool(table.statements(_GIVEN_UP))


def counts(table: nft.Listing) -> Counts:
    known, others = table.packets("known_passed"), table.packets("others_passed")
    return Counts(
        passed=known + others,
        dropped_of_known=table.packets("known_arrived") - known,
        dropped_of_others=table.packets("others_arrived") - others,
    )


def checked(address: Address) -> IP:
    """Return the IP of an address, or raise SteeringFailed if it is not a valid IP address and port."""
    host = sockets.parse_ip(address.host)
    if host is None or not 0 < address.port < 65536:
        raise SteeringFailed(f"{str(address)!r} is not an IP address and a port")
    return host


def _translation(route: Route, foreign: Iterable[IP]) -> list[nft.Rule]:
    node = checked(route.stand_in)
    to_stand_in = {"dnat": {"family": nft.family(node), "addr": str(node), "port": route.stand_in.port}}
    real_port = nft.to_port(route.port)

    rules = []
    # A connection is translated only once: after kube-proxy has chosen an endpoint, it is too late.
    for service in route.services:
        if (address := checked(service)).version != node.version:
            raise SteeringFailed(
                f"the Service {service} and the stand-in {route.stand_in} differ in IP family"
            )
        rules.append([nft.to_host(address), nft.to_port(service.port), to_stand_in])
    rules += [[nft.to_host(address), nft.RETURN] for address in foreign]

    if any(bind.is_unspecified for bind in route.binds()):
        same_family = nft.match(nft.meta("nfproto"), f"ipv{node.version}")
        rules.append([real_port, nft.TO_THIS_NODE, same_family, to_stand_in])
        rules.append([real_port, nft.TO_THIS_NODE, {"dnat": {"port": route.stand_in.port}}])
    else:
        # Beside a server that binds to one address, the same port on a virtual IP is a load balancer's.
        binds = (bind for bind in route.binds() if bind.version == node.version)
        rules += [[real_port, nft.to_host(bind), to_stand_in] for bind in binds]
    return rules


def _to_real_server(route: Route) -> list[nft.Rule]:
    node = checked(route.stand_in)
    to_real = {"dnat": {"family": nft.family(node), "addr": str(node), "port": route.port}}
    rules = [[nft.to_host(checked(each)), nft.to_port(each.port), to_real] for each in route.services]
    return [*rules, [{"accept": None}]]


def _translated(route: Route, direction: str) -> nft.Rule:
    """Return the conditions for a packet of a connection that was translated to the stand-in's port."""
    return [
        nft.match(nft.meta("l4proto"), "tcp"),
        nft.match({"ct": {"key": "status"}}, "dnat", "in"),
        nft.match({"ct": {"key": "direction"}}, direction),
        nft.match({"ct": {"key": "proto-src", "dir": "reply"}}, route.stand_in.port),
    ]


def _steered(route: Route) -> nft.Rule:
    """Return the conditions for a client's packet to the stand-in, whichever port it carries now."""
    return [*_translated(route, "original"), nft.TO_THIS_NODE]  # kube-proxy may translate to a pod's port


def _port_rewriting(route: Route) -> list[nft.Chain]:
    """Return the chains that give steered packets the real port while they cross the host's firewall."""
    real, spare = route.port, route.stand_in.port
    steps = {
        "output_real_port": ("output", _AFTER_NAT, real),
        "output_spare_port": ("output", _AFTER_FILTERS, spare),
        "input_real_port": ("input", _BEFORE_FILTERS, real),
        # The gate of every release refuses the real port, and so must see the spare one.
        "before_gate": ("input", gate.PRIORITY - 1, spare),
        "after_gate": ("input", gate.PRIORITY + 1, real),
        "input_spare_port": ("input", _AFTER_FILTERS, spare),
    }
    made = []
    for name, (hook, priority, port) in steps.items():
        rules = [[*_steered(route), nft.set_port(port)]]
        if hook == "output":
            rules.append([*_translated(route, "reply"), nft.set_source_port(port)])
        made.append(nft.Chain(name, rules, nft.Hook("filter", hook, priority)))
    return made


def _counting(route: Route, known_clients: list[IP]) -> list[nft.Chain]:
    """Return the chains that count steered connection attempts before and after the host's firewall."""
    off_node = nft.match(nft.meta("iifname"), "lo", "!=")
    attempt = [nft.OPENS_CONNECTION, off_node, *_steered(route)]
    hooks = {
        "arrived": nft.Hook("filter", "prerouting", _AFTER_NAT),
        "passed": nft.Hook("filter", "input", _AFTER_FILTERS + 1),
    }
    made = []
    for side, hook in hooks.items():
        known, others = f"known_{side}", f"others_{side}"
        by_client = [[nft.from_host(client), nft.goto(known)] for client in known_clients]
        made += [
            nft.Chain(side, [[*attempt, nft.jump(f"clients_{side}")]], hook),
            nft.Chain(f"clients_{side}", [*by_client, [nft.goto(others)]]),
            nft.Chain(known, [[nft.COUNT]]),
            nft.Chain(others, [[nft.COUNT]]),
        ]
    return made

"""The virtual services that IPVS serves on this node.

With kube-proxy in IPVS mode every Service's address is one of the node's own. Rules that match the
server's port on any local address must leave out those that lead somewhere else.
"""

import ipaddress
from contextlib import suppress
from pathlib import Path

from lastgood.host.sockets import IP

TABLE = Path("/proc/thread-self/net/ip_vs")


def services(port: int) -> dict[IP, set[tuple[IP, int]]]:
    """Return the backends of each TCP service on a port, by the service's address."""
    found: dict[IP, set[tuple[IP, int]]] = {}
    backends: set[tuple[IP, int]] | None = None
    with suppress(FileNotFoundError):  # IPVS is not loaded
        for kind, endpoint, *_ in map(str.split, TABLE.read_text().splitlines()):
            if kind != "->":
                backends = None
                if kind == "TCP" and (service := _parse(endpoint))[1] == port:
                    backends = found[service[0]] = set()
            elif backends is not None:
                backends.add(_parse(endpoint))
    return found


def _parse(endpoint: str) -> tuple[IP, int]:
    """Return the address and port of 0A600001:01BB, or of an IPv6 address in brackets and a port."""
    host, _, port = endpoint.rpartition(":")
    return ipaddress.ip_address(host.strip("[]") if ":" in host else int(host, 16)), int(port, 16)

"""What the kernel knows of this node's TCP sockets, and where a server dials itself.

The kernel's tables are read in place of connecting, because the server logs every connection that
ends before its handshake.
"""

import ipaddress
import sys
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address
from pathlib import Path

IP = IPv4Address | IPv6Address

LOOPBACK_V4 = IPv4Address("127.0.0.1")
LOOPBACK_V6 = IPv6Address("::1")

_NET = Path("/proc/thread-self/net")
_TABLES = (_NET / "tcp6", _NET / "tcp")
_LISTEN = "0A"


def parse_ip(text: str) -> IP | None:
    """Return the address in the form that packets carry, or None if the text is not an IP address."""
    try:
        # Through its bytes, to shed an IPv6 zone, which may be any text.
        address = ipaddress.ip_address(ipaddress.ip_address(text).packed)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def bound_to(bind_address: str) -> IP:
    """Return the address that a server with this --bind-address listens on."""
    return parse_ip(bind_address) or IPv4Address(0)


def dials_itself_on(bind_address: IP, *, has_ipv6_loopback: bool) -> IP:
    """Return the address of the server's loopback client. The server needs that client to become ready."""
    if not bind_address.is_unspecified:
        return bind_address
    # Go opens one socket for both families, so 0.0.0.0 is no different from ::.
    return LOOPBACK_V6 if has_ipv6_loopback else LOOPBACK_V4


def has_ipv6_loopback() -> bool:
    with suppress(FileNotFoundError):
        return LOOPBACK_V6.packed.hex() in (_NET / "if_inet6").read_text()
    return False


def is_listening(bind_address: IP, port: int) -> bool:
    """Return whether a server listens on this address and port. A proxy on another address does not count."""
    for table in _TABLES:
        for local, _, state in _rows(table):
            if state != _LISTEN:
                break  # listeners come first, and a busy server has thousands of other sockets
            if _port(local) == port and ((host := _host(local)) == bind_address or host.is_unspecified):
                return True
    return False


def has_connection(port: int, client_port: int) -> bool:
    """Return whether the server on this port holds the other end of a client's connection."""
    rows = (row for table in _TABLES for row in _rows(table))
    return any((_port(local), _port(remote)) == (port, client_port) for local, remote, _ in rows)


def clients_of(port: int) -> list[IP]:
    """Return the addresses of the current and recent clients of the server on this port."""
    rows = (row for table in _TABLES for row in _rows(table))
    hosts = (_host(remote) for local, remote, state in rows if _port(local) == port and state != _LISTEN)
    return list(dict.fromkeys(parse_ip(str(host)) or host for host in hosts))


def _rows(table: Path) -> Iterator[list[str]]:
    with suppress(FileNotFoundError), table.open() as lines:  # there is no tcp6 where IPv6 is off
        next(lines)
        for line in lines:
            yield line.split()[1:4]


def _port(endpoint: str) -> int:
    return int(endpoint.partition(":")[2], 16)


def _host(endpoint: str) -> IP:
    digits = endpoint.partition(":")[0]
    words = (int(digits[start : start + 8], 16) for start in range(0, len(digits), 8))
    return ipaddress.ip_address(b"".join(word.to_bytes(4, sys.byteorder) for word in words))

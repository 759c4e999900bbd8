"""TCP connections that bypass steering and the gate, and so reach one particular server."""

import socket
from contextlib import suppress

from lastgood.common.address import DIRECT_MARK, Address


def connect(address: Address, timeout: float, *, direct: bool = True) -> socket.socket:
    """Return a connection to what listens there. Without `direct` it is steered and gated like a client's."""
    connection = socket.socket(socket.AF_INET6 if ":" in address.host else socket.AF_INET)
    try:
        if direct:
            # A process that may not mark packets cannot have set up steering or a gate either.
            with suppress(PermissionError):
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_MARK, DIRECT_MARK)
        connection.settimeout(timeout)
        connection.connect(address)
    except OSError:
        connection.close()
        raise
    return connection


def is_open(address: Address) -> bool:
    """Return whether something listens there."""
    try:
        connect(address, timeout=1).close()
    except OSError:
        return False
    return True

"""Reserves a port of the node for a pod on the host network, which takes seconds to start."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def reserved_port() -> Iterator[int]:
    """Yield a free TCP port, which the kernel gives to no other connection or listener meanwhile.

    The socket that holds it never listens. Linux then lets a server that sets SO_REUSEADDR listen there,
    as every Go program does.
    """
    both_families = socket.has_dualstack_ipv6()
    with socket.socket(socket.AF_INET6 if both_families else socket.AF_INET) as holder:
        if both_families:
            holder.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, False)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        holder.bind(("", 0))
        yield holder.getsockname()[1]

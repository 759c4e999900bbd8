"""The address of a server, and connections to it that bypass steering and the gate."""

import socket
from contextlib import suppress
from typing import NamedTuple

# Steering and the gate let packets whose mark has these bits pass. They avoid the bits of kube-proxy
# (0xc000), Cilium (0x0f00) and Calico (0xffff0000), which may be set on the same packet.
DIRECT_MARK = 0x6C


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def connect(self, timeout: float, *, direct: bool = True) -> socket.socket:
        """Return a socket that is connected to this address.

        A direct connection bypasses steering and the gate. Any other is treated like a client's.
        """
        connection = socket.socket(socket.AF_INET6 if ":" in self.host else socket.AF_INET)
        try:
            if direct:
                # A process that may not mark packets cannot have set up steering or a gate either.
                with suppress(PermissionError):
                    connection.setsockopt(socket.SOL_SOCKET, socket.SO_MARK, DIRECT_MARK)
            connection.settimeout(timeout)
            connection.connect(self)
        except OSError:
            connection.close()
            raise
        return connection

    def is_open(self) -> bool:
        """Return whether something listens at this address."""
        try:
            self.connect(timeout=1).close()
        except OSError:
            return False
        return True

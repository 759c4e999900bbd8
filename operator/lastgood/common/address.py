"""Where a server listens."""

from typing import NamedTuple

# Steering and the gate let packets whose mark has these bits pass. They avoid the bits of kube-proxy
# (0xc000), Cilium (0x0f00) and Calico (0xffff0000), which may be set on the same packet.
DIRECT_MARK = 0x6C


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

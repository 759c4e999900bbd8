"""Other programs' packet rules, for a kind node or a network namespace.

The firewalls are real. Cilium and Calico are modelled by the rule of each that marks lastgood's packets.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from testbed.node import Node

KUBELET_PORT = 10250

# Cilium's installHostTrafficMarkRule marks all that the host sends. Calico's eBPF mode, in
# StaticBPFModeRawChains, marks all that arrives for a local address.
FOREIGN_MARKS = """
table inet marks {
    chain cilium { type filter hook output priority 0; meta mark set meta mark & 0xfffff0ff | 0xc00; }
    chain calico {
        type filter hook prerouting priority -300; fib daddr type local meta mark set meta mark | 0x1100000;
    }
}
"""


def default_deny(*ports: int) -> str:
    """Return an nftables firewall like ufw's: loopback, known connections, ICMP and these TCP ports pass."""
    allowed = "".join(f"tcp dport {port} accept; " for port in ports)
    return f"""
table inet firewall {{
    chain input {{
        type filter hook input priority 0; policy drop;
        iifname lo accept; ct state established,related accept;
        meta l4proto icmp accept; meta l4proto ipv6-icmp accept;
        {allowed}
    }}
}}
"""


@contextmanager
def hostile_network(node: Node) -> Iterator[None]:
    """Put a one-node cluster behind a default-deny firewall, with Cilium's and Calico's marks."""
    node.run("nft", "--file", "-", stdin=default_deny(node.port, KUBELET_PORT) + FOREIGN_MARKS)
    try:
        yield
    finally:
        node.run("nft", "--file", "-", stdin="delete table inet firewall\ndelete table inet marks\n")

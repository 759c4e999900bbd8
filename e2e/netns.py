"""A node, a pod on it and a machine outside, as network namespaces that end with the test.

The test's own thread lives on the node, so the code under test runs as it is, with the real nft.
"""

import ctypes
import os
import select
import socket
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from lastgood.common.address import Address
from lastgood.host import tcp

_CLONE_NEWNET = 0x40000000
_libc = ctypes.CDLL(None, use_errno=True)


class Family(NamedTuple):
    node: str
    virtual_ip: str
    outside: str
    gateway: str  # the node, as the pod sees it
    pod: str
    service: str
    prefix: int


V4 = Family("192.0.2.1", "192.0.2.100", "192.0.2.2", "10.244.0.1", "10.244.0.2", "10.96.0.1", 24)
V6 = Family("fd00:1::1", "fd00:1::100", "fd00:1::2", "fd00:2::1", "fd00:2::2", "fd00:96::1", 64)


def _call(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def run(*command: str, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def ip(*lines: str) -> None:
    run("ip", "-batch", "-", stdin="\n".join(lines))


class Network:
    """Until the stack closes, this thread and what it starts are on the node."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._listeners: dict[socket.socket, str] = {}
        home = self._current()
        stack.callback(lambda: _call(_libc.setns(home, _CLONE_NEWNET)))
        self._places = {place: self._new() for place in ("outside", "pod", "node")}
        self._join("outside", [(f.node, f.outside, f.prefix) for f in (V4, V6)])
        self._join("pod", [(f.gateway, f.pod, f.prefix) for f in (V4, V6)])
        for family in (V4, V6):
            ip(f"address add {family.virtual_ip} dev outside", f"route add default via {family.outside}")
        self.set("ipv4/ip_forward", 1)
        self.set("ipv6/conf/all/forwarding", 1)

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        _call(_libc.setns(self._places[place], _CLONE_NEWNET))
        try:
            yield
        finally:
            _call(_libc.setns(self._places["node"], _CLONE_NEWNET))

    def set(self, setting: str, value: int) -> None:
        Path("/proc/sys/net", setting).write_text(str(value))

    def listen(self, name: str, port: int, host: str = "::") -> socket.socket:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
        self._listeners[self._stack.enter_context(listener)] = name
        return listener

    def connect(self, place: str, host: str, port: int, *, direct: bool = False) -> "Connection":
        """Connect, and accept wherever that lands."""
        self.waiting()
        with self.at(place):
            client = self._stack.enter_context(tcp.connect(Address(host, port), 2, direct=direct))
        (listener,) = select.select(self._open(), [], [], 2)[0]
        return Connection(self._listeners[listener], client, self._stack.enter_context(listener.accept()[0]))

    def who_answers(self, place: str, host: str, port: int, *, direct: bool = False) -> str:
        try:
            return self.connect(place, host, port, direct=direct).name
        except ConnectionRefusedError:
            return "refused"
        except TimeoutError:
            return "dropped"

    def knock(self, place: str, host: str, port: int) -> None:
        """Send one attempt to connect, and do not wait for what becomes of it."""
        with self.at(place), suppress(OSError):
            tcp.connect(Address(host, port), 0.01, direct=False).close()

    def waiting(self) -> list[str]:
        """Where connections have landed that nobody accepted. They are closed."""
        names = []
        while ready := select.select(self._open(), [], [], 0)[0]:
            ready[0].accept()[0].close()
            names.append(self._listeners[ready[0]])
        return names

    def tables(self) -> list[str]:
        return [line.split()[-1] for line in run("nft", "list", "tables").splitlines()]

    def _open(self) -> list[socket.socket]:
        return [listener for listener in self._listeners if listener.fileno() >= 0]

    def _current(self) -> int:
        descriptor = os.open("/proc/thread-self/ns/net", os.O_RDONLY)
        self._stack.callback(os.close, descriptor)
        return descriptor

    def _new(self) -> int:
        _call(_libc.unshare(_CLONE_NEWNET))
        self.set("ipv6/conf/default/accept_dad", 0)  # or addresses are unusable for a second
        ip("link set lo up")
        return self._current()

    def _join(self, place: str, links: list[tuple[str, str, int]]) -> None:
        there = f"/proc/{os.getpid()}/fd/{self._places[place]}"
        ip(f"link add name {place} up type veth peer name eth0 netns {there}")
        with self.at(place):
            ip("link set eth0 up")
            for node, other, prefix in links:
                ip(f"address add {other}/{prefix} dev eth0", f"route add default via {node}")
        ip(*(f"address add {node}/{prefix} dev {place}" for node, _, prefix in links))


class Connection(NamedTuple):
    name: str
    client: socket.socket
    server: socket.socket

    def works(self) -> bool:
        self.server.settimeout(2)
        self.client.sendall(b"?")
        self.server.sendall(self.server.recv(1))
        return self.client.recv(1) == b"?"

    def reversed(self) -> "Connection":
        """Return the connection with its two ends swapped."""
        return Connection(self.name, self.server, self.client)

    def carries(self, size: int) -> bool:
        """Return whether this many bytes reach the server intact."""
        sent = os.urandom(size)
        self.server.settimeout(10)
        with ThreadPoolExecutor(1) as thread, self.server.makefile("rb") as received:
            thread.submit(self.client.sendall, sent)
            return received.read(size) == sent

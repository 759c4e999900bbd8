"""Refuse new connections to a server that is still starting.

kube-apiserver answers for a second or so before its RBAC caches and its CRDs have loaded, with false
403s and partial discovery. Clients retry a refused connection, but believe an answer. So the gate
shuts when the server exits, well before its successor listens, and opens when that one is ready.

A stuck gate is an outage, so it fails open. The kernel expires it unless the same loop that asks the
server renews it; it opens for a server that stays unready; and loopback is never gated. A server that
has been ready once is not gated again, and a new agent gates none that is past its start. An agent
that wakes from a hang looks again before it shuts the gate. While the gate is open there is no table.
"""

import logging
import os
import select
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import NamedTuple

from lastgood.host import ipvs, nft, sockets
from lastgood.host.sockets import IP, LOOPBACK_V6

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 60
TIMEOUT_SECONDS = 8
LOOK_SECONDS = 0.1
REST_SECONDS = 1
RETRY_SECONDS = 10
PRIORITY = -10

SHUT = "shut"
TABLE = nft.Table("lastgood_gate", {SHUT: "refuse"}, TIMEOUT_SECONDS)


class GatedServer(NamedTuple):
    """The real server: never a stand-in or a pre-flight."""

    pid: int | None  # None while no process runs; the rest then comes from the live manifest
    port: int
    bind_address: str = "0.0.0.0"

    @property
    def bind(self) -> IP:
        return sockets.bound_to(self.bind_address)

    def is_listening(self) -> bool:
        return sockets.is_listening(self.bind, self.port)


class GateDecision(NamedTuple):
    shut: bool
    reason: str


def decide(age_seconds: float | None, *, ready: bool) -> GateDecision:
    """Return whether to shut the gate. `age_seconds` is the server's age, or None if it is not listening."""
    if age_seconds is None:
        return GateDecision(True, "the server is down")
    if ready:
        return GateDecision(False, "the server is ready")
    if age_seconds >= PATIENCE_SECONDS:
        return GateDecision(
            False, f"the server is unready after {PATIENCE_SECONDS} s, and an admin may need it"
        )
    return GateDecision(True, "the server is starting")


def chains(watched: GatedServer, balanced: Iterable[IP] = ()) -> list[nft.Chain]:
    """Return the gate's rules.

    Steered connections pass, because at this priority they have the stand-in's port. So do connections to the
    `balanced` addresses, which IPVS is about to forward, perhaps to a healthy peer.
    """
    rules = [[nft.to_host(address), nft.RETURN] for address in balanced]
    rules.append([nft.to_network(IPv4Address("127.0.0.0"), 8), nft.RETURN])
    rules.append([nft.to_host(LOOPBACK_V6), nft.RETURN])
    refusal = [nft.to_port(watched.port), {"reject": {"type": "tcp reset"}}]
    if not watched.bind.is_unspecified:
        # The server dials itself there, and the same port on another address is someone else's.
        rules.append([*nft.to_itself(watched.bind), nft.RETURN])
        refusal.insert(0, nft.to_host(watched.bind))
    return [
        nft.Chain("input", nft.new_clients(SHUT), nft.Hook("filter", "input", PRIORITY)),
        nft.Chain("refuse", [*rules, refusal]),
    ]


def await_open() -> None:
    """Wait until the gate has opened, or for as long as its rules take to expire."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    # An open gate has no table, whichever release keeps it.
    with suppress(nft.NftFailed):
        while TABLE.read() and time.monotonic() < deadline:
            time.sleep(LOOK_SECONDS)


class Gate:
    """Shuts the gate while the real server is down or starting, and opens it once the server is ready.

    `server` returns the real server, or None if the node has none. `is_ready` probes it on a direct
    connection, and must return well within TIMEOUT_SECONDS.
    """

    def __init__(
        self,
        server: Callable[[], GatedServer | None],
        is_ready: Callable[[], bool],
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self._wall_clock = wall_clock
        self._server = server
        self._is_ready = is_ready
        self._shut_for: GatedServer | None = None  # the server whose rules are installed
        self._renewed = 0.0
        self._listening: tuple[GatedServer, float] | None = None  # the server, and since when it listens
        self._reason = ""

    def run(self, stop: threading.Event) -> None:
        """Operate the gate until `stop` is set, and then leave it open."""
        self.remove()  # a killed agent may have left the table behind
        try:
            while not stop.is_set():
                try:
                    self._step(stop)
                except Exception as error:  # fail open on any error, so that clients are not locked out
                    log.warning("the gate does not work: %s", error)
                    self._open("it does not work")
                    stop.wait(RETRY_SECONDS)
        finally:
            self._open("the agent is stopping")

    @staticmethod
    def remove() -> None:
        """Delete the gate's table if there is one. A failure is only logged."""
        TABLE.remove()

    def _step(self, stop: threading.Event) -> None:
        began = time.monotonic()
        watched = self._server()
        if watched is None:
            self._open("this node has no server")
            stop.wait(REST_SECONDS)
            return
        seconds = self._age_seconds(watched)
        verdict = decide(seconds, ready=seconds is not None and self._is_ready())
        if verdict.shut:
            # After a hang the rules have expired, and what was seen before it may no longer be so.
            if time.monotonic() - began < TABLE.timeout_seconds:
                self._shut(watched, verdict.reason)
            stop.wait(LOOK_SECONDS)
            return
        self._open(verdict.reason)
        _wait_for_exit(watched, stop)
        self._listening = None
        # If the exit was noticed late, a successor has the port and may be ready. The next step asks it.
        if not stop.is_set() and not watched.is_listening():
            self._shut(watched, decide(None, ready=False).reason)

    def _age_seconds(self, watched: GatedServer) -> float | None:
        if not watched.is_listening():
            self._listening = None
            return None
        if self._listening is None or self._listening[0] != watched:
            self._listening = (watched, time.monotonic())
        return max(time.monotonic() - self._listening[1], _process_age(watched.pid))

    def _shut(self, watched: GatedServer, reason: str) -> None:
        now = self._wall_clock()
        if watched != self._shut_for or nft.is_due(self._renewed, now):
            # Reinstall it all: a firewall's reload may have flushed the table, and IPVS may have changed.
            TABLE.install(chains(watched, ipvs.services(watched.port)), [SHUT], now)
            self._shut_for, self._renewed = watched, now
        self._log_change("shut", reason)

    def _open(self, reason: str) -> None:
        if self._shut_for is not None:
            self.remove()
            self._shut_for = None
        self._log_change("open", reason)

    def _log_change(self, state: str, reason: str) -> None:
        if reason != self._reason:
            log.info("the gate is %s: %s", state, reason)
            self._reason = reason


def _process_age(pid: int | None) -> float:
    """Return the seconds since a process started, or 0 if there is none."""
    if pid is None:
        return 0
    try:
        ticks = int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[19])
    except OSError:
        return 0
    return time.clock_gettime(time.CLOCK_BOOTTIME) - ticks / os.sysconf("SC_CLK_TCK")


def _wait_for_exit(watched: GatedServer, stop: threading.Event) -> None:
    """Sleep until the server exits or closes its port, or `stop` is set."""
    exits = select.poll()
    pause = LOOK_SECONDS  # without a pidfd, only the port tells
    with ExitStack() as stack:
        if watched.pid is not None:
            try:
                pidfd = os.pidfd_open(watched.pid)
            except ProcessLookupError:
                return
            except OSError as error:  # before Linux 5.3
                log.debug("no pidfd: %s", error)
            else:
                stack.callback(os.close, pidfd)
                exits.register(pidfd, select.POLLIN)
                pause = REST_SECONDS
        while not exits.poll(pause * 1000) and not stop.is_set() and watched.is_listening():
            pass

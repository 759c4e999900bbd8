"""Sends new connections to the stand-in while the real server is replaced and the stand-in is healthy.

The monitor starts and ends steering. The agent adopts it, and renews the same switches by the same decision,
so that steering survives if either hangs or dies. They share nothing but the kernel's table. Only `start`
creates the switches, and ending deletes one, so a late renewal fails and cannot turn steering back on.
"""

import logging
import socket
import threading
import time
from collections.abc import Callable

from lastgood.common.address import Address
from lastgood.host import ipvs, nft, sockets
from lastgood.host.sockets import IP
from lastgood.node.handover import gate, steering_rules
from lastgood.node.handover.server_observer import ServerObserver, Servers, real_is_listening
from lastgood.node.handover.steering import Incidents
from lastgood.node.handover.steering_decision import DROPPED, Drops, SteeringDecision, decide
from lastgood.node.handover.steering_rules import DIVERTED, ON, TABLE, VACANT, Route, SteeringFailed, checked

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.1
READ_SECONDS = 1
PROOF_SECONDS = 2
_KNOWN_CLIENTS = 100  # each costs two rules, and a sample is enough to notice a firewall


class NftSteering:
    """`Steering` by nftables. Its state is in the kernel, so any process can stop or remove it."""

    def __init__(self, wall_clock: Callable[[], float] = time.time) -> None:
        self._wall_clock = wall_clock
        self._incidents = Incidents()
        self._renewer: _Renewer | None = None

    def start(self, route: Route, servers: Servers) -> None:
        self.release()
        shared = _shared_here(route)
        try:
            if self._incidents.ended or ((table := TABLE.read()) and steering_rules.is_given_up(table)):
                self._incidents = self._incidents._replace(lost=self._incidents.lost or DROPPED, ended=True)
                raise SteeringFailed(DROPPED)
            rules = steering_rules.chains(
                route, shared, _other_services_addresses(route), _known_clients(route)
            )
            TABLE.install(rules, _switches(route, shared), self._wall_clock())
            # A socket load balancer picks a server before any rule sees a packet, and may pick another.
            services = route.services if route.sole_endpoint else []
            for address in (Address(route.stand_in.host, route.port), *services):
                _verify_steered(address, route.stand_in, shared)
        except (nft.NftFailed, SteeringFailed) as error:
            TABLE.remove()
            raise SteeringFailed(str(error)) from error
        self._renewer = _Renewer(route, servers, rules, self._wall_clock, self._incidents)

    def adopt(self, route: Route, servers: Servers) -> None:
        if not (self._renewer and self._renewer.route == route):
            self.release()
            self._renewer = _Renewer(route, servers, None, self._wall_clock, self._incidents)

    def release(self) -> None:
        if self._renewer:
            self._renewer.end()
            self._incidents, self._renewer = self._renewer.incidents, None

    def is_active(self) -> bool:
        try:
            table = TABLE.read()
        except nft.NftFailed:
            return False
        return table is not None and table.is_on(ON, self._wall_clock())

    def incidents(self) -> Incidents:
        return self._renewer.incidents if self._renewer else self._incidents

    def divert(self, seconds: float) -> None:
        gate.await_open()
        self._switch_diversion([DIVERTED], seconds)

    def end_diversion(self) -> None:
        self._switch_diversion([], 0)

    def _switch_diversion(self, on: list[str], seconds: float) -> None:
        try:
            steering_rules.diversion(seconds).renew(on, self._wall_clock())
        except nft.NftFailed as error:
            raise SteeringFailed(f"steering could not be switched: {error}") from error

    def stop(self) -> None:
        if self._renewer:
            gate.await_open()  # the agent may learn that the server is ready a moment later than we did
        self.release()
        try:
            TABLE.end(ON, steering_rules.ending(given_up=False))
        except nft.NftFailed as error:
            if not isinstance(error, nft.Missing):
                log.warning("steering was left to expire: %s", error)

    def remove(self) -> None:
        self.release()
        TABLE.remove()

    def uncovered(self, route: Route) -> str:
        shared = " or ".join(str(Address(str(host), route.port)) for host in _shared_here(route))
        if not shared:
            return ""
        return (
            f"clients on this node that dial {shared} are steered only while no server listens there, "
            "because the server dials itself on that address"
        )


class _Renewer:
    """A thread that turns the switches on or off as `decide` says.

    Only the installing process has `rules`.
    """

    def __init__(
        self,
        route: Route,
        servers: Servers,
        rules: list[nft.Chain] | None,
        wall_clock: Callable[[], float],
        incidents: Incidents,
    ) -> None:
        self.route, self.incidents = route, incidents
        self._rules, self._wall_clock = rules, wall_clock
        self._shared = _shared_here(route)
        self._ended = threading.Event()
        self._observer = ServerObserver(route, servers, self._ended, ready=rules is not None)
        self._has_joined = rules is not None
        self._table: nft.Listing | None = None
        self._read_due = 0.0
        self._drops = Drops()
        self._decision = SteeringDecision(True)
        self._written: list[str] | None = None
        self._renewed = 0.0
        self._thread = threading.Thread(target=self._run, name="steering", daemon=True)
        self._thread.start()

    def end(self) -> None:
        self._ended.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._ended.wait(LOOK_SECONDS):
            try:
                self._step()
            except Exception as error:  # keep renewing after any error: the next step may work
                log.warning("steering was not renewed: %s", error)
                self._ended.wait(READ_SECONDS)

    def _step(self) -> None:
        has_heard = self._observer.has_heard
        if time.monotonic() >= self._read_due:
            self._read()
        if self._table and steering_rules.is_given_up(self._table):
            self._give_up()
            return
        seen = self._observer.look(dropping=self._drops.are_lasting)
        if not self._has_joined:
            # An adopting process lacks the stand-in's history, so it must not overrule the one that has it.
            is_on = self._table is not None and self._table.is_on(ON, self._wall_clock())
            if has_heard and (seen.has_been_ready or is_on):
                self._observer.assume_ready()
                self._has_joined = True
            return
        decision = decide(seen)
        if decision.give_up:
            TABLE.end(ON, steering_rules.ending(given_up=True))
            self._give_up()
            return
        self._note(decision)
        self._write(_switches(self.route, self._shared) if decision.steer else [])
        if decision.kill:
            log.warning("killing the stand-in, so that its clients reconnect: %s", decision.cause)
            self._observer.kill_stand_in()

    def _read(self) -> None:
        self._read_due = time.monotonic() + READ_SECONDS
        try:
            self._table = TABLE.read()
        except nft.NftFailed as error:  # renewal must go on
            log.warning("steering's counters were not read: %s", error)
            return
        if self._table:
            self._drops = self._drops.after(steering_rules.counts(self._table), time.monotonic())
        if self._drops.are_lasting:
            seconds = max(self.incidents.dropped_seconds, self._drops.last - self._drops.first)
            self.incidents = self.incidents._replace(dropped_seconds=seconds)

    def _give_up(self) -> None:
        log.warning("steering is given up: %s", DROPPED)
        # The other process may have been the first to decide.
        seconds = max(self.incidents.dropped_seconds, time.monotonic() - self._drops.first)
        self.incidents = Incidents(
            self.incidents.lost or DROPPED, seconds if self._drops.samples else 0, True
        )
        self._ended.set()

    def _note(self, decision: SteeringDecision) -> None:
        if decision.steer and not self._decision.steer:
            log.info("new connections go to the stand-in again")
        elif self._decision.steer and not decision.steer:
            log.warning("new connections no longer go to the stand-in: %s", decision.cause)
            self.incidents = self.incidents._replace(lost=self.incidents.lost or decision.cause)
        self._decision = decision

    def _write(self, switches: list[str]) -> None:
        now = self._wall_clock()
        if switches == self._written and not nft.is_due(self._renewed, now):
            return
        try:
            TABLE.renew(switches, now)
        except nft.Missing:
            # Reloading a host's firewall often flushes every table. If ours exists, steering was ended.
            if self._rules and not TABLE.read():
                TABLE.install(self._rules, switches, now)
        self._written, self._renewed = switches, now


def _shared_here(route: Route) -> list[IP]:
    return steering_rules.shared_addresses(route, has_ipv6_loopback=sockets.has_ipv6_loopback())


def _known_clients(route: Route) -> list[IP]:
    """Return a sample of connected clients, which the firewall evidently allows.

    The stand-in's port is read too, because clients are connected there if steering was started before.
    """
    clients = (client for port in (route.port, route.stand_in.port) for client in sockets.clients_of(port))
    return list(dict.fromkeys(clients))[:_KNOWN_CLIENTS]


def _other_services_addresses(route: Route) -> list[IP]:
    """Return the addresses at which IPVS uses the real port for another service.

    A virtual IP that has this server as a backend is not one of them.
    """
    node = checked(route.stand_in)
    services = ipvs.services(route.port).items()
    return [host for host, backends in services if host != node and (node, route.port) not in backends]


def _switches(route: Route, shared: list[IP]) -> list[str]:
    return [ON, VACANT] if shared and not real_is_listening(route) else [ON]


def _verify_steered(address: Address, stand_in: Address, shared: list[IP]) -> None:
    """Connect as a client would, and raise SteeringFailed unless the connection reaches the stand-in."""
    host = checked(address)
    # The rules let a connection from a shared address to itself pass, so this one comes from another.
    source = ("::1" if host.version == 6 else "127.0.0.2", 0) if host in shared else None
    try:
        with socket.create_connection((str(host), address.port), PROOF_SECONDS, source) as connection:
            deadline = time.monotonic() + PROOF_SECONDS
            # The kernel's list can skip a socket while others come and go.
            while not sockets.has_connection(stand_in.port, connection.getsockname()[1]):
                if time.monotonic() > deadline:
                    raise SteeringFailed(
                        f"a connection to {address} did not land on the stand-in at {stand_in}"
                    )
                time.sleep(LOOK_SECONDS)
    except OSError as error:
        raise SteeringFailed(
            f"a connection to {address} did not reach the stand-in at {stand_in}: {error}"
        ) from error

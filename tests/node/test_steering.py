"""What steering and the gate decide without a kernel. Their rules are tried in e2e/test_rules.py."""

import json
import socket

import pytest

from lastgood.node import gate, sockets, steering
from lastgood.node.address import Address
from lastgood.node.steering import Route, SteeringFailed


def route(*binds, stand_in=("192.0.2.1", 6444), service=("10.96.0.1", 443)):
    return Route(port=6443, stand_in=Address(*stand_in), services=[Address(*service)], bind_addresses=binds)


@pytest.mark.parametrize(
    ("binds", "ipv6_loopback", "shared"),
    [
        (["0.0.0.0", "::"], True, []),
        (["0.0.0.0", "::"], False, ["127.0.0.1"]),
        (["0.0.0.0", "192.0.2.1"], True, ["192.0.2.1"]),
        (["192.0.2.1", "::ffff:192.0.2.1"], False, ["192.0.2.1"]),
        (["0.0.0.0", "not an address"], True, []),
    ],
)
def test_the_server_shares_the_address_that_it_dials_unless_that_is_ipv6_loopback(
    binds, ipv6_loopback, shared
):
    found = steering.shared_addresses(route(*binds), has_ipv6_loopback=ipv6_loopback)
    assert [str(address) for address in found] == shared


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"stand_in": ("cp1.example", 6444)}, "'cp1.example:6444' is not an IP address and a port"),
        ({"stand_in": ("192.0.2.1", 70000)}, "is not an IP address and a port"),
        ({"service": ("@active", 443)}, "is not an IP address and a port"),
        ({"service": ("fd00::1", 443)}, "differ in IP family"),
    ],
)
def test_a_route_that_makes_no_rule_is_refused(bad, message):
    with pytest.raises(SteeringFailed, match=message):
        steering.chains(route("0.0.0.0", **bad), [])


@pytest.mark.parametrize("bind", ["fe80::1%marker", "marker"])
def test_no_text_of_a_bind_address_reaches_a_rule(bind):
    bound = route(bind)
    chains = steering.chains(bound, steering.shared_addresses(bound, has_ipv6_loopback=True))
    chains += gate.chains(gate.Watched(1, 6443, bind))
    assert "marker" not in json.dumps([chain.rules for chain in chains])


@pytest.mark.parametrize(
    ("seconds", "ready", "shut"),
    [(None, False, True), (0, False, True), (59, False, True), (60, False, False), (0, True, False)],
)
def test_the_gate_is_shut_until_the_server_is_ready_or_has_had_a_minute(seconds, ready, shut):
    assert gate.decide(seconds, ready=ready).shut is shut


def test_a_listener_is_found_by_its_own_address_and_a_connection_by_its_ports():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert sockets.is_listening(sockets.LOOPBACK_V4, port)
        assert not sockets.is_listening(sockets.parse_ip("192.0.2.1"), port)
        with socket.create_connection(("127.0.0.1", port)) as client:
            assert sockets.has_connection(port, client.getsockname()[1])
            assert not sockets.has_connection(port, port)
    assert not sockets.is_listening(sockets.LOOPBACK_V4, port)

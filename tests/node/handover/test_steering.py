"""What steering and the gate decide without a kernel. Their rules are tried in e2e/test_rules.py."""

import json
import socket
import threading
import time

import pytest

from lastgood.api.node import Step
from lastgood.common.address import Address
from lastgood.host import ipvs, nft, sockets
from lastgood.node.handover import gate, steering_rules
from lastgood.node.handover.server_observer import ServerObserver, Servers
from lastgood.node.handover.steering_decision import (
    DROPPED,
    UNREADY_SECONDS,
    Drops,
    Observation,
    SteeringDecision,
    decide,
)
from lastgood.node.handover.steering_rules import Counts, Route, SteeringFailed
from lastgood.node.wiring.trial import stand_in_for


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
    found = steering_rules.shared_addresses(route(*binds), has_ipv6_loopback=ipv6_loopback)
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
        steering_rules.chains(route("0.0.0.0", **bad), [])


@pytest.mark.parametrize("bind", ["fe80::1%marker", "marker"])
def test_no_text_of_a_bind_address_reaches_a_rule(bind):
    bound = route(bind)
    chains = steering_rules.chains(bound, steering_rules.shared_addresses(bound, has_ipv6_loopback=True))
    chains += gate.chains(gate.GatedServer(1, 6443, bind))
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
            assert sockets.clients_of(port) == [sockets.LOOPBACK_V4]
    assert not sockets.is_listening(sockets.LOOPBACK_V4, port)


@pytest.mark.parametrize(
    ("seen", "decision"),
    [
        ({}, SteeringDecision(True)),
        ({"listening": False}, SteeringDecision(False, "it stopped listening")),
        ({"has_been_ready": False}, SteeringDecision(False, "it restarted")),
        ({"unready_seconds": 1.4, "real_ready_seconds": 0.5}, SteeringDecision(True)),
        (
            {"unready_seconds": 1.5, "real_ready_seconds": 0.5},
            SteeringDecision(False, "it stopped answering"),
        ),
        ({"unready_seconds": 60, "real_ready_seconds": 4.9}, SteeringDecision(False, "it stopped answering")),
        (
            {"unready_seconds": 6, "real_ready_seconds": 5},
            SteeringDecision(False, "it stopped answering", kill=True),
        ),
        ({"dropping": True, "real_ready_seconds": 0}, SteeringDecision(False, DROPPED, give_up=True)),
    ],
)
def test_the_stand_in_gets_connections_while_it_is_fit_for_them(seen, decision):
    assert decide(Observation(**seen)) == decision


@pytest.mark.parametrize("trouble", [{"unready_seconds": 600}, {"dropping": True}])
def test_a_stand_in_that_may_answer_some_is_kept_while_the_real_server_is_unavailable(trouble):
    assert decide(Observation(real_ready_seconds=None, **trouble)) == SteeringDecision(True)


def test_a_stand_in_that_is_starting_again_is_not_killed():
    assert not decide(Observation(has_been_ready=False, unready_seconds=60, real_ready_seconds=60)).kill


@pytest.mark.parametrize(
    ("readings", "lasting"),
    [
        pytest.param([(9, 1, 0), (20, 2, 0), (30, 3, 0)], True, id="a known client among many that pass"),
        pytest.param([(0, 0, 1), (0, 0, 2), (0, 0, 3)], True, id="every client"),
        pytest.param([(1, 0, 1), (1, 0, 2), (1, 0, 3)], False, id="a stranger beside a client that passed"),
        pytest.param([(0, 0, 2), (0, 0, 2), (0, 0, 2)], False, id="a port scan"),
        pytest.param([(1, -1, 0), (2, 0, 0)] * 3, False, id="packets between the two counters"),
        pytest.param([(1, n // 12, 0) for n in range(60)], False, id="a rate limit now and then"),
    ],
)
def test_only_lasting_drops_of_clients_that_the_firewall_should_allow_count(readings, lasting):
    drops, verdicts = Drops(), []
    for second, counts in enumerate(readings):
        drops = drops.after(Counts(*counts), second)
        verdicts.append(drops.are_lasting)
    assert any(verdicts) is lasting


@pytest.mark.parametrize(
    ("now", "due"), [(100, False), (101.9, False), (102, True), (99, True), (4000, True)]
)
def test_a_renewal_is_due_after_two_seconds_or_a_step_of_the_clock(now, due):
    assert nft.is_due(100, now) is due


def test_ipvs_services_are_read_in_the_kernels_format(tmp_path, monkeypatch):
    monkeypatch.setattr(ipvs, "TABLE", tmp_path / "ip_vs")
    assert ipvs.services(6443) == {}
    ipvs.TABLE.write_text(
        "IP Virtual Server version 1.2.1 (size=4096)\n"
        "Prot LocalAddress:Port Scheduler Flags\n"
        "  -> RemoteAddress:Port Forward Weight ActiveConn InActConn\n"
        "TCP  0A600007:192B rr persistent 10800 FFFFFFFF\n"
        "  -> 0AF40002:20FB      Masq    1      0          0\n"
        "TCP  0A600001:01BB rr\n"
        "  -> C0000201:192B      Masq    1      3          0\n"
        "UDP  0A600008:192B rr\n"
        "FWM  00000001 wrr\n"
        "  -> C0000201:192B      Masq    1      0          0\n"
        "TCP  [fd00:0096:0000:0000:0000:0000:0000:0007]:192B rr\n"
    )
    assert ipvs.services(6443) == {
        sockets.parse_ip("10.96.0.7"): {(sockets.parse_ip("10.244.0.2"), 8443)},
        sockets.parse_ip("fd00:96::7"): set(),
    }


@pytest.mark.parametrize("step", [Step.STAND_IN, Step.SWAP, Step.JUDGE, Step.FALL_BACK, Step.CLEAN_UP])
def test_the_service_has_to_lead_to_the_stand_in_only_before_the_swap(node, step):
    node.ask({"args": {"v": 2}})
    trial = node.journal.read().trial.changed(step=step, sole_endpoint=True)
    assert stand_in_for(node.context, node.network).route(trial).sole_endpoint is (step is Step.STAND_IN)


def test_time_that_the_watcher_itself_missed_is_not_held_against_the_stand_in():
    ended = threading.Event()
    silent = Servers(lambda: True, lambda: False, lambda: 1, lambda: None)
    with socket.create_server(("127.0.0.1", 0)) as stand_in:
        watch = ServerObserver(route("127.0.0.1", stand_in=stand_in.getsockname()), silent, ended, ready=True)
        time.sleep(UNREADY_SECONDS)
        seen = watch.look(dropping=False)
        ended.set()
    assert seen.listening
    assert 0 < seen.unready_seconds < UNREADY_SECONDS

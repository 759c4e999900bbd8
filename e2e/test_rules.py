"""Steering and the gate on the real kernel. These need root, nft and ip, but no cluster."""

import asyncio
import http.client
import os
import shutil
import signal
import ssl
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from e2e.netns import V4, V6, Network, ip, run
from lastgood.common.address import Address
from lastgood.controllers.agent.trial_resources import TrialResources
from lastgood.host import ipvs, nft, tcp
from lastgood.kube.client import connect
from lastgood.node.handover import gate, steering_decision, steering_rules
from lastgood.node.handover.gate import Gate, GatedServer
from lastgood.node.handover.nft_steering import NftSteering
from lastgood.node.handover.server_observer import Servers
from lastgood.node.handover.steering import Incidents
from lastgood.node.handover.steering_rules import Route, SteeringFailed
from testbed.neighbours import FOREIGN_MARKS, default_deny
from tests.support.cluster import Cluster
from tests.support.waiting import eventually, throughout

pytestmark = [
    pytest.mark.core,
    pytest.mark.skipif(os.geteuid() != 0, reason="needs root: sudo unshare -n pytest e2e/test_rules.py"),
]
both_families = pytest.mark.parametrize("family", [V4, V6], ids=["IPv4", "IPv6"])

PORT, SPARE = 6443, 6444
HEALTHY = Servers(lambda: True, lambda: True, lambda: 1, lambda: None)


@pytest.fixture
def net():
    with ExitStack() as stack:
        yield Network(stack)


@pytest.fixture
def steer(net):
    steer = NftSteering()
    yield steer
    steer.remove()


@pytest.fixture
def real(net):
    """The real server, with a stand-in beside it."""
    net.listen("stand-in", SPARE)
    return net.listen("real", PORT)


def route(family=V4, bind="0.0.0.0", **changes):
    fields = {"stand_in": Address(family.node, SPARE), "services": [Address(family.service, 443)]}
    return Route(port=PORT, bind_addresses=[bind], **fields | changes)


def proxy_the_service(family, priority=-100, backend=None):
    """Translate the Service to the real server, as kube-proxy does."""
    kind = "ip6" if family is V6 else "ip"
    rule = f"{kind} daddr {family.service} tcp dport 443 dnat to {backend or Address(family.node, PORT)}"
    chains = (
        f"chain {hook} {{ type nat hook {hook} priority {priority}; {rule}; }}\n"
        for hook in ("prerouting", "output")
    )
    run("nft", "-f", "-", stdin=f"table {kind} proxy {{\n{''.join(chains)}}}")


def answers(net, family):
    """Who answers, on every way to the server."""
    ways = [(place, host, PORT) for place in ("outside", "pod", "node") for host in family[:2]]
    ways += [(place, family.service, 443) for place in ("pod", "node")]
    return {net.who_answers(*way) for way in ways}


@both_families
def test_every_way_to_the_server_is_steered_and_comes_back(net, real, steer, family):
    proxy_the_service(family)
    assert answers(net, family) == {"real"}
    steer.start(route(family), HEALTHY)
    assert answers(net, family) == {"stand-in"}
    assert net.who_answers("node", "127.0.0.1", PORT) == "stand-in"
    assert steer.uncovered(route(family)) == ""
    steer.stop()
    assert answers(net, family) == {"real"}
    steer.remove()
    assert net.tables() == ["proxy"]


@both_families
def test_a_diversion_leads_to_this_nodes_server_and_moves_no_connection(net, real, steer, family):
    with net.at("outside"):
        net.listen("peer", PORT)
    proxy_the_service(family, backend=Address(family.outside, PORT))
    steer.start(route(family), HEALTHY)
    before = net.connect("pod", family.service, 443)
    steer.divert(60)
    throughout(lambda: answers(net, family) == {"real"}, "renewals leave it alone", nft.RENEW_SECONDS + 0.5)
    during = net.connect("pod", family.service, 443)
    assert (before.works(), steer.is_active()) == (True, True)
    steer.end_diversion()
    assert (answers(net, family), during.works()) == ({"stand-in"}, True)


def test_a_diversion_ends_by_itself_when_no_process_is_left(net, real, steer):
    steer.start(route(), HEALTHY)
    steer.divert(1)
    steer.release()
    assert net.who_answers("outside", V4.node, PORT) == "real"
    eventually(lambda: net.who_answers("outside", V4.node, PORT) == "stand-in")


def test_steering_comes_before_iptables(net, real, steer):
    for chain in ("PREROUTING", "OUTPUT"):
        run(*f"iptables -t nat -A {chain} -p tcp -d {V4.service} -j DNAT --to {V4.node}:{PORT}".split())
    assert answers(net, V4) == {"real"}
    steer.start(route(), HEALTHY)
    assert answers(net, V4) == {"stand-in"}


@pytest.mark.parametrize(("family", "other"), [(V4, V6), (V6, V4)])
def test_a_dual_stack_node_is_steered_in_its_other_family_too(net, real, steer, family, other):
    steer.start(route(family), HEALTHY)
    assert net.who_answers("outside", other.node, PORT) == "stand-in"


@both_families
def test_direct_connections_other_ports_and_other_servers_are_left_alone(net, real, steer, family):
    net.listen("kubelet", 10250)
    with net.at("outside"):
        net.listen("peer", PORT)
    steer.start(route(family), HEALTHY)
    assert net.who_answers("node", family.node, PORT, direct=True) == "real"
    assert net.who_answers("node", "::1", PORT) == "real"
    assert net.who_answers("outside", family.node, 10250) == "kubelet"
    assert {net.who_answers(place, family.outside, PORT) for place in ("pod", "node")} == {"peer"}


def test_connections_stay_where_they_are_through_a_start_a_second_start_and_a_stop(net, real, steer):
    before = net.connect("outside", V4.node, PORT)
    steer.start(route(), HEALTHY)
    during = net.connect("outside", V4.node, PORT)
    for step in (lambda: steer.start(route(), HEALTHY), steer.stop):
        step()
        assert before.works()
        assert during.works()
    assert (before.name, during.name) == ("real", "stand-in")


@both_families
def test_the_address_that_the_server_dials_is_steered_only_while_it_is_down(net, steer, family):
    net.listen("stand-in", SPARE, family.node)
    net.listen("load balancer", PORT, family.virtual_ip)
    old = net.listen("old", PORT, family.node)
    bound = route(family, bind=family.node)
    steer.start(bound, HEALTHY)
    assert str(Address(family.node, PORT)) in steer.uncovered(bound)
    assert net.who_answers("outside", family.node, PORT) == "stand-in"
    assert net.who_answers("outside", family.virtual_ip, PORT) == "load balancer"
    assert net.who_answers("node", family.node, PORT) == "old"
    old.close()
    eventually(lambda: net.who_answers("node", family.node, PORT) == "stand-in")
    net.listen("new", PORT, family.node)
    eventually(lambda: net.who_answers("node", family.node, PORT) == "new")


def test_a_stand_in_that_does_not_listen_is_named_and_nothing_is_left(net, steer):
    net.listen("real", PORT)
    with pytest.raises(SteeringFailed, match=f"did not reach the stand-in at {V4.node}:{SPARE}"):
        steer.start(route(), HEALTHY)
    assert net.tables() == []


def test_a_proxy_that_comes_first_is_found_out(net, real, steer):
    proxy_the_service(V4, priority=steering_rules.PRIORITY - 1)
    with pytest.raises(SteeringFailed, match=f"{V4.service}:443 did not land on the stand-in"):
        steer.start(route(sole_endpoint=True), HEALTHY)
    assert net.tables() == ["proxy"]


def test_a_service_that_leads_to_another_server_does_not_stop_steering(net, real, steer):
    """As a socket load balancer does, this picks a peer before steering sees the connection."""
    with net.at("outside"):
        net.listen("peer", PORT)
    proxy_the_service(V4, priority=steering_rules.PRIORITY - 1, backend=Address(V4.outside, PORT))
    steer.start(route(), HEALTHY)
    assert net.who_answers("node", V4.service, 443) == "peer"
    assert net.who_answers("outside", V4.node, PORT) == "stand-in"


def test_a_missing_nft_is_named(net, real, steer, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SteeringFailed, match="nft could not be run"):
        steer.start(route(), HEALTHY)


def test_stopping_and_removing_what_is_not_there_is_quiet(net, steer, caplog):
    steer.stop()
    steer.remove()
    Gate.remove()
    assert (net.tables(), caplog.text) == ([], "")


def test_steering_comes_back_after_a_firewall_reload(net, real, steer):
    steer.start(route(), HEALTHY)
    run("nft", "flush", "ruleset")
    eventually(lambda: net.who_answers("outside", V4.node, PORT) == "stand-in")


HOLDER = """
import sys, threading
from lastgood.node.handover import gate, nft_steering, server_observer, steering_rules
steering_rules.TABLE.timeout_seconds = gate.TABLE.timeout_seconds = int(sys.argv[2])
servers = server_observer.Servers(lambda: True, lambda: True, lambda: 1, lambda: None)
nft_steering.NftSteering().start(steering_rules.Route.model_validate_json(sys.argv[1]), servers)
gate.Gate(lambda: gate.GatedServer(None, 7443), lambda: False).run(threading.Event())
"""


SHORT_TIMEOUT = 6


@contextmanager
def holder(net):
    """Another process, which steers and keeps a gate shut."""
    command = [sys.executable, "-c", HOLDER, route().model_dump_json(), str(SHORT_TIMEOUT)]
    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: len(net.tables()) == 2)
            yield process
        finally:
            process.kill()


def test_the_rules_last_as_long_as_their_process_and_the_kernel_ends_them_after_it(net, real):
    net.listen("gated", 7443)

    def state():
        return [net.who_answers("outside", V4.node, port) for port in (PORT, 7443)]

    with holder(net):
        throughout(lambda: state() == ["stand-in", "refused"], "renewed", SHORT_TIMEOUT + 1)
    assert state() == ["stand-in", "refused"]  # a successor has time to take over
    eventually(lambda: state() == ["real", "gated"], seconds=2 * SHORT_TIMEOUT)


class Watch:
    """What the agent tells the gate, under a test's control."""

    def __init__(self, watched):
        self.watched, self.ready, self.questions = watched, False, 0
        self.probe_seconds, self.probes = 0, 0

    def server(self):
        self.questions += 1
        if isinstance(self.watched, Exception):
            raise self.watched
        return self.watched

    def is_ready(self):
        ready, seconds = self.ready, self.probe_seconds
        self.probes += 1
        time.sleep(seconds)
        return ready


@contextmanager
def gated(watched, wall_clock=time.time):
    watch, stop = Watch(watched), threading.Event()
    thread = threading.Thread(target=Gate(watch.server, watch.is_ready, wall_clock).run, args=(stop,))
    thread.start()
    try:
        yield watch
    finally:
        stop.set()
        thread.join()


def wait_for(net, answer):
    eventually(lambda: net.who_answers("outside", V4.node, PORT) == answer, answer)


@contextmanager
def opened(net, pid=None):
    """A gate that was shut for a starting server, and has opened now that the server is ready."""
    with gated(GatedServer(pid, PORT)) as watch:
        wait_for(net, "refused")
        watch.ready = True
        wait_for(net, "real")
        yield watch


@both_families
def test_the_gate_keeps_all_but_loopback_direct_and_steered_clients_out_until_ready(net, real, steer, family):
    proxy_the_service(family)
    with gated(GatedServer(None, PORT)) as watch:
        wait_for(net, "refused")
        assert answers(net, family) == {"refused"}
        assert {net.who_answers("node", host, PORT) for host in ("127.0.0.1", "::1")} == {"real"}
        assert net.who_answers("node", family.node, PORT, direct=True) == "real"
        steer.start(route(family), HEALTHY)
        assert answers(net, family) == {"stand-in"}
        steer.remove()
        watch.ready = True
        wait_for(net, "real")
        assert answers(net, family) == {"real"}
        assert net.tables() == ["proxy"]


def test_steering_does_not_hand_clients_back_to_a_shut_gate(net, real, steer):
    steer.start(route(), HEALTHY)
    with gated(GatedServer(None, PORT)) as watch, ThreadPoolExecutor(1) as thread:
        eventually(lambda: gate.TABLE.name in net.tables())
        stopping = thread.submit(steer.stop)
        throughout(lambda: net.who_answers("outside", V4.node, PORT) == "stand-in", "steered", 1)
        watch.ready = True
        stopping.result()
        assert net.who_answers("outside", V4.node, PORT) == "real"


def test_the_gate_rests_through_unreadiness_and_shuts_when_the_process_exits(net, real):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process, opened(net, process.pid) as watch:
        watch.ready, questions = False, watch.questions
        throughout(lambda: net.who_answers("outside", V4.node, PORT) == "real", "open", 1.5)
        assert watch.questions == questions
        process.kill()
        wait_for(net, "refused")
    assert net.tables() == []


def test_an_exit_that_is_noticed_late_does_not_shut_the_gate_on_a_ready_successor(net, real):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process, opened(net, process.pid) as watch:
        watch.watched, watch.probe_seconds, probes = GatedServer(None, PORT), 1, watch.probes
        process.kill()
        eventually(lambda: watch.probes > probes, "the successor is probed")
        throughout(lambda: net.who_answers("outside", V4.node, PORT) == "real", "open", 1.5)


def test_an_answer_from_before_a_hang_does_not_shut_the_gate_again(net, real, monkeypatch):
    monkeypatch.setattr(gate.TABLE, "timeout_seconds", 2)
    with gated(GatedServer(None, PORT)) as watch:
        wait_for(net, "refused")
        watch.probe_seconds, probes = 4, watch.probes
        eventually(lambda: watch.probes > probes + 1, "a probe hangs", 10)
        watch.ready, watch.probe_seconds, probes = True, 1, watch.probes
        eventually(lambda: watch.probes > probes, "the hang ends", 10)
        throughout(lambda: net.who_answers("outside", V4.node, PORT) == "real", "open", 1.5)


def test_the_gate_shuts_when_the_port_closes(net, real):
    with opened(net):
        real.close()
        eventually(lambda: net.tables() == [gate.TABLE.name])


def test_the_gate_opens_for_a_server_that_stays_unready(net, real, monkeypatch):
    with gated(GatedServer(None, PORT)):
        wait_for(net, "refused")
        monkeypatch.setattr(gate, "PATIENCE_SECONDS", 1)
        wait_for(net, "real")


@pytest.mark.parametrize("trouble", [None, PermissionError("/proc")])
def test_the_gate_opens_when_it_cannot_find_the_server(net, real, trouble):
    with gated(GatedServer(None, PORT)) as watch:
        wait_for(net, "refused")
        watch.watched = trouble
        eventually(lambda: net.tables() == [])


def is_ready():
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    try:
        with closing(http.client.HTTPConnection(V4.node)) as connection:
            connection.sock = context.wrap_socket(tcp.connect(Address(V4.node, PORT), 2))
            connection.request("GET", "/readyz")
            with connection.getresponse() as response:
                return response.status == 200
    except OSError:
        return False


@pytest.mark.parametrize(("bind", "ipv6_loopback"), [("0.0.0.0", True), ("0.0.0.0", False), (V4.node, True)])
def test_a_real_server_reaches_itself_through_steering_and_a_shut_gate(
    net, steer, tmp_path, bind, ipv6_loopback
):
    if not ipv6_loopback:
        ip("address delete ::1 dev lo")
    net.listen("stand-in", SPARE)
    steer.start(route(bind=bind), HEALTHY)
    net.waiting()
    with gated(GatedServer(None, PORT, bind)), Cluster(tmp_path) as cluster:
        server = cluster.server({"bind-address": bind}, host=V4.node, port=PORT, wait=False)
        server.wait_until(is_ready, "the server is ready")
        assert gate.TABLE.name in net.tables()
    assert net.waiting() == []


def load(rules):
    run("nft", "--file", "-", stdin=rules)


def is_steered(net):
    return net.who_answers("outside", V4.node, PORT) == "stand-in"


def deny_by_default(firewall):
    if firewall == "nftables":
        load(default_deny(PORT))
        return
    for program, icmp in ((f"iptables-{firewall}", "icmp"), (f"ip6tables-{firewall}", "ipv6-icmp")):
        for chain, loopback in (("INPUT", "-i lo"), ("OUTPUT", "-o lo")):
            known = "-m conntrack --ctstate ESTABLISHED,RELATED"
            for allowed in (loopback, known, f"-p {icmp}", f"-p tcp --dport {PORT}"):
                run(*f"{program} -w -A {chain} {allowed} -j ACCEPT".split())
            run(program, "-w", "-P", chain, "DROP")


@both_families
@pytest.mark.parametrize(
    "firewall", ["nftables", "nft", "legacy"], ids=["nftables", "iptables-nft", "legacy"]
)
def test_steering_passes_a_firewall_that_allows_only_the_real_port(net, real, steer, family, firewall):
    proxy_the_service(family)
    deny_by_default(firewall)
    steer.start(route(family, sole_endpoint=True), HEALTHY)
    assert answers(net, family) == {"stand-in"}
    kept = [net.connect(place, family.node, PORT) for place in ("outside", "pod", "node")]
    net.knock("outside", family.node, SPARE)
    assert net.waiting() == []
    steer.stop()
    assert answers(net, family) == {"real"}
    assert all(connection.carries(1_000_000) and connection.works() for connection in kept)


@both_families
@pytest.mark.parametrize("firewall", ["nft", "legacy"], ids=["iptables-nft", "legacy"])
def test_steering_passes_a_firewall_that_lets_only_the_real_port_reply(net, real, steer, family, firewall):
    proxy_the_service(family)
    program, icmp = ("ip6tables", "ipv6-icmp") if family is V6 else ("iptables", "icmp")
    for allowed in ("-o lo", f"-p {icmp}", f"-p tcp --sport {PORT} -m conntrack --ctstate ESTABLISHED"):
        run(*f"{program}-{firewall} -w -A OUTPUT {allowed} -j ACCEPT".split())
    run(f"{program}-{firewall}", "-w", "-P", "OUTPUT", "DROP")
    ways = [("outside", family.node, PORT), ("pod", family.service, 443), ("node", family.node, PORT)]
    assert {net.who_answers(*way) for way in ways} == {"real"}
    steer.start(route(family), HEALTHY)
    assert {net.who_answers(*way) for way in ways} == {"stand-in"}
    kept = [net.connect(*way) for way in ways]
    steer.stop()
    assert all(connection.reversed().carries(1_000_000) for connection in kept)


@both_families
def test_direct_connections_pass_steering_and_the_gate_under_foreign_marks(net, real, steer, family):
    load(FOREIGN_MARKS + default_deny(PORT))
    with gated(GatedServer(None, PORT)):
        wait_for(net, "refused")
        assert net.who_answers("node", family.node, PORT) == "refused"
        steer.start(route(family), HEALTHY)
        assert answers(net, family) == {"stand-in"}
        assert net.who_answers("node", family.node, PORT, direct=True) == "real"


def drop(condition):
    load(f"table inet strict {{ chain input {{ type filter hook input priority 0; {condition} drop; }}; }}")


def knock_until_given_up(net, steer):
    eventually(lambda: net.knock("outside", V4.node, PORT) or steer.incidents().ended, "steering is given up")


@pytest.mark.parametrize("known", [False, True], ids=["every client", "a known client among others"])
def test_steering_that_a_firewall_drops_is_given_up_for_good(net, real, steer, understudy, known):
    if known:
        net.connect("outside", V4.node, PORT)
    drop("iifname outside ct status dnat")
    steer.start(route(), HEALTHY)
    understudy.adopt(route(), HEALTHY)
    if known:
        assert net.who_answers("pod", V4.node, PORT) == "stand-in"
    knock_until_given_up(net, steer)
    assert steer.incidents().lost == steering_decision.DROPPED
    assert steer.incidents().dropped_seconds > 0
    assert not steer.is_active()
    throughout(lambda: net.who_answers("outside", V4.node, PORT) == "real", "over", nft.RENEW_SECONDS + 0.5)
    with pytest.raises(SteeringFailed, match="a firewall dropped"):
        NftSteering().start(route(), HEALTHY)


def test_a_second_start_knows_the_clients_that_have_moved_to_the_stand_in(net, real, steer):
    steer.start(route(), HEALTHY)
    assert is_steered(net)
    steer.start(route(), HEALTHY)
    assert net.who_answers("pod", V4.node, PORT) == "stand-in"
    drop("iifname outside ct status dnat")
    knock_until_given_up(net, steer)


def test_a_stranger_whom_the_firewall_is_meant_to_drop_does_not_end_steering(net, real, steer):
    drop("iifname outside tcp dport 6443")
    steer.start(route(), HEALTHY)
    assert net.who_answers("pod", V4.node, PORT) == "stand-in"
    throughout(lambda: net.knock("outside", V4.node, PORT) or steer.is_active(), "steered", 5)
    assert steer.incidents() == Incidents()


def test_a_service_on_the_stand_ins_port_of_a_pod_is_left_alone(net, real, steer):
    with net.at("pod"):
        net.listen("pod", SPARE)
    other = V4._replace(service="10.96.0.7")
    proxy_the_service(other, backend=Address(V4.pod, SPARE))
    steer.start(route(), HEALTHY)
    assert {net.who_answers(place, other.service, 443) for place in ("node", "outside")} == {"pod"}
    assert steering_rules.counts(steering_rules.TABLE.read()) == steering_rules.Counts()


def test_what_ipvs_serves_for_others_is_neither_steered_nor_gated(net, real, steer, tmp_path, monkeypatch):
    """IPVS is modelled by its table and a local address. What passes lands on the real port's listener."""
    ip("address add 10.96.0.7 dev lo")
    monkeypatch.setattr(ipvs, "TABLE", tmp_path / "ip_vs")
    ipvs.TABLE.write_text(
        "TCP 0A600007:192B rr\n -> 0AF40002:192B\nTCP C0000264:192B rr\n -> C0000201:192B\n"
    )
    hosts = ("10.96.0.7", V4.virtual_ip, V4.node)
    with gated(GatedServer(None, PORT)):
        wait_for(net, "refused")
        assert [net.who_answers("pod", host, PORT) for host in hosts] == ["real", "real", "refused"]
        steer.start(route(), HEALTHY)
        assert [net.who_answers("pod", host, PORT) for host in hosts] == ["real", "stand-in", "stand-in"]


class Probes:
    """What steering hears of the two servers, under a test's control."""

    def __init__(self):
        self.real_ready = self.ready = True
        self.pid, self.kills = 1, 0
        self.answering = threading.Event()
        self.answering.set()
        self.servers = Servers(lambda: self.real_ready, self._is_ready, lambda: self.pid, self._kill)

    def _is_ready(self):
        return self.answering.wait(3) and self.ready

    def _kill(self):
        self.kills += 1


@pytest.fixture
def probes():
    probes = Probes()
    yield probes
    probes.answering.set()


@pytest.fixture
def understudy(net):
    understudy = NftSteering()
    yield understudy
    understudy.release()


def test_a_stand_in_that_dies_gets_no_connection_until_it_is_ready_again(net, steer, probes):
    net.listen("real", PORT)
    stand_in = net.listen("stand-in", SPARE)
    steer.start(route(), probes.servers)
    probes.real_ready = False
    probes.answering.clear()  # so that only the closed port can tell
    stand_in.close()
    wait_for(net, "real")
    probes.ready = False
    probes.answering.set()
    net.listen("stand-in", SPARE)
    throughout(lambda: not is_steered(net), "it is starting", 1)
    assert not steer.is_active()
    probes.ready = True
    wait_for(net, "stand-in")
    assert steer.is_active()
    assert steer.incidents() == Incidents(lost="it stopped listening")


def test_a_restart_between_two_looks_shows_by_the_pid(net, real, steer, probes):
    steer.start(route(), probes.servers)
    throughout(lambda: is_steered(net), "steered", 0.5)
    probes.real_ready, probes.ready, probes.pid = False, False, 2
    wait_for(net, "real")
    assert steer.incidents().lost == "it restarted"


def test_a_hung_stand_in_is_left_and_killed_only_for_a_ready_server(net, real, steer, probes, monkeypatch):
    monkeypatch.setattr(steering_decision, "KILL_SECONDS", 1)
    probes.real_ready = False
    steer.start(route(), probes.servers)
    probes.answering.clear()
    throughout(lambda: is_steered(net), "the real server is unavailable", 3.5)
    assert (probes.kills, steer.incidents()) == (0, Incidents())
    probes.real_ready = True
    wait_for(net, "real")
    eventually(lambda: probes.kills)
    real.close()
    wait_for(net, "stand-in")
    assert steer.incidents() == Incidents(lost="it stopped answering")


def test_an_understudy_steers_on_while_the_monitor_hangs_and_watches_too(net, real, understudy, probes):
    net.listen("gated", 7443)
    with holder(net) as monitor:
        for _ in range(2):
            understudy.adopt(route(), probes.servers)
        monitor.send_signal(signal.SIGSTOP)
        eventually(lambda: not is_steered(net) or net.who_answers("outside", V4.node, 7443) == "gated")
        throughout(lambda: is_steered(net), "the monitor's own renewals have expired", 1.5)
        probes.answering.clear()
        wait_for(net, "real")


def test_an_understudy_that_has_not_heard_from_the_stand_in_and_one_that_leaves_change_nothing(
    net, real, steer, understudy, probes
):
    steer.start(route(), HEALTHY)
    steer.release()
    probes.answering.clear()
    understudy.adopt(route(), probes.servers)
    throughout(lambda: is_steered(net), "steered", 2)
    understudy.release()
    assert is_steered(net)


@pytest.mark.parametrize("end", [NftSteering.stop, NftSteering.remove])
def test_a_late_understudy_does_not_bring_steering_back(net, real, steer, understudy, end, monkeypatch):
    monkeypatch.setattr(nft, "RENEW_SECONDS", 0)
    steer.start(route(), HEALTHY)
    understudy.adopt(route(), HEALTHY)
    throughout(lambda: is_steered(net), "both renew", 0.5)
    end(steer)
    throughout(lambda: not is_steered(net), "ended", 0.5)
    understudy.release()
    understudy.adopt(route(), HEALTHY)
    throughout(lambda: not is_steered(net), "ended", 0.5)


def test_a_second_start_leaves_no_gap(net, real, steer, understudy):
    load(default_deny(PORT))
    steer.start(route(), HEALTHY)
    understudy.adopt(route(), HEALTHY)
    with ThreadPoolExecutor(1) as thread:
        starts = thread.submit(lambda: [steer.start(route(), HEALTHY) for _ in range(10)])
        while not starts.done():
            net.knock("outside", V4.node, PORT)
            assert "real" not in net.waiting()
        starts.result()
    assert is_steered(net)


@pytest.mark.parametrize("step", [-3600, 3600])
def test_a_step_of_the_clock_ends_the_rules_and_they_are_renewed_at_once(net, real, step, monkeypatch):
    """Rules that are written by a clock that is off look to the kernel as they would after a step."""
    monkeypatch.setattr(nft, "RENEW_SECONDS", 1000)
    net.listen("gated", 7443)
    offset = 0

    def clock():
        return time.time() + offset

    def state():
        return [net.who_answers("outside", V4.node, port) for port in (PORT, 7443)]

    with ExitStack() as stack:
        steer = NftSteering(clock)
        stack.callback(steer.remove)
        steer.start(route(), HEALTHY)
        stack.enter_context(gated(GatedServer(None, 7443), clock))
        offset = step
        eventually(lambda: len(net.tables()) == 2 and state() == ["real", "gated"])
        offset = 0
        eventually(lambda: state() == ["stand-in", "refused"])


def test_a_new_agent_does_not_gate_a_server_that_has_long_been_running(net, real, monkeypatch):
    monkeypatch.setattr(gate, "PATIENCE_SECONDS", 0.5)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        time.sleep(0.6)
        with gated(GatedServer(process.pid, PORT)):
            throughout(lambda: net.who_answers("outside", V4.node, PORT) == "real", "open", 0.5)


# What release 0.1.0 writes, as nft lists it, less the rules for loopback.
OLD_STEERING = f"""
table inet lastgood_steering {{
    set active {{ type inet_proto; flags timeout; elements = {{ tcp timeout 1m }}; }}
    chain prerouting {{
        type nat hook prerouting priority -110;
        meta l4proto != @active return; meta mark 0x6c return; tcp flags & (syn | ack) != syn return;
        tcp dport {PORT} fib daddr type local meta nfproto ipv4 dnat ip to {V4.node}:{SPARE};
    }}
}}
"""
OLD_GATE = f"""
table inet lastgood_gate {{
    set shut {{ type inet_proto; flags timeout; elements = {{ tcp timeout 1m }}; }}
    chain input {{
        type filter hook input priority -10;
        meta l4proto != @shut return; meta mark 0x6c return; tcp flags & (syn | ack) != syn return;
        tcp dport {PORT} reject with tcp reset;
    }}
}}
"""


def test_steering_passes_the_gate_of_the_first_release(net, real, steer):
    load(OLD_GATE + default_deny(PORT))
    assert net.who_answers("outside", V4.node, PORT) == "refused"
    steer.start(route(), HEALTHY)
    assert answers(net, V4) == {"stand-in"}
    Gate.remove()
    assert net.tables() == ["firewall", "lastgood_steering"]


def test_the_steering_of_the_first_release_passes_the_gate_and_can_be_taken_over(
    net, real, steer, understudy
):
    with gated(GatedServer(None, PORT)):
        wait_for(net, "refused")
        load(OLD_STEERING)
        understudy.adopt(route(), HEALTHY)
        throughout(lambda: is_steered(net), "steered", 0.5)
        steer.start(route(), HEALTHY)
        assert is_steered(net)
        assert "set active" not in run("nft", "list", "ruleset")


def test_the_steering_of_the_first_release_can_be_stopped_and_removed(net, real, steer):
    load(OLD_STEERING.replace("chain prerouting", "chain output { }\nchain prerouting"))
    assert is_steered(net)
    steer.stop()
    assert not is_steered(net)
    steer.remove()
    assert net.tables() == []


def test_no_table_holds_a_set_which_would_crash_an_older_nft(net, real, steer):
    net.connect("outside", V4.node, PORT)
    steer.start(route(bind=V4.node), HEALTHY)
    with gated(GatedServer(None, PORT, V4.node)):
        eventually(lambda: len(net.tables()) == 2)
        listed = run("nft", "--json", "list", "ruleset")
    assert '"rule"' in listed
    assert '"set"' not in listed
    assert '"map"' not in listed


OTHER_NFT = os.environ.get("LASTGOOD_OTHER_NFT")


@pytest.mark.skipif(not OTHER_NFT, reason="LASTGOOD_OTHER_NFT names no folder with another version of nft")
@pytest.mark.parametrize("ours", ["installed", "other"])
def test_two_versions_of_nft_work_side_by_side(net, real, monkeypatch, ours):
    programs = [shutil.which("nft"), f"{OTHER_NFT}/nft"]
    mine, theirs = programs if ours == "installed" else reversed(programs)
    monkeypatch.setenv("PATH", str(Path(mine).parent))
    for table in (gate.TABLE, steering_rules.TABLE):
        monkeypatch.setattr(table, "_filtered", False)  # what one nft taught it must not outlast the test
    run(theirs, "add table inet neighbour; add set inet neighbour hosts { type ipv4_addr; }")
    steer = NftSteering()
    with gated(GatedServer(None, PORT)) as watch:
        wait_for(net, "refused")
        try:
            steer.start(route(), HEALTHY)
            throughout(lambda: is_steered(net) and steer.is_active(), "steered", nft.RENEW_SECONDS + 0.5)
            run(theirs, "add element inet neighbour hosts { 192.0.2.7 }")
            assert "lastgood_steering" in run(theirs, "list", "ruleset")
            watch.ready = True
            steer.stop()
            assert net.who_answers("outside", V4.node, PORT) == "real"
        finally:
            steer.remove()
    assert run(theirs, "list", "tables") == "table inet neighbour\n"


def test_the_only_server_gets_a_helper_slice_but_not_on_cilium(net, tmp_path):
    slices = "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices"

    async def add_slice():
        async with connect(str(server.kubeconfig)) as client:
            await TrialResources(client, "cp").add_slice(Address(V4.node, PORT))

    with Cluster(tmp_path) as cluster:
        server = cluster.server({"advertise-address": V4.node, "endpoint-reconciler-type": "lease"})
        eventually(lambda: server.api.find(f"{slices}/kubernetes"))
        ip("link add name cilium_host type veth peer name cilium_net")
        asyncio.run(add_slice())
        assert not server.api.find(f"{slices}/lastgood-cp")
        ip("link delete cilium_host")
        asyncio.run(add_slice())
        assert server.api.find(f"{slices}/lastgood-cp")

"""Steering and the gate on the real kernel. These need root, nft and ip, but no cluster."""

import http.client
import os
import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import pytest

from e2e.netns import V4, V6, Network, ip, run
from lastgood.node import gate, steering
from lastgood.node.address import Address
from lastgood.node.gate import Gate, Watched
from lastgood.node.steering import Route, Steering, SteeringFailed
from tests.support.cluster import Cluster
from tests.support.waiting import eventually, throughout

pytestmark = [
    pytest.mark.core,
    pytest.mark.skipif(os.geteuid() != 0, reason="needs root: unshare -rn pytest e2e/test_rules.py"),
]
both_families = pytest.mark.parametrize("family", [V4, V6], ids=["IPv4", "IPv6"])

PORT, SPARE = 6443, 6444


@pytest.fixture
def net():
    with ExitStack() as stack:
        yield Network(stack)


@pytest.fixture
def steer(net):
    steer = Steering()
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


def proxy_the_service(family, priority=-100):
    """Translate the Service to the real server, as kube-proxy does."""
    kind = "ip6" if family is V6 else "ip"
    rule = f"{kind} daddr {family.service} tcp dport 443 dnat to {Address(family.node, PORT)}"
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
    steer.start(route(family))
    assert answers(net, family) == {"stand-in"}
    assert net.who_answers("node", "127.0.0.1", PORT) == "stand-in"
    assert steer.uncovered(route(family)) == ""
    steer.stop()
    assert answers(net, family) == {"real"}
    steer.remove()
    assert net.tables() == ["proxy"]


def test_steering_comes_before_iptables(net, real, steer):
    for chain in ("PREROUTING", "OUTPUT"):
        run(*f"iptables -t nat -A {chain} -p tcp -d {V4.service} -j DNAT --to {V4.node}:{PORT}".split())
    assert answers(net, V4) == {"real"}
    steer.start(route())
    assert answers(net, V4) == {"stand-in"}


@pytest.mark.parametrize(("family", "other"), [(V4, V6), (V6, V4)])
def test_a_dual_stack_node_is_steered_in_its_other_family_too(net, real, steer, family, other):
    steer.start(route(family))
    assert net.who_answers("outside", other.node, PORT) == "stand-in"


@both_families
def test_direct_connections_other_ports_and_other_servers_are_left_alone(net, real, steer, family):
    net.listen("kubelet", 10250)
    with net.at("outside"):
        net.listen("peer", PORT)
    steer.start(route(family))
    assert net.who_answers("node", family.node, PORT, direct=True) == "real"
    assert net.who_answers("node", "::1", PORT) == "real"
    assert net.who_answers("outside", family.node, 10250) == "kubelet"
    assert {net.who_answers(place, family.outside, PORT) for place in ("pod", "node")} == {"peer"}


def test_connections_stay_where_they_are_through_a_start_a_second_start_and_a_stop(net, real, steer):
    before = net.connect("outside", V4.node, PORT)
    steer.start(route())
    during = net.connect("outside", V4.node, PORT)
    for step in (lambda: steer.start(route()), steer.stop):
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
    steer.start(bound)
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
        steer.start(route())
    assert net.tables() == []


def test_a_proxy_that_comes_first_is_found_out(net, real, steer):
    proxy_the_service(V4, priority=steering.PRIORITY - 1)
    with pytest.raises(SteeringFailed, match=f"{V4.service}:443 did not land on the stand-in"):
        steer.start(route())
    assert net.tables() == ["proxy"]


def test_a_missing_nft_is_named(net, real, steer, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SteeringFailed, match="nft could not be run"):
        steer.start(route())


def test_stopping_and_removing_what_is_not_there_is_quiet(net, steer, caplog):
    steer.stop()
    steer.remove()
    Gate.remove()
    assert (net.tables(), caplog.text) == ([], "")


def test_steering_comes_back_after_a_firewall_reload(net, real, steer):
    steer.start(route())
    run("nft", "flush", "ruleset")
    eventually(lambda: net.who_answers("outside", V4.node, PORT) == "stand-in")


HOLDER = """
import sys, threading
from lastgood.node import gate, steering
steering.Steering().start(steering.Route.model_validate_json(sys.argv[1]))
gate.Gate(lambda: gate.Watched(None, 7443), lambda: False).run(threading.Event())
"""


def test_the_rules_last_as_long_as_their_process_and_the_kernel_ends_them_after_it(net, real):
    net.listen("gated", 7443)

    def state():
        return [net.who_answers("outside", V4.node, port) for port in (PORT, 7443)]

    with subprocess.Popen([sys.executable, "-c", HOLDER, route().model_dump_json()]) as holder:
        try:
            eventually(lambda: len(net.tables()) == 2)
            throughout(lambda: state() == ["stand-in", "refused"], "renewed", steering.TIMEOUT_SECONDS + 1)
        finally:
            holder.kill()
    assert state() == ["stand-in", "refused"]  # a successor has time to take over
    eventually(lambda: state() == ["real", "gated"], seconds=2 * steering.TIMEOUT_SECONDS)


class Watch:
    """What the agent tells the gate, under a test's control."""

    def __init__(self, watched):
        self.watched, self.ready, self.questions = watched, False, 0

    def server(self):
        self.questions += 1
        if isinstance(self.watched, Exception):
            raise self.watched
        return self.watched


@contextmanager
def gated(watched):
    watch, stop = Watch(watched), threading.Event()
    thread = threading.Thread(target=Gate(watch.server, lambda: watch.ready).run, args=(stop,))
    thread.start()
    try:
        yield watch
    finally:
        stop.set()
        thread.join()


def wait_for(net, answer):
    eventually(lambda: net.who_answers("outside", V4.node, PORT) == answer, answer)


@both_families
def test_the_gate_keeps_all_but_loopback_direct_and_steered_clients_out_until_ready(net, real, steer, family):
    proxy_the_service(family)
    with gated(Watched(os.getpid(), PORT)) as watch:
        wait_for(net, "refused")
        assert answers(net, family) == {"refused"}
        assert {net.who_answers("node", host, PORT) for host in ("127.0.0.1", "::1")} == {"real"}
        assert net.who_answers("node", family.node, PORT, direct=True) == "real"
        steer.start(route(family))
        assert answers(net, family) == {"stand-in"}
        steer.remove()
        watch.ready = True
        wait_for(net, "real")
        assert answers(net, family) == {"real"}
        assert net.tables() == ["proxy"]


def test_steering_does_not_hand_clients_back_to_a_shut_gate(net, real, steer):
    steer.start(route())
    with gated(Watched(os.getpid(), PORT)) as watch, ThreadPoolExecutor(1) as thread:
        eventually(lambda: gate.TABLE.name in net.tables())
        stopping = thread.submit(steer.stop)
        throughout(lambda: net.who_answers("outside", V4.node, PORT) == "stand-in", "steered", 1)
        watch.ready = True
        stopping.result()
        assert net.who_answers("outside", V4.node, PORT) == "real"


def test_the_gate_rests_through_unreadiness_and_shuts_when_the_process_exits(net, real):
    with (
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process,
        gated(Watched(process.pid, PORT)) as watch,
    ):
        wait_for(net, "refused")
        watch.ready = True
        wait_for(net, "real")
        watch.ready, questions = False, watch.questions
        throughout(lambda: net.who_answers("outside", V4.node, PORT) == "real", "open", 1.5)
        assert watch.questions == questions
        process.kill()
        wait_for(net, "refused")
    assert net.tables() == []


def test_the_gate_shuts_when_the_port_closes(net, real):
    with gated(Watched(os.getpid(), PORT)) as watch:
        wait_for(net, "refused")
        watch.ready = True
        wait_for(net, "real")
        real.close()
        eventually(lambda: net.tables() == [gate.TABLE.name])


def test_the_gate_opens_for_a_server_that_stays_unready(net, real, monkeypatch):
    with gated(Watched(os.getpid(), PORT)):
        wait_for(net, "refused")
        monkeypatch.setattr(gate, "PATIENCE_SECONDS", 1)
        wait_for(net, "real")


@pytest.mark.parametrize("trouble", [None, PermissionError("/proc")])
def test_the_gate_opens_when_it_cannot_find_the_server(net, real, trouble):
    with gated(Watched(os.getpid(), PORT)) as watch:
        wait_for(net, "refused")
        watch.watched = trouble
        eventually(lambda: net.tables() == [])


def is_ready():
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    try:
        with closing(http.client.HTTPConnection(V4.node)) as connection:
            connection.sock = context.wrap_socket(Address(V4.node, PORT).connect(2))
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
    steer.start(route(bind=bind))
    net.waiting()
    with gated(Watched(None, PORT, bind)), Cluster(tmp_path) as cluster:
        server = cluster.server({"bind-address": bind}, host=V4.node, port=PORT, wait=False)
        server.wait_until(is_ready, "the server is ready")
        assert gate.TABLE.name in net.tables()
    assert net.waiting() == []

"""The API keeps answering through a change, and the stand-in causes no failures of its own."""

import http.client
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
import yaml

from e2e.trials import assert_nothing_is_left, await_step, await_text, bad, good, stand_in_report
from lastgood.api.node import Step
from testbed import QUICK, Shape
from testbed.clients import config_map, endpoint_of
from testbed.cluster import condition
from testbed.neighbours import hostile_network
from testbed.node import LIVE_MANIFEST, MANIFESTS, PORT, STAND_IN, STORE, controller_restarts
from testbed.probe import FAILURES, TIMEOUT_SECONDS, repeat
from testbed.shell import PROJECT, wait_for
from testbed.traffic import traffic

pytestmark = pytest.mark.downtime


@pytest.mark.parametrize(
    "case",
    [
        pytest.param("one node", marks=pytest.mark.core),
        pytest.param("three nodes", marks=pytest.mark.shape(Shape(control_planes=3))),
        pytest.param(
            "nftables and a worker", marks=pytest.mark.shape(Shape(workers=1, proxy_mode="nftables"))
        ),
    ],
)
def test_no_request_fails_across_a_good_and_a_bad_change(cluster, case):
    restarts = [controller_restarts(node) for node in cluster.control_planes]
    servers = cluster.servers()
    with traffic(cluster) as clients:
        cluster.roll_out(good(61))
        assert not set(cluster.servers().values()) & set(servers.values())
        status = cluster.stall(bad())
    assert "fell back" in condition(status, "Stalled").message
    assert clients.record.problems() == []
    assert [controller_restarts(node) for node in cluster.control_planes] == restarts
    assert all(stand_in_report(cluster, node).startswith("used") for node in cluster.control_planes)
    assert_nothing_is_left(cluster)


@pytest.mark.core
def test_no_request_fails_behind_a_firewall_and_under_foreign_marks(one_node):
    with hostile_network(one_node.node), traffic(one_node) as clients:
        one_node.roll_out(good(66, standIn="Always"))
    assert clients.record.problems() == []
    assert stand_in_report(one_node, one_node.node).startswith("used")
    assert_nothing_is_left(one_node)


@pytest.mark.core
def test_clients_leave_a_stand_in_that_hangs_or_dies_and_return_when_it_is_ready(one_node):
    node, endpoint, statuses = one_node.node, endpoint_of(one_node), set()

    def who_answers():
        try:
            with endpoint.open("/api/v1/namespaces/default", timeout=1) as response:
                statuses.add(response.status)
                return "candidate" if response.getheader("Strict-Transport-Security") else "stand-in"
        except FAILURES:
            return None

    def await_answer(server):
        wait_for(f"the {server} to answer", lambda: who_answers() == server, 60, every=0.05)

    marked = {"args": {"strict-transport-security-directives": "max-age=1"}}
    one_node.configure(marked | {"rollout": {"standIn": "Always", "preflight": False, "soakSeconds": 45}})
    await_step(node, Step.JUDGE)
    wait_for("the candidate to be ready", node.server_ready)
    await_answer("stand-in")

    (hung,) = node.processes(STAND_IN)
    node.sh('kill -STOP "$1"', str(hung.pid))
    await_answer("candidate")
    await_answer("stand-in")
    (restarted,) = node.processes(STAND_IN)
    assert restarted != hung

    node.kill(restarted)
    await_answer("candidate")
    assert f'"step": "{Step.JUDGE}"' in node.read(f"{STORE}/journal.json"), (
        "steering ended only with the soak"
    )
    assert condition(one_node.settle(), "Ready").status == "True"
    assert statuses == {200}
    assert_nothing_is_left(one_node)


@contextmanager
def request_in_flight(endpoint, name):
    """Start a write, and send the rest of its body only when the block ends."""
    body = json.dumps(config_map("default", name)).encode()
    with closing(http.client.HTTPSConnection(endpoint.address, context=endpoint.context)) as slow:
        headers = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        slow.request("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", body[:1], headers)
        yield
        slow.send(body[1:])
        with slow.getresponse() as response:
            assert response.status == 201, response.read()


def test_a_request_in_flight_has_five_seconds_at_each_hand_over(one_node):
    node, endpoint = one_node.node, endpoint_of(one_node)
    with request_in_flight(endpoint, "on-the-old-server"):
        one_node.configure(good(62))
        await_text(node, LIVE_MANIFEST, "--event-ttl=62m")
        time.sleep(5)
    with request_in_flight(endpoint, "on-the-stand-in"):
        node.sh(
            'test -e "$1" && while test -e "$1"; do sleep 0.05; done', f"{MANIFESTS}/lastgood-stand-in.yaml"
        )
        time.sleep(5)
    assert condition(one_node.settle(), "Ready").status == "True"


def ask_after_a_slow_handshake(endpoint):
    """Return the status of a request sent 0.7 s after its connection was opened, or else the error."""
    due = time.monotonic() + 0.7
    slow = http.client.HTTPSConnection(endpoint.address, context=endpoint.context, timeout=TIMEOUT_SECONDS)
    try:
        with closing(slow):
            slow.connect()
            time.sleep(max(0, due - time.monotonic()))
            slow.request("GET", "/api/v1/namespaces/default")
            with slow.getresponse() as response:
                return response.status
    except FAILURES as failure:
        return repr(failure)


def test_a_new_connection_has_time_for_its_handshake_at_each_hand_over(one_node):
    endpoint, stop, asked = endpoint_of(one_node), threading.Event(), []
    with ThreadPoolExecutor(32) as threads:
        asking = threads.submit(
            repeat, lambda: asked.append(threads.submit(ask_after_a_slow_handshake, endpoint)), 0.1, stop
        )
        try:
            one_node.roll_out(good(67, standIn="Always"))
        finally:
            stop.set()
            asking.result()
    assert {request.result() for request in asked} == {200}
    assert_nothing_is_left(one_node)


@contextmanager
def pod(cluster, name, command, **container):
    container = {"name": name, "image": cluster.image, "command": command} | container
    spec = {
        "containers": [container],
        "nodeName": cluster.node.name,
        "hostNetwork": True,
        "terminationGracePeriodSeconds": 1,
    }
    # Each restart of the server in an earlier test doubled the back-off of the kubelet's watch on pods.
    # It sees no new pod while it waits, for up to a minute at a time. A new kubelet lists them at once.
    cluster.node.restart_kubelet()
    cluster.apply(
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": "default"}, "spec": spec}
    )
    try:
        cluster.kubectl("wait", f"pod/{name}", "--for=condition=Ready", "--timeout=60s")
        yield
    finally:
        cluster.kubectl("delete", "pod", name)


def millicores(quantity):
    return int(quantity[:-1]) if quantity.endswith("m") else int(quantity) * 1000


def test_a_change_on_a_full_node_evicts_nothing(one_node):
    containers = (
        c for p in one_node.get("pods", "--all-namespaces")["items"] for c in p["spec"]["containers"]
    )
    taken = sum(millicores(c["resources"].get("requests", {}).get("cpu", "0")) for c in containers)
    free = millicores(one_node.get("node", one_node.node.name)["status"]["allocatable"]["cpu"]) - taken
    with pod(one_node, "filler", ["sleep", "3600"], resources={"requests": {"cpu": f"{free}m"}}):
        workloads = one_node.node.processes("sleep 3600|[^ ]*coredns .*")
        one_node.roll_out(good(63, standIn="Always"))
        assert one_node.get("pod", "filler")["status"]["phase"] == "Running"
        assert one_node.node.processes("sleep 3600|[^ ]*coredns .*") == workloads


def test_clients_reach_only_the_audited_stand_in_until_the_promotion(one_node):
    node, endpoint = one_node.node, endpoint_of(one_node)
    audited = yaml.safe_load((PROJECT / "examples/audit-logging.yaml").read_text())["spec"]
    one_node.roll_out(audited)

    def reaches_the_candidate():
        with endpoint.open("/api/v1/namespaces/default/configmaps/while-on-trial") as response:
            return response.getheader("Strict-Transport-Security") is not None

    marked = audited["args"] | {"strict-transport-security-directives": "max-age=1"}
    one_node.configure(audited | {"args": marked, "rollout": {"soakSeconds": 10}})
    await_step(node, Step.JUDGE)
    wait_for("the candidate to be ready", node.server_ready)
    assert not reaches_the_candidate()
    await_text(node, "/var/log/kubernetes/audit-stand-in.log", "while-on-trial")
    assert condition(one_node.settle(), "Ready").status == "True"
    assert reaches_the_candidate()


def assert_always_refuses(cluster, cause):
    servers = cluster.servers()
    assert cause in condition(cluster.stall(good(64, standIn="Always", **QUICK)), "Stalled").message
    assert cluster.servers() == servers
    assert_nothing_is_left(cluster)


def test_where_steering_fails_always_refuses_and_auto_goes_without(one_node):
    node = one_node.node
    service = one_node.get("service", "kubernetes")["spec"]["clusterIP"]
    rule = f"ip daddr {service} tcp dport 443 dnat to {node.address}:{PORT}"
    node.run(
        "nft",
        "-f",
        "-",
        stdin=f"table ip rival {{ chain first {{ type nat hook output priority -150; {rule}; }}; }}",
    )
    try:
        assert_always_refuses(one_node, "did not land on the stand-in")
        one_node.roll_out(good(64, standIn="Auto", **QUICK))
        assert stand_in_report(one_node, node).startswith("not used: steering does not work")
    finally:
        node.run("nft", "delete", "table", "ip", "rival")


def test_where_the_port_is_taken_always_refuses_auto_goes_without_and_another_port_helps(one_node):
    squatter = [
        "python3",
        "-c",
        "import signal, socket; held = socket.create_server(('', 6444)); signal.pause()",
    ]
    with pod(
        one_node, "squatter", squatter, readinessProbe={"tcpSocket": {"port": 6444}, "periodSeconds": 1}
    ):
        assert_always_refuses(one_node, "port 6444 is taken")
        one_node.roll_out(good(64, standIn="Auto", **QUICK))
        assert stand_in_report(one_node, one_node.node) == "not used: its port 6444 is taken"
        one_node.install({"ports": {"standIn": 6450}})
        one_node.roll_out(good(65, standIn="Always", **QUICK))
        assert stand_in_report(one_node, one_node.node) == "used, on port 6450"

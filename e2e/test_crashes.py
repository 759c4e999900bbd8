"""A monitor that is killed, a node that reboots in mid-trial, and a server that is killed."""

import json
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from e2e.trials import assert_nothing_is_left, await_step, await_text, bad, good
from lastgood.api.node import Step
from testbed.clients import endpoint_of
from testbed.cluster import condition
from testbed.node import LIVE_MANIFEST, MONITOR
from testbed.probe import FAILURES, repeat
from testbed.shell import wait_for
from testbed.traffic import traffic
from tests.support.fleet import crd

pytestmark = pytest.mark.downtime


def test_a_killed_monitor_is_replaced_before_a_request_fails_and_nothing_leaks(one_node):
    node = one_node.node
    with traffic(one_node) as clients:
        one_node.configure(good(66))
        await_step(node, Step.JUDGE)
        (monitor,) = node.processes(MONITOR)
        node.kill(monitor)
        status = one_node.settle()
    assert condition(status, "Ready").status == "True"
    assert "--event-ttl=66m" in node.server_args()
    assert clients.record.problems() == []
    assert_nothing_is_left(one_node)


@pytest.mark.parametrize("stand_in", ["Auto", "Never"])
def test_a_node_that_reboots_with_a_broken_manifest_live_recovers_by_itself(one_node, stand_in):
    node = one_node.node
    args = node.server_args()
    one_node.configure(bad(standIn=stand_in))
    await_text(node, LIVE_MANIFEST, "--foo=bar")
    (monitor,) = node.processes(MONITOR)
    node.sh('kill -STOP "$1"', str(monitor.pid))  # or it might fall back before the power goes
    assert "--foo=bar" in node.read(LIVE_MANIFEST)
    node.reboot()
    wait_for("the server to come back", node.server_ready, 240)

    # The reboot is not held against the revision, so it is tried again, and fails for its own fault.
    assert "unknown flag: --foo" in condition(one_node.settle(), "Stalled").message
    assert node.server_ready()
    assert node.server_args() == args
    assert_nothing_is_left(one_node)


CRDS = 200
DISCOVERY = {"Accept": "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"}


def numbered_crd(number):
    definition = crd(f"g{number % 20}.gate.example", f"Thing{number}")
    definition["metadata"]["labels"] = {"test": "gate"}
    return {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"} | definition


def verdict(endpoint, path):
    """Return how a client reads one answer. It retries after no answer or a 429, and believes any other."""
    with suppress(*FAILURES):
        status, body = endpoint.get(path, DISCOVERY if path == "/apis" else None)
        if status == 200 and path == "/apis":
            groups = (g for g in json.loads(body)["items"] if g["metadata"]["name"].endswith(".gate.example"))
            found = sum(
                len(version.get("resources", [])) for group in groups for version in group["versions"]
            )
            return "right" if found == CRDS else "partial discovery"
        return {200: "right", 429: "retry"}.get(status, f"false {status}")
    return "retry"


def answers_across_a_kill(cluster):
    endpoint, node = endpoint_of(cluster), cluster.node
    paths = [
        "/apis",
        "/apis/g19.gate.example/v1",
        "/apis/g19.gate.example/v1/thing199s",
        "/api/v1/namespaces/default",
    ]
    answers, stop = [], threading.Event()

    def all_right():
        return all(verdict(endpoint, path) == "right" for path in paths)

    def ask(path):
        repeat(lambda: answers.append(verdict(endpoint, path)), 0.05, stop)

    wait_for("the CRDs to be served", all_right)
    with ThreadPoolExecutor(len(paths)) as threads:
        clients = [threads.submit(ask, path) for path in paths]
        try:
            node.kill(node.server())
            wait_for("the server to go", lambda: "retry" in answers, every=0.05)
            wait_for("the server to come back", lambda: node.server_ready() and all_right())
        finally:
            stop.set()
    for client in clients:
        client.result()
    return Counter(answers)


def test_a_killed_server_gives_false_answers_as_it_starts_but_not_behind_the_gate(one_node):
    one_node.apply(*map(numbered_crd, range(CRDS)))
    try:
        gated = answers_across_a_kill(one_node)
        one_node.install({"gate": {"enabled": False}})
        ungated = answers_across_a_kill(one_node)
    finally:
        one_node.kubectl("delete", "crds", "--selector=test=gate", "--wait=false")
    print(f"with the gate: {dict(gated)}; without: {dict(ungated)}")
    assert set(gated) == {"right", "retry"}
    assert set(ungated) > {"right", "retry"}

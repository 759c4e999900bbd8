"""Renewals, restarts and names in the serving certificate, by the commands of docs/certificates.md."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from e2e.kubeadm import documented
from e2e.terminal import typed
from lastgood.api.components import CONTROLLER_MANAGER, SCHEDULER
from testbed import Shape, condition, wait_for
from testbed.certificates import (
    KUBERNETES,
    PORTS,
    SERVING,
    await_maintenance,
    configure_kubeadm,
    is_valid_for,
    leaves,
    maintenance,
    maintenance_seconds,
    presented,
)
from testbed.cluster import NAMESPACE, QUICKEST
from testbed.component import Component
from testbed.node import MONITOR, STORE
from testbed.shell import CommandFailed
from testbed.traffic import traffic

pytestmark = [
    pytest.mark.certificates,
    pytest.mark.parametrize(
        "nodes",
        [pytest.param(n, marks=pytest.mark.shape(Shape(control_planes=n)), id=f"{n}cp") for n in (1, 3)],
    ),
]

AGENT, OPERATOR = (f"[^ ]*python3? -m lastgood.controllers.{name}" for name in ("agent", "operator"))
KUBEADM_JOB, SWAP_JOB = (
    f"[^ ]*python3? -m lastgood.node.{n}" for n in ("kubeadm.program", "certificates.swap")
)
ETCD = "[^ ]*etcd[^ ]* --.*"
NAMES = ["api.example.com", "203.0.113.7"]


def lastgood(cluster, command, code=0):
    return typed(cluster, command, code, maintenance_seconds(cluster))


def renew(cluster, more="--yes", code=0):
    return lastgood(cluster, f"{documented('certificates.md', 'certs renew')} {more}", code)


def uses(cluster):
    """Return what lastgood reports of each certificate's use, by node and name."""
    listed = json.loads(lastgood(cluster, "lastgood certs -o json"))
    return {
        (node["node"], each["name"]): each.get("use") for node in listed["nodes"] for each in node["items"]
    }


def elected(cluster):
    return {
        "controller-manager.conf": Component(cluster, CONTROLLER_MANAGER),
        "scheduler.conf": Component(cluster, SCHEDULER),
    }


def assert_all_in_use(cluster, node):
    on_disk = leaves(node)
    assert {file: presented(node, port) for file, port in PORTS.items()} == {
        file: on_disk[file] for file in PORTS
    }
    # A container has the very file that was there when it started, and a renewal puts another in its place.
    for file, component in elected(cluster).items():
        process = wait_for(f"{component.name} to run", lambda c=component: c.process(node))
        assert node.read(f"/proc/{process.pid}/root{KUBERNETES}/{file}") == node.read(f"{KUBERNETES}/{file}")


def assert_works(cluster, name):
    """Have both leaders work, and each server call a kubelet."""
    pod = {
        "containers": [
            {"name": "say", "image": cluster.image, "command": ["python3", "-c", "print('hello')"]}
        ],
        "restartPolicy": "Never",
        "tolerations": [{"operator": "Exists"}],
    }
    metadata = {"name": name, "namespace": "default"}
    cluster.apply(
        {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": {"template": {"spec": pod}}}
    )
    wait_for("the Job to succeed", lambda: cluster.get("job", name)["status"].get("succeeded"), 240)
    for node in cluster.control_planes:
        server = f"--server=https://{node.address}:{node.port}"
        assert cluster.kubectl("logs", f"job/{name}", server) == "hello\n"


def test_a_renewal_changes_every_leaf_and_each_process_uses_its_new_one(cluster, nodes):
    wait_for("the guards to be lifted", cluster.guards_are_down, 300)
    shown = lastgood(cluster, documented("certificates.md", "certs$"))
    for name, use in (
        ("apiserver-loopback", "yes"),
        ("etcd-peer", "yes"),
        ("scheduler.conf", "yes"),
        ("ca", "-"),
    ):
        assert len(re.findall(rf"^\S+ +{name} +\S+Z +\d+[dy] +{use} ", shown, re.MULTILINE)) == nodes
    assert "add --yes" in renew(cluster, more="", code=1)
    before, servers = {node: leaves(node) for node in cluster.control_planes}, cluster.servers()

    with traffic(cluster) as clients:
        said = renew(cluster)
    assert clients.record.problems() == []

    assert "Copies of admin.conf" in said.splitlines()[-1]
    assert cluster.servers() == servers
    for node, old in before.items():
        assert [
            file for file, new in leaves(node).items() if new.public_key() == old[file].public_key()
        ] == []
        assert_all_in_use(cluster, node)
        assert (node.ls(f"{STORE}/checks"), node.trial_pods()) == ([], [])
    assert set(uses(cluster).values()) == {"Loaded", "Reloads", None}
    wait_for(
        "the components to be left alone again", lambda: not any(c.nodes() for c in elected(cluster).values())
    )
    told = cluster.kubectl("get", "lastgood,events", "--all-namespaces", "-o=yaml")
    told += cluster.kubectl(
        "logs", f"--namespace={NAMESPACE}", "--selector=app.kubernetes.io/name=lastgood", "--tail=-1"
    )
    assert "installing apiserver" in told
    assert "PRIVATE KEY" not in told + said
    assert "client-key-data" not in told + said


def test_a_renewal_by_hand_is_reported_until_a_restart_by_a_trial(cluster, nodes):
    cluster.roll_out({})  # a restart takes its options from the config
    revision = cluster.config().status.latest_available_revision
    scheduler = elected(cluster)["scheduler.conf"]
    leader = scheduler.await_leader()
    node = next((each for each in cluster.control_planes if each.name != leader), cluster.node)
    node.run("kubeadm", "certs", "renew", "scheduler.conf")
    wait_for(
        "it to be noticed",
        lambda: "Run `lastgood restart scheduler`" in lastgood(cluster, "lastgood certs"),
        every=10,
    )
    servers, schedulers = cluster.servers(), scheduler.processes()

    with traffic(cluster) as clients:
        lastgood(
            cluster, f"{documented('certificates.md', 'restart scheduler')} apiserver --node {node.name}"
        )
    assert clients.record.problems() == []

    assert uses(cluster)[node.name, "scheduler.conf"] == "Loaded"
    assert {name for name, _ in servers.items() - cluster.servers().items()} == {node.name}
    # The restarted scheduler must lead, and the one that loses the Lease to it exits.
    assert {name for name, _ in schedulers.items() - scheduler.processes().items()} == {node.name, leader}
    assert cluster.settle().latest_available_revision == revision


def test_a_new_name_verifies_from_outside_survives_kubeadm_and_is_undone(cluster, nodes):
    def valid_names():
        return {(n, name) for n in cluster.control_planes for name in NAMES if is_valid_for(cluster, n, name)}

    everywhere, servers = (
        {(node, name) for node in cluster.control_planes for name in NAMES},
        cluster.servers(),
    )
    assert valid_names() == set()
    with traffic(cluster) as clients:
        cluster.roll_out({"certSANs": NAMES})
        assert valid_names() == everywhere
        cluster.node.run("kubeadm", "certs", "renew", "apiserver")  # as `kubeadm upgrade` does
        wait_for(
            "the reload", lambda: presented(cluster.node, PORTS[SERVING]) == leaves(cluster.node)[SERVING]
        )
        assert valid_names() == everywhere

        endpoint = cluster.get("configmap", "kube-proxy", "--namespace=kube-system")["data"][
            "kubeconfig.conf"
        ]
        point_kube_proxy(cluster, re.sub("https://[^:]+", f"https://{NAMES[0]}", endpoint))
        assert "kube-system/kube-proxy uses" in lastgood(cluster, "lastgood undo --watch", code=3)
        assert valid_names() == everywhere
        point_kube_proxy(cluster, endpoint)
        wait_for(
            "the undo to pass", lambda: condition(cluster.config().status, "Ready").status == "True", 400
        )
        assert valid_names() == set()

        failing = cluster.stall({"certSANs": NAMES, "args": {"no-such-flag": 1}})
        assert condition(failing, "Stalled").reason == "PreflightFailed"
        wait_for("the names to fall back", lambda: not valid_names())
    assert clients.record.problems() == []
    assert cluster.servers() == servers


def point_kube_proxy(cluster, kubeconfig):
    patch = json.dumps({"data": {"kubeconfig.conf": kubeconfig}})
    cluster.kubectl("patch", "configmap", "kube-proxy", "--namespace=kube-system", f"--patch={patch}")


def stop_next_job(node, pattern, when="true", *, killing=None):
    """Kill a process, stop the job's next process at the first moment that a test holds, and return it."""
    script = f"""
        pattern=$(cat)
        exec 3<> <(:)  # to sleep on, with no new process. At this priority a busy loop would starve etcd.
        earlier=$(pgrep -xf "$pattern")
        test -z "$1" || kill -KILL "$1"
        until pid=$(pgrep -xf "$pattern" | grep -vxF "${{earlier:-none}}"); do read -t 0.04 -u 3; done
        until {when}; do test -e "/proc/$pid" || exit 1; read -t 0.001 -u 3; done
        kill -STOP $pid
    """
    victim = str(killing.pid) if killing else ""
    node.run("nice", "-n", "-20", "bash", "-c", script, "bash", victim, stdin=pattern, timeout=400)
    return node.processes(pattern)[-1]


def test_a_renewal_that_is_killed_at_each_step_leaves_a_working_node(cluster, nodes):
    node, cluster.spoiled = cluster.control_planes[-1], True  # until no stopped job is left
    before = leaves(node)

    def kill(pattern, where=node):
        where.kill(*wait_for("the process", lambda: where.processes(pattern)))

    def stop_in_swap(folder, killing):
        stopped = stop_next_job(
            node, SWAP_JOB, f"test -d {KUBERNETES}/{folder}/.lastgood/new", killing=killing
        )
        assert (leaves(node).keys(), node.server_ready()) == (before.keys(), True)
        return stopped

    with ThreadPoolExecutor(1) as thread:
        stopping = thread.submit(stop_next_job, node, KUBEADM_JOB)
        lastgood(cluster, f"lastgood certs renew --yes --node {node.name}")
    stop_next_job(node, KUBEADM_JOB, killing=stopping.result())
    assert leaves(node) == before
    swap = stop_in_swap("pki", killing=node.processes(AGENT)[-1])
    kill(OPERATOR, next(each for each in cluster.control_planes if each.processes(OPERATOR)))
    stop_in_swap(".", killing=swap)
    stop_in_swap("pki/etcd", killing=node.processes(AGENT)[-1])
    node.reboot()
    wait_for("the server to return", node.server_ready, 240)
    assert leaves(node).keys() == before.keys()

    # The reboot has restarted the components, but the renewal starts over, and gives them new kubeconfigs.
    wait_for("a restart's trial", lambda: node.processes(MONITOR), 600)
    kill(MONITOR)
    ended = await_maintenance(cluster)
    assert ended.type == "Ready", ended.message
    assert [file for file, new in leaves(node).items() if new == before[file]] == []
    assert_all_in_use(cluster, node)
    assert node.sh('find "$1" -type l -o -name ".*"', f"{KUBERNETES}/pki") == ""
    assert node.trial_pods() == []
    assert_works(cluster, "after-kills")
    cluster.spoiled = False


def sleep_until(moment):
    time.sleep(max(0, (moment - datetime.now(UTC)).total_seconds()))


def expiries(cluster):
    return [each.not_valid_after_utc for node in cluster.control_planes for each in leaves(node).values()]


def test_short_lived_certificates_are_outlived_with_auto_renew_and_not_without(cluster, nodes):
    cluster.spoiled = True
    cluster.roll_out({"certSANs": NAMES, "rollout": QUICKEST})
    configure_kubeadm(cluster, certificateValidityPeriod=f"{4 + 2 * nodes}m")
    cluster.install({"certificates": {"autoRenew": True}})
    servers = cluster.servers()

    with traffic(cluster) as clients:
        renew(cluster)
        first_expiry, asked = max(expiries(cluster)), maintenance(cluster).metadata.generation
        sleep_until(first_expiry + timedelta(seconds=5))
    assert clients.record.problems() == []

    assert 1 <= maintenance(cluster).metadata.generation - asked <= 2 * nodes
    assert await_maintenance(cluster).type == "Ready"
    # Each server must connect to etcd again, and its first certificate has expired.
    for node in cluster.control_planes:
        node.kill(etcd := node.processes(ETCD)[-1])
        wait_for("etcd to return", lambda n=node, e=etcd: {*n.processes(ETCD)} - {e} and n.server_ready())
    assert_works(cluster, "after-the-first-expiry")
    assert cluster.servers() == servers

    cluster.install({"certificates": {"autoRenew": False}})
    await_maintenance(cluster)
    sleep_until(max(expiries(cluster)) + timedelta(seconds=5))
    with pytest.raises(CommandFailed, match="certificate has expired"):
        cluster.kubectl("get", "nodes")

    commands = documented("recovery.md", "certs renew all").splitlines()
    assert commands.pop() == "systemctl restart kubelet"
    for node in cluster.control_planes:
        node.run("sh", "-ec", "\n".join(commands), timeout=300)
        node.restart_kubelet()
    for node in cluster.control_planes:
        wait_for("the server to return", lambda n=node: n.successor_ready(servers[n.name]), 240)
    wait_for("the API to answer", lambda: cluster.get("nodes"))
    assert_works(cluster, "after-the-recovery")
    assert all(is_valid_for(cluster, node, NAMES[0]) for node in cluster.control_planes)
    wait_for(
        "the agents to report", lambda: "Expired" not in lastgood(cluster, "lastgood certs"), 240, every=10
    )

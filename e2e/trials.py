"""Helpers that wait for a trial to reach a step, and find what a trial has left behind."""

from lastgood.api.node import Step
from testbed import Cluster
from testbed.cluster import Spec
from testbed.node import ANY_SERVER, STORE, Node
from testbed.shell import wait_for


def good(minutes: int, **rollout: object) -> Spec:
    return {"args": {"event-ttl": f"{minutes}m"}, "rollout": rollout}


def bad(**rollout: object) -> Spec:
    """Return a spec that fails only after the swap, because its pre-flight is off."""
    return {"args": {"foo": "bar"}, "rollout": {"preflight": False} | rollout}


def await_text(node: Node, path: str, text: str) -> None:
    """Wait until a file holds the text. The loop runs on the node, so that short steps are not missed."""
    node.sh('until grep -qsF -- "$2" "$1"; do sleep 0.05; done', path, text)


def await_step(node: Node, step: Step, store: str = STORE) -> None:
    await_text(node, f"{store}/journal.json", f'"step": "{step}"')


def stand_in_report(cluster: Cluster, node: Node) -> str:
    trial = cluster.server_node(node).status.trial
    assert trial
    return trial.stand_in


def leftovers(cluster: Cluster) -> list[str]:
    found = cluster.kubectl("get", "endpointslices,pods", "--all-namespaces", "--output=name").split()
    kinds = ("endpointslice.discovery.k8s.io/lastgood", "pod/lastgood-monitor", "pod/lastgood-stand-in")
    left = [name for name in found if name.startswith(kinds)]
    of_checks = "deployments,replicasets,pods,secrets,serviceaccounts,certificatesigningrequests"
    left += cluster.kubectl(
        "get", of_checks, "-A", "--selector=lastgood.dev/check-of", "--output=name"
    ).split()
    for node in cluster.control_planes:
        left += node.trial_pods()
        left += [table for table in node.run("nft", "list", "tables").splitlines() if "lastgood" in table]
        left += [f"process {p.pid}" for p in node.processes(ANY_SERVER) if p != node.server()]
    return left


def assert_nothing_is_left(cluster: Cluster) -> None:
    """Assert that no trial pod, rule or process is left. The kubelet gets time to delete mirror pods."""
    try:
        wait_for("the clean-up", lambda: not leftovers(cluster), 60)
    except TimeoutError:
        raise AssertionError(f"left behind: {leftovers(cluster)}") from None

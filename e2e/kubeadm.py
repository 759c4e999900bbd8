"""Helpers for changes that admins make on a node without lastgood: hand edits, keys and kubeadm."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from lastgood.api.node import Drift, DriftState
from testbed import PROJECT, Cluster, condition, run, wait_for
from testbed.node import LIVE_MANIFEST, STORE, Node
from tests.support.pki import write_token_key

# Tests cannot wait the minutes that kubeadm is given by default.
IMPATIENT = {"drift": {"readySeconds": 10, "rollbackSeconds": 30}}


def documented(page: str, pattern: str) -> str:
    """Return the one `sh` block on a page of the docs that matches the pattern."""
    blocks = re.findall(r"```sh\n(.*?)\n```", (PROJECT / "docs" / page).read_text(), re.DOTALL)
    (command,) = (block for block in blocks if re.search(pattern, block))
    return str(command)


def example(name: str) -> dict[str, Any]:
    """Return the spec of a file in examples/."""
    spec: dict[str, Any] = yaml.safe_load((PROJECT / "examples" / name).read_text())["spec"]
    return spec


def give_keys(cluster: Cluster, scratch: Path) -> None:
    """Put the examples' keys on every node, where they expect them."""
    run(PROJECT / "examples/encryption/prepare.sh", scratch / "encryption")
    (scratch / "token-key").mkdir()
    write_token_key(scratch / "token-key")
    for node in cluster.control_planes:
        for file in scratch.glob("*/*"):
            node.write(f"/root/{file.relative_to(scratch)}", file.read_text())


def edit_by_hand(node: Node, edit: Callable[[str], str]) -> None:
    """Edit the live manifest. The old server is killed once its port closes, to save its 30 s of grace."""
    old = node.server()
    node.write(LIVE_MANIFEST, edit(node.read(LIVE_MANIFEST)))
    wait_for("the old server to close its port", lambda: not node.server_ready())
    if old and old == node.server():
        node.kill(old)


def with_flag(flag: str) -> Callable[[str], str]:
    return lambda manifest: manifest.replace("    - --secure-port", f"    - {flag}\n    - --secure-port")


def await_drift(cluster: Cluster, state: DriftState, timeout: float = 180) -> Drift:
    def found() -> Drift | None:
        drift = cluster.server_node(cluster.node).status.drift
        return drift if drift and drift.state is state else None

    return wait_for(f"the drift to be {state}", found, timeout)


def await_overlay(cluster: Cluster, timeout: float = 240) -> None:
    """Wait until every node runs the current revision on its new base, and the config is Ready."""

    def done() -> bool:
        settled = all(
            not (n.busy or n.status.overlay_missing or n.status.hold) for n in cluster.server_nodes()
        )
        return settled and condition(cluster.config().status, "Ready").status == "True"

    wait_for("the overlay to be back", done, timeout)


def leave(cluster: Cluster, node: Node) -> None:
    """Reset a control-plane node, and delete its Node."""
    node.sh("cp -a /etc/kubernetes/pki /root/pki; rm /var/lib/kubelet/config.yaml")
    node.restart_kubelet()  # stops it for good: kubeadm cannot, as the lab has no systemd
    node.run("kubeadm", "reset", "--force")
    # Servers may be restarting, and kind's load balancer takes seconds to drop each.
    wait_for("the Node to go", lambda: not cluster.kubectl("delete", "node", node.name, "--ignore-not-found"))
    wait_for(f"the load balancer to drop {node.name}", lambda: not cluster.is_balanced_to(node))


def join_again(node: Node, member: Node) -> None:
    """Join a node that has left, with the patches that a member keeps for that."""
    node.sh("cp -a /root/pki /etc/kubernetes")
    fetch = documented("upgrades.md", "lastgood/join").replace("| tar", '| docker exec -i "$NEW" tar')
    run("env", f"MEMBER={member.name}", f"NEW={node.name}", "sh", "-c", fetch.replace("ssh", "docker exec"))
    patched = f"s#^kind: JoinConfiguration#&\\npatches: {{directory: {STORE}/join}}#"
    node.run("sed", "-i", patched, "/kind/kubeadm.conf")
    node.run("kubeadm", "join", "--config=/kind/kubeadm.conf", "--ignore-preflight-errors=all", timeout=400)

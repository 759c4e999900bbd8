"""Checks by dry runs that the pods which a cluster depends on are still admitted.

The ordinary pod meets the restricted Pod Security Standard, so that a change which enforces it passes. The
agent's pod is checked because no later revision could undo this one without an agent.
"""

from typing import Any

from lastgood.checks.credentials import Identity
from lastgood.checks.results import RegressionKind
from lastgood.checks.session import Action, CheckSession, Request

_NAME = "lastgood-check"
_RESTRICTED = {
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "runAsNonRoot": True,
    "seccompProfile": {"type": "RuntimeDefault"},
}
_ON_THE_HOST = {
    "hostNetwork": True,
    "priorityClassName": "system-node-critical",
    "volumes": [{"name": "host", "hostPath": {"path": "/etc/kubernetes"}}],
}


def ordinary_pod() -> dict[str, Any]:
    """Return a pod that asks for no privilege."""
    return _pod(_RESTRICTED, {}, {})


def check_pods(session: CheckSession) -> None:
    _dry_run(session, Identity.ADMIN, "ordinary", "an ordinary pod", "default", ordinary_pod())
    privileged = _pod({"privileged": True}, _ON_THE_HOST, {})
    _dry_run(
        session, Identity.ADMIN, "privileged", "a privileged host-network pod", "kube-system", privileged
    )
    agent = _pod({"capabilities": {"add": ["NET_ADMIN"]}}, _ON_THE_HOST | {"hostPID": True}, {})
    _dry_run(
        session, Identity.ADMIN, "agent", "a pod like lastgood's agent", session.credentials.namespace, agent
    )


def check_mirror_pod(session: CheckSession, node_uid: str) -> None:
    node = session.credentials.node_name
    if not node_uid:
        check = _creating("mirror", "a mirror pod", "kube-system").by(Identity.KUBELET)
        session.skipped[check.description] = "the kubelet could not read its Node, which would own the pod"
        return
    owner = {"apiVersion": "v1", "kind": "Node", "name": node, "uid": node_uid, "controller": True}
    metadata = {"annotations": {"kubernetes.io/config.mirror": _NAME}, "ownerReferences": [owner]}
    mirror = _pod({}, _ON_THE_HOST | {"nodeName": node}, metadata)
    _dry_run(session, Identity.KUBELET, "mirror", "a mirror pod", "kube-system", mirror)


def _dry_run(
    session: CheckSession, who: Identity, pod_id: str, what: str, namespace: str, pod: dict[str, Any]
) -> None:
    path = f"/api/v1/namespaces/{namespace}/pods?dryRun=All"
    session.ask(_creating(pod_id, what, namespace), Request(who, path, "POST", pod))


def _creating(pod_id: str, what: str, namespace: str) -> Action:
    return Action(
        f"create-{pod_id}-pod", f"creating {what} in {namespace} as a dry run", RegressionKind.ADMISSION
    )


def _pod(security: dict[str, Any], spec: dict[str, Any], metadata: dict[str, Any]) -> dict[str, Any]:
    amounts = {"cpu": "10m", "memory": "16Mi"}
    container = {
        "name": "check",
        "image": "pause",
        "securityContext": security,
        "resources": {"requests": amounts, "limits": amounts},
    }
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": _NAME, **metadata},
        "spec": {"containers": [container], **spec},
    }

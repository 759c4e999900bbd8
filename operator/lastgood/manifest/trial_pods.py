"""The three static pods that exist only during a trial.

No name is used twice: the kubelet keeps a pod waiting for ten seconds or more if another of the
same name is still ending.

A pod without a CPU request starves on a busy node. But the kubelet evicts workloads to make room for a
critical static pod that has one. So the stand-in and the monitor request only the CPU that their caller
has found room for, and the pre-flight, on which no client depends, requests nothing.
"""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import PurePosixPath

from lastgood.api.base import GROUP
from lastgood.api.revision import digest_of
from lastgood.components.apiserver import peer_proxy
from lastgood.manifest.command import escape
from lastgood.manifest.pod import PROBES, Json, Manifest

TRIAL_LABEL = f"{GROUP}/trial"

_CLOSED_PORT = "https://127.0.0.1:1"


class TrialPod(StrEnum):
    MONITOR = "lastgood-monitor"
    PREFLIGHT = "lastgood-preflight"
    STAND_IN = "lastgood-stand-in"

    def pod_name(self, trial: str) -> str:
        return f"{self}-{digest_of(trial)[:6]}"

    def metadata(self, trial: str) -> Json:
        # kubeadm finds control-plane pods by their labels, and must not take these for the real server.
        labels = {"app.kubernetes.io/name": str(self), TRIAL_LABEL: digest_of(trial)}
        return {"name": self.pod_name(trial), "namespace": "kube-system", "labels": labels}


def _second_server(original: Manifest, kind: TrialPod, trial: str, port: int) -> Manifest:
    manifest = original.copy()
    manifest.metadata.clear()
    manifest.metadata.update(kind.metadata(trial))
    manifest.spec["containers"] = [manifest.container]  # a second sidecar would fight the first for its ports
    for field in (*PROBES, "ports", "resources", "lifecycle"):
        manifest.container.pop(field, None)
    manifest.set_flags({"secure-port": [str(port)]})
    return manifest


def _cpu_request(millis: int) -> Json:
    return {"resources": {"requests": {"cpu": f"{millis}m"}}} if millis > 0 else {}


def preflight(candidate: Manifest, trial: str, port: int, *, keep_gates: bool = False) -> Manifest:
    """Return the candidate, cut off from etcd: on the live data it would rewrite RBAC and the trusted CAs.

    Its peer proxy is off, or it would wait for etcd before it has read its admission files. A server that
    refuses this (`serverlog.refuses_peer_gate`) gets a second pod, with `keep_gates` and another name.
    """
    manifest = _second_server(candidate, TrialPod.PREFLIGHT, trial, port)
    if keep_gates:
        manifest.metadata["name"] += "-2"
    else:
        manifest.set_flags(peer_proxy.turned_off(candidate))
    manifest.set_flags({"etcd-servers": [_CLOSED_PORT], "etcd-servers-overrides": []})
    if limits := (candidate.container.get("resources") or {}).get("limits"):
        manifest.container["resources"] = {"limits": limits, "requests": dict.fromkeys(limits, "0")}
    # While it waits for etcd it ignores SIGTERM.
    manifest.spec.update(restartPolicy="Never", terminationGracePeriodSeconds=1)
    return manifest


def stand_in(good: Manifest, trial: str, port: int, cpu_millis: int = 0) -> Manifest:
    """Return the last known good server once more, on a spare port.

    With a peer proxy it shares the real server's peer lease, and writes its own port there: the server
    ignores `peer-advertise-port`. The proxy stays on all the same, or clients would get false 404s.
    """
    manifest = _second_server(good, TrialPod.STAND_IN, trial, port)
    manifest.container.update(_cpu_request(cpu_millis))
    manifest.set_flags(
        {
            # Otherwise it puts its port into the `kubernetes` Service, and empties that on its way out.
            "endpoint-reconciler-type": ["none"],
            # Otherwise open watches keep it alive until it is killed.
            "shutdown-watch-termination-grace-period": ["2s"],
            "shutdown-delay-duration": [],
        }
    )
    _give_own_audit_log(manifest)
    return manifest


def _give_own_audit_log(manifest: Manifest) -> None:
    """Two servers that rotate one file lose events."""
    log = PurePosixPath(manifest.value("audit-log-path", "-"))
    if log.name in ("", "-") or log.is_relative_to("/dev"):
        return
    own = _beside(log)
    manifest.set_flags({"audit-log-path": [escape(own)]})
    if single_file := manifest.mounts().get(str(log)):
        source = {"path": _beside(PurePosixPath(single_file)), "type": "FileOrCreate"}
        manifest.mount("lastgood-audit-log", source, own, read_only=False)


def _beside(log: PurePosixPath) -> str:
    return str(log.with_stem(f"{log.stem}-stand-in"))


def monitor(
    trial: str, image: str, env: Mapping[str, str], writes: list[str], reads: list[str], cpu_millis: int = 0
) -> Json:
    """Return the pod that runs a trial. It sees the node's folders `writes` and `reads` at their paths."""
    folders = {f"folder-{number}": path for number, path in enumerate(writes + reads)}
    container = {
        "name": "monitor",
        "image": image,
        "imagePullPolicy": "IfNotPresent",  # the agent runs the same image, and a registry may be down
        "command": ["python3", "-m", "lastgood.node.monitor"],
        "env": [{"name": name, "value": escape(value)} for name, value in env.items()],
        "securityContext": {
            "runAsUser": 0,
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"], "add": ["NET_ADMIN", "DAC_OVERRIDE", "KILL"]},
        },
        "volumeMounts": [
            {"name": name, "mountPath": path}
            # Propagation lets go of other pods' volumes when the kubelet unmounts them.
            | ({"readOnly": True, "mountPropagation": "HostToContainer"} if path in reads else {})
            for name, path in folders.items()
        ],
    }
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": TrialPod.MONITOR.metadata(trial),
        "spec": {
            "containers": [container | _cpu_request(cpu_millis)],
            "hostNetwork": True,
            "hostPID": True,
            "priorityClassName": "system-node-critical",
            "priority": 2000001000,  # a static pod meets no admission that would fill this in
            "terminationGracePeriodSeconds": 2,
            "securityContext": {
                "seccompProfile": {"type": "RuntimeDefault"},
                # SELinux lets a container's usual type neither write manifests nor see other processes.
                "seLinuxOptions": {"type": "spc_t"},
            },
            "volumes": [{"name": name, "hostPath": {"path": path}} for name, path in folders.items()],
        },
    }

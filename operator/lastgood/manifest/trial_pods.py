"""The three static pods that exist only during a trial.

No name is used twice: the kubelet keeps a pod waiting for ten seconds or more if another of the
same name is still ending.

A pod without a CPU request starves on a busy node. But the kubelet evicts workloads to make room for a
critical static pod that has one. So the stand-in and the monitor request only the CPU that their caller
has found room for, and the pre-flight, on which no client depends, requests nothing.
"""

from collections.abc import Mapping
from enum import StrEnum

from lastgood.api.base import GROUP
from lastgood.api.revision import digest_of
from lastgood.manifest.command import escape
from lastgood.manifest.pod import PROBES, Json, Manifest

TRIAL_LABEL = f"{GROUP}/trial"
CLOSED_PORT = "https://127.0.0.1:1"  # in place of what a pre-flight must not reach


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


def second_instance(original: Manifest, kind: TrialPod, trial: str, port: int) -> Manifest:
    """Return the same program as another pod on another port.

    It has no sidecars, probes, lifecycle hooks, requests or limits, and none of the original's metadata.
    """
    manifest = original.copy()
    manifest.metadata.clear()
    manifest.metadata.update(kind.metadata(trial))
    manifest.spec["containers"] = [manifest.container]  # a second sidecar would fight the first for its ports
    for field in (*PROBES, "ports", "resources", "lifecycle"):
        manifest.container.pop(field, None)
    manifest.set_flags({"secure-port": [str(port)]})
    return manifest


def preflight_instance(candidate: Manifest, run_id: str, port: int) -> Manifest:
    """Return a second instance that runs once, within the candidate's limits."""
    manifest = second_instance(candidate, TrialPod.PREFLIGHT, run_id, port)
    if limits := (candidate.container.get("resources") or {}).get("limits"):
        manifest.container["resources"] = {"limits": limits, "requests": dict.fromkeys(limits, "0")}
    # A program that is still starting may ignore SIGTERM.
    manifest.spec.update(restartPolicy="Never", terminationGracePeriodSeconds=1)
    return manifest


def cpu_request(millis: int) -> Json:
    return {"resources": {"requests": {"cpu": f"{millis}m"}}} if millis > 0 else {}


def monitor(
    trial: str, image: str, env: Mapping[str, str], writes: list[str], reads: list[str], cpu_millis: int = 0
) -> Json:
    """Return the pod that runs a trial. It mounts the folders `writes` and `reads` at their host paths."""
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
            "containers": [container | cpu_request(cpu_millis)],
            "hostNetwork": True,
            "hostPID": True,
            "priorityClassName": "system-node-critical",
            "priority": 2000001000,  # static pods skip the admission that would fill this in
            "terminationGracePeriodSeconds": 2,
            "securityContext": {
                "seccompProfile": {"type": "RuntimeDefault"},
                # SELinux lets a container's usual type neither write manifests nor see other processes.
                "seLinuxOptions": {"type": "spc_t"},
            },
            "volumes": [{"name": name, "hostPath": {"path": path}} for name, path in folders.items()],
        },
    }

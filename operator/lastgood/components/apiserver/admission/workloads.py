"""Which workloads are tried, and the pods that their controllers would ask for. Pure."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from lastgood.checks.admission import Workload
from lastgood.manifest.pod import Json

SYSTEM = "kube-system"
MOST_OF_SYSTEM, MOST_OF_OTHERS = 20, 20


class Kind(NamedTuple):
    root: str
    plural: str
    controller: str  # the service account in kube-system that creates the pods

    def path(self, namespace: str = "") -> str:
        return (
            f"{self.root}/namespaces/{namespace}/{self.plural}" if namespace else f"{self.root}/{self.plural}"
        )


KINDS = {
    "DaemonSet": Kind("/apis/apps/v1", "daemonsets", "daemon-set-controller"),
    "Deployment": Kind("/apis/apps/v1", "deployments", "replicaset-controller"),
    "StatefulSet": Kind("/apis/apps/v1", "statefulsets", "statefulset-controller"),
    "CronJob": Kind("/apis/batch/v1", "cronjobs", "job-controller"),
}
_DAEMON_TOLERATIONS = {
    "NoExecute": ("not-ready", "unreachable"),
    "NoSchedule": ("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"),
}


def own_workloads(namespace: str) -> list[Workload]:
    return [
        Workload(kind="Deployment", namespace=namespace, name="lastgood-operator"),
        Workload(kind="DaemonSet", namespace=namespace, name="lastgood-agent"),
    ]


def choose(found: Iterable[Workload], own_namespace: str) -> list[Workload]:
    """Return lastgood's workloads, those of kube-system, and a sample of the others.

    Most admission goes by namespace, so the sample takes one workload of each before it takes a second.
    """
    own = own_workloads(own_namespace)
    by_namespace: dict[str, list[Workload]] = defaultdict(list)
    for workload in dict.fromkeys(found):
        if workload not in own:
            by_namespace[workload.namespace].append(workload)
    system = by_namespace.pop(SYSTEM, [])
    turns = zip_longest(*(by_namespace[namespace] for namespace in sorted(by_namespace)))
    others = [workload for turn in turns for workload in turn if workload is not None]
    return [*own, *system[:MOST_OF_SYSTEM], *others[:MOST_OF_OTHERS]]


def path_of(workload: Workload) -> str:
    return f"{KINDS[workload.kind].path(workload.namespace)}/{workload.name}"


def creator_of(workload: Workload) -> str:
    """Return the user who creates its pods. Admission may exempt an admin, or refuse only people."""
    return f"system:serviceaccount:{SYSTEM}:{KINDS[workload.kind].controller}"


def is_idle(stored: Json) -> bool:
    """Return whether a workload is meant to have no pods."""
    spec = stored["spec"]
    return bool(spec.get("replicas") == 0 or spec.get("suspend") or "deletionTimestamp" in stored["metadata"])


def pod_of(workload: Workload, stored: Json) -> Json:
    """Return the pod that the workload's controller would send."""
    owner = stored["spec"].get("jobTemplate", stored)["spec"]
    template = owner["template"]
    spec = dict(template["spec"])
    if workload.kind == "DaemonSet":
        spec["tolerations"] = (spec.get("tolerations") or []) + [
            {"key": f"node.kubernetes.io/{name}", "operator": "Exists", "effect": effect}
            for effect, names in _DAEMON_TOLERATIONS.items()
            for name in names
        ]
    names = (claim.get("metadata", {}).get("name") for claim in owner.get("volumeClaimTemplates") or [])
    if claims := list(filter(None, names)):
        spec["volumes"] = [volume for volume in spec.get("volumes") or [] if volume["name"] not in claims] + [
            {"name": claim, "persistentVolumeClaim": {"claimName": f"{claim}-{workload.name}-0"}}
            for claim in claims
        ]
    metadata = {part: template.get("metadata", {}).get(part) or {} for part in ("labels", "annotations")}
    metadata["generateName"] = f"{workload.name}-"
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}

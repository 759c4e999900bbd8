"""The pod that makes a kubelet pull an image without ever running it, and what its status says. Pure.

Only the kubelet knows the node's mirrors, CAs and credential providers. It pulls a container's image first,
and then collects its variables. This pod takes those from a ConfigMap that does not exist, so the kubelet
stops there, and no container is created.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from lastgood.api.base import GROUP
from lastgood.components.apiserver.checks.pods import ordinary_pod
from lastgood.manifest.pod import Json

_NAME = "lastgood-image-check"
_LABELS = {f"{GROUP}/image-check": "true"}
_KEPT_FIELDS = ("imagePullSecrets", "serviceAccountName", "hostNetwork", "runtimeClassName")
_AFTER_THE_PULL = "CreateContainerConfigError"
_PULL_ERRORS = ("ErrImagePull", "RegistryUnavailable", "SignatureValidationFailed")
_THROTTLED = "pull QPS exceeded"  # by the kubelet itself, which tries again


class PullState(Enum):
    PENDING = auto()
    PULLED = auto()
    FAILED = auto()
    NOT_TRIED = auto()


class PullResult(NamedTuple):
    state: PullState
    message: str = ""


def pull_pod(image: str, like: Json, node: str, unique: str, owner: Json) -> Json:
    """Return a pod that pulls an image on a node, with the credentials of the pod `like`."""
    [ordinary] = ordinary_pod()["spec"]["containers"]
    amounts = {"cpu": "100m", "memory": "64Mi"}  # enough to start the sandbox
    container = ordinary | {
        "image": image,
        "imagePullPolicy": "Always",
        "command": [f"/{_NAME}-{unique}"],
        "envFrom": [{"configMapRef": {"name": f"{_NAME}-{unique}"}}],
        "resources": {"requests": {"cpu": "1m", "memory": "1Mi"}, "limits": amounts},
    }
    spec = {field: like["spec"][field] for field in _KEPT_FIELDS if field in like["spec"]} | {
        "containers": [container],
        "nodeName": node,
        "tolerations": [{"operator": "Exists"}],
        "restartPolicy": "Never",
        "automountServiceAccountToken": False,
        "enableServiceLinks": False,
        "terminationGracePeriodSeconds": 0,
    }
    job = {"apiVersion": "batch/v1", "kind": "Job", "name": owner["name"], "uid": owner["uid"]}
    metadata = {"generateName": f"{_NAME}-", "labels": _LABELS, "ownerReferences": [job]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def expiring_owner(seconds: int) -> Json:
    """Return a Job that runs nothing, and that Kubernetes deletes after this time, with its pods.

    That cleans up if the monitor or the server dies during a check.
    """
    spec = {
        "parallelism": 0,
        "activeDeadlineSeconds": seconds,
        "ttlSecondsAfterFinished": 0,
        "template": {"spec": ordinary_pod()["spec"] | {"restartPolicy": "Never"}},
    }
    metadata = {"generateName": f"{_NAME}-", "labels": _LABELS}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec}


def result_of(pod: Json) -> PullResult:
    """Return how far the kubelet has come with a pull pod."""
    status = pod.get("status") or {}
    if status.get("phase") == "Failed":
        return PullResult(PullState.NOT_TRIED, f"the kubelet refused the check's pod: {status.get('reason')}")
    own: Json = next((each for each in status.get("containerStatuses") or [] if each["name"] == "check"), {})
    waiting = own.get("state", {}).get("waiting") or {}
    reason, message = waiting.get("reason", ""), waiting.get("message", "")
    if reason == _AFTER_THE_PULL:
        return PullResult(PullState.PULLED)
    # From 1.32 on, the message of ImagePullBackOff repeats the error. Before that, the next attempt shows it.
    if any(error in f"{reason} {message}" for error in _PULL_ERRORS) and _THROTTLED not in message:
        return PullResult(PullState.FAILED, re.sub(r"\?[^\s\"]+", "", message))  # a URL's query may be signed
    return PullResult(PullState.PENDING)

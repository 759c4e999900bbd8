"""Whether the images of lastgood and of kube-system can be pulled, once their pods must pull them.

This is the one check that stores anything: a pod for each image, and a Job that owns it. See
`pull_pods.py`. Each is tried on a node that runs the workload now, which has the image's layers already.
"""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from textwrap import shorten
from typing import NamedTuple

from lastgood.checks.credentials import Identity
from lastgood.checks.http import MAX_QUOTE, Deadline, Reply
from lastgood.checks.results import RegressionKind
from lastgood.checks.session import CheckSession, Request
from lastgood.common.text import few
from lastgood.components.apiserver.admission import workloads
from lastgood.components.apiserver.admission.findings import Findings
from lastgood.components.apiserver.admission.outline import containers
from lastgood.components.apiserver.admission.pull_pods import (
    PullResult,
    PullState,
    expiring_owner,
    pull_pod,
    result_of,
)
from lastgood.components.apiserver.admission.reading import get, items
from lastgood.components.apiserver.admission.templates import LOCKED_OUT, ChangedPod
from lastgood.manifest.pod import Json

_ALL_SECONDS = 90  # containerd gives a registry that drops packets 30 s
_POLL_SECONDS = 0.2
_OWNER_SECONDS = 2 * _ALL_SECONDS


class _Pull(NamedTuple):
    image: str
    old_image: str
    of: ChangedPod

    @property
    def check(self) -> str:
        return f"pulling {self.image} for {self.of.workload}"


def try_new_pulls(session: CheckSession, changed: Sequence[ChangedPod], findings: Findings) -> None:
    """Let kubelets pull the images that lastgood and kube-system did not have to pull before.

    This tries one at a time, and stops at the first failure. A kubelet pulls one at a time too, so pulls
    that hang would still fill its queue in the next round, which would then prove nothing.
    """
    own = workloads.own_workloads(session.credentials.namespace)
    vital = [each for each in changed if each.workload in own or each.workload.namespace == workloads.SYSTEM]
    pulls, deadline, unproven = _new_pulls(vital), Deadline(_ALL_SECONDS), []
    for pull in pulls:
        findings.not_run(pull.check, "an image before it could not be pulled")
    for pull in pulls:
        result = _try(session, pull, deadline)
        if result.state not in (PullState.PULLED, PullState.FAILED):
            findings.not_run(pull.check, result.message)
            unproven.append(pull.image)
            continue
        findings.ran(pull.check)
        if result.state is PullState.FAILED:
            lock_out = f"{LOCKED_OUT}. " if pull.of.workload in own else ""
            findings.harm(
                RegressionKind.IMAGES,
                f"the first is {pull.image} of {pull.of.workload}, of which the kubelet says: "
                f"{shorten(result.message, MAX_QUOTE)}. {lock_out}Put the images of lastgood and of "
                f"kube-system in a registry that the nodes can pull from, or correct {findings.suspects}",
                is_own=bool(lock_out),
            )
            break
    if unproven:
        findings.warn(
            "ImagePullUnproven",
            f"new pods must pull {few(unproven)}, and lastgood could not find out whether the nodes can. "
            "Try that before the running pods are replaced",
        )


def _new_pulls(changed: Sequence[ChangedPod]) -> list[_Pull]:
    """Return each image once for each set of credentials."""
    found: dict[object, _Pull] = {}
    for each in changed:
        for pull in _pulls_of(each):
            found.setdefault(
                (pull.image, each.workload.namespace, *each.new.get("imagePullSecrets", [])), pull
            )
    return list(found.values())


def _pulls_of(changed: ChangedPod) -> Iterator[_Pull]:
    for container in containers(changed.pod):
        name, image = container["name"], container["image"]
        old_image = next(iter(changed.old.get(f"{name}/image", [])), None)
        was_always = changed.old.get(f"{name}/imagePullPolicy") == ["Always"]
        if old_image and (
            image != old_image or (container.get("imagePullPolicy") == "Always" and not was_always)
        ):
            yield _Pull(image, old_image, changed)


def _try(session: CheckSession, pull: _Pull, deadline: Deadline) -> PullResult:
    """Return the result of one pull. Whatever this creates, it deletes."""
    if deadline.has_passed:
        return PullResult(PullState.NOT_TRIED, "the pulls before it took too long")
    if not (node := _node_that_runs(session, pull)):
        return PullResult(PullState.NOT_TRIED, "no pod was found that runs it now")
    namespace = pull.of.workload.namespace
    jobs, pods = f"/apis/batch/v1/namespaces/{namespace}/jobs", f"/api/v1/namespaces/{namespace}/pods"
    with _created(session, jobs, expiring_owner(_OWNER_SECONDS)) as job:
        if not job.ok:  # without an owner, the pod could be left behind
            return PullResult(PullState.NOT_TRIED, f"the check's Job was refused: {job}")
        pod = pull_pod(pull.image, pull.of.pod, node, secrets.token_hex(8), job.json()["metadata"])
        admitted = session.request(Request(Identity.ADMIN, f"{pods}?dryRun=All", "POST", pod))
        if admitted.ok and len(list(containers(admitted.json()))) > 1:
            return PullResult(PullState.NOT_TRIED, "admission would add containers to the check's pod")
        with _created(session, pods, pod) as created:
            if not created.ok:
                return PullResult(PullState.NOT_TRIED, f"the check's pod was refused: {created}")
            return _await_pull(session, f"{pods}/{created.json()['metadata']['name']}", deadline)


def _node_that_runs(session: CheckSession, pull: _Pull) -> str:
    """Return a node on which the workload runs with this image, and this node if it is one."""
    labels = ",".join(f"{key}={value}" for key, value in pull.of.template.pod["metadata"]["labels"].items())
    for where in (f",spec.nodeName={session.credentials.node_name}", ""):
        path = f"/api/v1/namespaces/{pull.of.workload.namespace}/pods"
        request = get(path, labelSelector=labels, fieldSelector=f"status.phase=Running{where}", limit=10)
        for pod in items(session.request(request)):
            if any(container["image"] == pull.old_image for container in containers(pod)):
                return str(pod["spec"].get("nodeName", ""))
    return ""


@contextmanager
def _created(session: CheckSession, collection: str, body: Json) -> Iterator[Reply]:
    """Create an object for the length of the block, and yield the server's reply."""
    reply = session.request(Request(Identity.ADMIN, collection, "POST", body))
    try:
        yield reply
    finally:
        if reply.ok:
            path = f"{collection}/{reply.json()['metadata']['name']}?propagationPolicy=Background"
            session.request(Request(Identity.ADMIN, path, "DELETE"))


def _await_pull(session: CheckSession, path: str, deadline: Deadline) -> PullResult:
    while not deadline.has_passed:
        time.sleep(_POLL_SECONDS)
        reply = session.request(get(path))
        if reply.status == HTTPStatus.NOT_FOUND:
            return PullResult(PullState.NOT_TRIED, "the check's pod was deleted")
        if reply.ok and (result := result_of(reply.json())).state is not PullState.PENDING:
            return result
    return PullResult(PullState.PENDING, "the kubelet did not finish the pull in time")

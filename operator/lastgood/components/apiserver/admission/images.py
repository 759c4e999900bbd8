"""Whether the images of lastgood and of kube-system can be pulled, once their pods must pull them.

This is the one check that stores anything: a pod for each image, and a Job that owns them. See
`pull_pods.py`. Each is tried on a node that runs the workload now, which has the image's layers already.
"""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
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

_MOST_IMAGES = 16
_PULL_SECONDS = 60  # containerd gives a registry that drops packets 30 s
_OTHERS_SECONDS = 2  # after one failure, for more to be named
_POLL_SECONDS = 0.25
_OWNER_SECONDS = 2 * _PULL_SECONDS


class _Pull(NamedTuple):
    image: str
    old_image: str
    of: ChangedPod

    @property
    def check(self) -> str:
        return f"pulling {self.image} for {self.of.workload}"


def try_new_pulls(session: CheckSession, changed: Sequence[ChangedPod], findings: Findings) -> None:
    """Let kubelets pull the images that lastgood and kube-system did not have to pull before."""
    own = workloads.own_workloads(session.credentials.namespace)
    pulls = _new_pulls(
        [each for each in changed if each.workload in own or each.workload.namespace == workloads.SYSTEM]
    )
    results = _try(session, pulls[:_MOST_IMAGES])
    results += [PullResult(PullState.NOT_TRIED, f"only {_MOST_IMAGES} images are tried")] * len(
        pulls[_MOST_IMAGES:]
    )
    failed, unproven = [], []
    for pull, result in zip(pulls, results, strict=True):
        if result.state is PullState.FAILED:
            failed.append((pull, result.message))
        if result.state in (PullState.PULLED, PullState.FAILED):
            findings.ran(pull.check)
        else:
            findings.not_run(pull.check, result.message or "the kubelet did not report on the pull in time")
            unproven.append(pull.image)
    if failed:
        first, error = failed[0]
        findings.harm(
            RegressionKind.IMAGES,
            f"{few([f'{pull.image} of {pull.of.workload}' for pull, _ in failed])}. The kubelet says: "
            f"{shorten(error, MAX_QUOTE)}. {f'{LOCKED_OUT}. ' if first.of.workload in own else ''}"
            f"Put the images in a registry that the nodes can pull from, or correct {findings.suspects}",
        )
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


def _try(session: CheckSession, pulls: Sequence[_Pull]) -> list[PullResult]:
    """Return the result of each pull. Whatever this creates, it deletes."""
    results = [PullResult(PullState.PENDING)] * len(pulls)
    owners: dict[str, Json | None] = {}
    paths: dict[int, str] = {}
    with ExitStack() as clean_up:
        for at, pull in enumerate(pulls):
            if not (node := _node_that_runs(session, pull)):
                results[at] = PullResult(PullState.NOT_TRIED, "no pod was found that runs it now")
                continue
            if (namespace := pull.of.workload.namespace) not in owners:
                jobs = f"/apis/batch/v1/namespaces/{namespace}/jobs"
                job = _create(session, jobs, expiring_owner(_OWNER_SECONDS), clean_up)
                owners[namespace] = job.json()["metadata"] if job.ok else None
            pods = f"/api/v1/namespaces/{namespace}/pods"
            pod = pull_pod(pull.image, pull.of.pod, node, secrets.token_hex(8), owners[namespace])
            if (created := _create(session, pods, pod, clean_up)).ok:
                paths[at] = f"{pods}/{created.json()['metadata']['name']}"
            else:
                results[at] = PullResult(PullState.NOT_TRIED, f"the check's pod was refused: {created}")
        for at, result in _await_pulls(session, paths):
            results[at] = result
    return results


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


def _create(session: CheckSession, collection: str, body: Json, clean_up: ExitStack) -> Reply:
    reply = session.request(Request(Identity.ADMIN, collection, "POST", body))
    if reply.ok:
        path = f"{collection}/{reply.json()['metadata']['name']}?propagationPolicy=Background"
        clean_up.callback(session.request, Request(Identity.ADMIN, path, "DELETE"))
    return reply


def _await_pulls(session: CheckSession, paths: dict[int, str]) -> Iterator[tuple[int, PullResult]]:
    """Yield the result of each pod as it comes, until all have one, time is up, or one has failed."""
    pending, deadline = dict(paths), Deadline(_PULL_SECONDS)
    while pending and not deadline.has_passed:
        time.sleep(_POLL_SECONDS)
        for at, reply in zip(list(pending), session.request_all(map(get, pending.values())), strict=True):
            result = result_of(reply.json()) if reply.ok else PullResult(PullState.PENDING)
            if result.state is PullState.FAILED:
                deadline = Deadline(min(deadline.left, _OTHERS_SECONDS))
            if result.state is not PullState.PENDING:
                del pending[at]
                yield at, result

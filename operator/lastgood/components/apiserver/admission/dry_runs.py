"""Reads workloads, and asks a server what it would make of their pods."""

import json
from collections.abc import Sequence
from http import HTTPStatus
from typing import NamedTuple

from lastgood.api.revision import digest_of
from lastgood.checks.admission import Workload
from lastgood.checks.credentials import Identity
from lastgood.checks.http import Reply
from lastgood.checks.session import CheckSession, Request
from lastgood.components.apiserver.admission import workloads
from lastgood.components.apiserver.admission.outline import without_content
from lastgood.components.apiserver.admission.reading import get
from lastgood.manifest.pod import Json

# The server's words for refusals that are about the cluster's state or the check, and not about the pod.
_PASSING = (
    "exceeded quota",
    "status unknown for quota",
    "is being terminated",
    "error looking up service account",
    "cannot impersonate",
)


class Template(NamedTuple):
    workload: Workload
    version: str
    pod: Json


class DryRun(NamedTuple):
    template: Template
    reply: Reply

    @property
    def is_inconclusive(self) -> bool:
        """Return whether it failed in a way that says nothing about the server's admission."""
        passing = (
            0,
            HTTPStatus.NOT_FOUND,
            HTTPStatus.CONFLICT,
            HTTPStatus.TOO_MANY_REQUESTS,
            HTTPStatus.GATEWAY_TIMEOUT,
        )
        return not self.reply.ok and (
            self.reply.status in passing or any(each in self.reply.text for each in _PASSING)
        )

    @property
    def error(self) -> str:
        """Return the server's error. Validation and policies quote the pod, so its content is taken out."""
        message = without_content(self.reply.json().get("message") or self.reply.text, self.template.pod)
        return str(Reply(self.reply.status, json.dumps({"message": message}).encode()))


def read_templates(
    session: CheckSession, wanted: Sequence[Workload]
) -> tuple[list[Template], dict[Workload, Reply]]:
    """Return the templates of those workloads that are meant to have pods, and the reads that failed."""
    names = list(dict.fromkeys(workload.namespace for workload in wanted))
    namespaces = dict(
        zip(names, session.request_all(get(f"/api/v1/namespaces/{name}") for name in names), strict=True)
    )
    replies = session.request_all(get(workloads.path_of(workload)) for workload in wanted)
    own = workloads.own_workloads(session.credentials.namespace)
    templates, failures = [], {}
    for workload, reply in zip(wanted, replies, strict=True):
        stored, namespace = reply.json(), namespaces[workload.namespace]
        if not (reply.ok and namespace.ok):
            failures[workload] = namespace if reply.ok else reply
        elif workload in own or not workloads.is_idle(stored):
            version = _version(stored["metadata"], namespace.json()["metadata"])
            templates.append(Template(workload, version, workloads.pod_of(workload, stored)))
    return templates, failures


def dry_run(session: CheckSession, templates: Sequence[Template], seconds: float = 0) -> list[DryRun]:
    """Create each template's pod as a dry run, in the name of its controller."""
    requests = (
        Request(
            Identity.ADMIN,
            f"/api/v1/namespaces/{template.workload.namespace}/pods?dryRun=All",
            "POST",
            template.pod,
            impersonates=workloads.creator_of(template.workload),
        )
        for template in templates
    )
    return list(map(DryRun, templates, session.request_all(requests, seconds)))


def _version(workload: Json, namespace: Json) -> str:
    inputs = [
        workload["uid"],
        workload.get("generation"),
        namespace.get("labels"),
        namespace.get("annotations"),
    ]
    return digest_of(inputs)[:12]

"""Checks that give a leader real objects to work on. They are labelled, and any later run removes them."""

import uuid
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import quote

from lastgood.api.base import GROUP
from lastgood.checks.work import WorkResult, WorkState
from lastgood.common.result import Result
from lastgood.components.elected.api import Api
from lastgood.manifest.pod import Json

CHECK_LABEL = f"{GROUP}/check-of"
PODS = "/api/v1/namespaces/{namespace}/pods"

_TINY = {"cpu": "1m", "memory": "8Mi"}  # quotas and policies refuse a pod that names no resources


class Blocked(Exception):
    """The API refused or did not answer one of the check's own requests."""


@dataclass(frozen=True)
class Objects:
    """The objects of one run of one check. A collection is a path, which may have `{namespace}` in it."""

    api: Api
    component: str
    name: str = field(default_factory=lambda: f"lastgood-check-{uuid.uuid4().hex[:10]}")

    @property
    def labels(self) -> dict[str, str]:
        return {CHECK_LABEL: self.component, "app.kubernetes.io/instance": self.name}

    def create(self, collection: str, body: Json, annotations: dict[str, str] | None = None) -> Json:
        """Create the object, unless an earlier start of the check has, and return it."""
        with suppress(Blocked):
            return self.get(collection)
        metadata = {"name": self.name, "labels": self.labels, "annotations": annotations or {}}
        return self.ask(self.path(collection), "POST", body | {"metadata": metadata})

    def get(self, collection: str) -> Json:
        return self.ask(f"{self.path(collection)}/{self.name}")

    def ask(self, path: str, method: str = "GET", body: object = None) -> Json:
        if not (reply := self.api.request(path, method, body)).ok:
            raise Blocked(f"{method} {path.partition('?')[0].replace(self.name, '...')} got {reply}")
        return reply.json()

    def path(self, collection: str) -> str:
        return collection.format(namespace=quote(self.api.credentials.namespace, safe=""))

    def idle_pod(self) -> Json:
        """Return the spec of a pod that any node can take, and that never starts.

        The kubelet neither pulls an image nor sets up a network while a volume is missing.
        """
        container = {
            "name": "check",
            "image": self.api.credentials.image,
            "imagePullPolicy": "Never",
            "command": ["true"],
            "resources": {"requests": _TINY, "limits": _TINY},
            "volumeMounts": [{"name": "missing", "mountPath": "/missing"}],
            "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
        }
        return {
            "containers": [container],
            "volumes": [{"name": "missing", "configMap": {"name": self.name}}],
            "tolerations": [{"operator": "Exists"}],
            "automountServiceAccountToken": False,
            "terminationGracePeriodSeconds": 0,
            "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
        }


class WorkCheck(NamedTuple):
    description: str
    """What it shows. Results are matched by this, so it never changes."""
    risk: str
    start: Callable[[Objects], object]
    is_done: Callable[[Objects], Result]
    """Returns whether the leader has done its part, and otherwise what is missing."""
    is_new: bool = False
    """Whether it is about work that only the candidate takes on."""


class Round:
    """One run of all checks. Each goes on until it passes."""

    def __init__(self, api: Api, component: str, checks: Sequence[WorkCheck]) -> None:
        self._checks = checks
        self._objects = {check.description: Objects(api, component) for check in checks}
        self._started: set[str] = set()
        self._passed: dict[str, WorkResult] = {}

    def poll(self) -> list[WorkResult]:
        """Start each check that has yet to start, and return where all of them stand."""
        return [self._passed.get(check.description) or self._poll(check) for check in self._checks]

    def _poll(self, check: WorkCheck) -> WorkResult:
        result = WorkResult(check=check.description, risk=check.risk, state=WorkState.PASSED)
        objects = self._objects[check.description]
        try:
            if check.description not in self._started:
                check.start(objects)
                self._started.add(check.description)
            if not (done := check.is_done(objects)).ok:
                return result.changed(state=WorkState.PENDING, message=done.message)
        except Blocked as why:
            return result.changed(state=WorkState.BLOCKED, message=str(why))
        return self._passed.setdefault(check.description, result)


def remove_objects(api: Api, component: str, collections: Iterable[str]) -> bool:
    """Delete all objects of the component's checks, and return False if the API should be asked again."""
    query = f"?gracePeriodSeconds=0&labelSelector={quote(f'{CHECK_LABEL}={component}', safe='')}"
    replies = [api.request(Objects(api, component).path(each) + query, "DELETE") for each in collections]
    return all(0 < reply.status < HTTPStatus.TOO_MANY_REQUESTS for reply in replies)

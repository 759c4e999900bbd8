"""Sending a request to one node's agent, by exec in its pod. The user needs the right to `pods/exec`."""

import asyncio
from contextlib import suppress
from typing import TypeVar

from pydantic import ValidationError

from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.inquiry import CHECK_POD, Check, CheckResult, Finding, ForComponent, Message, Request
from lastgood.cli.cluster.admin import PreconditionFailed
from lastgood.kube.client import ApiError, Client
from lastgood.kube.exec import execute
from lastgood.kube.resources import PODS

A = TypeVar("A", bound=Message)

COMMAND = ("python", "-m", "lastgood.node.inquiry")
_LABELS = "app.kubernetes.io/name=lastgood,app.kubernetes.io/component=agent"
_NO_IMAGE = ("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName")


class AgentError(PreconditionFailed):
    """A node's agent could not be reached, or gave no usable answer."""

    def __init__(self, node: str, why: str) -> None:
        super().__init__(f"{node}: {why}")
        self.why = why


class AgentClient:
    """Asks the agents about one component."""

    def __init__(self, client: Client, namespace: str, component: ComponentKinds = API_SERVER) -> None:
        self._client, self._namespace, self._component = client, namespace, component

    async def ask(self, node: str, request: Request, answer_type: type[A]) -> A:
        """Send a request to a node's agent, and return its reply or raise AgentError."""
        line = self._addressed(request).model_dump_json().encode() + b"\n"
        try:
            done = await execute(self._client, self._namespace, await self._pod(node), "agent", COMMAND, line)
            if not done.result.ok:
                raise AgentError(node, done.result.message)
            return answer_type.model_validate_json(done.stdout)
        except ApiError as error:
            raise AgentError(node, str(error)) from None
        except ValidationError:
            raise AgentError(node, "its agent is of another release than this command line") from None

    async def check(self, node: str, request: Check) -> CheckResult:
        """Run a check on a node, and return the result.

        The node cannot tell that the check's image fails to pull, so its mirror pod is watched meanwhile.
        """
        tasks = [
            asyncio.create_task(self.ask(node, request, CheckResult)),
            asyncio.create_task(self._wait_for_failed_pull(f"{CHECK_POD}-{request.id}-{node}")),
        ]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            return done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _addressed(self, request: Request) -> Request:
        """Return the request as it is sent. An older agent understands only those about kube-apiserver."""
        if self._component is API_SERVER:
            return request
        return ForComponent.model_validate({"component": self._component.name, "request": request})

    async def _pod(self, node: str) -> str:
        """Return the name of the running agent pod on a node."""
        pods = await self._client.list(
            PODS.within(self._namespace),
            labels=_LABELS,
            fields=f"spec.nodeName={node},status.phase=Running",
            metadata_only=True,
        )
        for pod in pods:
            if "deletionTimestamp" not in pod["metadata"]:
                return str(pod["metadata"]["name"])
        raise AgentError(node, f"no agent runs there; see `kubectl get pods -n {self._namespace}`")

    async def _wait_for_failed_pull(self, mirror: str) -> CheckResult:
        """Return a failed result once this mirror pod cannot pull its image.

        Otherwise wait until cancelled.
        """
        while True:
            await asyncio.sleep(1)
            with suppress(ApiError):
                pod = await self._client.get(PODS.within("kube-system"), mirror) or {}
                for container in pod.get("status", {}).get("containerStatuses", []):
                    waiting = container["state"].get("waiting", {})
                    if waiting.get("reason") in _NO_IMAGE:
                        cause = waiting.get("message") or waiting["reason"]
                        message = f"the image {container['image']} cannot be pulled: {cause}"
                        return CheckResult(finding=Finding.FAILED, message=message)

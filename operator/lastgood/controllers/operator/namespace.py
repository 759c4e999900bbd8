"""Labels lastgood's namespace, so that Pod Security admits its pods.

The pods need the node's network, processes and files. If a rollout made the cluster's default level strict,
their replacements would be refused, and no agent would be left to undo that rollout. Helm cannot label a
namespace that it creates, so the operator does.
"""

import logging

from lastgood.controllers.runtime.controller import Controller
from lastgood.kube.client import Client
from lastgood.kube.resources import NAMESPACES

log = logging.getLogger(__name__)

ENFORCE = "pod-security.kubernetes.io/enforce"


def label_controller(client: Client, namespace: str) -> Controller:
    """Return a controller that sets the namespace's level to `privileged`, unless it has a level."""

    async def label() -> None:
        found = await client.get(NAMESPACES, namespace)
        # A level that the admin has chosen stays, also if it is chosen between this read and the write.
        if found and ENFORCE not in found["metadata"].get("labels", {}):
            metadata = {
                "labels": {ENFORCE: "privileged"},
                "resourceVersion": found["metadata"]["resourceVersion"],
            }
            await client.patch(NAMESPACES, namespace, {"metadata": metadata})
            log.info("labelled the namespace %s with %s=privileged", namespace, ENFORCE)

    return Controller("namespace", label)

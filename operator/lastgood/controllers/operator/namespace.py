"""Keeps Pod Security from refusing lastgood's own pods.

They need the node's network, processes and files. Under a strict default the running ones would go on, the
next ones be refused, and nothing be left to undo that default with. Helm cannot label a namespace that it
creates, so the operator does.
"""

import logging

from lastgood.controllers.runtime.controller import Controller
from lastgood.kube.client import Client
from lastgood.kube.resources import NAMESPACES

log = logging.getLogger(__name__)

ENFORCE = "pod-security.kubernetes.io/enforce"


def label_controller(client: Client, namespace: str) -> Controller:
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

"""Emits Kubernetes events about one of lastgood's singletons."""

import logging

from lastgood.api.base import SINGLETON, now
from lastgood.kube.client import ApiError, Client
from lastgood.kube.resources import EVENTS, ResourceType
from lastgood.rollout.events import Event

log = logging.getLogger(__name__)


async def emit(client: Client, kind: ResourceType, uid: str | None, event: Event) -> None:
    """Create the event. If that fails, it is only logged."""
    time = now().isoformat()
    body = {
        "metadata": {"generateName": f"lastgood.{SINGLETON}-"},
        "involvedObject": kind.reference(SINGLETON, uid),
        "type": "Warning" if event.warning else "Normal",
        "reason": event.reason,
        "message": event.message,
        "source": {"component": "lastgood"},
        "firstTimestamp": time,
        "lastTimestamp": time,
        "count": 1,
    }
    try:
        # The events of a cluster-scoped object belong in this namespace.
        await client.create(EVENTS.within("default"), body)
    except ApiError as error:
        log.info("an event was lost: %s", error)

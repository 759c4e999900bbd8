"""kopf as the source of events, and as nothing else.

Only `on.event` handlers are used, because every other kind makes kopf write to the object: a finalizer, or
an annotation that holds a Secret's whole data. kopf runs in a thread of its own, so that when it gives up
(a 404, an error in a watch stream) it is started anew while the loops go on.
"""

import asyncio
import itertools
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from datetime import timedelta

import aiohttp
import kopf

from lastgood.api.base import now
from lastgood.controllers.runtime import backoff
from lastgood.controllers.runtime.controller import RETRY_SECONDS, Controller, Watch
from lastgood.kube.client import DEADLINE_SECONDS, ApiError, Client, NotFound
from lastgood.kube.resources import ResourceType

log = logging.getLogger(__name__)

_LOGIN_LIFETIME = timedelta(minutes=10)


async def watch(client: Client, namespace: str, loops: Sequence[Controller]) -> None:
    """Wake each loop when something that it watches changes, until cancelled."""
    watches = {watch for loop in loops for watch in loop.watches}
    pauses = iter(backoff.OUTAGE)
    while watches:
        stop = threading.Event()
        try:
            await _require_served(client, {watch.resource for watch in watches})
            await asyncio.to_thread(_run_kopf, _registry(client, loops), _settings(watches), namespace, stop)
        except ApiError as error:
            log.info("cannot watch yet: %s", error)
        except Exception as error:
            log.warning("the watches ended, and start anew: %r", error)
        finally:
            stop.set()
        await asyncio.sleep(next(pauses))


def _run_kopf(
    registry: kopf.OperatorRegistry, settings: kopf.OperatorSettings, namespace: str, stop: threading.Event
) -> None:
    with asyncio.Runner() as runner:
        try:
            runner.run(
                kopf.operator(
                    registry=registry,
                    settings=settings,
                    namespaces=[namespace],
                    standalone=True,
                    stop_flag=stop,
                )
            )
        finally:
            # kopf leaves a thread waiting for this flag, and the runner would wait for that thread for ever.
            stop.set()


async def _require_served(client: Client, resources: Collection[ResourceType]) -> None:
    """kopf reads discovery once, and never watches a type that a starting server had yet to list."""
    groups = {"", *(group["name"] for group in (await client.request("GET", "/apis")).json()["groups"])}
    for resource in resources:
        listed = []
        if resource.group in groups:
            listed = (await client.request("GET", resource.discovery_path)).json()["resources"]
        if not any(entry["name"] == resource.plural for entry in listed):
            raise NotFound(f"the API does not serve {resource.kind}; if this lasts, install its CRD")


def _settings(watches: Collection[Watch]) -> kopf.OperatorSettings:
    settings = kopf.OperatorSettings()
    # The default gives up after 54 s, which a restart of the only server can outlast.
    settings.networking.error_backoffs = backoff.OUTAGE
    settings.networking.connect_timeout = 2
    settings.networking.request_timeout = DEADLINE_SECONDS
    settings.scanning.disabled = True
    settings.posting.enabled = False
    settings.process.ultimate_exiting_timeout = None
    settings.watching.chunk_size = 10
    by_resource = defaultdict(list)
    for watch in watches:
        by_resource[watch.resource.group, watch.resource.plural].append(watch)
    for key, (first, *others) in by_resource.items():
        # There is one stream for each type, so it is narrowed only where all loops agree.
        if first.labels and all(other.labels == first.labels for other in others):
            settings.watching.label_selectors[key] = first.labels
        if first.fields and all(other.fields == first.fields for other in others):
            settings.watching.field_selectors[key] = first.fields
    return settings


def _registry(client: Client, loops: Sequence[Controller]) -> kopf.OperatorRegistry:
    registry = kopf.OperatorRegistry()
    main = asyncio.get_running_loop()
    pauses = itertools.chain([0.0], itertools.repeat(RETRY_SECONDS))

    @kopf.on.login(registry=registry)
    async def login(**_: object) -> kopf.AiohttpSession:
        await asyncio.sleep(next(pauses))  # paces a run of 401s
        headers = await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(client.common_headers(), main))
        connector = aiohttp.TCPConnector(ssl=client.ssl_context)
        session = aiohttp.ClientSession(connector=connector, headers=headers)
        # The expiry makes kopf pick up a rotated token.
        return kopf.AiohttpSession(
            server=client.server, aiohttp_session=session, expiration=now() + _LOGIN_LIFETIME
        )

    def connect(resource: ResourceType, name: str, wake: Callable[[], None]) -> None:
        # A selector without its group would make kopf scan every group, and a broken one would end it.
        @kopf.on.event(resource.group, resource.version, resource.plural, id=name, registry=registry)
        async def changed(**_: object) -> None:
            main.call_soon_threadsafe(wake)

    for loop in loops:
        for watch in loop.watches:
            connect(watch.resource, loop.name, loop.wake)
    return registry

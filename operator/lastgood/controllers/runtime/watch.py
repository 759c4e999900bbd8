"""Runs kopf, which watches the API and calls the handlers in a program's `handlers.py`.

Only `on.event` handlers are used, because every other kind makes kopf write to the object: a finalizer, or
an annotation that holds a Secret's whole data. kopf runs in a thread of its own. When it exits (on a 404, or
an error in a watch stream), it is restarted while the controllers keep running.
"""

import asyncio
import itertools
import logging
import threading
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Generic, TypeVar

import aiohttp
import kopf

from lastgood.api.base import now
from lastgood.controllers.runtime import backoff
from lastgood.controllers.runtime.controller import RETRY_SECONDS
from lastgood.kube.client import DEADLINE_SECONDS, ApiError, Client, Denied, NotFound
from lastgood.kube.resources import ResourceType

log = logging.getLogger(__name__)

_LOGIN_LIFETIME = timedelta(minutes=10)


C = TypeVar("C")
_Login = Callable[[], Awaitable[kopf.AiohttpSession]]


@dataclass(frozen=True)
class Watch:
    """The objects of one type that are watched: cluster-scoped ones, or those in lastgood's namespace.

    The API server applies the selectors. A filter on a handler would let kopf download every object first.
    """

    resource: ResourceType
    labels: str = ""
    fields: str = ""
    optional: bool = False
    """Whether its CRD may be missing, as where an admin installs the CRDs and has yet to upgrade them."""


@dataclass(frozen=True)
class Memo(Generic[C]):
    """What kopf passes to every handler as `memo`."""

    controllers: C
    login: _Login


class Registry(kopf.OperatorRegistry):
    """A set of kopf handlers, with one Watch for each type that they handle."""

    def __init__(self, *watches: Watch) -> None:
        super().__init__()
        self.watches = watches

        @kopf.on.login(registry=self)
        async def login(memo: Memo[object], **_: object) -> kopf.AiohttpSession:
            return await memo.login()


class Watcher:
    """Runs kopf with the handlers of one registry, and restarts it whenever it exits."""

    name = "watches"
    hung = False  # controllers also run on a timer, so a stuck watch is no reason to restart the process

    def __init__(self, client: Client, namespace: str, registry: Registry, controllers: object) -> None:
        """Prepare the watches. The handlers get `controllers` as `memo.controllers`."""
        self._client = client
        self._namespace = namespace
        self._registry = registry
        self._controllers = controllers

    async def run(self) -> None:
        pauses = iter(backoff.OUTAGE)
        while True:
            stop = threading.Event()
            try:
                await _require_served(self._client, await _installed(self._client, self._registry.watches))
                await asyncio.to_thread(self._run_kopf, Memo(self._controllers, _login(self._client)), stop)
            except ApiError as error:
                log.info("cannot watch yet: %s", error)
            except Exception as error:
                log.warning("the watches ended, and are restarted: %r", error)
            finally:
                stop.set()
            await asyncio.sleep(next(pauses))

    def _run_kopf(self, memo: Memo[object], stop: threading.Event) -> None:
        with asyncio.Runner() as runner:
            runner.get_loop().set_exception_handler(partial(_report_loop_error, stop))
            try:
                runner.run(
                    kopf.operator(
                        registry=self._registry,
                        settings=_settings(self._registry.watches),
                        memo=memo,
                        namespaces=[self._namespace],
                        standalone=True,
                        stop_flag=stop,
                    )
                )
            finally:
                # kopf leaves a thread waiting for this flag, and the runner would wait for it for ever.
                stop.set()


def _report_loop_error(
    stop: threading.Event, loop: asyncio.AbstractEventLoop, context: dict[str, object]
) -> None:
    """Log an error that no task in kopf's loop handled, unless the loop is being torn down.

    When kopf is stopped between two events, it leaves the nested generators of its watch stream open. asyncio
    closes them in any order, and they raise if an inner one comes first. Nothing is lost by that.
    """
    if stop.is_set():
        log.debug("while the watches stop: %s", context["message"])
    else:
        loop.default_exception_handler(context)


async def _installed(client: Client, watches: Collection[Watch]) -> list[ResourceType]:
    """Return the types to watch, without the optional ones that the API does not have."""
    found = []
    for watch in watches:
        try:
            if watch.optional:
                await client.list(watch.resource, metadata_only=True)
        except (Denied, NotFound):
            log.info("%s is not installed, or not allowed by this chart", watch.resource.kind)
        else:
            found.append(watch.resource)
    return found


async def _require_served(client: Client, resources: Collection[ResourceType]) -> None:
    """Raise NotFound unless the API serves all of these types.

    kopf reads discovery only once. It would never watch a type that a starting server did not list yet.
    """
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
    for watch in watches:
        key = watch.resource.group, watch.resource.plural
        if watch.labels:
            settings.watching.label_selectors[key] = watch.labels
        if watch.fields:
            settings.watching.field_selectors[key] = watch.fields
    return settings


def _login(client: Client) -> _Login:
    """Return a function that gives kopf a session with the client's current credentials."""
    main = asyncio.get_running_loop()
    pauses = itertools.chain([0.0], itertools.repeat(RETRY_SECONDS))

    async def login() -> kopf.AiohttpSession:
        await asyncio.sleep(next(pauses))  # paces a run of 401s
        headers = await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(client.common_headers(), main))
        connector = aiohttp.TCPConnector(ssl=client.ssl_context)
        session = aiohttp.ClientSession(connector=connector, headers=headers)
        # The expiry makes kopf pick up a rotated token.
        return kopf.AiohttpSession(
            server=client.server, aiohttp_session=session, expiration=now() + _LOGIN_LIFETIME
        )

    return login

"""Checks terminating namespaces for objects of guarded types, and sets the condition that releases them."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from typing import NamedTuple

from lastgood.api.coverage import ANY
from lastgood.controllers.operator.coverage.poller import POLL_SECONDS, DiscoveryPoller
from lastgood.controllers.runtime.controller import Controller
from lastgood.coverage import terminating
from lastgood.coverage.discovery import ServedType
from lastgood.coverage.guards import servers_by_resource
from lastgood.kube import namespaces as api
from lastgood.kube.client import ApiError, Client, Json, Unreachable
from lastgood.kube.resources import NAMESPACES

_AT_ONCE = 8
_MAX_PAUSE_SECONDS = 8.0


class _Inspection(NamedTuple):
    """What was last found in one namespace, and how long to pause before it is inspected again."""

    name: str
    remaining: frozenset[str]
    time: float
    pause: float

    @property
    def due(self) -> bool:
        return time.monotonic() - self.time >= self.pause


_NEVER = _Inspection("", frozenset(), 0, 0)


class NamespaceController:
    def __init__(self, client: Client, poller: DiscoveryPoller, on_change: Callable[[], None]) -> None:
        self.blocked_by_stale_apis: Mapping[str, Sequence[str]] = {}
        self.controller = Controller("namespaces", self._reconcile)
        self._client = client
        self._poller = poller
        self._on_change = on_change
        self._guarded: tuple[frozenset[str], frozenset[str]] = frozenset(), frozenset()
        self._inspections: dict[str, _Inspection] = {}

    def set_guarded(self, types: frozenset[str], in_gap: frozenset[str]) -> None:
        """Take the guarded types, and those of them that are in a gap. On a change, inspect all again."""
        if (types, in_gap) != self._guarded:
            self._guarded = types, in_gap
            self._inspections = {
                uid: inspection._replace(pause=0) for uid, inspection in self._inspections.items()
            }
            self.controller.wake()

    def containing(self, types: frozenset[str]) -> list[str]:
        """Return the terminating namespaces that are known to contain objects of any of these types.

        A namespace that could not be checked is left out, since it may be waiting for the guard to lift.
        """
        inspections = self._inspections.values()
        return sorted(
            inspection.name
            for inspection in inspections
            if inspection.remaining & (inspection.remaining if ANY in types else types)
        )

    async def _reconcile(self) -> float | None:
        findings, guarded = self._poller.findings, self._guarded
        needed = guarded[0] or self._inspections or (findings and findings.stale)
        namespaces = await self._client.list(NAMESPACES, fields=api.TERMINATING) if needed else []
        if (blocked := terminating.blocked_by_stale_apis(namespaces)) != self.blocked_by_stale_apis:
            self.blocked_by_stale_apis = blocked
            self._on_change()
        present = {each["metadata"]["uid"]: each for each in namespaces}
        if not guarded[0]:
            # The guard has lifted, or has not been read yet. Release only what this process blocked.
            present = {
                uid: each
                for uid, each in present.items()
                if uid in self._inspections and terminating.is_blocked(each)
            }
        self._inspections = {
            uid: inspection for uid, inspection in self._inspections.items() if uid in present
        }
        if not present:
            return None
        due = [namespace for uid, namespace in present.items() if self._inspections.get(uid, _NEVER).due]
        # New ones first, and few at a time, so that blocked namespaces do not delay an empty one.
        due.sort(key=lambda each: self._inspections.get(each["metadata"]["uid"], _NEVER).time)
        async with AsyncExitStack() as stack:
            inspector = _Inspector(
                self._client, servers_by_resource(self._poller.client_view, guarded[0]), stack
            )
            inspections = (self._inspect(each, inspector, guarded) for each in due[:_AT_ONCE])
            outcomes = await asyncio.gather(*inspections, return_exceptions=True)
        for outcome in outcomes:
            if outcome is not None:
                raise outcome
        return 0 if len(due) > _AT_ONCE else POLL_SECONDS

    async def _inspect(
        self, namespace: Json, inspector: "_Inspector", guarded: tuple[frozenset[str], frozenset[str]]
    ) -> None:
        """List the guarded types in one namespace, and update its condition."""
        name, uid = namespace["metadata"]["name"], namespace["metadata"]["uid"]
        remaining, unchecked = await inspector.inspect(name)
        if guarded != self._guarded:
            return  # the guarded types changed during the inspection
        condition = terminating.condition_for(remaining, unchecked, guarded[1])
        last, pause = self._inspections.get(uid), POLL_SECONDS
        if condition != terminating.current_condition(namespace):
            await api.write_condition(self._client, namespace, condition)
        elif last:
            pause = min(max(2 * last.pause, pause), _MAX_PAUSE_SECONDS)
        self._inspections[uid] = _Inspection(name, frozenset(remaining), time.monotonic(), pause)


class _Inspector:
    """Lists objects on individual servers for one reconcile. An unreachable server is asked only once."""

    def __init__(
        self, client: Client, places: Mapping[str, Sequence[tuple[str, ServedType]]], stack: AsyncExitStack
    ) -> None:
        self._client = client
        self._places = places
        self._stack = stack
        self._servers: dict[str, Client] = {}
        self._unreachable: dict[str, Unreachable] = {}

    async def inspect(self, namespace: str) -> tuple[dict[str, str], dict[str, str]]:
        """Return the resources that still have objects in the namespace, and those that could not be listed.

        The first map gives the address of a server that lists the objects. The second gives the error.
        """
        remaining: dict[str, str] = {}
        unchecked: dict[str, str] = {}
        for name, places in self._places.items():
            for address, each in places:
                try:
                    if await self._has_any(address, each, namespace):
                        remaining[name] = address
                except ApiError as error:
                    unchecked.setdefault(name, f"{address}: {error}")
                else:
                    unchecked.pop(name, None)
                    break
        return remaining, unchecked

    async def _has_any(self, address: str, each: ServedType, namespace: str) -> bool:
        if address in self._unreachable:
            raise self._unreachable[address]
        if address not in self._servers:
            self._servers[address] = self._client.at(address)
            self._stack.push_async_callback(self._servers[address].close)
        try:
            return await api.has_any(self._servers[address], api.resource_of(each, namespace))
        except Unreachable:
            # Without the request's own path, so that the message on a namespace does not vary.
            self._unreachable[address] = Unreachable("no answer")
            raise self._unreachable[address] from None

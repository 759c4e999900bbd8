"""Looks into each namespace that is being deleted, and says on it whether it may finish."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from typing import NamedTuple

from lastgood.api.coverage import ANY
from lastgood.controllers.operator.coverage.poller import POLL_SECONDS, DiscoveryPoller
from lastgood.controllers.runtime.loop import Loop, Watch
from lastgood.coverage import holds as rules
from lastgood.coverage.discovery import Type
from lastgood.coverage.guards import sources
from lastgood.kube import namespaces as contents
from lastgood.kube.client import ApiError, Client, Json, Unreachable
from lastgood.kube.resources import NAMESPACES

_AT_ONCE = 8
_MAX_PAUSE_SECONDS = 8.0


class _Look(NamedTuple):
    name: str
    holding: frozenset[str]
    time: float
    pause: float

    @property
    def due(self) -> bool:
        return time.monotonic() - self.time >= self.pause


_NEVER = _Look("", frozenset(), 0, 0)


class Holds:
    def __init__(self, client: Client, survey: DiscoveryPoller, on_news: Callable[[], None]) -> None:
        self.by_dead_apis: Mapping[str, Sequence[str]] = {}
        self.loop = Loop("namespaces", self._step, [Watch(NAMESPACES, fields=contents.TERMINATING)])
        self._client = client
        self._survey = survey
        self._on_news = on_news
        self._guarded: tuple[frozenset[str], frozenset[str]] = frozenset(), frozenset()
        self._looks: dict[str, _Look] = {}

    def guard(self, types: frozenset[str], in_gap: frozenset[str]) -> None:
        if (types, in_gap) != self._guarded:
            self._guarded = types, in_gap
            self._looks = {uid: look._replace(pause=0) for uid, look in self._looks.items()}
            self.loop.wake()

    def holding(self, types: frozenset[str]) -> list[str]:
        """The namespaces that are known to hold any of these types.

        One that cannot be checked does not count: it may be waiting for the guard to lift.
        """
        looks = self._looks.values()
        return sorted(look.name for look in looks if look.holding & (look.holding if ANY in types else types))

    async def _step(self) -> float | None:
        findings, guarded = self._survey.findings, self._guarded
        needed = guarded[0] or self._looks or (findings and findings.stale)
        namespaces = await self._client.list(NAMESPACES, fields=contents.TERMINATING) if needed else []
        if (held := rules.held_by_dead_apis(namespaces)) != self.by_dead_apis:
            self.by_dead_apis = held
            self._on_news()
        present = {each["metadata"]["uid"]: each for each in namespaces}
        if not guarded[0]:
            # The guard has lifted, or has yet to be read at the start. Release only what this process held.
            present = {
                uid: each for uid, each in present.items() if uid in self._looks and rules.is_held(each)
            }
        self._looks = {uid: look for uid, look in self._looks.items() if uid in present}
        if not present:
            return None
        due = [namespace for uid, namespace in present.items() if self._looks.get(uid, _NEVER).due]
        # New ones first, and few at a time, so that many held namespaces keep no empty one waiting.
        due.sort(key=lambda each: self._looks.get(each["metadata"]["uid"], _NEVER).time)
        async with AsyncExitStack() as stack:
            inspector = _Inspector(self._client, sources(self._survey.exposure, guarded[0]), stack)
            looks = (self._look_into(each, inspector, guarded) for each in due[:_AT_ONCE])
            outcomes = await asyncio.gather(*looks, return_exceptions=True)
        for outcome in outcomes:
            if outcome is not None:
                raise outcome
        return 0 if len(due) > _AT_ONCE else POLL_SECONDS

    async def _look_into(
        self, namespace: Json, inspector: "_Inspector", guarded: tuple[frozenset[str], frozenset[str]]
    ) -> None:
        name, uid = namespace["metadata"]["name"], namespace["metadata"]["uid"]
        remaining, unchecked = await inspector.inspect(name)
        if guarded != self._guarded:
            return  # the answer is to a question that is no longer asked
        hold = rules.hold(remaining, unchecked, guarded[1])
        last, pause = self._looks.get(uid), POLL_SECONDS
        if hold != rules.shown(namespace):
            await contents.show_hold(self._client, namespace, hold)
        elif last:
            pause = min(max(2 * last.pause, pause), _MAX_PAUSE_SECONDS)
        self._looks[uid] = _Look(name, frozenset(remaining), time.monotonic(), pause)


class _Inspector:
    """One round of listing. A server that fails to answer is not waited for a second time."""

    def __init__(
        self, client: Client, places: Mapping[str, Sequence[tuple[str, Type]]], stack: AsyncExitStack
    ) -> None:
        self._client = client
        self._places = places
        self._stack = stack
        self._servers: dict[str, Client] = {}
        self._silent: dict[str, Unreachable] = {}

    async def inspect(self, namespace: str) -> tuple[dict[str, str], dict[str, str]]:
        """Where each resource still has objects, and why some could not be listed anywhere."""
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

    async def _has_any(self, address: str, each: Type, namespace: str) -> bool:
        if address in self._silent:
            raise self._silent[address]
        if address not in self._servers:
            self._servers[address] = self._client.at(address)
            self._stack.push_async_callback(self._servers[address].close)
        try:
            return await contents.has_any(self._servers[address], contents.resource_of(each, namespace))
        except Unreachable:
            # Without the request's own path, so that the message on a namespace does not vary.
            self._silent[address] = Unreachable("no answer")
            raise self._silent[address] from None

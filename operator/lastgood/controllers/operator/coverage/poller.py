"""Polls the discovery of every API server. Each has its own task, so a slow one delays no other."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from pydantic import ValidationError

from lastgood.api.base import SINGLETON, now
from lastgood.api.coverage import CoverageStatus, DiscoveryCoverage
from lastgood.controllers.runtime.controller import RETRY_SECONDS, Controller
from lastgood.coverage.servers import ClientView, Findings, Member, Reading, ServerSet
from lastgood.kube import servers
from lastgood.kube.client import ApiError, Client
from lastgood.kube.discovery import Reader
from lastgood.kube.resources import COVERAGES

POLL_SECONDS = 1.0


class DiscoveryPoller:
    """Keeps `findings` and `client_view` up to date, and calls `on_change` when they change.

    `findings` is None until every server that is not in a trial has been asked once.
    """

    def __init__(self, client: Client, on_change: Callable[[], None], *, nodes: bool) -> None:
        self.findings: Findings | None = None
        self.client_view = ClientView()
        self.restored = CoverageStatus()
        self._client = client
        self._on_change = on_change
        self._endpoints = servers.Endpoints(client)
        self._announced: list[Member] | None = None
        self._on_nodes: list[Member] | None = None if nodes else []
        self._server_set: ServerSet | None = None
        self._readers: dict[tuple[str, str, bool], asyncio.Task[None]] = {}
        self._read_before: set[str] = set()
        self._changed = False
        self._assessing = Controller("coverage", self._assess)
        self.controllers = [self._assessing, Controller("endpoints", self._follow_endpoints)]
        self.server_addresses = Controller("server addresses", self._follow_nodes)
        if nodes:
            self.controllers.append(self.server_addresses)

    async def aclose(self) -> None:
        for task in self._readers.values():
            task.cancel()
        await asyncio.gather(*self._readers.values(), return_exceptions=True)

    async def _follow_endpoints(self) -> float:
        self._announced = await self._endpoints.read()
        self._assessing.wake()
        await self._endpoints.changed()
        return RETRY_SECONDS

    async def _follow_nodes(self) -> None:
        self._on_nodes = await servers.on_nodes(self._client)
        self._assessing.wake()

    async def _assess(self) -> float:
        """Update the set of servers, compare their types, and return the seconds until the next time."""
        if self._server_set is None:
            if published := await self._client.get(COVERAGES, SINGLETON):
                with suppress(ValidationError):  # a later release may have written it
                    self.restored = DiscoveryCoverage.model_validate(published).status
            self._server_set = ServerSet(self.restored)
        if self._on_nodes is None or self._announced is None:
            return POLL_SECONDS
        server_set, before = self._server_set, self._server_set.members
        server_set.set_members(servers.combined(self._on_nodes, self._announced), now())
        self._sync_readers(server_set)
        # A restart of the operator must not make healthy servers look unreadable.
        if self.findings is None and any(
            not member.in_trial and name not in self._read_before
            for name, member in server_set.members.items()
        ):
            return POLL_SECONDS
        findings, client_view = server_set.assess(now())
        changed = (
            self._changed
            or self.findings is None
            or server_set.members != before
            or (findings.gaps, findings.stale) != (self.findings.gaps, self.findings.stale)
            or client_view.gaps != self.client_view.gaps
        )
        self.findings, self.client_view, self._changed = findings, client_view, False
        if changed:
            self._on_change()
        return POLL_SECONDS

    def _sync_readers(self, server_set: ServerSet) -> None:
        """Start and stop polling tasks, so that each server has exactly one."""
        wanted = {(name, member.address, member.in_trial) for name, member in server_set.members.items()}
        for key, task in list(self._readers.items()):
            if key not in wanted:
                del self._readers[key]
                task.cancel()
        for key in wanted - self._readers.keys():
            self._readers[key] = asyncio.create_task(self._read(server_set, *key))

    async def _read(self, server_set: ServerSet, name: str, address: str, in_trial: bool) -> None:
        while True:
            server = self._client.at(address)
            try:
                reader = Reader(server)
                await self._read_once(server_set, name, reader)
                # Steering moves only new connections, so in a trial an old one is not what clients get.
                while not in_trial:
                    await asyncio.sleep(POLL_SECONDS)
                    await self._read_once(server_set, name, reader)
            finally:
                await server.close()
            await asyncio.sleep(POLL_SECONDS)

    async def _read_once(self, server_set: ServerSet, name: str, reader: Reader) -> None:
        answer: Reading | str
        try:
            answer = await reader.read(server_set.disputed)
        except ApiError as error:
            answer = str(error)
        except Exception as error:  # if this task ended, its server would look healthy for ever
            answer = repr(error)
        if server_set.record(name, answer, now()) or name not in self._read_before:
            self._read_before.add(name)
            self._changed = True
            self._assessing.wake()

"""Keeps the roster up to date. Each server is read by a task of its own, so a silent one delays no other."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from pydantic import ValidationError

from lastgood.api.base import SINGLETON, now
from lastgood.api.coverage import CoverageStatus, DiscoveryCoverage
from lastgood.controllers.runtime.loop import RETRY_SECONDS, Loop, Watch
from lastgood.coverage.servers import ClientView, Findings, Member, Reading, ServerSet
from lastgood.kube import servers
from lastgood.kube.client import ApiError, Client
from lastgood.kube.discovery import Reader
from lastgood.kube.resources import COVERAGES, SERVER_NODES

POLL_SECONDS = 1.0


class DiscoveryPoller:
    """`findings` and `exposure` are replaced as things change, and `on_news` is called."""

    def __init__(self, client: Client, on_news: Callable[[], None], *, nodes: bool) -> None:
        self.findings: Findings | None = None
        self.exposure = ClientView()
        self.restored = CoverageStatus()
        self._client = client
        self._on_news = on_news
        self._endpoints = servers.Endpoints(client)
        self._announced: list[Member] | None = None
        self._on_nodes: list[Member] | None = None if nodes else []
        self._roster: ServerSet | None = None
        self._readers: dict[tuple[str, str, bool], asyncio.Task[None]] = {}
        self._heard: set[str] = set()
        self._news = False
        self._assessing = Loop("coverage", self._assess)
        self.loops = [self._assessing, Loop("endpoints", self._follow_endpoints)]
        if nodes:
            self.loops.append(Loop("server addresses", self._follow_nodes, [Watch(SERVER_NODES)]))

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
        if self._roster is None:
            if published := await self._client.get(COVERAGES, SINGLETON):
                with suppress(ValidationError):  # as from a later release; the servers are read anyway
                    self.restored = DiscoveryCoverage.model_validate(published).status
            self._roster = ServerSet(self.restored)
        if self._on_nodes is None or self._announced is None:
            return POLL_SECONDS
        roster, before = self._roster, self._roster.members
        roster.announce(servers.combined(self._on_nodes, self._announced), now())
        self._keep_readers(roster)
        # A restart of the operator must not make healthy servers look unreadable.
        if self.findings is None and any(
            not member.in_trial and name not in self._heard for name, member in roster.members.items()
        ):
            return POLL_SECONDS
        findings, exposure = roster.assess(now())
        news = (
            self._news
            or self.findings is None
            or roster.members != before
            or (findings.gaps, findings.stale) != (self.findings.gaps, self.findings.stale)
            or exposure.gaps != self.exposure.gaps
        )
        self.findings, self.exposure, self._news = findings, exposure, False
        if news:
            self._on_news()
        return POLL_SECONDS

    def _keep_readers(self, roster: ServerSet) -> None:
        wanted = {(name, member.address, member.in_trial) for name, member in roster.members.items()}
        for key, task in list(self._readers.items()):
            if key not in wanted:
                del self._readers[key]
                task.cancel()
        for key in wanted - self._readers.keys():
            self._readers[key] = asyncio.create_task(self._read(roster, *key))

    async def _read(self, roster: ServerSet, name: str, address: str, in_trial: bool) -> None:
        while True:
            server = self._client.at(address)
            try:
                reader = Reader(server)
                await self._read_once(roster, name, reader)
                # Steering moves only new connections, so in a trial an old one is not what clients get.
                while not in_trial:
                    await asyncio.sleep(POLL_SECONDS)
                    await self._read_once(roster, name, reader)
            finally:
                await server.close()
            await asyncio.sleep(POLL_SECONDS)

    async def _read_once(self, roster: ServerSet, name: str, reader: Reader) -> None:
        answer: Reading | str
        try:
            answer = await reader.read(roster.disputed)
        except ApiError as error:
            answer = str(error)
        except Exception as error:  # a task that ended would leave its server looking well for ever
            answer = repr(error)
        if roster.note(name, answer, now()) or name not in self._heard:
            self._heard.add(name)
            self._news = True
            self._assessing.wake()

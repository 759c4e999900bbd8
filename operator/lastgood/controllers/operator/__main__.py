"""The operator: `python -m lastgood.controllers.operator`. It rolls out revisions and publishes coverage.

It acts only while it holds the Lease. Each term gets new controllers, and a client that writes only in that
term. So nothing that was read or remembered before another operator acted is used afterwards.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from aiohttp import web
from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.aiohttp import make_aiohttp_handler

from lastgood.controllers.operator.coverage.publisher import CoveragePublisher
from lastgood.controllers.operator.lease import Election, Term
from lastgood.controllers.operator.metrics import Metrics
from lastgood.controllers.operator.namespace import label_controller
from lastgood.controllers.operator.rollout import RolloutController
from lastgood.controllers.runtime.controller import Controller
from lastgood.controllers.runtime.process import Worker, run, running, serving
from lastgood.controllers.runtime.settings import port, setting, switch
from lastgood.kube.client import Client


class Leader:
    """Runs the operator's loops in each of its terms. A standby runs none, and watches nothing."""

    name = "controllers"

    def __init__(self, client: Client, namespace: str, election: Election, *, scraped: bool) -> None:
        self._client = client
        self._namespace = namespace
        self._election = election
        self._scraped = scraped
        self._rolls_out = switch("LASTGOOD_ROLLOUT")
        self._guards = switch("LASTGOOD_GUARDS")
        self._may_restart = switch("LASTGOOD_RESTART_CONTROLLER_MANAGER")
        self._controllers: Sequence[Controller] = ()
        self._latest: tuple[Term, Metrics] | None = None
        self._standby_registry = CollectorRegistry()
        ProcessCollector(registry=self._standby_registry)

    @property
    def hung(self) -> bool:
        return any(controller.hung for controller in self._controllers)

    async def run(self) -> None:
        while True:
            await self._act(await self._election.next_term())
            self._controllers = ()

    async def scrape(self, request: web.Request) -> web.StreamResponse:
        """Serve the cluster's metrics until another operator leads. An outage must not reset the alerts."""
        registry = self._standby_registry
        if self._latest:
            term, metrics = self._latest
            registry = registry if term.ended.is_set() else metrics.registry
        response: web.StreamResponse = await make_aiohttp_handler(registry)(request)
        return response

    async def _act(self, term: Term) -> None:
        client, namespace = self._client.gated(term.admit_write), self._namespace
        metrics = Metrics(may_write=lambda: term.seconds_left > 0)
        coverage = CoveragePublisher(
            client, nodes=self._rolls_out, guards=self._guards, may_restart=self._may_restart
        )
        controllers = list(coverage.controllers)
        if self._rolls_out:
            controllers.append(
                RolloutController(client, namespace, coverage.before_trial, metrics.observe).controller
            )
            controllers.append(label_controller(client, namespace))
        if self._scraped:
            controllers.append(metrics.coverage_controller(client))
        self._controllers, self._latest = controllers, (term, metrics)
        async with aclosing(coverage), running(client, namespace, controllers):
            await term.ended.wait()


@asynccontextmanager
async def operate(client: Client, namespace: str) -> AsyncIterator[Sequence[Worker]]:
    address = setting("LASTGOOD_METRICS_ADDRESS", "")
    election = Election(client, namespace, setting("LASTGOOD_POD_UID", ""))
    leader = Leader(client, namespace, election, scraped=bool(address))
    async with aclosing(election), AsyncExitStack() as stack:
        if address:
            await stack.enter_async_context(
                serving(address, port("LASTGOOD_METRICS_PORT"), "/metrics", leader.scrape)
            )
        yield [election.controller, leader]


if __name__ == "__main__":
    run(operate)

"""The operator: `python -m lastgood.controllers.operator`. It rolls out revisions and publishes coverage.

It acts only while it is the leader. Each term of leadership gets new controllers, and a client that can write
only during that term. So no state from before another operator led is used afterwards.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from aiohttp import web
from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.aiohttp import make_aiohttp_handler

from lastgood.common.environment import read_environment
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.components.controller_manager.program import KUBE_CONTROLLER_MANAGER
from lastgood.components.scheduler.program import KUBE_SCHEDULER
from lastgood.controllers.operator import handlers
from lastgood.controllers.operator.coverage.publisher import CoveragePublisher
from lastgood.controllers.operator.lease import Election, Term
from lastgood.controllers.operator.maintenance import MaintenanceController
from lastgood.controllers.operator.metrics import Metrics
from lastgood.controllers.operator.namespace import label_controller
from lastgood.controllers.operator.rollout import RolloutController
from lastgood.controllers.operator.settings import MetricsSettings, OperatorSettings
from lastgood.controllers.operator.upgrade import UpgradeController
from lastgood.controllers.runtime.process import Worker, run, running, serving
from lastgood.kube.client import Client


class Leader:
    """Runs the controllers while this operator is the leader. A standby runs none, and watches nothing."""

    name = "controllers"

    def __init__(self, client: Client, settings: OperatorSettings, election: Election) -> None:
        self._client = client
        self._settings = settings
        self._election = election
        self._workers: Sequence[Worker] = ()
        self._latest: tuple[Term, Metrics] | None = None
        self._standby_registry = CollectorRegistry()
        ProcessCollector(registry=self._standby_registry)

    @property
    def hung(self) -> bool:
        return any(worker.hung for worker in self._workers)

    async def run(self) -> None:
        while True:
            await self._lead(await self._election.next_term())
            self._workers = ()

    async def scrape(self, request: web.Request) -> web.StreamResponse:
        """Serve the cluster's metrics until another operator takes over, and then only those of the process.

        They are still served while the Lease cannot be renewed, so that an outage does not reset the alerts.
        """
        registry = self._standby_registry
        if self._latest:
            term, metrics = self._latest
            registry = registry if term.ended.is_set() else metrics.registry
        response: web.StreamResponse = await make_aiohttp_handler(registry)(request)
        return response

    async def _lead(self, term: Term) -> None:
        """Create the controllers that the settings ask for, and run them until the term ends."""
        client, settings = self._client.gated(term.admit_write), self._settings
        namespace = settings.namespace
        metrics = Metrics(may_write=lambda: term.seconds_left > 0)
        coverage = CoveragePublisher(
            client,
            nodes=settings.rollout,
            guards=settings.guards,
            may_restart=settings.restart_controller_manager,
        )
        workers: list[Worker] = [*coverage.controllers]
        if settings.rollout:
            turn = asyncio.Lock()
            rollouts = handlers.Rollouts(
                RolloutController(
                    client, namespace, KUBE_APISERVER, turn, metrics, coverage.before_trial
                ).controller,
                RolloutController(client, namespace, KUBE_CONTROLLER_MANAGER, turn, metrics).controller,
                RolloutController(client, namespace, KUBE_SCHEDULER, turn, metrics).controller,
            )
            patches = f"{settings.kubernetes_dir}/lastgood/patches"
            upgrade = UpgradeController(client, turn, coverage, metrics.observe_upgrade, patches)
            maintenance = MaintenanceController(client, turn, settings, metrics.observe_maintenance)
            watcher = handlers.full_watcher(client, namespace, coverage, rollouts, upgrade, maintenance)
            workers += [*rollouts, upgrade.controller, maintenance.controller]
            workers += [label_controller(client, namespace), watcher]
        else:
            workers.append(handlers.coverage_only_watcher(client, namespace, coverage))
        if settings.metrics_address:
            workers.append(metrics.coverage_controller(client))
        self._workers, self._latest = workers, (term, metrics)
        async with aclosing(coverage), running(workers):
            await term.ended.wait()


@asynccontextmanager
async def operate(client: Client, settings: OperatorSettings) -> AsyncIterator[Sequence[Worker]]:
    """Yield the operator's workers, and serve metrics if an address is set. On exit, release the Lease."""
    election = Election(client, settings.namespace, settings.pod_uid)
    leader = Leader(client, settings, election)
    async with aclosing(election), AsyncExitStack() as stack:
        if address := settings.metrics_address:
            port = read_environment(MetricsSettings).metrics_port
            await stack.enter_async_context(serving(address, port, "/metrics", leader.scrape))
        yield [election.controller, leader]


if __name__ == "__main__":
    run(operate, OperatorSettings)

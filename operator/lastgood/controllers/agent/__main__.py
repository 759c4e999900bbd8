"""The agent: `python -m lastgood.controllers.agent`. One runs on each control-plane node.

It has two controllers for each component, so that a problem in one does not block the other. The first
reconciles the node and needs no API. The second writes the node's status, and fetches the revisions to try.
"""

import threading
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lastgood.api.components import API_SERVER, COMPONENT_KINDS, CONTROLLER_MANAGER, SCHEDULER
from lastgood.checks.credentials import CheckCredentials
from lastgood.common.environment import read_environment
from lastgood.components.base import Probe
from lastgood.controllers.agent import handlers
from lastgood.controllers.agent.fetcher import RevisionFetcher
from lastgood.controllers.agent.reporter import Reporter
from lastgood.controllers.agent.settings import AgentSettings
from lastgood.controllers.agent.upgrade_checks import UpgradeChecks
from lastgood.controllers.runtime import process
from lastgood.controllers.runtime.controller import Controller
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.kube.client import Client
from lastgood.manifest.pod import UnsupportedManifest
from lastgood.node.agent.credentials import CredentialCollector
from lastgood.node.handover.gate import Gate, GatedServer
from lastgood.node.layout import NodeLayout
from lastgood.node.wiring.agent import reconciler_for
from lastgood.node.wiring.context import NodeContext
from lastgood.node.wiring.upgrade import upgrade_checker_for

_HOST = HostFiles(Path("/host"))


class _Managed(NamedTuple):
    """What the agent runs for one component."""

    node: NodeContext
    probe: Probe
    credentials: CredentialCollector
    reporter: Reporter
    reconciling: Controller
    reporting: Controller


@asynccontextmanager
async def agent(client: Client, settings: AgentSettings) -> AsyncIterator[Sequence[process.Worker]]:
    layout = read_environment(NodeLayout)
    server, manager, scheduler = managed = [
        _manage(client, settings, layout.of_component(each.name))
        for each in (API_SERVER, CONTROLLER_MANAGER, SCHEDULER)
    ]
    others, credentials = (manager.node, scheduler.node), server.credentials.latest
    checker = upgrade_checker_for(server.node, others, _HOST, settings.image, credentials)
    server.reporter.upgrade_checks = UpgradeChecks(client, checker, server.reporting.wake)
    reporting = handlers.AgentControllers(server.reporting, manager.reporting, scheduler.reporting)
    controllers = [controller for each in managed for controller in (each.reconciling, each.reporting)]
    with _gate(server.node, server.probe, enabled=settings.gate):
        yield [*controllers, handlers.watcher(client, settings.namespace, reporting)]


def _manage(client: Client, settings: AgentSettings, layout: NodeLayout) -> _Managed:
    node, host = NodeContext.of_this_node(layout, Clock()), _HOST
    namespace, account, kinds = (
        settings.namespace,
        settings.service_account,
        COMPONENT_KINDS[layout.component],
    )
    names = CheckCredentials(
        node_name=layout.node_name,
        namespace=namespace,
        service_account=account,
        kubernetes_dir=str(layout.kubernetes_dir),
        image=settings.image,
    )
    credentials = CredentialCollector(names, node.component, node.store, host, node.clock)
    probe = node.component.probe(credentials.latest, node.clock)
    reconciler = reconciler_for(node, host, credentials, probe, settings.image, settings.drift_timeouts)
    reporter = Reporter(client, reconciler, RevisionFetcher(client, namespace, account, kinds))
    prefix = f"{kinds.short_name} " if kinds.elects_leader else ""
    reporting = Controller(f"{prefix}reporting", reporter.report)

    async def reconcile_node() -> float:
        if await reporter.reconcile_node():
            reporting.wake()
        return 0.25 if reporter.in_trial else 1

    return _Managed(
        node, probe, credentials, reporter, Controller(f"{prefix}node", reconcile_node), reporting
    )


@contextmanager
def _gate(node: NodeContext, probe: Probe, *, enabled: bool) -> Iterator[None]:
    if not enabled:
        Gate.remove()
        yield
        return
    stop = threading.Event()
    gate = Gate(partial(_gated_server, node), lambda: probe.check_ready(node.store.live()).ok)
    thread = threading.Thread(target=gate.run, args=(stop,), name="gate")
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _gated_server(node: NodeContext) -> GatedServer | None:
    try:
        live = node.store.live()
    except UnsupportedManifest:
        return None
    return GatedServer(node.kubelet.pid(live), live.address.port, live.bind_address)


if __name__ == "__main__":
    process.run(agent, AgentSettings)

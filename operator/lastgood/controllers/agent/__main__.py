"""The agent: `python -m lastgood.controllers.agent`. One runs on each control-plane node.

It has two controllers, so that a problem in one does not block the other. The first reconciles the node and
needs no API. The second writes the node's status to the API, and fetches the revisions to try.
"""

import threading
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path

from lastgood.checks.credentials import CheckCredentials
from lastgood.common.environment import read_environment
from lastgood.components.base import Probe
from lastgood.controllers.agent import handlers
from lastgood.controllers.agent.fetcher import RevisionFetcher
from lastgood.controllers.agent.reporter import Reporter
from lastgood.controllers.agent.settings import AgentSettings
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


@asynccontextmanager
async def agent(client: Client, settings: AgentSettings) -> AsyncIterator[Sequence[process.Worker]]:
    node, host = NodeContext.of_this_node(read_environment(NodeLayout), Clock()), HostFiles(Path("/host"))
    namespace, account = settings.namespace, settings.service_account

    names = CheckCredentials(
        node_name=node.layout.node_name,
        namespace=namespace,
        service_account=account,
        kubernetes_dir=str(node.layout.kubernetes_dir),
    )
    credentials = CredentialCollector(names, node.component, node.store, host, node.clock)
    probe = node.component.probe(credentials.latest, node.clock)
    reconciler = reconciler_for(node, host, credentials, probe, settings.image, settings.drift_timeouts)
    reporter = Reporter(client, reconciler, RevisionFetcher(client, namespace, account))
    reporting = Controller("reporting", reporter.report)

    async def reconcile_node() -> float:
        if await reporter.reconcile_node():
            reporting.wake()
        return 0.25 if reporter.in_trial else 1

    with _gate(node, probe, enabled=settings.gate):
        yield [Controller("node", reconcile_node), reporting, handlers.watcher(client, namespace, reporting)]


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

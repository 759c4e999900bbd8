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
from lastgood.controllers.agent import handlers
from lastgood.controllers.agent.fetcher import RevisionFetcher
from lastgood.controllers.agent.reporter import Reporter
from lastgood.controllers.agent.settings import AgentSettings
from lastgood.controllers.runtime import process
from lastgood.controllers.runtime.controller import Controller
from lastgood.host.files import HostFiles
from lastgood.kube.client import Client
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from lastgood.node.agent.reconciler import NodeReconciler
from lastgood.node.agent.supervisor import MonitorSupervisor
from lastgood.node.handover.gate import Gate, GatedServer
from lastgood.node.layout import NodeLayout
from lastgood.node.site import Site, address_of


@asynccontextmanager
async def agent(client: Client, settings: AgentSettings) -> AsyncIterator[Sequence[process.Worker]]:
    site, host = Site.real(NodeLayout.from_environment()), HostFiles(Path("/host"))
    namespace, account = settings.namespace, settings.service_account

    def gather(running: Manifest, token: str) -> CheckCredentials:
        return CheckCredentials.gather(
            site.layout.node_name,
            namespace,
            host.server(running, site.store.files_of(running)),
            host.find,
            str(site.layout.kubernetes_dir),
            token,
            account,
            probes=sorted({probe.get("path", "/") for probe in running.http_probes}),
        )

    reconciler = NodeReconciler(
        site, host, MonitorSupervisor(settings.image), gather, settings.drift_timeouts
    )
    reporter = Reporter(client, reconciler, RevisionFetcher(client, namespace, account))
    reporting = Controller("reporting", reporter.report)

    async def reconcile_node() -> float:
        if await reporter.reconcile_node():
            reporting.wake()
        return 0.25 if reporter.in_trial else 1

    with _gate(reconciler, enabled=settings.gate):
        yield [Controller("node", reconcile_node), reporting, handlers.watcher(client, namespace, reporting)]


@contextmanager
def _gate(reconciler: NodeReconciler, *, enabled: bool) -> Iterator[None]:
    if not enabled:
        Gate.remove()
        yield
        return
    stop = threading.Event()
    gate = Gate(
        partial(_watched, reconciler), lambda: not reconciler.site.probe.unready(reconciler.site.store.live())
    )
    thread = threading.Thread(target=gate.run, args=(stop,), name="gate")
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _watched(reconciler: NodeReconciler) -> GatedServer | None:
    kubelet = reconciler.site.kubelet
    try:
        live = reconciler.site.store.live()
    except UnsupportedManifest:
        return None
    pid = next(iter(kubelet.processes(kubelet.pods(live))), None)
    return GatedServer(pid, address_of(live).port, live.bind_address)


if __name__ == "__main__":
    process.run(agent, AgentSettings)

"""The agent: one on each control-plane node.

Two loops, so that neither waits for the other's trouble. One tends the node and needs no API. The other
reports what the first found, and fetches work.
"""

import threading
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path

from lastgood.checks.credentials import CheckCredentials
from lastgood.controllers.agent.fetcher import RevisionFetcher
from lastgood.controllers.agent.reporter import Reporter
from lastgood.controllers.runtime import process
from lastgood.controllers.runtime.controller import Controller, Watch
from lastgood.controllers.runtime.settings import seconds, setting, switch
from lastgood.host.files import HostFiles
from lastgood.kube.client import Client
from lastgood.kube.resources import SERVER_NODES
from lastgood.manifest.drift import DriftTimeouts
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from lastgood.node.agent.reconciler import NodeReconciler
from lastgood.node.agent.supervisor import MonitorSupervisor
from lastgood.node.handover.gate import Gate, GatedServer
from lastgood.node.layout import NodeLayout
from lastgood.node.site import Site, address_of


@asynccontextmanager
async def agent(client: Client, namespace: str) -> AsyncIterator[Sequence[Controller]]:
    site, host = Site.real(NodeLayout.from_environment()), HostFiles(Path("/host"))
    account = setting("LASTGOOD_SERVICE_ACCOUNT")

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

    reconciler = NodeReconciler(site, host, MonitorSupervisor(setting("LASTGOOD_IMAGE")), gather, _patience())
    reporter = Reporter(client, reconciler, RevisionFetcher(client, namespace, account))
    reporting = Controller("reporting", reporter.report, [Watch(SERVER_NODES)])

    async def reconcile_node() -> float:
        if await reporter.reconcile_node():
            reporting.wake()
        return 0.25 if reporter.in_trial else 1

    with _gate(reconciler, enabled=switch("LASTGOOD_GATE")):
        yield [Controller("tending", reconcile_node), reporting]


def _patience() -> DriftTimeouts:
    usual = DriftTimeouts()
    return DriftTimeouts(
        ready_seconds=seconds("LASTGOOD_DRIFT_READY_SECONDS", usual.ready_seconds),
        rollback_seconds=seconds("LASTGOOD_DRIFT_ROLLBACK_SECONDS", usual.rollback_seconds),
        restore=switch("LASTGOOD_DRIFT_RESTORE"),
    )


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
    process.run(agent)

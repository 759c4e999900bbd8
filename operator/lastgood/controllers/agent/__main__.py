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
from lastgood.common.environment import read_environment
from lastgood.components.base import Probe
from lastgood.controllers.agent.fetcher import RevisionFetcher
from lastgood.controllers.agent.reporter import Reporter
from lastgood.controllers.runtime import process
from lastgood.controllers.runtime.loop import Loop, Watch
from lastgood.controllers.runtime.settings import seconds, setting, switch
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.kube.client import Client
from lastgood.kube.resources import SERVER_NODES
from lastgood.manifest.drift import DriftTimeouts
from lastgood.manifest.pod import UnsupportedManifest
from lastgood.node.agent.credentials import CredentialCollector
from lastgood.node.handover.gate import Gate, GatedServer
from lastgood.node.layout import NodeLayout
from lastgood.node.wiring.agent import reconciler_for
from lastgood.node.wiring.context import NodeContext


@asynccontextmanager
async def agent(client: Client, namespace: str) -> AsyncIterator[Sequence[Loop]]:
    node, host = NodeContext.of_this_node(read_environment(NodeLayout), Clock()), HostFiles(Path("/host"))
    account = setting("LASTGOOD_SERVICE_ACCOUNT")

    names = CheckCredentials(
        node_name=node.layout.node_name,
        namespace=namespace,
        service_account=account,
        kubernetes_dir=str(node.layout.kubernetes_dir),
    )
    credentials = CredentialCollector(names, node.component, node.store, host, node.clock)
    probe = node.component.probe(credentials.latest, node.clock)
    reconciler = reconciler_for(node, host, credentials, probe, setting("LASTGOOD_IMAGE"), _patience())
    reporter = Reporter(client, reconciler, RevisionFetcher(client, namespace, account))
    reporting = Loop("reporting", reporter.report, [Watch(SERVER_NODES)])

    async def tend() -> float:
        if await reporter.look():
            reporting.wake()
        return 0.25 if reporter.in_trial else 1

    with _gate(node, probe, enabled=switch("LASTGOOD_GATE")):
        yield [Loop("tending", tend), reporting]


def _patience() -> DriftTimeouts:
    usual = DriftTimeouts()
    return DriftTimeouts(
        ready_seconds=seconds("LASTGOOD_DRIFT_READY_SECONDS", usual.ready_seconds),
        rollback_seconds=seconds("LASTGOOD_DRIFT_ROLLBACK_SECONDS", usual.rollback_seconds),
        restore=switch("LASTGOOD_DRIFT_RESTORE"),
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
    process.run(agent)

"""The agent: `python -m lastgood.controllers.agent`. One runs on each control-plane node.

It has two controllers for each component, so that a problem in one does not block the other. The first
reconciles the node and needs no API. The second writes the node's status, and fetches the revisions to try.
"""

import threading
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from lastgood.api.components import API_SERVER, COMPONENT_KINDS, CONTROLLER_MANAGER, SCHEDULER
from lastgood.checks.credentials import CheckCredentials
from lastgood.common.environment import read_environment
from lastgood.components.base import Probe
from lastgood.controllers.agent import handlers
from lastgood.controllers.agent.certificate_work import CertificateWork
from lastgood.controllers.agent.eject_work import EjectWork
from lastgood.controllers.agent.fetcher import RevisionFetcher
from lastgood.controllers.agent.reporter import NodeWork, Reporter
from lastgood.controllers.agent.settings import AgentSettings
from lastgood.controllers.agent.upgrade_checks import UpgradeChecks
from lastgood.controllers.runtime import process
from lastgood.controllers.runtime.controller import Controller
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.kube.client import Client
from lastgood.manifest.pod import UnsupportedManifest
from lastgood.node.agent.credentials import CredentialCollector
from lastgood.node.agent.reconciler import NodeReconciler
from lastgood.node.eject.ejector import Ejector
from lastgood.node.handover.gate import Gate, GatedServer
from lastgood.node.kubeadm.jobs import Jobs
from lastgood.node.layout import NodeLayout
from lastgood.node.wiring.agent import candidates_for, reconciler_for
from lastgood.node.wiring.certificates import certificates_for
from lastgood.node.wiring.context import NodeContext
from lastgood.node.wiring.upgrade import upgrade_checker_for

_HOST = HostFiles(Path("/host"))


class _Managed(NamedTuple):
    """What works on one component of the node."""

    node: NodeContext
    probe: Probe
    credentials: CredentialCollector
    reconciler: NodeReconciler


class _Controllers(NamedTuple):
    reconciling: Controller
    reporting: Controller


@asynccontextmanager
async def agent(client: Client, settings: AgentSettings) -> AsyncIterator[Sequence[process.Worker]]:
    layout = read_environment(NodeLayout)
    server, manager, scheduler = (
        _manage(settings, layout.of_component(each.name))
        for each in (API_SERVER, CONTROLLER_MANAGER, SCHEDULER)
    )
    work = partial(_node_work, client, settings, server, (manager.node, scheduler.node))
    pairs = [
        _controllers(client, settings, server, work),
        _controllers(client, settings, manager),
        _controllers(client, settings, scheduler),
    ]
    reporting = handlers.AgentControllers(*(each.reporting for each in pairs))
    with _gate(server.node, server.probe, enabled=settings.gate):
        yield [*chain(*pairs), handlers.watcher(client, settings.namespace, reporting)]


def _manage(settings: AgentSettings, layout: NodeLayout) -> _Managed:
    node = NodeContext.of_this_node(layout, Clock())
    names = CheckCredentials(
        node_name=layout.node_name,
        namespace=settings.namespace,
        service_account=settings.service_account,
        kubernetes_dir=str(layout.kubernetes_dir),
        image=settings.image,
    )
    credentials = CredentialCollector(names, node.component, node.store, _HOST, node.clock)
    probe = node.component.probe(credentials.latest, node.clock)
    reconciler = reconciler_for(node, _HOST, credentials, probe, settings.image, settings.drift_timeouts)
    return _Managed(node, probe, credentials, reconciler)


def _node_work(
    client: Client,
    settings: AgentSettings,
    server: _Managed,
    others: Sequence[NodeContext],
    on_end: Callable[[], None],
) -> NodeWork:
    node = server.node
    jobs = Jobs(node.layout, settings.image, node.clock)
    checker = upgrade_checker_for(node, others, _HOST, jobs, server.credentials.latest)
    reporter, renewer = certificates_for(node, others, _HOST, jobs)
    stores = {each.layout.component: each.store for each in (node, *others)}
    return NodeWork(
        UpgradeChecks(client, checker, on_end),
        CertificateWork(client, reporter, renewer, candidates_for(node, _HOST), on_end),
        EjectWork(client, Ejector(stores, _HOST, jobs), on_end),
    )


def _controllers(
    client: Client,
    settings: AgentSettings,
    managed: _Managed,
    node_work: Callable[[Callable[[], None]], NodeWork] | None = None,
) -> _Controllers:
    """Return a component's controllers. `node_work` takes the function that asks for a report."""
    kinds = COMPONENT_KINDS[managed.node.layout.component]
    prefix = f"{kinds.short_name} " if kinds.elects_leader else ""

    async def report() -> float:
        return await reporter.report()

    async def reconcile_node() -> float:
        if await reporter.reconcile_node():
            reporting.wake()
        return 0.25 if reporter.in_trial else 1

    reporting = Controller(f"{prefix}reporting", report)
    fetcher = RevisionFetcher(client, settings.namespace, settings.service_account, kinds)
    reporter = Reporter(client, managed.reconciler, fetcher, node_work(reporting.wake) if node_work else None)
    return _Controllers(Controller(f"{prefix}node", reconcile_node), reporting)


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

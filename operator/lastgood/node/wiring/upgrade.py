"""Builds the object that checks a version of Kubernetes on the node."""

from collections.abc import Sequence

from lastgood.checks.results import DEADLINE_SECONDS
from lastgood.components.base import CredentialSource
from lastgood.components.common.metrics import DEADLINES, Metrics, read_metrics
from lastgood.host.files import HostFiles
from lastgood.manifest.pod import Manifest
from lastgood.node.kubeadm.jobs import Jobs
from lastgood.node.kubeadm.render import Renderer
from lastgood.node.upgrade.check import UpgradeChecker
from lastgood.node.upgrade.findings import DEPRECATED_METRIC, GATES_METRIC
from lastgood.node.wiring.context import NodeContext
from lastgood.node.wiring.dry_run import dry_run_for


def upgrade_checker_for(
    server: NodeContext, others: Sequence[NodeContext], host: HostFiles, jobs: Jobs, latest: CredentialSource
) -> UpgradeChecker:
    def metrics_of(manifest: Manifest) -> Metrics | None:
        credentials, seconds = latest(), DEADLINES * DEADLINE_SECONDS * server.clock.slowdown()
        names = (GATES_METRIC, DEPRECATED_METRIC)
        return read_metrics(manifest.address, credentials, names, seconds) if credentials else None

    dry_runs = {node.layout.component: dry_run_for(node, host) for node in (server, *others)}
    return UpgradeChecker(dry_runs, Renderer(jobs), metrics_of)

"""Builds the objects that report and replace the node's certificates."""

from collections.abc import Sequence

from lastgood.host.files import HostFiles
from lastgood.manifest.pod import Manifest
from lastgood.node.certificates.installer import FileInstaller
from lastgood.node.certificates.inventory import Folders, Inventory
from lastgood.node.certificates.issuer import Issuer
from lastgood.node.certificates.renewer import Renewer
from lastgood.node.certificates.report import CertificateReporter
from lastgood.node.certificates.servers import Servers
from lastgood.node.kubeadm.jobs import Jobs
from lastgood.node.wiring.context import NodeContext


def certificates_for(
    server: NodeContext, others: Sequence[NodeContext], host: HostFiles, jobs: Jobs
) -> tuple[CertificateReporter, Renewer]:
    """Return both objects. They can be used once the agent has adopted kube-apiserver."""
    layout, store, notes = server.layout, server.store, server.store.certificates

    def base() -> Manifest:
        return store.good().base

    def inventory() -> Inventory:
        return Inventory.read(Folders.of(str(layout.kubernetes_dir), base()), host.find)

    servers = Servers(
        layout.node_name, lambda: store.good().manifest, str(layout.manifests / "etcd.yaml"), host.find
    )
    manifests = {node.layout.component: node.store.live for node in (server, *others)}
    return (
        CertificateReporter(inventory, manifests, servers, notes, host, server.kubelet, server.clock),
        Renewer(
            inventory, base, Issuer(jobs), FileInstaller(jobs, host), servers, notes.issued, server.clock
        ),
    )

"""Has the node's own kubeadm issue certificates, in a copy of /etc/kubernetes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from lastgood.components.common.documents import field_of
from lastgood.host import disk
from lastgood.host.files import HostFiles
from lastgood.manifest.pod import Json, Manifest
from lastgood.manifest.versions import release_of
from lastgood.node.certificates.catalog import SERVING_CERTIFICATE
from lastgood.node.certificates.inventory import Folders, Inventory, Stored
from lastgood.node.kubeadm.configuration import KubeadmFailed, cluster_configuration, configuration
from lastgood.node.kubeadm.jobs import Jobs
from lastgood.node.kubeadm.program import WORK
from lastgood.node.kubeadm.run import run_kubeadm

_ROOT, _CONFIG = "root", "/kubeadm.yaml"
_STAGED = Folders("/etc/kubernetes", "/etc/kubernetes/pki")
# kubeadm renews the kubeconfigs only in /etc/kubernetes, whatever --cert-dir says. So it gets another root.
_OPTIONS = (f"--rootfs={WORK / _ROOT}", f"--config={_CONFIG}")


@dataclass(frozen=True)
class Issuer:
    """Both methods leave the node's files alone, and raise KubeadmFailed."""

    jobs: Jobs

    def renew(self, present: Inventory, old: Sequence[Stored], server: Manifest, cluster: str) -> Inventory:
        """Return new certificates and keys for the same subjects and names."""
        authorities = [present.found[name] for name in {each.entry.authority for each in old}]
        commands = [("certs", "renew", each.entry.name) for each in old]
        return self._issue([*authorities, *old], commands, server, cluster_configuration(cluster))

    def with_names(
        self, present: Inventory, names: Collection[str], server: Manifest, cluster: str
    ) -> Inventory:
        """Return a serving certificate with these names, and with those that kubeadm gives it anyway."""
        document = cluster_configuration(cluster)
        own = field_of(document, "apiServer", "certSANs")
        document["apiServer"] = {"certSANs": [*(own if isinstance(own, list) else []), *sorted(names)]}
        authority = present.found[SERVING_CERTIFICATE.authority]
        return self._issue([authority], [("init", "phase", "certs", "apiserver")], server, document)

    def _issue(
        self, inputs: Sequence[Stored], commands: Sequence[Sequence[str]], server: Manifest, cluster: Json
    ) -> Inventory:
        # kubeadm refuses a version in the ConfigMap that has fallen behind. And with an external etcd it
        # skips etcd's certificates, also those that it has made on this node.
        own = {name: value for name, value in cluster.items() if name != "etcd"} | {
            "certificatesDir": _STAGED.pki
        }
        if release := release_of(server):
            own["kubernetesVersion"] = str(release)
        config = configuration(own, self.jobs.layout.node_name, server, {})
        files = {_STAGED.path_of(name): content for each in inputs for name, content in each.files.items()}
        with self.jobs.folder("kubeadm") as folder:
            for path, content in (files | {_CONFIG: config}).items():
                disk.make_folders(folder, copy := Path(folder, _ROOT, path.lstrip("/")))
                disk.fill(copy, content)
            result = run_kubeadm(self.jobs, folder, [(*each, *_OPTIONS) for each in commands])
            if not result.version:
                raise KubeadmFailed(f"{result.not_found}. Install kubeadm on the node")
            if result.error:
                raise KubeadmFailed(
                    f"kubeadm {result.version} failed: {result.complaint}. Correct that on the node, or in "
                    "the ConfigMap kube-system/kubeadm-config"
                )
            return Inventory.read(_STAGED, HostFiles(folder / _ROOT).find)

"""Reports when the node's certificates expire, and whether the running processes have the ones on disk."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from cryptography import x509

from lastgood.api.components import API_SERVER
from lastgood.api.node_certificates import LOOPBACK, CertificateReport, NodeCertificates, RenewedBy, Use
from lastgood.components.common import pem
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.host.kubelet import Kubelet
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from lastgood.node.agent.server_names import names_dialled
from lastgood.node.certificates.catalog import LEAVES, SERVING_CERTIFICATE
from lastgood.node.certificates.inventory import Inventory, Stored, fingerprint_of
from lastgood.node.certificates.servers import SERVED, Servers
from lastgood.node.store.certificates import CertificateNotes, Loaded, LoadedCertificate


@dataclass(frozen=True)
class CertificateReporter:
    inventory: Callable[[], Inventory]
    manifests: Mapping[str, Callable[[], Manifest]]
    """Returns the live manifest, by component."""
    servers: Servers
    notes: CertificateNotes
    host: HostFiles
    kubelet: Kubelet
    clock: Clock

    def report(self) -> NodeCertificates:
        """Read the files, and ask the servers. This notes which kubeconfig each new process started with."""
        inventory, issued = self.inventory(), self.notes.issued.read().times
        items = [self._of_file(each, inventory, issued) for each in inventory.found.values()]
        if loopback := self.servers.loopback():
            in_memory = _described(LOOPBACK, loopback, RenewedBy.RESTART)
            items.append(in_memory.changed(used_by=API_SERVER.name, use=Use.LOADED))
        serving = self._given(API_SERVER.name, SERVING_CERTIFICATE.flag)
        return NodeCertificates(
            items=[*items, *self._of_other_files(inventory)],
            external_ca=inventory.has_external_ca,
            unreadable=inventory.unreadable,
            server_names=sorted(pem.names_in(serving[1])) if serving else [],
            client_names=sorted(names_dialled(self.host, inventory.folders.kubernetes)),
        )

    def _of_file(
        self, stored: Stored, inventory: Inventory, issued: Mapping[str, datetime]
    ) -> CertificateReport:
        entry, authority = stored.entry, inventory.authority_of(stored)
        report = _described(entry.name, stored.certificate, inventory.renewed_by(stored))
        report = report.changed(
            path=stored.path,
            issued=issued.get(stored.fingerprint, report.issued),
            authority=authority.entry.name if authority else "",
        )
        if not entry.used_by or self._is_replaced(stored):
            return report
        report = report.changed(used_by=entry.used_by)
        if entry in SERVED:
            presented = self.servers.presented(stored, inventory)
            if not presented:
                return report.changed(use=Use.UNKNOWN)
            return _compared(report, fingerprint_of(presented), presented.not_valid_after_utc)
        if not stored.is_embedded:
            return report.changed(use=Use.RELOADS)
        loaded = self._loaded_at_start(stored)
        return (
            _compared(report, loaded.fingerprint, loaded.not_after)
            if loaded
            else report.changed(use=Use.UNKNOWN)
        )

    def _loaded_at_start(self, stored: Stored) -> LoadedCertificate | None:
        """Return what the running process read from its kubeconfig, which it does only once."""
        component = stored.entry.used_by
        pid = self.kubelet.pid(manifest) if (manifest := self._manifest(component)) else None
        if not (pid and (started := self.kubelet.start_uptime(pid))):
            return None
        process, known = f"{self.kubelet.boot()}/{pid}/{started}", self.notes.loaded.read().by_component
        if component in known and known[component].process == process:
            return known[component]
        written = self.clock.now().timestamp() - (self.host.modified(stored.path) or 0)
        loaded = LoadedCertificate(process=process)
        if not 0 <= written < self.clock.uptime() - started:
            not_after = stored.certificate.not_valid_after_utc
            loaded = loaded.changed(fingerprint=stored.fingerprint, not_after=not_after)
        self.notes.loaded.write(Loaded(by_component=known | {component: loaded}))
        return loaded

    def _is_replaced(self, stored: Stored) -> bool:
        """Return whether the program is given another file than kubeadm's."""
        manifest = self._manifest(stored.entry.used_by)
        value = manifest.value(stored.entry.flag) if manifest else ""
        return bool(manifest and value and manifest.node_path(value) != stored.path)

    def _of_other_files(self, inventory: Inventory) -> Iterator[CertificateReport]:
        """Yield the certificates that kube-apiserver is given in place of kubeadm's, named by their flags."""
        kubeadms = {each.path for each in inventory.found.values()}
        for entry in (each for each in LEAVES if each.used_by == API_SERVER.name):
            if (given := self._given(entry.used_by, entry.flag)) and given[0] not in kubeadms:
                report = _described(f"--{entry.flag}", given[1], RenewedBy.ADMIN)
                yield report.changed(path=given[0], used_by=entry.used_by, use=Use.RELOADS)

    def _given(self, component: str, flag: str) -> tuple[str, x509.Certificate] | None:
        """Return the node's path of the file that a flag names, and the certificate in it."""
        manifest = self._manifest(component)
        path = manifest.node_path(manifest.value(flag)) if manifest and manifest.value(flag) else None
        chain = pem.certificates(self.host.find(path)) if path else []
        return (path, chain[0]) if path and chain else None

    def _manifest(self, component: str) -> Manifest | None:
        try:
            return self.manifests[component]() if component in self.manifests else None
        except UnsupportedManifest:
            return None


def _described(name: str, certificate: x509.Certificate, renewed_by: RenewedBy) -> CertificateReport:
    return CertificateReport(
        name=name,
        issued=certificate.not_valid_before_utc,
        not_after=certificate.not_valid_after_utc,
        fingerprint=fingerprint_of(certificate),
        renewed_by=renewed_by,
    )


def _compared(report: CertificateReport, loaded: str, loaded_not_after: datetime | None) -> CertificateReport:
    if loaded == report.fingerprint:
        return report.changed(use=Use.LOADED)
    return report.changed(use=Use.NOT_LOADED, loaded_not_after=loaded_not_after)

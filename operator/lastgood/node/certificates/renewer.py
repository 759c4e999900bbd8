"""Replaces a node's certificates: kubeadm issues them in a copy, they are proven, and a pod installs them.

Nothing here is journalled. Each pair on the node matches at every moment, so work that was interrupted is
simply done again.
"""

import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from lastgood.api.base import now
from lastgood.api.node_certificates import SERVING, RenewedBy
from lastgood.common.text import some
from lastgood.components.common import pem
from lastgood.host.clock import Clock
from lastgood.manifest.pod import Manifest
from lastgood.manifest.server_names import NameChange
from lastgood.node.certificates import proof
from lastgood.node.certificates.catalog import ADMIN
from lastgood.node.certificates.installer import CannotInstall, FileInstaller
from lastgood.node.certificates.inventory import Inventory, Stored
from lastgood.node.certificates.issuer import Issuer
from lastgood.node.certificates.servers import Servers
from lastgood.node.store.certificates import Issued, Note

log = logging.getLogger(__name__)

_ACCEPT_SECONDS = 5
_CACHE_SECONDS = 1.1  # client-go reads a client certificate at most once a second
_RELOAD_SECONDS = 70  # kube-apiserver watches its pair, and also reads it once a minute
_EXTERNAL_CA = "the key of the cluster's CA is not on the node, so lastgood issues no certificate"


@dataclass(frozen=True)
class Renewer:
    """Its methods raise CannotInstall or KubeadmFailed. `cluster` is kubeadm's ClusterConfiguration."""

    inventory: Callable[[], Inventory]
    base: Callable[[], Manifest]
    issuer: Issuer
    installer: FileInstaller
    servers: Servers
    issued: Note[Issued]
    clock: Clock

    def renew(self, cluster: str, due: Collection[str] = ()) -> str:
        """Renew every certificate that kubeadm can, and return a sentence on what was done.

        `due` is as in `TaskRef`. Without that rule, one that stays due would cause renewals forever.
        """
        present = self.inventory()
        if present.has_external_ca:
            raise CannotInstall(f"{_EXTERNAL_CA}. Have your CA renew them, and then run `lastgood restart`")
        if not (old := list(present.renewable())):
            raise CannotInstall(
                f"no certificate in {present.folders.pki} is signed by a CA whose key is there"
            )
        staged = self.issuer.renew(present, old, self.base(), cluster)
        new = [self._proven(present, each, staged, pem.names_in(each.certificate)) for each in old]
        new = [each for each in new if not due or _is_later(each, present)]
        if due and not any(each.entry.name in due for each in new):
            raise CannotInstall(
                f"a new {some(list(due), shown=3)} would expire no later than the present one. Raise "
                "certificateValidityPeriod in the ConfigMap kube-system/kubeadm-config"
            )
        self._install(present, new)
        if admin := self.inventory().found.get(ADMIN.name):
            self.clock.sleep(_CACHE_SECONDS)
            self.servers.call_kubelet(admin)
        until = min(each.certificate.not_valid_after_utc for each in new)
        return f"{len(new)} certificates are valid until {until:%Y-%m-%dT%H:%M:%SZ}"

    def change_names(self, cluster: str, change: NameChange, server: Manifest) -> str:
        """Give this server's certificate the wanted names, and return a sentence on what was done."""
        present = self.inventory()
        old = present.found.get(SERVING)
        if not old or server.node_path(server.value(old.entry.flag)) != old.path:
            raise CannotInstall("--tls-cert-file is not kubeadm's certificate. Put the names into that file")
        if present.renewed_by(old) is not RenewedBy.KUBEADM:
            why = _EXTERNAL_CA if present.has_external_ca else "the node's CA did not sign the present one"
            raise CannotInstall(f"{why}. Have your CA issue one with these names first")
        staged = self.issuer.with_names(present, change.wanted, self.base(), cluster)
        new = self._proven(present, old, staged, change.wanted)
        # Noted before they are there, or a crash would leave names that nothing ever drops.
        self._note_added(change.added_before | change.added)
        self._install(present, [new])
        self._note_added((change.added_before | change.added) & change.listed)
        if self.servers.presented(new, present) == old.certificate:
            raise CannotInstall(
                f"kube-apiserver has not loaded {old.path} in {_RELOAD_SECONDS} s; see its log"
            )
        return f"the serving certificate is valid for {some(sorted(pem.names_in(new.certificate)), shown=20)}"

    def was_interrupted(self) -> bool:
        return self.installer.was_interrupted(self.inventory())

    def clean_up(self) -> str:
        self.installer.install(self.inventory(), [])
        return "the links of an interrupted renewal are plain files again"

    def _proven(self, present: Inventory, old: Stored, staged: Inventory, names: Collection[str]) -> Stored:
        """Return the staged successor of a certificate, if it is sound and its server accepts it."""
        new, authority = staged.found.get(old.entry.name), present.found[old.entry.authority]
        if not new or new.fingerprint == old.fingerprint:
            raise CannotInstall(f"kubeadm issued no new {old.entry.name}, so no file was replaced")
        flaws = list(proof.flaws(old, new, authority, names, now()))
        if not flaws and self._is_refused(old, new):
            flaws = ["is refused by the server that accepts the present one"]
        if flaws:
            raise CannotInstall(f"the new {old.entry.name} {' and '.join(flaws)}, so no file was replaced")
        return new

    def _is_refused(self, old: Stored, new: Stored) -> bool:
        """Return whether only the old one gets an answer. A server that is down holds no renewal up."""
        accepts = self.servers.accepts
        return all(accepts(new) is False and accepts(old) for _ in self.clock.ticks(_ACCEPT_SECONDS, every=1))

    def _install(self, present: Inventory, new: Sequence[Stored]) -> None:
        """Put the files in place, and give kube-apiserver the time to load its new serving certificate."""
        noted, on_disk = self.issued.read(), {each.fingerprint for each in present.found.values()}
        times = {fingerprint: time for fingerprint, time in noted.times.items() if fingerprint in on_disk}
        self.issued.write(noted.changed(times=times | {each.fingerprint: now() for each in new}))
        log.info("installing %s", ", ".join(each.entry.name for each in new))
        self.installer.install(present, new)
        if serving := next((each for each in new if each.entry.name == SERVING), None):
            old = present.found[SERVING].certificate
            for _ in self.clock.ticks(_RELOAD_SECONDS, every=0.5):
                if self.servers.presented(serving, present) != old:
                    break

    def _note_added(self, names: Collection[str]) -> None:
        self.issued.write(self.issued.read().changed(added_names=sorted(names)))


def _is_later(new: Stored, present: Inventory) -> bool:
    return new.certificate.not_valid_after_utc > present.found[new.entry.name].certificate.not_valid_after_utc

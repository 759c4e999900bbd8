"""When a certificate is due for renewal, and which restarts must follow a renewal."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from lastgood.api.components import COMPONENT_KINDS
from lastgood.api.node_certificates import (
    LOOPBACK,
    SERVING,
    CertificateReport,
    NodeCertificates,
    RenewedBy,
    Use,
)


@dataclass(frozen=True)
class Calendar:
    now: datetime
    renew_before: timedelta

    def is_due(self, certificate: CertificateReport) -> bool:
        """Return whether little enough of its life remains. That is never so for one just issued."""
        lifetime = certificate.not_after - certificate.issued
        return certificate.not_after - self.now < min(self.renew_before, lifetime / 3)

    def to_renew(self, node: NodeCertificates) -> list[CertificateReport]:
        """Return the certificates that are due, and that a renewal would keep valid for longer."""
        return [
            each
            for each in node.items
            if each.renewed_by is RenewedBy.KUBEADM and self.is_due(each) and not outlives_its_ca(each, node)
        ]

    def to_restart_for(self, node: NodeCertificates, component: str) -> list[CertificateReport]:
        """Return the certificates for which a component must restart, once the files have been renewed."""
        own = [each for each in node.items if each.used_by == component]
        serving = node.find(SERVING)
        return [
            each
            for each in own
            if each.use is Use.NOT_LOADED
            # Whoever has renewed the files expects nothing to expire before they do.
            or (
                each.name == LOOPBACK
                and (self.is_due(each) or (serving and each.not_after < serving.not_after))
            )
        ]

    def needing_work(self, node: NodeCertificates) -> list[CertificateReport]:
        """Return the certificates of a node that are a reason for an automatic renewal."""
        if node.external_ca:
            return []
        # A server that has not loaded its pair is about to, and lastgood does not restart etcd.
        elected = [name for name, each in COMPONENT_KINDS.items() if each.elects_leader]
        return [
            *self.to_renew(node),
            *(each for each in node.items if each.use is Use.NOT_LOADED and each.used_by in elected),
            *(each for each in node.items if each.renewed_by is RenewedBy.RESTART and self.is_due(each)),
        ]


def outlives_its_ca(certificate: CertificateReport, node: NodeCertificates) -> bool:
    authority = node.find(certificate.authority)
    return authority is not None and authority.not_after <= certificate.not_after

"""What `lastgood certs` advises, and what `lastgood certs renew` is about to do."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from lastgood.api.components import COMPONENT_KINDS
from lastgood.api.node_certificates import LOOPBACK, CertificateReport, NodeCertificates, RenewedBy, Use
from lastgood.common.text import sentences, some
from lastgood.maintenance.status import REFRESH_COPIES

SOON = timedelta(days=30)
EXTERNAL_CA = (
    "the key of the cluster's CA is not on {nodes}, so lastgood only reports there. Have your CA sign new "
    "certificates (`kubeadm certs generate-csr` writes the requests), put them in place, and run "
    "`lastgood restart controller-manager scheduler`"
)
_HOW_TO_RENEW = {
    RenewedBy.KUBEADM: "Run `lastgood certs renew`",
    RenewedBy.RESTART: "Run `lastgood restart apiserver`",
    RenewedBy.KUBELET: "The kubelet should have rotated it; see its log",
}
_BY_ADMIN = "lastgood cannot renew that; replace it as you made it"

Nodes = Mapping[str, NodeCertificates]


def time_left(expiry: datetime, now: datetime) -> str:
    """Return the time until an expiry in its largest unit, as kubectl shows an age."""
    seconds = int((expiry - now).total_seconds())
    units = (("y", 365 * 86400), ("d", 86400), ("h", 3600), ("m", 60))
    fitting = (f"{seconds // length}{unit}" for unit, length in units if seconds >= 2 * length)
    return next(fitting, f"{seconds}s" if seconds > 0 else "expired")


def advice(nodes: Nodes, now: datetime) -> Iterator[str]:
    """Yield a line for each thing to do, with the certificates that call for it."""
    causes: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for node, certificates in nodes.items():
        for each in certificates.items:
            if each.not_after - now < SOON:
                what = "Expired" if each.not_after <= now else f"Expiring within {SOON.days} days"
                causes[what, _HOW_TO_RENEW.get(each.renewed_by, _BY_ADMIN)][f"{each.name} on {node}"] = None
            if each.use is Use.NOT_LOADED:
                causes["Not loaded by the running process", _how_to_load(each)][f"{each.name} on {node}"] = (
                    None
                )
        for path in certificates.unreadable:
            causes["Holding no certificate", "Restore the file"][f"{path} on {node}"] = None
    yield from (
        sentences(f"{what}: {some(list(names), shown=3)}", fix) for (what, fix), names in causes.items()
    )
    if external := [node for node, certificates in nodes.items() if certificates.external_ca]:
        yield sentences(f"External CA: {EXTERNAL_CA.format(nodes=some(external))}")


def renewal_plan(nodes: Nodes) -> list[str]:
    """Return the lines that say what a renewal on these nodes will do."""
    items = [each for certificates in nodes.values() for each in certificates.items]
    renewed = list(dict.fromkeys(each.name for each in items if each.renewed_by is RenewedBy.KUBEADM))
    left = list(dict.fromkeys(each.name for each in items if each.name not in (*renewed, LOOPBACK)))
    return [
        f"On {some(list(nodes))}, one node at a time:",
        f"1. The node's kubeadm renews {', '.join(renewed)}.",
        "2. The new files are proven, and then replace those in use.",
        "3. kube-controller-manager and kube-scheduler restart, each by a trial. kube-apiserver does so only "
        "if its in-memory certificate would expire before the new ones.",
        *([f"Not renewed: {', '.join(left)}."] if left else []),
        sentences(REFRESH_COPIES),
    ]


def _how_to_load(certificate: CertificateReport) -> str:
    if component := COMPONENT_KINDS.get(certificate.used_by):
        return f"Run `lastgood restart {component.short_name}`"
    return f"Restart {certificate.used_by}"

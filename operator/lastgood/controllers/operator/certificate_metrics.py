"""The metrics of the nodes' certificates."""

from collections.abc import Iterator, Sequence

from prometheus_client import Metric

from lastgood.api.node_certificates import Use
from lastgood.controllers.operator.gauges import gauge
from lastgood.rollout.state import Node


def certificate_metrics(nodes: Sequence[Node]) -> Iterator[Metric]:
    found = [(n.name, each) for n in nodes if n.status.certificates for each in n.status.certificates.items]
    yield gauge(
        "certificate_expiration_timestamp_seconds",
        "When a certificate expires: on disk, or in the running process if that is earlier.",
        ["node", "certificate", "renewed_by"],
        (([node, each.name, each.renewed_by], each.first_expiry.timestamp()) for node, each in found),
    )
    yield gauge(
        "certificate_not_loaded",
        "Whether the running process has another certificate than the one on disk.",
        ["node", "certificate", "used_by"],
        (
            ([node, each.name, each.used_by], each.use is Use.NOT_LOADED)
            for node, each in found
            if each.use in (Use.LOADED, Use.NOT_LOADED)
        ),
    )

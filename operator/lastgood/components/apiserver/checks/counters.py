"""Reads a few of a server's counters from /metrics."""

from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample

from lastgood.checks.credentials import Identity
from lastgood.checks.session import CheckSession

_DEADLINES = 3  # a large cluster has many megabytes of metrics


@dataclass(frozen=True)
class Counters:
    samples: list[Sample]

    def of(self, metric: str, **labels: str) -> Iterator[Sample]:
        """Yield the samples of a metric that have these labels and have counted something."""
        for sample in self.samples:
            if sample.name == metric and sample.value and labels.items() <= sample.labels.items():
                yield sample


def read_counters(session: CheckSession, metrics: tuple[str, ...]) -> Counters | None:
    """Return the samples of these metrics, or None if no admin of the node can read them."""
    for who in session.known(Identity.ADMIN, Identity.SUPER_ADMIN):
        with session.connect(who) as connection:
            reply = connection.request(
                "/metrics",
                _DEADLINES * session.deadline_seconds,
                accept="text/plain",
                only_lines=tuple(metric.encode() for metric in metrics),
            )
        if reply.ok:
            families = text_string_to_metric_families(reply.text)
            return Counters([sample for family in families for sample in family.samples])
    return None

"""Reads a few of a component's metrics from /metrics."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from lastgood.checks.credentials import CheckCredentials, Identity
from lastgood.checks.http import connect
from lastgood.common.address import Address

DEADLINES = 3
"""How many times a check's deadline a reading may take. A large cluster has many megabytes of metrics."""

# prometheus_client has a parser, but importing it would slow the monitor's start, and every change with it.
_SAMPLE = re.compile(r"^(\w+)(?:\{(.*)\})? (\d[\d.e+-]*)$", re.MULTILINE)
_LABEL = re.compile(r'(\w+)="((?:[^"\\]|\\.)*)"')


class Sample(NamedTuple):
    name: str
    labels: dict[str, str]
    value: float


@dataclass(frozen=True)
class Metrics:
    samples: list[Sample]

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _SAMPLE.findall(text)
        return cls(
            [Sample(name, dict(_LABEL.findall(labels)), float(value)) for name, labels, value in found]
        )

    def of(self, name: str, /, **labels: str) -> list[Sample]:
        """Return the samples of a metric that have these labels and are above zero."""
        return [
            each
            for each in self.samples
            if each.name == name and each.value and labels.items() <= each.labels.items()
        ]


def read_metrics(
    address: Address, credentials: CheckCredentials, names: Iterable[str], seconds: float
) -> Metrics | None:
    """Return the samples of these metrics, or None if no admin of the node can read them."""
    lines = tuple(name.encode() for name in names)
    # super-admin.conf still gets an answer while an authorization webhook fails everyone else.
    for who in (Identity.ADMIN, Identity.SUPER_ADMIN):
        if who in credentials.clients:
            with connect(address, credentials.clients[who], credentials) as connection:
                reply = connection.request("/metrics", seconds, accept="text/plain", only_lines=lines)
            if reply.ok:
                return Metrics.parse(reply.text)
    return None


def read_enabled_gates(address: Address, credentials: CheckCredentials, seconds: float) -> dict[str, bool]:
    """Return the state of each feature gate in a running component; nothing if that cannot be read."""
    metrics = read_metrics(address, credentials, ["kubernetes_feature_enabled"], DEADLINES * seconds)
    return {each.labels.get("name", ""): bool(each.value) for each in metrics.samples} if metrics else {}

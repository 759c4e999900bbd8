"""Builds the Prometheus gauges that are computed at each scrape."""

from collections.abc import Iterable, Sequence

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from lastgood.api.base import Condition

PREFIX = "lastgood_"


def gauge(name: str, text: str, labels: list[str], samples: Iterable[tuple[list[str], float]]) -> Metric:
    """Return a gauge with these samples. Prometheus has no booleans, so True is exported as 1."""
    family = GaugeMetricFamily(PREFIX + name, text, labels=labels)
    for values, value in samples:
        family.add_metric(values, value)
    return family


def conditions_gauge(name: str, text: str, conditions: Sequence[Condition]) -> Metric:
    samples = (([each.type, each.status, each.reason], 1) for each in conditions)
    return gauge(name, f"{text} Always 1.", ["type", "status", "reason"], samples)

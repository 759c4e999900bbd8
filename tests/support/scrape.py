"""What a running operator serves over HTTP."""

import urllib.request

from prometheus_client.parser import text_string_to_metric_families

from tests.support.process import Process


def fetch(operator: Process, port_variable: str, path: str) -> str:
    url = f"http://127.0.0.1:{operator.env[port_variable]}{path}"
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as answer:
        return str(answer.read().decode())


def metric(operator: Process, name: str, **labels: str) -> float:
    """The sum of the samples that have these labels."""
    families = text_string_to_metric_families(fetch(operator, "LASTGOOD_METRICS_PORT", "/metrics"))
    samples = (sample for family in families for sample in family.samples if sample.name == name)
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

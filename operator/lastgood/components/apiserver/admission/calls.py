"""Reads from a server's metrics how its calls to each admission webhook ended. Pure."""

from collections import Counter
from typing import NamedTuple, Self

from lastgood.components.common.metrics import Metrics

_REQUESTS = "apiserver_admission_webhook_request_total"
METRICS = (_REQUESTS, "apiserver_admission_webhook_rejection_count")


class CallCounts(NamedTuple):
    """Counts by a webhook's phase and name."""

    calls: Counter[tuple[str, str]]
    answers: Counter[tuple[str, str]]

    @classmethod
    def of(cls, metrics: Metrics) -> Self:
        # Answers are counted, and not failures: a call whose client has left is in no count of failures.
        counters = cls(Counter(), Counter())
        for metric, labels, value in metrics.samples:
            count = int(value)
            hook = "mutating" if labels.get("type") == "admit" else "validating", labels.get("name", "")
            if metric == _REQUESTS:
                counters.calls[hook] += count
            has_allowed, has_denied = labels.get("code") == "200", labels.get("error_type") == "no_error"
            if has_allowed or has_denied:
                counters.answers[hook] += count
        return counters

    def since(self, earlier: "CallCounts") -> "CallCounts":
        return CallCounts(self.calls - earlier.calls, self.answers - earlier.answers)

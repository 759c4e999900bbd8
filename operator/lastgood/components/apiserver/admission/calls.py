"""Reads from a server's metrics how its calls to each admission webhook ended. Pure."""

import re
from collections import Counter
from typing import NamedTuple, Self

PREFIX = b"apiserver_admission_webhook_re"  # of request_total and rejection_count

_SAMPLE = re.compile(
    r"^apiserver_admission_webhook_(request_total|rejection_count)\{(.*)\} (\S+)$", re.MULTILINE
)
_LABEL = re.compile(r'(\w+)="([^"]*)"')


class CallCounts(NamedTuple):
    """Counts by a webhook's phase and name."""

    calls: Counter[tuple[str, str]]
    answers: Counter[tuple[str, str]]

    @classmethod
    def parse(cls, metrics: str) -> Self:
        # Answers are counted, and not failures: a call whose client has left is in no count of failures.
        counters = cls(Counter(), Counter())
        for metric, text, value in _SAMPLE.findall(metrics):
            labels, count = dict(_LABEL.findall(text)), int(float(value))
            hook = "mutating" if labels.get("type") == "admit" else "validating", labels.get("name", "")
            if metric == "request_total":
                counters.calls[hook] += count
            has_allowed, has_denied = labels.get("code") == "200", labels.get("error_type") == "no_error"
            if has_allowed or has_denied:
                counters.answers[hook] += count
        return counters

    def since(self, earlier: "CallCounts") -> "CallCounts":
        return CallCounts(self.calls - earlier.calls, self.answers - earlier.answers)

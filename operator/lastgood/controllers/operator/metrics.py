"""The operator's Prometheus metrics. See docs/operations.md.

Gauges are computed at each scrape from what the operator last read. So a scrape never calls the API, and the
series of a removed node disappear.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from lastgood.api.base import SINGLETON, Condition
from lastgood.api.config import ConfigStatus, FailureReason, NodeProgress
from lastgood.api.coverage import CoverageStatus, Guards
from lastgood.api.node import DriftState, Outcome, TrialReport
from lastgood.controllers.runtime.controller import Controller
from lastgood.coverage import terminating
from lastgood.kube.client import Client
from lastgood.kube.namespaces import TERMINATING
from lastgood.kube.resources import COVERAGES, NAMESPACES
from lastgood.rollout import measured
from lastgood.rollout.state import Fleet, Node

_COVERAGE_SECONDS = 10.0
_TRIAL_BUCKETS = (1, 2.5, 5, 10, 20, 30, 45, 60, 120, 300, 600)


class Metrics(Collector):
    def __init__(self, may_write: Callable[[], bool] = lambda: True) -> None:
        self._may_write = may_write
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._trials = Counter(
            "lastgood_trials", "Trials that ended.", ["node", "outcome"], registry=self.registry
        )
        self._fallbacks = Counter(
            "lastgood_fallbacks",
            "Falls back to the last known good revision.",
            ["node"],
            registry=self.registry,
        )
        self._durations = Histogram(
            "lastgood_trial_duration_seconds",
            "From the start of a trial until it has cleaned up.",
            ["outcome"],
            buckets=_TRIAL_BUCKETS,
            registry=self.registry,
        )
        for outcome in Outcome:
            self._durations.labels(outcome)  # or `rate` would miss the first trial of each
        self._last_ended: dict[str, str] = {}
        self._fleet: Fleet | None = None
        self._status: ConfigStatus | None = None
        self._coverage: CoverageStatus | None = None
        self._blocked_namespaces = 0
        self.registry.register(self)

    def observe(self, fleet: Fleet, status: ConfigStatus | None) -> None:
        """Store the state for the next scrape, and count the trials that have ended since the last call.

        Call this before a node gets a new target, since its next trial replaces the report of the last.
        """
        self._fleet, self._status = fleet, status
        for node in fleet.nodes:
            ended = None if node.running else node.status.trial
            if node.name not in self._last_ended:
                # A trial that ended before this process began is not counted. Zeros let `increase` work.
                self._last_ended[node.name] = ended.id if ended else ""
                self._fallbacks.labels(node.name)
                for outcome in Outcome:
                    self._trials.labels(node.name, outcome)
            elif ended and ended.id != self._last_ended[node.name]:
                self._last_ended[node.name] = ended.id
                self._count(node, ended)

    def coverage_controller(self, client: Client) -> Controller:
        """Return a controller that polls DiscoveryCoverage, so that the metrics show what users see in it."""

        async def read() -> float:
            document = await client.get(COVERAGES, SINGLETON) or {}
            status = document.get("status")
            self._coverage = CoverageStatus.model_validate(status | {"groupVersions": []}) if status else None
            guarded = self._coverage and self._coverage.guards.namespaces.up
            ending = await client.list(NAMESPACES, fields=TERMINATING) if guarded else []
            self._blocked_namespaces = sum(1 for each in ending if terminating.is_blocked(each))
            return _COVERAGE_SECONDS if status else 1

        return Controller("metrics", read)

    def collect(self) -> Iterator[Metric]:
        if self._fleet:
            yield from _of_fleet(self._fleet)
        if self._status:
            yield _conditions("condition", "The config's conditions.", self._status.conditions)
            yield from _of_last_trials(self._status.node_statuses)
        if self._coverage:
            yield from _of_coverage(self._coverage)
            yield _gauge(
                "held_namespaces", "Namespaces that a guard holds.", [], [([], self._blocked_namespaces)]
            )
            # The alert LastgoodOperatorAbsent fires when this gauge is missing.
            if self._may_write():
                yield _of_guards(self._coverage.guards)

    def _count(self, node: Node, trial: TrialReport) -> None:
        self._trials.labels(node.name, trial.outcome).inc()
        self._durations.labels(trial.outcome).observe((trial.step_time - trial.start_time).total_seconds())
        failure = node.failure_of_trial
        if failure and failure.reason in (FailureReason.FELL_BACK, FailureReason.FALLBACK_FAILED):
            self._fallbacks.labels(node.name).inc()


def _of_fleet(fleet: Fleet) -> Iterator[Metric]:
    yield _gauge("latest_revision", "The newest revision.", [], [([], fleet.latest.spec.number)])
    per_node: dict[tuple[str, str], list[float]] = {
        ("revision", "The last known good revision."): [node.current_number for node in fleet.nodes],
        ("ready", "Whether the server is ready and its agent reports."): list(
            map(fleet.serving, fleet.nodes)
        ),
        ("in_trial", "Whether a trial is asked for or running."): [node.busy for node in fleet.nodes],
        ("held", "Whether something keeps trials from starting."): [bool(n.status.hold) for n in fleet.nodes],
    }
    names = [[node.name] for node in fleet.nodes]
    for (name, text), values in per_node.items():
        yield _gauge(f"node_{name}", text, ["node"], zip(names, values, strict=True))
    drifts = [
        ([node.name, state], node.status.drift is not None and node.status.drift.state is state)
        for node in fleet.nodes
        for state in DriftState
    ]
    yield _gauge(
        "node_drift", "How the latest foreign change to the manifest stands.", ["node", "state"], drifts
    )
    yield _measured(
        "node_restart_risks",
        "Reasons why the server would not start again.",
        {node.name: _length(measured.restart_risks(node.status)) for node in fleet.nodes},
    )


def _of_last_trials(nodes: Sequence[NodeProgress]) -> Iterator[Metric]:
    """Yield the measurements of each node's last trial.

    They are gauges because an outage may restart the operator, and a counter would then miss that trial.
    """
    trials = {node.node_name: node.last_trial for node in nodes if node.last_trial}
    yield _measured(
        "last_trial_end_timestamp_seconds",
        "When the node's last trial ended.",
        {name: trial.end_time.timestamp() for name, trial in trials.items()},
    )
    yield _measured(
        "last_trial_unavailable_seconds",
        "For how long clients got no answer in the node's last trial.",
        {name: trial.unavailable_seconds for name, trial in trials.items()},
    )
    yield _measured(
        "last_trial_unmeasured_seconds",
        "For how long availability was not measured in the node's last trial.",
        {name: trial.unmeasured_seconds for name, trial in trials.items()},
    )
    yield _measured(
        "last_trial_checks_run",
        "Client checks that judged the node's last trial.",
        {name: trial.checks_run for name, trial in trials.items()},
    )
    yield _measured(
        "last_trial_checks_not_run",
        "Client checks that could not judge the node's last trial.",
        {name: _length(trial.checks_not_run) for name, trial in trials.items()},
    )


def _length(items: Sequence[str] | None) -> int | None:
    return None if items is None else len(items)


def _measured(name: str, text: str, by_node: Mapping[str, float | None]) -> Metric:
    """Return a gauge in which a node that measured nothing has no series, since zero would be good news."""
    samples = (([node], value) for node, value in by_node.items() if value is not None)
    return _gauge(name, text, ["node"], samples)


def _of_coverage(coverage: CoverageStatus) -> Iterator[Metric]:
    yield _conditions("coverage_condition", "The coverage's conditions.", coverage.conditions)
    yield _gauge("coverage_gaps", "Types that only some servers serve.", [], [([], len(coverage.gaps))])
    yield _gauge(
        "coverage_observed_timestamp_seconds",
        "When a server's types were last read; 0 if never.",
        ["server"],
        (
            ([s.name], s.last_observed_time.timestamp() if s.last_observed_time else 0)
            for s in coverage.servers
        ),
    )
    yield _gauge(
        "stale_api_held_namespaces",
        "Namespaces that stay Terminating because this aggregated API does not answer.",
        ["group_version"],
        (([api.group_version], api.held_namespace_count) for api in coverage.stale),
    )


def _of_guards(guards: Guards) -> Metric:
    samples = [(["namespaces"], guards.namespaces.up), (["garbageCollector"], guards.garbage_collector.up)]
    return _gauge("guard_up", "Whether a guard is in force.", ["guard"], samples)


def _conditions(name: str, text: str, conditions: Sequence[Condition]) -> Metric:
    samples = (([each.type, each.status, each.reason], 1) for each in conditions)
    return _gauge(name, f"{text} Always 1.", ["type", "status", "reason"], samples)


def _gauge(name: str, text: str, labels: list[str], samples: Iterable[tuple[list[str], float]]) -> Metric:
    """Return a gauge with these samples. Prometheus has no booleans, so True is exported as 1."""
    family = GaugeMetricFamily(f"lastgood_{name}", text, labels=labels)
    for values, value in samples:
        family.add_metric(values, value)
    return family

"""The metrics of one component's rollout: its nodes, its config's conditions and its trials."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from prometheus_client import Counter, Histogram, Metric

from lastgood.api.components import ComponentKinds
from lastgood.api.config import ConfigStatus, FailureReason, NodeProgress
from lastgood.api.node import DriftState, Outcome, TrialReport
from lastgood.controllers.operator.gauges import conditions_gauge, gauge
from lastgood.rollout import measured
from lastgood.rollout.state import Fleet, Node

_TRIAL_BUCKETS = (1, 2.5, 5, 10, 20, 30, 45, 60, 120, 300, 600)


class RolloutMetrics:
    def __init__(self, component: ComponentKinds) -> None:
        self._trials = Counter("lastgood_trials", "Trials that ended.", ["node", "outcome"], registry=None)
        self._fallbacks = Counter(
            "lastgood_fallbacks", "Falls back to the last known good revision.", ["node"], registry=None
        )
        self._durations = Histogram(
            "lastgood_trial_duration_seconds",
            "From the start of a trial until it has cleaned up.",
            ["outcome"],
            buckets=_TRIAL_BUCKETS,
            registry=None,
        )
        for outcome in Outcome:
            self._durations.labels(outcome)  # or `rate` would miss the first trial of each
        self._last_ended: dict[str, str] = {}
        self._fleet = Fleet([], [], datetime.now(UTC), component=component)
        self._status = ConfigStatus()

    def observe(self, fleet: Fleet, status: ConfigStatus | None) -> None:
        """Store the state for the next scrape, and count the trials that have ended since the last call."""
        self._fleet, self._status = fleet, status or ConfigStatus()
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

    def collect(self) -> Iterator[Metric]:
        """Yield every family, also those that have no series yet."""
        for counted in (self._trials, self._fallbacks, self._durations):
            yield from counted.collect()
        yield from _of_fleet(self._fleet)
        yield conditions_gauge("condition", "The config's conditions.", self._status.conditions)
        yield from _of_last_trials(self._fleet.component, self._status.node_statuses)

    def _count(self, node: Node, trial: TrialReport) -> None:
        self._trials.labels(node.name, trial.outcome).inc()
        self._durations.labels(trial.outcome).observe((trial.step_time - trial.start_time).total_seconds())
        of_version = node.status.version.failure if node.status.version else None
        failure = of_version if trial.version and trial.outcome is Outcome.FAILED else node.failure_of_trial
        if failure and failure.reason in (FailureReason.FELL_BACK, FailureReason.FALLBACK_FAILED):
            self._fallbacks.labels(node.name).inc()


def _of_fleet(fleet: Fleet) -> Iterator[Metric]:
    yield gauge(
        "latest_revision",
        "The newest revision.",
        [],
        [([], fleet.latest.spec.number)] if fleet.revisions else [],
    )
    per_node: dict[tuple[str, str], list[float]] = {
        ("revision", "The last known good revision."): [node.current_number for node in fleet.nodes],
        ("ready", "Whether the instance is ready and its agent reports."): list(
            map(fleet.serving, fleet.nodes)
        ),
        ("in_trial", "Whether a trial is asked for or running."): [node.busy for node in fleet.nodes],
        ("held", "Whether something keeps trials from starting."): [bool(n.status.hold) for n in fleet.nodes],
    }
    names = [[node.name] for node in fleet.nodes]
    for (name, text), values in per_node.items():
        yield gauge(f"node_{name}", text, ["node"], zip(names, values, strict=True))
    drifts = [
        ([node.name, state], node.status.drift is not None and node.status.drift.state is state)
        for node in fleet.nodes
        for state in DriftState
    ]
    yield gauge(
        "node_drift", "How the latest foreign change to the manifest stands.", ["node", "state"], drifts
    )
    yield _measured(
        "node_restart_risks",
        "Reasons why the instance would not start again.",
        {node.name: _length(measured.restart_risks(node.status)) for node in fleet.nodes},
    )
    if fleet.component.elects_leader:
        yield _of_leader(fleet)


def _of_leader(fleet: Fleet) -> Metric:
    # An agent does not report the leader during a trial, and a silent one may have lost the Lease long ago.
    known = [node for node in fleet.nodes if fleet.live(node) and not node.running]
    return _measured(
        "node_leader",
        "Whether the node's instance is the leader.",
        {node.name: node.status.leader is not None for node in known},
    )


def _of_last_trials(component: ComponentKinds, nodes: Sequence[NodeProgress]) -> Iterator[Metric]:
    """Yield the measurements of each node's last trial.

    They are gauges because an outage may restart the operator, and a counter would then miss that trial.
    """
    trials = {node.node_name: node.last_trial for node in nodes if node.last_trial}
    yield _measured(
        "last_trial_end_timestamp_seconds",
        "When the node's last trial ended.",
        {name: trial.end_time.timestamp() for name, trial in trials.items()},
    )
    if component.elects_leader:
        outage, meaning = "leaderless", "there was no leader"
    else:
        outage, meaning = "unavailable", "clients got no answer"
    yield _measured(
        f"last_trial_{outage}_seconds",
        f"For how long {meaning} in the node's last trial.",
        {name: trial.unavailable_seconds for name, trial in trials.items()},
    )
    yield _measured(
        "last_trial_unmeasured_seconds",
        "For how long availability was not measured in the node's last trial.",
        {name: trial.unmeasured_seconds for name, trial in trials.items()},
    )
    yield _measured(
        "last_trial_checks_run",
        "Checks that judged the node's last trial.",
        {name: trial.checks_run for name, trial in trials.items()},
    )
    yield _measured(
        "last_trial_checks_not_run",
        "Checks that could not judge the node's last trial.",
        {name: _length(trial.checks_not_run) for name, trial in trials.items()},
    )


def _length(items: Sequence[str] | None) -> int | None:
    return None if items is None else len(items)


def _measured(name: str, text: str, by_node: Mapping[str, float | None]) -> Metric:
    """Return a gauge in which a node that measured nothing has no series, since zero would be good news."""
    samples = (([node], value) for node, value in by_node.items() if value is not None)
    return gauge(name, text, ["node"], samples)

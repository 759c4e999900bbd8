"""The operator's Prometheus metrics. See docs/operations.md.

Gauges are computed at each scrape from what the operator last read. So a scrape never calls the API, and the
series of a removed node disappear.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from prometheus_client import CollectorRegistry, Metric, ProcessCollector
from prometheus_client.registry import Collector

from lastgood.api.base import SINGLETON
from lastgood.api.components import API_SERVER, SCHEDULER, ComponentKinds
from lastgood.api.config import ConfigStatus
from lastgood.api.coverage import CoverageStatus, Guards
from lastgood.api.maintenance import MaintenanceStatus
from lastgood.api.version import VersionStatus
from lastgood.controllers.operator.certificate_metrics import certificate_metrics
from lastgood.controllers.operator.gauges import PREFIX, conditions_gauge, gauge
from lastgood.controllers.operator.rollout_metrics import RolloutMetrics
from lastgood.controllers.runtime.controller import Controller
from lastgood.coverage import terminating
from lastgood.kube.client import Client
from lastgood.kube.namespaces import TERMINATING
from lastgood.kube.resources import COVERAGES, NAMESPACES
from lastgood.rollout.state import Fleet, Node

_COVERAGE_SECONDS = 10.0


class Metrics(Collector):
    def __init__(self, may_write: Callable[[], bool] = lambda: True) -> None:
        self._may_write = may_write
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._api_server = RolloutMetrics(API_SERVER)
        self._elected: dict[ComponentKinds, RolloutMetrics] = {}
        self._coverage: CoverageStatus | None = None
        self._blocked_namespaces = 0
        self._upgrade = VersionStatus()
        self._maintenance = MaintenanceStatus()
        self._server_nodes: Sequence[Node] = ()
        self.registry.register(self)

    def observe(self, fleet: Fleet, status: ConfigStatus | None) -> None:
        """Store one component's state for the next scrape, and count its trials that have ended.

        Call this before a node gets a new target, since its next trial replaces the report of the last.
        """
        if fleet.component == API_SERVER:
            self._api_server.observe(fleet, status)
            self._server_nodes = fleet.nodes
            return
        if fleet.component not in self._elected:
            self._elected[fleet.component] = RolloutMetrics(fleet.component)
        self._elected[fleet.component].observe(fleet, status)

    def forget(self, component: ComponentKinds) -> None:
        """Drop the series of a component that has no config. Those of kube-apiserver always stay."""
        self._elected.pop(component, None)

    def observe_upgrade(self, status: VersionStatus | None) -> None:
        self._upgrade = status or VersionStatus()

    def observe_maintenance(self, status: MaintenanceStatus | None) -> None:
        self._maintenance = status or MaintenanceStatus()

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
        yield from self._api_server.collect()
        yield from _by_component(self._elected)
        yield conditions_gauge(
            "upgrade_condition", "The ControlPlaneVersion's conditions.", self._upgrade.conditions
        )
        yield conditions_gauge(
            "maintenance_condition", "The ControlPlaneMaintenance's conditions.", self._maintenance.conditions
        )
        yield from certificate_metrics(self._server_nodes)
        if self._coverage:
            yield from _of_coverage(self._coverage)
            yield gauge(
                "held_namespaces", "Namespaces that a guard holds.", [], [([], self._blocked_namespaces)]
            )
            # The alert LastgoodOperatorAbsent fires when this gauge is missing.
            if self._may_write():
                yield _of_guards(self._coverage.guards)


def _by_component(rollouts: Mapping[ComponentKinds, RolloutMetrics]) -> Iterable[Metric]:
    """Return the rollouts' metrics as the families `lastgood_component_*`, with the label `component`.

    In kube-apiserver's families, these series would change the result of queries such as
    `min(lastgood_node_ready)`.
    """
    # Both components have the same families. They are declared, without series, even if neither is managed.
    merged = {
        family.name: Metric(_component_name(family.name), family.documentation, family.type)
        for family in RolloutMetrics(SCHEDULER).collect()
    }
    for component, rollout in rollouts.items():
        for family in rollout.collect():
            for sample in family.samples:
                labels = {"component": component.name, **sample.labels}
                merged[family.name].add_sample(_component_name(sample.name), labels, sample.value)
    return merged.values()


def _component_name(name: str) -> str:
    return f"{PREFIX}component_{name.removeprefix(PREFIX)}"


def _of_coverage(coverage: CoverageStatus) -> Iterator[Metric]:
    yield conditions_gauge("coverage_condition", "The coverage's conditions.", coverage.conditions)
    yield gauge("coverage_gaps", "Types that only some servers serve.", [], [([], len(coverage.gaps))])
    yield gauge(
        "coverage_observed_timestamp_seconds",
        "When a server's types were last read; 0 if never.",
        ["server"],
        (
            ([s.name], s.last_observed_time.timestamp() if s.last_observed_time else 0)
            for s in coverage.servers
        ),
    )
    yield gauge(
        "stale_api_held_namespaces",
        "Namespaces that stay Terminating because this aggregated API does not answer.",
        ["group_version"],
        (([api.group_version], api.held_namespace_count) for api in coverage.stale),
    )


def _of_guards(guards: Guards) -> Metric:
    samples = [(["namespaces"], guards.namespaces.up), (["garbageCollector"], guards.garbage_collector.up)]
    return gauge("guard_up", "Whether a guard is in force.", ["guard"], samples)

"""Clusters for the tests. One exists at a time, and tests are ordered so that each shape is made once.

A test asks for `one_node`, for `three_nodes`, or for `cluster` with `@pytest.mark.shape(Shape(...))`. It
gets lastgood installed with the chart's defaults and Ready on an empty spec. With `@pytest.mark.fresh` it
gets a cluster that lastgood has never touched instead, and installs it itself.
"""

import re
from collections.abc import Generator, Iterator
from contextlib import ExitStack

import pytest

from lastgood.api.components import CONTROLLER_MANAGER, SCHEDULER
from testbed import Cluster, Shape, diagnostics, running, wait_for
from testbed.component import Component
from testbed.shell import WORK

# `make e2e-<suite>` runs one.
SUITES = {
    "core": "what CI runs",
    "rollouts": "installing, revisions, fallback and rollouts",
    "downtime": "the stand-in, the gate and reboots",
    "faults": "every case of a bad configuration",
    "keys": "the safe sequences for encryption keys, token keys and issuers",
    "kubeadm": "upgrades, hand edits, nodes that come and go, restores",
    "components": "kube-controller-manager and kube-scheduler",
    "versions": "upgrades of Kubernetes through lastgood",
    "certificates": "renewals, restarts and names in the serving certificate",
    "coverage": "discovery coverage and its guards",
    "workflow": "the release's files, kustomize, read-only previews, the dashboard and eject",
    "cli": "every command of the command line",
}
SHAPES = {"one_node": Shape(), "three_nodes": Shape(control_planes=3)}


def pytest_configure(config: pytest.Config) -> None:
    markers = SUITES | {
        "shape(shape)": "the cluster that the `cluster` fixture gives",
        "fresh": "needs a cluster on which lastgood was never installed",
    }
    for name, meaning in markers.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


def shape_of(item: pytest.Item) -> Shape:
    if marker := item.get_closest_marker("shape"):
        shape: Shape = marker.args[0]
        return shape
    asked = getattr(item, "fixturenames", [])
    return next((shape for name, shape in SHAPES.items() if name in asked), Shape())


def needs_fresh(item: pytest.Item) -> bool:
    return item.get_closest_marker("fresh") is not None


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items.sort(key=lambda item: (shape_of(item), not needs_fresh(item)))


class Slot:
    """Holds the one cluster that exists, and replaces it when a test needs another."""

    def __init__(self) -> None:
        self.cluster: Cluster | None = None
        self._exit = ExitStack()

    def take(self, shape: Shape, fresh: bool) -> Cluster:
        if self.cluster is None or self.cluster.shape != shape or self.cluster.spoiled or fresh:
            self.empty()
            if fresh:
                Cluster(shape).delete()  # one that an earlier run kept
            self.cluster = self._exit.enter_context(running(shape))
        if not fresh:
            # If the reset fails, that is this test's error, and not that of all that follow.
            self.cluster.spoiled = True
            self.cluster.reset()
            self.cluster.spoiled = False
        return self.cluster

    def empty(self) -> None:
        self.cluster = None
        self._exit.close()


SLOT = Slot()


@pytest.fixture(scope="session")
def slot() -> Iterator[Slot]:
    yield SLOT
    SLOT.empty()


@pytest.fixture
def cluster(request: pytest.FixtureRequest, slot: Slot) -> Cluster:
    return slot.take(shape_of(request.node), needs_fresh(request.node))


@pytest.fixture
def one_node(cluster: Cluster) -> Cluster:
    return cluster


@pytest.fixture
def three_nodes(cluster: Cluster) -> Cluster:
    return cluster


@pytest.fixture
def components(cluster: Cluster, request: pytest.FixtureRequest) -> Iterator[tuple[Component, Component]]:
    """Yield the controller manager and the scheduler, and leave both without a config afterwards."""
    both = Component(cluster, CONTROLLER_MANAGER), Component(cluster, SCHEDULER)
    # After an earlier test's change of the API, the guards may be about to restart the controller manager.
    if not needs_fresh(request.node):
        wait_for("the guards to be lifted", cluster.guards_are_down, 300)
    yield both
    if not cluster.spoiled:
        cluster.spoiled = True
        for each in both:
            each.release()
        cluster.spoiled = False


@pytest.fixture
def manager(components: tuple[Component, Component]) -> Component:
    return components[0]


@pytest.fixture
def scheduler(components: tuple[Component, Component]) -> Component:
    return components[1]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and SLOT.cluster:
        text = diagnostics.describe(SLOT.cluster)
        file = WORK / "diagnostics" / (re.sub(r"[^\w-]+", "_", item.name)[:150] + ".txt")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{report.longreprtext}\n\n{text}")
        report.sections.append(("diagnostics", f"Statuses, journals and logs are in {file}"))
    return report

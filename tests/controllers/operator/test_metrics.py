"""Each component's metrics, read from the text that Prometheus scrapes."""

import re
from dataclasses import replace

import pytest
from prometheus_client import generate_latest
from prometheus_client.parser import text_string_to_metric_families

from lastgood.api.components import API_SERVER, CONTROLLER_MANAGER, SCHEDULER
from lastgood.api.node import Availability, LeaderReport, Outcome
from lastgood.controllers.operator.metrics import Metrics
from tests.rollout.world import World

COMPONENT = "lastgood_component_"


@pytest.fixture
def metrics():
    return Metrics()


def observe(metrics, world, *components):
    for component in components:
        metrics.observe(replace(world.rollout, component=component), world.config.status)


def scrape(metrics):
    families = text_string_to_metric_families(generate_latest(metrics.registry).decode())
    return [sample for family in families for sample in family.samples if sample.name.startswith("lastgood_")]


def values(metrics, name, by):
    return {sample.labels[by]: sample.value for sample in scrape(metrics) if sample.name == name}


def fall_back(world):
    """Fail a trial on the first node, with an outage of 4 s."""
    world.apply(args={"foo": 1})
    name = world.claim()
    trial = world.nodes[name].status.trial
    world.report(name, trial=trial.model_copy(update={"availability": Availability(unavailable_seconds=4)}))
    world.finish(Outcome.FAILED)
    return world


def test_other_components_change_no_series_of_kube_apiserver(metrics):
    observe(metrics, World(), API_SERVER)
    alone = scrape(metrics)
    world = World()

    observe(metrics, world, CONTROLLER_MANAGER, SCHEDULER)
    observe(metrics, fall_back(world), CONTROLLER_MANAGER, SCHEDULER)

    assert [sample for sample in scrape(metrics) if not sample.name.startswith(COMPONENT)] == alone


def test_a_component_has_each_series_of_kube_apiserver_and_its_leader(metrics):
    observe(metrics, fall_back(World()), API_SERVER, SCHEDULER)

    found = {(sample.name, frozenset(sample.labels)) for sample in scrape(metrics)}

    of_scheduler = {(name, labels) for name, labels in found if name.startswith(COMPONENT)}
    parallel = {
        (name.replace("lastgood_", COMPONENT).replace("unavailable", "leaderless"), labels | {"component"})
        for name, labels in found - of_scheduler
    }
    assert of_scheduler == parallel | {(f"{COMPONENT}node_leader", frozenset({"component", "node"}))}
    assert values(metrics, f"{COMPONENT}last_trial_leaderless_seconds", by="node") == {"cp1": 4}


def test_no_family_is_declared_twice(metrics):
    observe(metrics, World(), API_SERVER, CONTROLLER_MANAGER, SCHEDULER)

    declared = re.findall(r"^# TYPE (\w+)", generate_latest(metrics.registry).decode(), re.MULTILINE)

    assert len(declared) == len(set(declared))


def test_a_fallback_is_counted_once_and_for_its_own_component(metrics):
    world = World(1)
    observe(metrics, world, CONTROLLER_MANAGER, SCHEDULER)

    observe(metrics, fall_back(world), SCHEDULER, SCHEDULER)

    counted = values(metrics, f"{COMPONENT}fallbacks_total", by="component")
    assert counted == {"kube-controller-manager": 0, "kube-scheduler": 1}


def test_only_a_node_that_reports_outside_a_trial_says_whether_it_leads(metrics):
    world = World()
    world.report("cp2", leader=LeaderReport(image="kube-scheduler:v1.34.3"))
    observe(metrics, world, SCHEDULER)
    assert values(metrics, f"{COMPONENT}node_leader", by="node") == {"cp1": 0, "cp2": 1, "cp3": 0}

    world.apply(args={"v": 2})
    assert world.claim() == "cp1"
    world.silent.add("cp2")
    world.wait(120)
    observe(metrics, world, SCHEDULER)
    assert values(metrics, f"{COMPONENT}node_leader", by="node") == {"cp3": 0}


def test_a_forgotten_component_has_no_series_and_counts_from_zero_when_it_returns(metrics):
    world = World(1)
    observe(metrics, world, CONTROLLER_MANAGER, SCHEDULER)
    observe(metrics, fall_back(world), SCHEDULER)

    metrics.forget(SCHEDULER)
    metrics.forget(SCHEDULER)
    assert {sample.labels.get("component") for sample in scrape(metrics)} == {None, "kube-controller-manager"}

    observe(metrics, world, SCHEDULER)
    assert values(metrics, f"{COMPONENT}fallbacks_total", by="component")["kube-scheduler"] == 0

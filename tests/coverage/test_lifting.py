"""The guards come down by themselves, and nothing is lost afterwards."""

import asyncio
import re
from contextlib import aclosing

import pytest

from lastgood.controllers.operator.coverage.publisher import CoveragePublisher
from lastgood.kube.client import connect
from tests.coverage import objects
from tests.support.fleet import COVERAGE, NO_DAEMON_SETS, Fleet
from tests.support.switchboard import Switchboard
from tests.support.waiting import eventually, throughout

pytestmark = pytest.mark.slow

COLLECTOR_BINDING = f"{objects.BINDINGS}/lastgood-garbage-collector-guard"


@pytest.fixture
def fleet(cluster):
    fleet = Fleet(cluster)
    fleet.join()
    fleet.join(NO_DAEMON_SETS)
    fleet.install()
    fleet.until(objects.both_up, "the guards are up")
    eventually(lambda: all(map(objects.in_force, cluster.servers)), "the guards are in force")
    return fleet


@pytest.fixture
def balancer(fleet):
    with Switchboard(fleet.cluster.servers[0]) as balancer:
        yield balancer


def misjudge(fleet, balancer, flags=None):
    """A controller manager that believes a live owner absent, and that owner's dependent."""
    lacking = fleet.cluster.servers[1]
    manager = fleet.cluster.controller_manager(balancer.address, flags)
    objects.collects_garbage(fleet.api, "first")
    balancer.switch_to(lacking)
    dependent = objects.config_map(fleet.api, "dependent", objects.daemon_set(fleet.api, "default", "live"))
    manager.wait_until(lambda: 'configmaps \\"dependent\\" is forbidden' in manager.log(), "it is refused")
    return manager, dependent


def close_gap(fleet, balancer):
    full, lacking = fleet.cluster.servers
    balancer.switch_to(full)
    lacking.restart()
    fleet.until(lambda status: not status.gaps, "the gap is closed")


def test_after_the_gap_closes_the_leader_is_restarted_and_only_real_garbage_goes(fleet, balancer):
    manager, dependent = misjudge(fleet, balancer, {"leader-elect": "true"})
    doomed = objects.daemon_set(fleet.api, "default", "doomed")
    garbage = objects.config_map(fleet.api, "garbage", doomed)
    fleet.api.delete(objects.path(doomed))
    namespace = objects.namespace(fleet.api, "held")
    content = objects.daemon_set(fleet.api, "held", "content")
    fleet.api.delete(namespace)
    manager.wait_until(lambda: 'namespaces \\"held\\" is forbidden' in manager.log(), "it is refused")

    close_gap(fleet, balancer)
    fleet.operator.kill()  # which must make it forget nothing
    fleet.operator.spawn()
    eventually(lambda: not manager.running, "the controller manager loses its lease")
    assert fleet.api.find(COLLECTOR_BINDING)
    manager.spawn()  # as the kubelet would

    eventually(lambda: not fleet.api.get(objects.BINDINGS)["items"], "both guards lift")
    eventually(lambda: not fleet.api.find(objects.path(garbage)), "real garbage is collected")
    eventually(lambda: not fleet.api.find(namespace), "the namespace finishes")
    assert not fleet.api.find(objects.path(content))
    throughout(lambda: objects.owners(fleet.api, dependent) == ["live"], "the dependent lives", 5)
    assert manager.running
    status = fleet.status()
    assert (status.guards.namespaces.up, status.guards.garbage_collector.up) == (False, False)


def test_lifting_without_a_restart_would_only_postpone_the_errors(fleet, balancer):
    _, dependent = misjudge(fleet, balancer)
    close_gap(fleet, balancer)

    fleet.operator.kill()
    fleet.api.delete(COLLECTOR_BINDING)

    # The collector's back-off has doubled for as long as it was refused.
    eventually(lambda: objects.owners(fleet.api, dependent) is None, "the dependent is deleted", 180)


def test_without_leader_election_the_guard_waits_for_the_admin(fleet, balancer):
    manager, dependent = misjudge(fleet, balancer)
    close_gap(fleet, balancer)
    status = fleet.until(lambda status: "kubectl" in status.guards.garbage_collector.message, "it says how")
    throughout(lambda: fleet.api.find(COLLECTOR_BINDING), "the guard is up", 5)

    manager.kill()
    manager.spawn()
    command = re.search("kubectl (.*)", status.guards.garbage_collector.message)[1]
    assert fleet.cluster.servers[0].kubectl(*command.split()).returncode == 0

    eventually(lambda: not objects.in_force(fleet.cluster.servers[0]), "the guard lifts")
    objects.collects_garbage(fleet.api, "second")
    assert objects.owners(fleet.api, dependent) == ["live"]


def test_a_guard_is_in_force_on_a_server_as_soon_as_that_is_ready_again(fleet):
    lacking = fleet.cluster.servers[1]
    fleet.operator.kill()

    lacking.restart(NO_DAEMON_SETS)

    assert objects.in_force(lacking)


def test_namespaces_are_held_while_the_only_server_of_a_type_is_down(cluster):
    fleet = Fleet(cluster)
    lacking, full = fleet.join(NO_DAEMON_SETS), fleet.join()
    fleet.install()
    fleet.until(objects.both_up, "the guards are up")
    cluster.controller_manager(lacking)
    namespace = objects.namespace(fleet.api, "unknown")

    full.kill()
    fleet.api.delete(namespace)

    held = eventually(lambda: objects.condition(fleet.api, namespace), "the reason is shown")
    assert (held["status"], held["reason"]) == ("True", "CannotCheck")
    full.start()
    eventually(lambda: not fleet.api.find(namespace), "the namespace finishes")


def test_a_type_that_cannot_be_listed_holds_namespaces_only_until_the_gap_has_closed(fleet):
    role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/lastgood-guards"
    fleet.api.patch(
        role, {"rules": [r for r in fleet.api.get(role)["rules"] if "apps" not in r["apiGroups"]]}
    )
    lacking = fleet.cluster.servers[1]
    fleet.cluster.controller_manager(lacking)
    namespace = objects.namespace(fleet.api, "unknown")
    content = objects.daemon_set(fleet.api, "unknown", "content")
    fleet.api.delete(namespace)
    eventually(lambda: (objects.condition(fleet.api, namespace) or {}).get("reason") == "CannotCheck", "held")

    lacking.restart()

    eventually(lambda: not fleet.api.find(namespace), "the namespace finishes")
    assert not fleet.api.find(objects.path(content))
    assert not fleet.api.find(f"{objects.BINDINGS}/lastgood-namespace-guard")


def test_uninstalling_takes_the_guards_away(fleet):
    fleet.cluster.controller_manager(fleet.cluster.servers[0])
    fleet.operator.kill()
    namespace = objects.namespace(fleet.api, "waiting")
    fleet.api.delete(namespace)
    eventually(lambda: objects.condition(fleet.api, namespace, "NamespaceContentRemaining"), "it is swept")
    throughout(lambda: fleet.api.find(namespace), "a dead operator releases nothing", 2)

    fleet.helm("uninstall", "lastgood")

    eventually(lambda: not fleet.api.get(objects.BINDINGS)["items"], "the bindings go with their policies")
    eventually(lambda: not fleet.api.find(namespace), "the namespace finishes")


async def test_the_guards_are_in_force_before_a_trial_and_lift_without_a_restart_if_no_gap_came(cluster):
    fleet = Fleet(cluster)
    server = fleet.join()
    fleet.install().kill()
    fleet.api.request("DELETE", COVERAGE)

    async with (
        connect(str(server.kubeconfig)) as client,
        aclosing(CoveragePublisher(client, nodes=False, guards=True)) as coverage,
    ):
        tasks = [asyncio.create_task(controller.run()) for controller in coverage.controllers]
        await asyncio.to_thread(fleet.until, lambda status: status.servers, "the server has been read")

        await coverage.before_trial({}, {"v": ["4"]})
        assert fleet.api.get(objects.BINDINGS)["items"] == []
        await coverage.before_trial({}, {name: [value] for name, value in NO_DAEMON_SETS.items()})
        assert objects.in_force(server)

        status = await asyncio.to_thread(fleet.until, objects.both_up, "the guards are shown")
        await asyncio.to_thread(eventually, lambda: not fleet.api.get(objects.BINDINGS)["items"], "they lift")
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    assert status.guards.garbage_collector.types == ["apps/v1/DaemonSet"]

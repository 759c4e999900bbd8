"""Both ways in which a real kube-controller-manager mishandles objects in a gap, and the guards."""

import json

import pytest

from tests.coverage import objects
from tests.support.fleet import NO_DAEMON_SETS, Fleet
from tests.support.switchboard import Switchboard
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def fleet(module_cluster):
    fleet = Fleet(module_cluster)
    fleet.join()
    fleet.join(NO_DAEMON_SETS)
    return fleet


@pytest.fixture
def misled(fleet):
    """Gives a function that moves a controller manager from the full server to the one without DaemonSets."""
    full, lacking = fleet.cluster.servers
    with Switchboard(full) as balancer:
        manager = fleet.cluster.controller_manager(balancer.address)
        objects.collects_garbage(full.api, f"garbage-{manager.pid}")

        def move():
            balancer.switch_to(lacking)
            return manager

        yield move
        manager.kill()


class TestWithTheGuardsOff:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def installed(cls, fleet):
        fleet.install({"guards": {"enabled": False}})
        fleet.until(lambda status: status.gaps and not status.guards.namespaces.up, "the gap is published")

    def test_the_dependent_of_a_live_owner_is_deleted(self, fleet, misled):
        misled()
        owner = objects.daemon_set(fleet.api, "default", "unguarded")
        dependent = objects.config_map(fleet.api, "unguarded", owner)

        eventually(lambda: objects.owners(fleet.api, dependent) is None, "the dependent is deleted")
        assert fleet.api.find(objects.path(owner))

    def test_a_namespace_vanishes_and_leaves_objects_that_the_command_line_finds(self, fleet, misled):
        misled()
        namespace = objects.namespace(fleet.api, "unguarded")
        orphan = objects.daemon_set(fleet.api, "unguarded", "orphan")
        fleet.api.delete(namespace)

        eventually(lambda: not fleet.api.find(namespace), "the namespace vanishes")
        found = json.loads(fleet.lastgood("coverage", "--leftovers", "-o", "json").stdout)
        assert found == {
            "leftovers": [
                {
                    "namespace": "unguarded",
                    "groupVersion": "apps/v1",
                    "resource": "daemonsets",
                    "name": "orphan",
                    "servedAt": fleet.cluster.servers[0].address,
                }
            ],
            "unchecked": {},
        }
        assert fleet.api.find(objects.path(orphan))


class TestWithTheGuardsOn:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def installed(cls, fleet):
        fleet.install()
        fleet.until(objects.both_up, "the guards are up")
        eventually(lambda: all(map(objects.in_force, fleet.cluster.servers)), "the guards are in force")

    def test_a_dependent_keeps_its_life_and_its_owners(self, fleet, misled):
        other = objects.config_map(fleet.api, "other")
        manager = misled()
        owner = objects.daemon_set(fleet.api, "default", "guarded")
        single = objects.config_map(fleet.api, "single", owner)
        shared = objects.config_map(fleet.api, "shared", owner, other)

        for name in ("single", "shared"):
            refusal = f'configmaps \\"{name}\\" is forbidden: ValidatingAdmissionPolicy'
            manager.wait_until(lambda text=refusal: text in manager.log(), f"it is refused {name}", 60)
        assert objects.owners(fleet.api, single) == ["guarded"]
        assert objects.owners(fleet.api, shared) == ["guarded", "other"]
        objects.collects_garbage(fleet.api, "of-another-type")
        fleet.api.delete(objects.path(single))  # everyone else may

    def test_a_controller_manager_without_accounts_is_refused_only_as_the_collector(self, fleet):
        role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"}
        subjects = [{"kind": "User", "name": "system:kube-controller-manager"}]
        binding = {"metadata": {"name": "manager"}, "roleRef": role, "subjects": subjects}
        fleet.api.create("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", binding)
        pod = objects.config_map(
            fleet.api, "shared-account", objects.daemon_set(fleet.api, "default", "second")
        )

        def delete(**options):
            manager = {"Impersonate-User": "system:kube-controller-manager"}
            return fleet.api.request(
                "DELETE", objects.path(pod), {"dryRun": ["All"], **options}, manager
            ).status

        eventually(lambda: delete() == 200, "a workload controller may delete")
        assert delete(preconditions={"uid": pod["metadata"]["uid"]}, propagationPolicy="Background") == 422

    def test_a_namespace_finishes_only_once_it_is_really_empty(self, fleet, misled):
        manager = misled()
        full, empty = objects.namespace(fleet.api, "full"), objects.namespace(fleet.api, "empty")
        hidden = objects.daemon_set(fleet.api, "full", "hidden")
        fleet.api.delete(full)
        fleet.api.delete(empty)

        eventually(lambda: not fleet.api.find(empty), "the empty namespace finishes")
        manager.wait_until(lambda: 'namespaces \\"full\\" is forbidden' in manager.log(), "it is refused", 60)
        held = eventually(lambda: objects.condition(fleet.api, full), "the reason is shown")
        assert (held["status"], held["reason"]) == ("True", "ObjectsRemain")
        assert f"daemonsets.apps (at {fleet.cluster.servers[0].address})" in held["message"]
        eventually(lambda: fleet.metric("lastgood_held_namespaces") == 1, "the metric counts it")

        fleet.api.delete(objects.path(hidden))
        eventually(lambda: not fleet.api.find(full), "the namespace finishes")

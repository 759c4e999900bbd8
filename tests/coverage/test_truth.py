"""Coverage stays true as servers come, go, restart, grow old and stand in for each other."""

import json
import os
import signal

import pytest
import yaml

from lastgood.api.base import now
from lastgood.api.node import NodeStatus, RevisionRef, Step, TrialReport
from lastgood.kube.client import connect
from lastgood.kube.servers import Endpoints
from tests.coverage import objects
from tests.support.cluster import NAMESPACE, ROOT
from tests.support.fleet import COVERAGE, CRDS, NO_DAEMON_SETS, Fleet, crd
from tests.support.waiting import eventually, throughout

pytestmark = pytest.mark.slow

FIRST, SECOND = "127.0.0.1", "127.0.0.2"
DAEMON_SETS_ON_SECOND = [("apps/v1", "daemonsets", [SECOND])]
OPERATOR_LEASE = f"/apis/coordination.k8s.io/v1/namespaces/{NAMESPACE}/leases/lastgood-operator"


@pytest.fixture
def fleet(cluster):
    fleet = Fleet(cluster)
    fleet.join()
    return fleet


def gaps(status):
    return [(gap.group_version, gap.resource, gap.missing_on) for gap in status.gaps]


def consistent(status):
    return status.conditions[0].status


def agreed(fleet, count):
    return fleet.until(
        lambda s: len(s.servers) == count and consistent(s) == "True", f"{count} servers agree"
    )


def test_a_server_joins_restarts_with_other_types_dies_and_leaves(fleet):
    fleet.install()
    agreed(fleet, 1)
    for number in range(30):
        fleet.api.create(CRDS, crd(f"group{number}.example.com"))
    second = fleet.join()
    agreed(fleet, 2)

    second.restart(NO_DAEMON_SETS, wait=False)
    status = fleet.until(lambda status: status.gaps, "a gap shows")
    assert gaps(status) == DAEMON_SETS_ON_SECOND  # and nothing of what a starting server leaves out

    second.kill()
    fleet.announce(fleet.cluster.servers[:1])
    fleet.api.create(CRDS, crd("later.example.com"))
    fleet.api.delete(f"{CRDS}/widgets.group0.example.com")
    fleet.operator.kill()
    fleet.operator.spawn()
    later = fleet.until(
        lambda s: (
            consistent(s) == "Unknown"
            and {"later.example.com/v1", "group0.example.com/v1"}
            & {each.group_version for each in s.group_versions}
            == {"later.example.com/v1"}
        ),
        "the dead server's last set is kept",
    )
    assert later.gaps == status.gaps
    assert [(each.name, each.ready) for each in later.servers] == [(FIRST, True), (SECOND, False)]
    assert [each.served_by for each in later.group_versions if each.group_version == "v1"] == [
        [FIRST, SECOND]
    ]
    throughout(lambda: fleet.status().gaps == status.gaps, "its gap is the only one", 20)

    fleet.until(lambda status: len(status.servers) == 1 and not status.gaps, "it is forgotten", 120)


def test_what_answers_during_a_trial_is_guarded_against_but_not_published(fleet):
    second = fleet.cluster.server(host=SECOND)  # known through its node alone
    fleet.install({"rollout": {"enabled": True}})
    node = {"metadata": {"name": "cp2", "labels": {"node-role.kubernetes.io/control-plane": ""}}}
    fleet.api.create("/api/v1/nodes", node)
    path = "/apis/lastgood.dev/v1alpha1/apiservernodes/cp2"
    eventually(lambda: fleet.api.find(path), "the operator makes an APIServerNode")

    def report(step):
        revision = RevisionRef(number=2, digest="any")
        trial = TrialReport(id="trial", revision=revision, step=step, start_time=now(), step_time=now())
        fleet.api.patch(f"{path}/status", {"status": NodeStatus(address=second.address, trial=trial).wire()})

    report(Step.DONE)
    assert [server.name for server in agreed(fleet, 2).servers] == [FIRST, "cp2"]

    report(Step.SWAP)
    fleet.until(lambda status: consistent(status) == "Unknown", "the trial is seen")
    second.restart(NO_DAEMON_SETS)
    status = fleet.until(objects.both_up, "the guards are up")
    assert (status.gaps, status.servers[1].ready) == ([], False)

    report(Step.DONE)
    assert gaps(fleet.until(lambda status: status.gaps, "the gap shows")) == [
        ("apps/v1", "daemonsets", ["cp2"])
    ]

    fleet.api.delete("/api/v1/nodes/cp2")
    agreed(fleet, 1)


async def test_a_server_without_endpoint_slices_announces_nobody_and_blocks_nothing(cluster):
    server = cluster.server({"runtime-config": "discovery.k8s.io/v1=false"}, wait=False)  # never gets ready
    server.wait_until(lambda: "Serving securely" in server.log(), "it answers")
    # Until all its paths are installed, a server says 503 in place of 404.
    server.wait_until(lambda: server.api.request("GET", "/apis/absent.example").status == 404, "it says 404")

    async with connect(str(server.kubeconfig)) as client:
        assert await Endpoints(client).read() == []


def test_a_dead_aggregated_api_is_stale_and_names_the_namespaces_that_it_holds(fleet):
    fleet.join()
    fleet.install()
    fleet.cluster.controller_manager(fleet.cluster.servers[0])
    service = {"namespace": "default", "name": "absent"}
    spec = {"group": "dead.example.com", "version": "v1", "service": service, "insecureSkipTLSVerify": True}
    services = "/apis/apiregistration.k8s.io/v1/apiservices"
    priority = {"groupPriorityMinimum": 100, "versionPriority": 100}
    fleet.api.create(services, {"metadata": {"name": "v1.dead.example.com"}, "spec": spec | priority})
    fleet.api.delete(objects.namespace(fleet.api, "stuck"))
    fleet.api.create(CRDS, crd("example.com"))

    status = fleet.until(lambda status: status.stale and status.stale[0].held_namespaces, "it is named")

    [stale] = status.stale
    assert (stale.api_service, stale.servers) == ("v1.dead.example.com", [FIRST, SECOND])
    assert (stale.group_version, stale.held_namespaces) == ("dead.example.com/v1", ["stuck"])
    assert (consistent(status), status.gaps, status.guards.namespaces.up) == ("True", [], False)
    assert "example.com/v1" in [entry.group_version for entry in status.group_versions]
    assert "dead.example.com/v1" in fleet.lastgood("coverage", "--leftovers").stderr
    labels = {"group_version": "dead.example.com/v1"}
    eventually(
        lambda: fleet.metric("lastgood_stale_api_held_namespaces", **labels) == 1, "the metric counts it"
    )
    assert "WARNING" not in fleet.operator.log()
    fleet.api.delete(f"{services}/v1.dead.example.com")
    fleet.until(lambda status: not status.stale, "it is gone")


def test_servers_without_aggregated_discovery_are_read_by_group_version(cluster):
    fleet = Fleet(cluster)
    fleet.join(version="1.25.3")
    # Started last, it takes batch out of the list of groups on both.
    fleet.join({"runtime-config": "batch/v1=false"}, "1.25.3")
    eventually(
        lambda: "batch" not in [g["name"] for g in fleet.api.get("/apis")["groups"]], "the list is wrong"
    )
    fleet.install()

    status = fleet.until(lambda status: status.guards.namespaces.message, "coverage is published")

    assert gaps(status) == [("batch/v1", "cronjobs", [SECOND]), ("batch/v1", "jobs", [SECOND])]
    assert "needs Kubernetes 1.30" in status.guards.namespaces.message
    fleet.api.create(CRDS, crd("example.com", "Widget"))
    fleet.until(
        lambda s: "example.com/v1" in [each.group_version for each in s.group_versions], "a group shows"
    )
    fleet.api.create(CRDS, crd("example.com", "Gadget"))
    fleet.until(
        lambda s: "gadgets" in [r.name for each in s.group_versions for r in each.resources], "a type shows"
    )


def test_the_peer_proxy_answers_200_or_503_and_the_gap_still_shows(cluster):
    args = yaml.safe_load((ROOT / "examples/peer-proxy.yaml").read_text())["spec"]["args"]
    flags = {name: value.replace("/etc/kubernetes/pki", str(cluster.pki)) for name, value in args.items()}
    fleet = Fleet(cluster)
    # A server's identity is a hash of the host's name, so each needs a name of its own.
    full = fleet.join(flags, own_hostname=True)
    lacking = fleet.join(flags | NO_DAEMON_SETS, own_hostname=True)
    path = objects.path(objects.daemon_set(full.api, "default", "present"))
    fleet.install()

    eventually(lambda: lacking.api.request("GET", path).status == 200, "the request is proxied")
    assert gaps(fleet.until(lambda status: status.gaps, "the gap shows")) == DAEMON_SETS_ON_SECOND

    full.kill()
    assert lacking.api.request("GET", path).status == 503


def test_at_rest_discovery_costs_only_304s_and_only_the_heartbeat_and_the_lease_are_written(cluster):
    policy, log = cluster.folder / "audit.yaml", cluster.folder / "audit.log"
    rule = {"level": "Metadata", "users": [f"system:serviceaccount:{NAMESPACE}:lastgood-operator"]}
    policy.write_text(json.dumps({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [rule]}))
    fleet = Fleet(cluster)
    fleet.join({"audit-policy-file": str(policy), "audit-log-path": str(log)})
    fleet.install()
    agreed(fleet, 1)

    def heartbeat():
        last = fleet.status().servers[0].last_observed_time
        fleet.until(lambda status: status.servers[0].last_observed_time > last, "a heartbeat")
        return log.read_text().splitlines()

    start = len(heartbeat())
    events = [event for event in map(json.loads, heartbeat()[start:]) if event["stage"] == "ResponseComplete"]

    assert {each["responseStatus"]["code"] for each in events if each["requestURI"] in ("/api", "/apis")} == {
        304
    }
    writes = [each["requestURI"] for each in events if each["verb"] not in ("get", "list", "watch")]
    writes = [path for path in writes if path != OPERATOR_LEASE]
    assert set(writes) <= {f"{COVERAGE}/status"}
    assert len(writes) <= 2  # each write is logged just after it shows


def test_the_probe_knows_a_server_that_is_not_ready(fleet):
    second = fleet.join({"shutdown-delay-duration": "1h"})
    os.kill(second.pid, signal.SIGTERM)  # it goes on answering, but is no longer ready
    eventually(lambda: not second.ready(), "it is not ready")

    shown = json.loads(fleet.lastgood("probe", "namespace", "absent", "-o", "json").stdout)
    assert [(each["status"], each["answer"]) for each in shown] == [
        (404, "object missing"),
        (404, "still starting"),
    ]

    second.kill()
    shown = json.loads(fleet.lastgood("probe", "namespace", "absent", "-o", "json").stdout)
    assert [each["answer"] for each in shown] == ["object missing", "no answer"]

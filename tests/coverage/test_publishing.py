"""Coverage alone, on two servers of different versions, and the command line that shows it."""

import json
import signal
import subprocess
import sys
import time
from datetime import datetime

import pytest

from tests.coverage import objects
from tests.support.cluster import OLDER
from tests.support.fleet import CRDS, Fleet, crd
from tests.support.waiting import eventually

NEW, OLD = "127.0.0.1", "127.0.0.2"


@pytest.fixture(scope="module")
def fleet(module_cluster):
    fleet = Fleet(module_cluster)
    fleet.join()
    fleet.join({"runtime-config": "apps/v1/daemonsets=false,batch/v1=false"}, OLDER)
    objects.daemon_set(fleet.api, "default", "present")
    fleet.install()
    fleet.until(objects.both_up, "coverage is published")
    return fleet


def test_each_server_is_listed_with_its_own_version(fleet):
    servers = fleet.status().servers

    assert [(each.name, each.address, each.ready) for each in servers] == [
        (server.host, server.address, True) for server in fleet.cluster.servers
    ]
    assert [each.version for each in servers] == [
        server.api.get("/version")["gitVersion"] for server in fleet.cluster.servers
    ]


def test_the_gaps_are_exactly_the_types_for_which_one_server_answers_404(fleet):
    status = fleet.status()
    refused = set()
    for entry in status.group_versions:
        prefix = "/api/v1" if entry.group_version == "v1" else f"/apis/{entry.group_version}"
        for resource in (each for each in entry.resources if "list" in each.verbs):
            for server in fleet.cluster.servers:
                if server.api.request("GET", f"{prefix}/{resource.name}?limit=1").status == 404:
                    refused.add((entry.group_version, resource.name, server.host))

    assert {(gap.group_version, gap.resource, *gap.missing_on) for gap in status.gaps} == refused
    assert {("apps/v1", "daemonsets", OLD), ("batch/v1", "jobs", OLD)} < refused
    assert ("resource.k8s.io/v1", "resourceclaims", OLD) in refused
    assert [(each.type, each.status) for each in status.conditions] == [("Consistent", "False")]


def test_the_metrics_tell_the_gaps_the_guards_and_when_each_server_was_read(fleet):
    eventually(lambda: fleet.metric("lastgood_guard_up") == 2, "the metrics show both guards")

    assert fleet.metric("lastgood_coverage_gaps") == len(fleet.status().gaps) > 0
    assert fleet.metric("lastgood_coverage_condition", status="False", reason="ServersDiffer") == 1
    started = fleet.api.get("/api/v1/namespaces/default")["metadata"]["creationTimestamp"]
    for server in (NEW, OLD):
        read = fleet.metric("lastgood_coverage_observed_timestamp_seconds", server=server)
        assert datetime.fromisoformat(started).timestamp() <= read <= time.time()


def test_only_namespaced_types_hold_namespaces(fleet):
    guards = fleet.status().guards

    assert "resource.k8s.io/v1/DeviceClass" in guards.garbage_collector.types
    assert guards.namespaces.types == [
        "cronjobs.batch",
        "daemonsets.apps",
        "jobs.batch",
        "resourceclaims.resource.k8s.io",
        "resourceclaimtemplates.resource.k8s.io",
    ]


def test_new_custom_resources_show_on_all_servers_and_never_as_a_gap(fleet):
    def listed(*names):
        def holds(status):
            assert not [gap for gap in status.gaps if gap.group_version == "example.com/v1"]
            found = [entry for entry in status.group_versions if entry.group_version == "example.com/v1"]
            shown = [(entry.served_by, [each.name for each in entry.resources]) for entry in found]
            return shown == ([([NEW, OLD], list(names))] if names else [])

        fleet.until(holds, f"{names} are listed")

    fleet.api.create(CRDS, crd("example.com", "Widget"))
    listed("widgets")
    fleet.api.create(CRDS, crd("example.com", "Gadget"))
    listed("gadgets", "widgets")
    fleet.api.delete(f"{CRDS}/widgets.example.com")
    fleet.api.delete(f"{CRDS}/gadgets.example.com")
    listed()


def test_the_matrix_shows_gaps_as_plain_text(fleet):
    gaps, everything = (fleet.lastgood("coverage", *words).stdout for words in ([], ["--all"]))

    rows = [line.split()[:4] for line in gaps.splitlines()]
    assert ["GROUP/VERSION", "RESOURCE", NEW, OLD] in rows
    assert ["apps/v1", "daemonsets", "yes", "MISSING"] in rows
    assert "deployments" not in gaps
    assert "\x1b" not in gaps
    assert ["apps/v1", "deployments", "yes", "yes"] in [line.split() for line in everything.splitlines()]


def test_the_json_output_is_the_status(fleet):
    shown = json.loads(fleet.lastgood("coverage", "-o", "json").stdout)

    assert shown["gaps"] == fleet.status().wire()["gaps"]


@pytest.mark.parametrize(
    ("words", "answers"),
    [
        (["ds", "present"], [("found", True), ("type not served here", False)]),
        (["daemonsets.apps", "absent"], [("object missing", True), ("type not served here", False)]),
        (["batch/v1/jobs"], [("found", True), ("type not served here", False)]),
        (["Namespace", "[bold]x"], [("object missing", True), ("object missing", True)]),
    ],
)
def test_the_probe_says_whose_answer_is_true(fleet, words, answers):
    shown = json.loads(fleet.lastgood("probe", *words, "-o", "json").stdout)

    assert [each["server"] for each in shown] == [NEW, OLD]
    assert [(each["answer"], each["true"]) for each in shown] == answers


def test_the_probe_goes_on_until_it_is_interrupted(fleet):
    command = [sys.executable, "-m", "lastgood.cli", "probe", "ds", "present", "--watch", "--interval=0.05"]
    env = {"KUBECONFIG": str(fleet.cluster.servers[0].kubeconfig)}
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as probe:
        try:
            lines = [probe.stdout.readline() for _ in range(7)]
        finally:
            probe.send_signal(signal.SIGINT)
        _, errors = probe.communicate()

    assert {tuple(line.split()[3:5]) for line in lines[1:]} <= {("200", "found"), ("404", "type")}
    assert all(lines)
    assert (probe.returncode, errors.strip()) == (130, "")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["probe", "demonsets"], "Did you mean daemonsets?"),
        (["--context", "absent", "coverage"], "absent"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(fleet, words, message):
    done = fleet.lastgood(*words)

    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_a_guard_that_someone_deleted_goes_up_again(fleet):
    binding = f"{objects.BINDINGS}/lastgood-namespace-guard"

    fleet.api.delete(binding)

    eventually(lambda: fleet.api.find(binding), "the binding is back")

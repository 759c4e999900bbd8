"""Availability, checks and restart risks, from a node's status to events, metrics and the command line.

The operator and the API server are real. The tests play the agents.
"""

import json
import re
import subprocess
import sys

import pytest
from prometheus_client.parser import text_string_to_metric_families

from lastgood.api.base import now
from lastgood.api.node import Availability, CheckNotRun, CheckReport
from tests.compat.releases import Release
from tests.controllers.operator.test_operator import EVENTS, MEMBERS, Stage
from tests.rollout import agent

GONE = "/etc/audit.yaml is gone"
SLOW = CheckNotRun(check="create a pod", message="the old server did not answer")
OUTAGE = {
    "availability": Availability(unavailable_seconds=35, unmeasured_seconds=2),
    "checks": CheckReport(ran=39, not_run=[SLOW]),
}
CLEAN = {"availability": Availability(), "checks": CheckReport(ran=40)}
SAID = {
    "cp1": "Clients got no answer for 35.0 s, and 2.0 s were not measured. "
    "39 checks ran, and 1 could not: create a pod: the old server did not answer.",
    "cp2": "There was no outage. 40 checks ran.",
    "cp3": "Availability was not measured. The node did not report which checks ran.",
}


@pytest.fixture(scope="module")
def running(module_cluster):
    return Stage(module_cluster)


@pytest.fixture
def stage(running):
    running.reset()
    running.api.delete(EVENTS)
    return running


def command(stage, *words):
    return ["-m", "lastgood.cli", *words, f"--kubeconfig={stage.server.kubeconfig}"]


def lastgood(stage, *words):
    stage.heartbeat()
    return subprocess.run([sys.executable, *command(stage, *words)], capture_output=True, text=True).stdout


def finish(stage, **measured):
    name, status = stage.claim()
    stage.report(name, agent.finish(status.changed(trial=status.trial.changed(**measured)), now()))


def series(stage, name):
    families = text_string_to_metric_families(stage.fetch("LASTGOOD_METRICS_PORT", "/metrics"))
    samples = (sample for family in families for sample in family.samples)
    return {sample.labels["node"]: sample.value for sample in samples if sample.name == f"lastgood_{name}"}


def events(stage, reason):
    found = stage.api.get(EVENTS)["items"]
    return sorted((event["message"], event["type"]) for event in found if event["reason"] == reason)


def test_what_each_node_measured_reaches_events_metrics_and_the_status(stage):
    stage.apply(args={"v": 2})
    for measured in (OUTAGE, CLEAN, {}):
        finish(stage, **measured)
    stage.wait("Ready")

    stage.until(lambda: events(stage, "RolledOut"))
    assert events(stage, "NodeUpdated") == [
        (f"{name} now runs revision 2. {words}", "Warning" if name == "cp1" else "Normal")
        for name, words in SAID.items()
    ]
    assert series(stage, "last_trial_unavailable_seconds") == {"cp1": 35, "cp2": 0}
    assert series(stage, "last_trial_unmeasured_seconds") == {"cp1": 2, "cp2": 0}
    assert series(stage, "last_trial_checks_run") == {"cp1": 39, "cp2": 40}
    assert series(stage, "last_trial_checks_not_run") == {"cp1": 1, "cp2": 0}
    trials = {node.node_name: node.last_trial for node in stage.config().status.node_statuses}
    assert [trial.unavailable_seconds for trial in trials.values()] == [35, 0, None]
    assert series(stage, "last_trial_end_timestamp_seconds") == {
        name: trial.end_time.timestamp() for name, trial in trials.items()
    }

    page = lastgood(stage, "status")
    assert dict(re.findall(r"^Trial of revision 2 on (cp.), \S+: Promoted\. (.*)$", page, re.M)) == SAID
    first, _, last = (node["trial"] for node in json.loads(lastgood(stage, "status", "-o", "json"))["nodes"])
    assert first["availability"] == {"unavailableSeconds": 35, "unmeasuredSeconds": 2}
    assert first["checks"] == {"ran": 39, "notRun": [SLOW.wire()]}
    assert not {"availability", "checks"} & last.keys()


def test_a_watch_tells_of_an_outage_while_the_rollout_goes_on(stage):
    stage.apply(args={"v": 2})
    name, status = stage.claim()
    stage.report(name, status.changed(trial=status.trial.changed(**OUTAGE)))
    assert "on cp1, clients have got no answer for 35.0 s so far" in lastgood(stage, "status")

    words = [sys.executable, "-u", *command(stage, "status", "--timeout=2m")]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as watch:
        watch.stdout.readline()
        stage.heartbeat()
        finish(stage, **OUTAGE)
        told = next(line for line in watch.stdout if line.startswith("Trial of"))
        finish(stage, **CLEAN)
        finish(stage, **CLEAN)
        rest = watch.stdout.read()

    assert told.endswith(f"Promoted. {SAID['cp1']}\n")
    assert SAID["cp1"] not in rest.partition("NODE")[0]
    assert watch.returncode == 0


def test_a_restart_risk_is_shown_everywhere_and_an_older_agent_vouches_for_nothing(stage):
    stage.apply()
    stage.wait("Ready")
    stage.api.patch(f"{MEMBERS}/cp3/status", {"status": {"restartRisks": None}})
    stage.report("cp2", agent.adopt(now()).changed(restart_risks=[GONE]))

    degraded = stage.wait("Degraded")

    risk = f"the server on cp2 would not survive a restart: {GONE}"
    assert (degraded.reason, degraded.message.startswith(risk)) == ("RestartAtRisk", True)
    assert stage.until(lambda: events(stage, "RestartAtRisk")) == [(risk, "Warning")]
    assert series(stage, "node_restart_risks") == {"cp1": 0, "cp2": 1}
    assert f"Degraded: {risk}\n" in lastgood(stage, "status")
    nodes = json.loads(lastgood(stage, "status", "-o", "json"))["nodes"]
    assert [node.get("restartRisks") for node in nodes] == [[], [GONE], None]


def test_the_released_command_line_reads_such_a_status(stage, tmp_path):
    released = Release("41fca6f").unpack(tmp_path)
    stage.apply(args={"v": 2})
    for _ in SAID:
        finish(stage, **OUTAGE)
    stage.api.patch(f"{MEMBERS}/cp2/status", {"status": {"restartRisks": [GONE]}})
    stage.wait("Degraded")
    stage.wait("Ready")
    stage.heartbeat()

    assert released.python(*command(stage, "status")).endswith("Ready: All 3 nodes run revision 2.\n")

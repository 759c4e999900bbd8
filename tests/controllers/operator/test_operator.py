"""The operator's process against a real API server. The tests play the agents."""

import base64
import json
import re
import signal
import subprocess
from contextlib import ExitStack
from datetime import timedelta
from functools import partial

import pytest
import yaml

from lastgood.api.base import now
from lastgood.api.config import APIServerConfig
from lastgood.api.node import APIServerNode, Drift, DriftState, Outcome
from lastgood.kube.revisions import DIGEST_LABEL
from tests.rollout import agent
from tests.support import scrape
from tests.support.cluster import NAMESPACE, ROOT
from tests.support.process import free_port
from tests.support.waiting import eventually, throughout
from tools import binaries

API = "/apis/lastgood.dev/v1alpha1"
CONFIG = f"{API}/apiserverconfigs/cluster"
REVISIONS = f"{API}/apiserverrevisions"
MEMBERS = f"{API}/apiservernodes"
SECRETS = f"/api/v1/namespaces/{NAMESPACE}/secrets"
CONFIG_MAPS = f"/api/v1/namespaces/{NAMESPACE}/configmaps"
EVENTS = "/api/v1/namespaces/default/events"
NAMES = ("cp1", "cp2", "cp3")
CONTROL_PLANE = {"node-role.kubernetes.io/control-plane": ""}
# Under the loop's resync, so that a lost watch fails a test.
PROMPTLY = 25


class Stage:
    def __init__(self, cluster):
        self.server = cluster.server()
        self.server.install_crds()
        self.api = self.server.api
        self.operator = cluster.operator(
            self.server.kubeconfig,
            LASTGOOD_GUARDS="false",
            LASTGOOD_LOG_FORMAT="json",
            LASTGOOD_METRICS_ADDRESS="127.0.0.1",
            LASTGOOD_METRICS_PORT=str(free_port()),
        )
        self.fetch = partial(scrape.fetch, self.operator)
        self.metric = partial(scrape.metric, self.operator)

    def until(self, probe):
        return eventually(probe, f"{probe} (see {self.operator.log_path})", PROMPTLY)

    def names(self, path):
        return [item["metadata"]["name"] for item in self.api.get(path)["items"]]

    def reset(self):
        self.api.delete(f"{API}/apiserverconfigs")
        self.api.delete("/api/v1/nodes")
        self.until(lambda: not self.names(MEMBERS))
        self.api.delete(REVISIONS)
        for name in NAMES:
            self.join(name)
        self.until(lambda: self.verdict(1) == "Complete")
        self.heartbeat()  # the operator relies on a node only after it has seen a heartbeat arrive
        # Until now, a step that had read the old config could have put its Secret back.
        self.api.delete(SECRETS)
        self.api.delete(CONFIG_MAPS)

    def join(self, name):
        machine = self.api.create("/api/v1/nodes", {"metadata": {"name": name, "labels": CONTROL_PLANE}})
        owner = machine["metadata"]["uid"].encode()
        self.until(lambda: owner in self.api.request("GET", f"{MEMBERS}/{name}").body)
        self.report(name, agent.adopt(now() - timedelta(seconds=1)))

    def report(self, name, status):
        patch = [{"op": "add", "path": "/status", "value": status.wire()}]
        headers = {"Content-Type": "application/json-patch+json"}
        self.api.request("PATCH", f"{MEMBERS}/{name}/status", patch, headers).json()

    def heartbeat(self):
        for name in NAMES:
            self.api.patch(f"{MEMBERS}/{name}/status", {"status": {"lastHeartbeatTime": now().isoformat()}})

    def confirm_agents(self):
        """Report as agents do, until an operator that has just started believes them and asks for a trial."""
        self.until(lambda: self.heartbeat() or self.busy())

    def busy(self):
        nodes = [
            node for node in map(APIServerNode.model_validate, self.api.get(MEMBERS)["items"]) if node.busy
        ]
        assert len(nodes) <= 1
        return nodes

    def apply(self, **spec):
        head = {"apiVersion": "lastgood.dev/v1alpha1", "kind": "APIServerConfig"}
        self.api.apply(CONFIG, head | {"metadata": {"name": "cluster"}, "spec": spec})

    def claim(self):
        (node,) = self.until(self.busy)
        status = agent.claim(node.status, node.pending, now()) if node.pending else node.status
        self.report(node.metadata.name, status)
        return node.metadata.name, status

    def finish(self, outcome=Outcome.PROMOTED, *details):
        name, status = self.claim()
        self.report(name, agent.finish(status, now(), outcome, *details))
        return name, status.trial.revision.number

    def roll_out(self):
        trials = [self.finish() for _ in NAMES]
        self.wait("Ready")
        return trials

    def config(self):
        return APIServerConfig.model_validate(self.api.get(CONFIG))

    def condition(self, name):
        config = APIServerConfig.model_validate(self.api.get(CONFIG) | {"spec": {}})  # it may be unreadable
        wanted = (name, "True", config.metadata.generation)
        found = (c for c in config.status.conditions if (c.type, c.status, c.observed_generation) == wanted)
        return next(found, None)

    def wait(self, name):
        return self.until(lambda: self.condition(name))

    def verdict(self, number):
        return (self.api.find(f"{REVISIONS}/rev-{number}") or {}).get("status", {}).get("verdict")

    def files(self, number):
        return {k: base64.b64decode(v) for k, v in self.api.get(f"{SECRETS}/rev-{number}")["data"].items()}


@pytest.fixture(scope="module")
def running(module_cluster):
    return Stage(module_cluster)


@pytest.fixture
def stage(running):
    running.reset()
    yield running
    assert "Traceback" not in running.operator.log()


def encoded(content):
    return base64.b64encode(content).decode()


def test_an_empty_spec_adopts_and_asks_for_nothing(stage):
    stage.apply()
    assert stage.server.kubectl("wait", "--for=condition=Ready", "apiserverconfig/cluster").returncode == 0
    assert (stage.names(REVISIONS), stage.busy(), stage.config().status.ready_replicas) == (["rev-1"], [], 3)


def test_a_revision_reaches_each_node_in_turn_and_then_nothing_is_written(stage):
    stage.apply(args={"--v": 4}, revisionHistoryLimit=3)
    assert stage.roll_out() == [("cp1", 2), ("cp2", 2), ("cp3", 2)]
    assert stage.config().status.latest_available_revision_reason == "added --v"
    stage.apply(args={"v": "4"}, revisionHistoryLimit=3)
    stage.wait("Ready")
    assert stage.names(REVISIONS) == ["rev-1", "rev-2"]
    assert {member["spec"]["revisionHistoryLimit"] for member in stage.api.get(MEMBERS)["items"]} == {3}
    before = stage.api.get(CONFIG), stage.api.get(REVISIONS)["items"]
    stage.heartbeat()
    throughout(lambda: (stage.api.get(CONFIG), stage.api.get(REVISIONS)["items"]) == before, "at rest", 1)


def test_a_failure_on_the_second_node_is_taken_back_and_told(stage):
    stage.apply(args={"foo": "bar"})
    assert [stage.finish(), stage.finish(Outcome.FAILED), stage.finish()] == [
        ("cp1", 2),
        ("cp2", 2),
        ("cp1", 1),
    ]
    assert 'All 3 nodes still run revision 1. Remove "foo" from spec.args.' in stage.wait("Stalled").message
    failed = stage.config().status.node_statuses[1]
    assert (failed.last_failed_revision, failed.last_fallback_count, stage.verdict(2)) == (2, 1, "Failed")
    assert "OperandFailedFallback" in stage.server.kubectl("get", "lastgood").stdout
    described = stage.server.kubectl("describe", "apiserverconfig", "cluster").stdout
    assert "revision 2 on cp2: fell back" in described.partition("Events:")[2]


def test_metrics_count_each_trial_once(stage):
    def counts():
        return [
            stage.metric("lastgood_trials_total", node="cp1", outcome="Promoted"),
            stage.metric("lastgood_trials_total", outcome="Failed"),
            stage.metric("lastgood_fallbacks_total", node="cp2"),
            stage.metric("lastgood_trial_duration_seconds_count"),
        ]

    before = counts()
    stage.apply(args={"foo": "bar"})
    for outcome in (Outcome.PROMOTED, Outcome.FAILED, Outcome.PROMOTED):
        stage.finish(outcome)
    stage.wait("Stalled")
    assert [new - old for old, new in zip(before, counts(), strict=True)] == [2, 1, 1, 3]
    assert stage.metric("lastgood_condition", type="Stalled", status="True") == 1
    assert (stage.metric("lastgood_latest_revision"), stage.metric("lastgood_node_revision", node="cp1")) == (
        2,
        1,
    )


def test_the_gauges_of_a_node_follow_its_status_and_go_with_it(stage):
    def gauges(node):
        own = [stage.metric(f"lastgood_node_{name}", node=node) for name in ("ready", "held", "in_trial")]
        return own, [
            state for state in DriftState if stage.metric("lastgood_node_drift", node=node, state=state)
        ]

    stage.apply()
    for state in DriftState:
        drift = Drift(state=state, since=now(), message="an edit")
        stage.report("cp2", agent.adopt(now()).changed(ready=False, hold="an edit", drift=drift))
        stage.until(lambda state=state: gauges("cp2") == ([0, 1, 0], [state]))
    assert gauges("cp1") == ([1, 0, 0], [])
    stage.api.delete("/api/v1/nodes/cp2")
    stage.until(lambda: gauges("cp2") == ([0, 0, 0], []))
    stage.apply(args={"v": 2})
    stage.until(lambda: gauges("cp1") == ([1, 0, 1], []))


def test_the_alerts_and_the_docs_name_the_metrics_that_exist(stage):
    stage.apply()
    stage.wait("Ready")
    stage.until(lambda: stage.metric("lastgood_coverage_condition"))
    served = set(re.findall(r"# TYPE (lastgood_\w+)", stage.fetch("LASTGOOD_METRICS_PORT", "/metrics")))
    alerts, docs = (
        set(re.findall(r"lastgood_\w+", (ROOT / file).read_text()))
        for file in ("charts/lastgood/alerts.yaml", "docs/operations.md")
    )
    assert alerts <= docs == {name for name in served if not name.endswith("_created")}


@pytest.mark.parametrize(("outcome", "succeeds"), [(Outcome.PROMOTED, True), (Outcome.FAILED, False)])
def test_helm_waits_for_the_rollout_and_fails_on_a_stall(stage, tmp_path, outcome, succeeds):
    config = {
        "apiVersion": "lastgood.dev/v1alpha1",
        "kind": "APIServerConfig",
        "metadata": {"name": "cluster"},
    }
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/config.yaml").write_text(yaml.safe_dump(config | {"spec": {"args": {"v": 2}}}))
    (tmp_path / "Chart.yaml").write_text("{apiVersion: v2, name: config, version: 1.0.0}")
    command = [binaries.path("helm"), "install", outcome.lower(), tmp_path, "--wait", "--timeout=2m"]
    env = {"HOME": tmp_path, "KUBECONFIG": stage.server.kubeconfig}
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as helm:
        stage.claim()
        throughout(lambda: helm.poll() is None, "helm waits", 1)
        for _ in NAMES if succeeds else NAMES[:1]:
            stage.finish(outcome)
        output, _ = helm.communicate()
    assert (helm.returncode == 0) == succeeds, output
    assert (agent.UNKNOWN_FLAG in output) != succeeds


def test_a_refusal_holds_until_the_risk_is_accepted(stage):
    stage.apply(args={"etcd-prefix": "/x"})
    stage.finish(Outcome.REFUSED, "too risky")
    assert stage.wait("Stalled").reason == "Refused"
    stage.apply(args={"etcd-prefix": "/x"}, acceptRisks=["risk:1"])
    assert stage.until(stage.busy)[0].pending.accept_risks == ["risk:1"]
    assert stage.roll_out()[0] == ("cp1", 2)


def test_referenced_objects_cut_revisions_and_their_content_stays_in_secrets(stage):
    marker = b"marker-7f3a9c"
    files = {
        "s": {"secretKeyRef": {"name": "mine", "key": "k"}},
        "c": {"configMapKeyRef": {"name": "mine", "key": "k"}},
        "h": {"hostPath": "/root/h"},
    }
    stage.apply(files=files)
    assert 'spec.files["s"] refers to Secret "mine"' in stage.wait("Stalled").message
    assert (stage.names(REVISIONS), stage.busy()) == (["rev-1"], [])
    stage.api.create(CONFIG_MAPS, {"metadata": {"name": "mine"}, "binaryData": {"k": encoded(b"\xff\0")}})
    secret = stage.api.create(SECRETS, {"metadata": {"name": "mine"}, "data": {"k": encoded(marker)}})
    stage.roll_out()
    assert stage.files(2) == {"s": marker, "c": b"\xff\0"}
    assert stage.api.get(f"{SECRETS}/rev-2")["immutable"]
    assert stage.api.get(f"{SECRETS}/mine") == secret
    for path, number in ((SECRETS, 3), (CONFIG_MAPS, 4)):
        field = "data" if path == SECRETS else "binaryData"
        stage.api.patch(f"{path}/mine", {field: {"k": encoded(marker + b"!" if path == SECRETS else b"x")}})
        stage.until(stage.busy)
        assert not stage.condition("Ready")
        assert stage.roll_out()[0] == ("cp1", number)
    assert stage.config().status.latest_available_revision_reason == "changed file c"
    public = [stage.api.request("GET", path).body.decode() for path in (CONFIG, REVISIONS, MEMBERS, EVENTS)]
    for text in (*public, stage.operator.log()):
        assert marker.decode() not in text
        assert encoded(marker)[:16] not in text


def test_files_of_exactly_the_limit_fit(stage):
    stage.apply(files={"a": {"content": "x" * 2**20}})
    stage.until(stage.busy)
    assert len(stage.files(2)["a"]) == 2**20


def test_a_leftover_secret_is_replaced_and_someone_elses_is_spared(stage):
    theirs = stage.api.create(SECRETS, {"metadata": {"name": "rev-2"}, "data": {"k": encoded(b"theirs")}})
    leftover = {"name": "rev-3", "labels": {"lastgood.dev/revision-digest": "0123"}}
    stage.api.create(SECRETS, {"metadata": leftover, "immutable": True, "data": {"a": encoded(b"stale")}})
    stage.apply(files={"a": {"content": "new"}})
    assert stage.finish() == ("cp1", 3)
    assert (stage.files(3), stage.api.get(f"{SECRETS}/rev-2")) == ({"a": b"new"}, theirs)


def test_a_secret_that_lost_its_label_gets_it_back_and_blocks_nothing(stage):
    stage.apply(files={"a": {"content": "new"}})
    stage.claim()
    secret = stage.api.patch(f"{SECRETS}/rev-2", {"metadata": {"labels": None}})
    stage.roll_out()
    healed = stage.api.get(f"{SECRETS}/rev-2")["metadata"]
    assert (healed["uid"], list(healed["labels"])) == (secret["metadata"]["uid"], [DIGEST_LABEL])


def test_another_secret_under_a_revisions_name_is_named_in_the_status_and_the_log(stage):
    stage.apply(files={"a": {"content": "new"}})
    stage.finish()
    stage.claim()
    stage.operator.kill()
    stage.api.delete(f"{SECRETS}/rev-2")
    stage.api.create(SECRETS, {"metadata": {"name": "rev-2"}, "data": {"a": encoded(b"theirs")}})
    stage.operator.spawn()

    named = f"the Secret {NAMESPACE}/rev-2 does not hold the files of revision 2"
    stage.until(lambda: named in stage.condition("Progressing").message)
    assert (named in stage.operator.log(), stage.files(2)) == (True, {"a": b"theirs"})

    stage.api.delete(f"{SECRETS}/rev-2")
    stage.until(lambda: stage.names(SECRETS) and named not in stage.condition("Progressing").message)
    assert stage.files(2) == {"a": b"new"}


def test_a_later_releases_values_pass_through_the_api_and_the_operator(stage):
    stage.apply(args={"v": 2})
    name, status = stage.claim()
    path = f"{MEMBERS}/{name}/status"
    stage.api.patch(path, {"status": {"trial": {"step": "Warm"}}})
    stage.until(lambda: "at step Warm" in stage.condition("Progressing").message)

    ended = agent.finish(status, now(), Outcome.FAILED).wire()
    ended["lastFailure"]["reason"] = "Melted"
    stage.api.patch(path, {"status": ended})
    assert stage.wait("Stalled").reason == stage.api.get(f"{REVISIONS}/rev-2")["status"]["reason"] == "Melted"
    assert stage.api.get(CONFIG)["status"]["nodeStatuses"][0]["lastFailedReason"] == "Melted"


def test_an_unreadable_revision_or_spec_is_named_and_deletes_nothing(stage):
    def loosen(plural, *fields):
        """Let a field hold anything, as a later release's CRD might."""
        crd = f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{plural}.lastgood.dev"
        before, versions = (stage.api.get(crd)["spec"]["versions"] for _ in range(2))
        schema = versions[0]["schema"]["openAPIV3Schema"]
        for field in fields[:-1]:
            schema = schema["properties"][field]
        schema["properties"][fields[-1]] = {"x-kubernetes-preserve-unknown-fields": True}
        stage.api.patch(crd, {"spec": {"versions": versions}})
        undo.callback(stage.api.patch, crd, {"spec": {"versions": before}})

    def accepted(path, patch):
        return (
            stage.api.request("PATCH", path, patch, {"Content-Type": "application/merge-patch+json"}).status
            == 200
        )

    stage.apply(files={"a": {"content": "new"}})
    stage.roll_out()
    with ExitStack() as undo:
        loosen("apiserverrevisions", "status", "message")
        loosen("apiserverconfigs", "spec", "removeArgs")
        stage.until(lambda: accepted(f"{REVISIONS}/rev-2/status", {"status": {"message": ["a list"]}}))
        assert "cannot read its status.message" in stage.wait("Stalled").message
        stage.until(lambda: accepted(CONFIG, {"spec": {"removeArgs": 1}}))
        assert "cannot read spec.removeArgs" in stage.wait("Stalled").message
        assert (stage.names(SECRETS), stage.busy()) == (["rev-2"], [])
        stage.api.delete(CONFIG)
        stage.api.delete(REVISIONS)


def test_a_restore_by_hand_is_noted_on_the_revision_that_it_left(stage):
    stage.apply(args={"v": 2})
    stage.roll_out()
    stage.report("cp2", agent.adopt(now()).changed(restored_by_hand=True, hold="restored by hand"))
    stage.until(lambda: stage.api.get(f"{REVISIONS}/rev-2")["status"]["leftByHand"])


def test_old_revisions_go_with_their_secrets(stage):
    for content in "abc":
        stage.apply(files={"f": {"content": content}}, revisionHistoryLimit=1)
        stage.roll_out()
    stage.until(lambda: stage.names(SECRETS) == stage.names(REVISIONS) == ["rev-3", "rev-4"])


def test_deleting_the_config_withdraws_the_target_and_deletes_nothing(stage):
    stage.apply(files={"f": {"content": ""}})
    stage.finish()
    stage.until(stage.busy)
    stage.api.delete(CONFIG)
    stage.until(lambda: not stage.busy())
    throughout(lambda: not stage.busy(), "frozen", 0.5)
    assert (stage.names(REVISIONS), stage.names(SECRETS)) == (["rev-1", "rev-2"], ["rev-2"])


def test_members_follow_the_control_plane_nodes(stage):
    stage.api.create("/api/v1/nodes", {"metadata": {"name": "worker"}})
    stage.operator.kill()
    stage.api.delete("/api/v1/nodes/cp3")
    stage.api.delete("/api/v1/nodes/cp2")
    stage.api.create("/api/v1/nodes", {"metadata": {"name": "cp2", "labels": CONTROL_PLANE}})
    stage.operator.spawn()
    stage.until(
        lambda: stage.names(MEMBERS) == ["cp1", "cp2"] and "status" not in stage.api.get(MEMBERS)["items"][1]
    )


def test_killing_the_operator_changes_no_outcome(stage):
    stage.apply(args={"foo": "bar"})
    stage.finish()
    stage.claim()
    stage.operator.kill()
    stage.finish(Outcome.FAILED)
    stage.operator.spawn()
    stage.confirm_agents()
    assert stage.finish() == ("cp1", 1)
    assert stage.wait("Stalled").reason == "OperandFailedFallback"
    assert stage.names(REVISIONS) == ["rev-1", "rev-2"]


def test_the_deadline_runs_from_the_time_in_the_status(stage):
    stage.apply(args={"v": 2})
    stage.until(lambda: "to take up" in getattr(stage.condition("Progressing"), "message", ""))
    stage.api.patch(f"{CONFIG}/status", {"status": {"waiting": {"since": "2020-01-01T00:00:00Z"}}})
    assert "the agent on cp1" in stage.wait("Stalled").message


def test_the_operator_outlasts_an_outage_quietly_and_stops_during_one(stage):
    stage.apply(args={"v": 2})
    stage.claim()
    logged = len(stage.operator.log())
    stage.server.kill()
    throughout(lambda: stage.fetch("LASTGOOD_HEALTH_PORT", "/healthz") == "ok", "the operator is alive", 3)
    stage.server.start()
    stage.heartbeat()
    lines = [json.loads(line) for line in stage.operator.log()[logged:].splitlines()]
    assert len(lines) < 10
    assert {line["level"] for line in lines} <= {"INFO"}
    stage.roll_out()
    stage.apply(args={"v": 3})
    stage.until(stage.busy)

    stage.server.kill()
    assert stage.operator.kill(signal.SIGTERM) == 0
    stage.operator.spawn()
    stage.server.start()
    stage.until(lambda: not stage.busy())  # it withdraws the target until it has heard from the others
    stage.confirm_agents()
    assert stage.roll_out()[0] == ("cp1", 3)

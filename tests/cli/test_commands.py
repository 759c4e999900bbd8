"""The commands against a real API server and the real operator."""

import base64
import json
import os
import pty
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from lastgood.api.base import now
from lastgood.api.node import LeaderReport, NodeStatus
from lastgood.node.store.monitor_logs import MonitorLogs
from tests.cli.stage import AGENT, API, CONFIG, INQUIRY, OWN, Stage, document
from tests.cli.test_import_components import written
from tests.compat.releases import Release
from tests.manifest.samples import USUAL, edited
from tests.node.store.test_monitor_logs import run_monitor
from tests.support.waiting import eventually

SECRET = "key-of-the-secret-file"  # what the model's failing server quotes
ON_CP2 = {"nodeSelector": {"kubernetes.io/hostname": "cp2"}}
SCHEDULER_CONFIG = f"{API}/schedulerconfigs/cluster"


@pytest.fixture(scope="module")
def running(module_cluster):
    with Stage(module_cluster, ["cp1", "cp2"]) as stage:
        yield stage


@pytest.fixture
def stage(running):
    running.apply({})
    return running


def put_secret(stage, name, content):
    data = {"file": base64.b64encode(content).decode()}
    stage.api.apply(f"{OWN}/secrets/{name}", {"apiVersion": "v1", "kind": "Secret", "data": data})
    return {"secretKeyRef": {"name": name, "key": "file"}}


def test_the_monitors_log_is_read_by_node_and_revision_and_redacted(stage):
    stage.apply({"args": {"v": 2}, "files": {"token": put_secret(stage, "token", SECRET.encode())}})
    cp1, cp2 = (MonitorLogs(node.layout) for node in stage.nodes.values())
    run_monitor(cp1, "earlier", 70, f"ValueError: {SECRET}")
    run_monitor(cp1, "later", 71, "done on cp1")
    run_monitor(cp2, "other", 71, "done on cp2")

    latest = stage.lastgood("logs", "--monitor").stdout
    assert re.findall(r"^\[(cp.)\] \S+ INFO done on (cp.)$", latest, re.M) == [("cp1", "cp1"), ("cp2", "cp2")]
    assert "ValueError" not in latest
    assert stage.lastgood("logs", "--monitor", "rev-70").stdout.endswith("ValueError: [redacted]\n")
    (only,) = stage.json("logs", "--monitor", "--node=cp2")
    assert (only["node"], only["lines"]) == ("cp2", cp2.read())


def test_an_agent_of_the_last_release_is_named_as_too_old_for_a_monitors_log(stage, tmp_path, monkeypatch):
    source = str(Release("41fca6f").unpack(tmp_path).root / "operator")
    monkeypatch.setattr("tests.cli.stage.INQUIRY", f"import sys; sys.path.insert(0, {source!r}); {INQUIRY}")

    said = stage.lastgood("logs", "--monitor", "--node=cp1", exits=1).stderr

    assert "note: cp1: the agent does not understand the question" in said
    assert "is of an older release, which keeps no monitor's log; upgrade the chart" in said


def test_a_failure_is_shown_read_retried_and_undone(stage):
    good = stage.apply({"args": {"v": 2}})
    files = {"token": put_secret(stage, "token", SECRET.encode())}
    bad = stage.apply({"args": {"fault": "exits"}, "files": files}, exits=3)

    page = stage.lastgood("status", exits=3).stdout
    assert re.search(rf"^cp1 +yes +{good} +- +- +Failed$", page, re.M)
    assert f"Stalled: revision {bad} was refused on cp1" in page
    assert stage.lastgood("logs", f"rev-{bad}").stdout.endswith("Error: it is broken, by [redacted]\n")

    stage.lastgood("retry", "--watch", exits=3)
    stage.lastgood("undo", "--watch")

    history = {entry["revision"]: (entry["state"], entry["nodes"]) for entry in stage.json("history")}
    assert [history[number] for number in (bad, bad + 1, bad + 2)] == [
        ("Failed", []),
        ("Failed", []),
        ("Complete", ["cp1", "cp2"]),
    ]
    assert stage.spec() == {"args": {"v": "2"}}
    assert [node["trial"]["outcome"] for node in stage.json("status")["nodes"]] == ["Unchanged"] * 2
    assert f"since fixed: revision {bad + 1} was refused on cp1" in stage.lastgood("status").stdout
    assert re.search(r"the same as revision \d+$", stage.lastgood("history").stdout.rstrip())


def test_a_pause_holds_a_change_until_it_is_resumed(stage):
    stage.lastgood("pause")
    assert stage.json("pause")["changed"] is False
    number = stage.apply(stage.spec() | {"args": {"v": 3}}, exits=4)
    assert stage.json("status", exits=4)["state"] == "Paused"

    last = json.loads(stage.lastgood("resume", "--watch", "-o", "json").stdout.splitlines()[-1])

    assert [node["current"]["number"] for node in last["nodes"]] == [number, number]


@pytest.mark.slow
def test_a_watch_on_a_terminal_redraws_its_page_and_ends_quietly_at_ctrl_c(stage):
    go_on = threading.Event()
    stage.after_trial = lambda _: go_on.wait(60)
    stage.api.patch(CONFIG, {"spec": {"args": {"v": 6}}})
    screen, terminal = pty.openpty()
    env = {"KUBECONFIG": str(stage.server.kubeconfig), "TERM": "xterm"}
    with subprocess.Popen(
        [sys.executable, "-m", "lastgood.cli", "status", "-w"],
        env=env,
        stdout=terminal,
        stderr=subprocess.PIPE,
    ) as watch:
        os.close(terminal)
        shown = b""
        while b"Asked" not in shown or b"\x1b[2K" not in shown:  # the latter erases a line
            shown += os.read(screen, 4096)
        watch.send_signal(signal.SIGINT)
        assert (watch.stderr.read(), watch.wait()) == (b"", 130)
    os.close(screen)
    go_on.set()


def test_diff_shows_each_nodes_change_and_no_secret(stage, tmp_path):
    (tmp_path / "keys").write_text(SECRET)
    files = {"policy": {"content": "level: None\n"}, "keys": {"hostPath": str(tmp_path / "keys")}}

    shown = stage.lastgood("diff", spec={"files": files}, exits=4).stdout
    some = stage.lastgood("diff", spec={"nodeOverrides": [ON_CP2 | {"args": {"v": 4}}]}, exits=4).stdout

    assert "cp1: file keys added (secret)\ncp1: file policy added\n@@ -0,0 +1 @@\n+level: None\n" in shown
    assert SECRET not in shown
    assert "\n+    - --v=4\n" in some
    assert some.endswith("Restarts: cp2. Unchanged: cp1.\n")


def test_check_names_the_very_entry_that_the_rollout_then_asks_for(stage):
    spec = {"args": {"authorization-mode": "AlwaysAllow"}}

    (found,) = stage.json("check", "--node=cp1", spec=spec, exits=3)["nodes"]
    stage.apply(spec, exits=3)

    assert found["finding"] == "Refused"
    assert found.keys() == {"node", "finding", "message", "warnings"}
    assert found["message"] in stage.json("status", exits=3)["message"]
    accepted = {"acceptRisks": re.findall('add "(.*)" to', found["message"]), "rollout": {"preflight": False}}
    assert "Passed" in stage.lastgood("check", "--node=cp1", spec=spec | accepted).stdout


def test_an_image_that_cannot_be_pulled_is_named_and_the_cut_check_cleans_up(stage):
    layout = stage.nodes["cp1"].layout

    def be_the_kubelet():
        (file,) = eventually(lambda: list(layout.manifests.glob("lastgood-check-*")))
        pod = yaml.safe_load(file.read_text())
        waiting = {"waiting": {"reason": "ErrImagePull", "message": "not found"}}
        container = {"name": "agent", "image": pod["spec"]["containers"][0]["image"], "state": waiting}
        stage.pod("kube-system", f"{pod['metadata']['name']}-cp1", "cp1", {"containerStatuses": [container]})

    with ThreadPoolExecutor(1) as thread:
        kubelet = thread.submit(be_the_kubelet)
        said = stage.lastgood("check", "--node=cp1", "--image=absent:v9", exits=3).stdout
        kubelet.result()

    assert "the image absent:v9 cannot be pulled: not found" in said
    eventually(lambda: not any((layout.home / "checks").iterdir()), "the check's folder is removed", 20)
    assert not list(layout.manifests.glob("lastgood-check-*"))


@pytest.mark.slow
def test_undo_restores_files_whose_sources_have_changed_and_outlives_the_revision(stage):
    secret = put_secret(stage, "webhook", b"\xffthen")
    then = stage.apply({"files": {"webhook": secret, "policy": {"content": "then\r\n"}}})
    files = stage.nodes["cp1"].store.good().files
    stage.apply({"files": {"policy": {"content": "now"}}})
    put_secret(stage, "webhook", b"now")
    (changes, _) = stage.json("diff", str(then), str(then + 1), exits=4)
    assert [(file["name"], file["change"], file["diff"][1:]) for file in changes["files"]] == [
        ("policy", "changed", ["-then", "+now"]),
        ("webhook", "removed", []),
    ]

    stage.lastgood("undo", f"--to={then}", "--watch")
    stage.apply(stage.spec() | {"revisionHistoryLimit": 1, "args": {"v": 1}})
    eventually(lambda: not stage.api.find(f"{OWN}/secrets/rev-{then}"), "the revision's Secret is pruned")
    stage.apply(stage.spec() | {"args": {"v": 2}})

    assert stage.nodes["cp1"].store.good().files == files == {"webhook": b"\xffthen", "policy": b"then\r\n"}


@pytest.mark.slow
def test_undo_does_not_pass_off_an_edited_host_file_as_the_old_one(stage, tmp_path):
    (file := tmp_path / "keys").write_text("then")
    spec = {"files": {"keys": {"hostPath": str(file)}}}
    stage.apply(spec)
    file.write_text("now")
    assert "nothing restarts" in stage.lastgood("diff", spec=spec).stdout
    stage.apply({})

    assert f"{file} on cp1, {file} on cp2 has changed" in stage.lastgood("undo", exits=1).stderr
    assert stage.spec() == {}

    stage.lastgood("undo", "--force", "--watch")
    assert stage.nodes["cp1"].store.good().files == {"keys": b"now"}


@pytest.mark.slow
def test_undo_keeps_a_spec_that_never_became_a_revision(stage):
    stage.apply({"args": {"v": 1.5}}, exits=3)
    assert "refused again" in stage.lastgood("retry", exits=1).stderr

    name = stage.lastgood("undo", "--watch").stderr.strip().rpartition("/")[2]

    kept = stage.api.get(f"{OWN}/configmaps/{name}")["binaryData"]["spec.json"]
    assert json.loads(base64.b64decode(kept))["args"] == {"v": 1.5}


@pytest.mark.slow
def test_kubectl_apply_after_undo_or_retry_does_what_diff_says(stage):
    def apply(spec, exits=0):
        assert stage.server.kubectl("apply", "-f", "-", stdin=json.dumps(document(spec))).returncode == 0
        stage.lastgood("status", "--watch", exits=exits)

    apply({"args": {"first": 1}})
    apply({"args": {"second": 1}})
    stage.lastgood("undo", "--watch")
    apply({"args": {"fault": "exits"}}, exits=3)
    assert stage.spec()["args"] == {"fault": "exits"}

    stage.lastgood("retry", "--watch", exits=3)
    apply({"args": {"third": 1}})
    assert "nothing restarts" in stage.lastgood("diff", spec={"args": {"third": 1}}).stdout


@pytest.mark.slow
def test_a_check_outlasts_the_deadline_of_a_request(stage):
    said = stage.lastgood("check", "--node=cp1", spec={"args": {"v": 2}}, exits=3).stdout

    assert "the kubelet did not start its pod within 45 s" in said


@pytest.mark.slow
def test_a_watch_sits_out_a_restart_of_the_server(stage):
    command, pipe = [sys.executable, "-m", "lastgood.cli", "status", "--watch"], subprocess.PIPE
    env = {"KUBECONFIG": str(stage.server.kubeconfig)}
    with stage.between_rounds:  # so that the rollout cannot end before the server is back
        stage.api.patch(CONFIG, {"spec": {"args": {"v": 5}}})
        watch = subprocess.Popen(command, env=env, stdout=pipe, stderr=pipe, text=True)
        watch.stdout.readline()  # it has read the rollout once
        # A short outage is not mentioned, so this one lasts until it is.
        stage.server.kill()
        said = watch.stderr.readline()
        stage.server.start()
    _, rest = watch.communicate()

    assert "waiting for the API" in said
    assert watch.returncode == 0, rest


@pytest.mark.parametrize(
    ("words", "spec", "exits", "message"),
    [
        (["retry"], None, 1, "nothing to retry"),
        (["undo", "--to=999"], None, 1, "there is no revision 999"),
        (["diff", "999"], None, 1, "there is no revision 999"),
        (["logs", "999", "--node=cp1"], None, 1, "has a log of revision 999"),
        (["logs", "999", "--node=cp1"], None, 1, "run `lastgood logs --monitor 999`"),
        (["logs", "999", "--node=cp1", "--monitor"], None, 1, "has a monitor's log of revision 999"),
        (["logs", "1", "--node=cp9"], None, 1, "cp9 is not a control-plane node; choose one of cp1, cp2"),
        (["retry", "-c", "scheduler"], None, 1, "this cluster has no SchedulerConfig; apply one first"),
        (["diff", "1", "-c", "scheduler"], None, 1, "there is no revision 1; the cluster has none"),
        (["import"], None, 1, "kubeadm-config holds no ClusterConfiguration"),
        (
            ["check"],
            {"files": {"a": {"secretKeyRef": {"name": "b", "key": "c"}}}},
            3,
            'Secret "b", which is not',
        ),
        (["diff"], {"arg": {}}, 3, 'did you mean "args"'),
    ],
)
def test_what_cannot_be_done_is_said(stage, words, spec, exits, message):
    assert message in stage.lastgood(*words, spec=spec, exits=exits).stderr


def kubeconfig_of(stage, name, groups, resources, verbs):
    """Return the kubeconfig of a new user who has only these rights."""
    rbac, metadata = "/apis/rbac.authorization.k8s.io/v1", {"metadata": {"name": name}}
    rules = [{"apiGroups": groups, "resources": resources, "verbs": verbs}]
    stage.api.create(f"{rbac}/clusterroles", metadata | {"rules": rules})
    subjects, role = [{"kind": "User", "name": name}], {"kind": "ClusterRole", "name": name}
    stage.api.create(f"{rbac}/clusterrolebindings", metadata | {"subjects": subjects, "roleRef": role})
    attributes = {"verb": verbs[0], "group": groups[0], "resource": resources[0]}
    reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
    review = {"spec": {"user": name, "resourceAttributes": attributes}}
    eventually(lambda: stage.api.create(reviews, review)["status"]["allowed"])
    return stage.cluster.kubeconfig(stage.server, stage.cluster.user(name))


def test_a_user_who_may_not_exec_is_told_so(stage):
    lister = kubeconfig_of(stage, "lister", ["*"], ["*"], ["list"])

    said = stage.lastgood("check", "--image=a:b", exits=1, kubeconfig=lister)

    assert "it takes get and create on pods/exec" in said.stdout


def test_a_pod_with_the_agents_labels_in_another_namespace_is_not_asked(stage):
    stage.pod("kube-system", "a-lookalike", "cp1", {"phase": "Running"}, AGENT)

    assert "Unchanged" in stage.lastgood("check", "--node=cp1", spec={}).stdout


def test_declared_checks_reach_the_nodes_and_a_write_to_an_aggregated_api_is_refused(stage):
    patch = {"method": "PATCH", "path": f"{OWN}/configmaps/a", "body": {"data": {"a": None}}}
    checks = [{"name": "a", "as": {"impersonate": {"user": "pat"}}, "request": patch}]
    number = stage.apply({"args": {"v": 7}, "checks": checks})
    target = stage.api.get(f"{API}/apiservernodes/cp1")["spec"]["target"]
    assert target["checks"][0]["request"] == patch
    # The model's probe ignores them, as an older agent does.
    assert 'the declared check "a"' in " ".join(stage.lastgood("status").stdout.split())

    service = "/apis/apiregistration.k8s.io/v1/apiservices/v1.far.example.com"
    spec = {"group": "far.example.com", "version": "v1", "groupPriorityMinimum": 9, "versionPriority": 9}
    spec["service"] = {"namespace": "default", "name": "absent"}
    stage.api.apply(service, {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "spec": spec})
    far = {"checks": [{"name": "a", "request": patch | {"path": "/apis/far.example.com/v1/things/a"}}]}
    try:
        assert "aggregated API" in " ".join(stage.lastgood("check", spec=far, exits=3).output.split())
        assert stage.apply(far, exits=3) == number
        assert "aggregated API" in " ".join(stage.lastgood("status", exits=3).output.split())
    finally:
        stage.api.delete(service)


def test_a_warning_is_shown_by_check_diff_and_status_and_changes_no_exit_status(stage):
    spec = {"nodeOverrides": [ON_CP2 | {"args": {"debug-socket-path": "/run/debug/socket"}}]}
    line = "Warning OutputNotOnNode on cp2: --debug-socket-path names /run/debug/socket,"
    assert line in stage.lastgood("diff", spec=spec, exits=4).stdout
    previewed = stage.json("diff", spec=spec, exits=4)
    unstarted = spec | {"rollout": {"preflight": False}}
    assert line in stage.lastgood("check", spec=unstarted).stdout
    checked = stage.json("check", spec=unstarted)["nodes"]

    stage.apply(spec)

    (warning,) = stage.api.get(CONFIG)["status"]["warnings"]
    assert line in stage.lastgood("status").stdout
    status = stage.json("status")
    assert status["warnings"] == [warning]
    for nodes in (previewed, checked, status["nodes"]):
        assert not any({"component", "leader", "shared"} & node.keys() for node in nodes)
        assert [node["warnings"] for node in nodes] == [[], [warning]]
    events = "/api/v1/namespaces/default/events?fieldSelector=reason=OutputNotOnNode"
    (event,) = eventually(lambda: stage.api.get(events)["items"])
    assert (event["type"], event["message"]) == ("Warning", warning["message"])

    stage.apply({})
    assert stage.api.get(CONFIG)["status"]["warnings"] == []


@pytest.fixture
def scheduler(stage):
    """A SchedulerConfig that stalls, whose scheduler on cp2 leads."""
    stage.api.create(f"{API}/schedulerconfigs", document({"args": {"v": 1.5}}, "SchedulerConfig"))
    for name, leader in (("cp1", None), ("cp2", LeaderReport(image="image"))):
        path = f"{API}/schedulernodes/{name}"
        eventually(lambda path=path: stage.api.find(path))
        status = NodeStatus(last_heartbeat_time=now(), ready=True, leader=leader)
        stage.api.patch(f"{path}/status", {"status": status.wire()})
    stage.lastgood("status", "--timeout=30s", "-c", "scheduler", exits=3)
    yield
    stage.api.delete(SCHEDULER_CONFIG)
    eventually(lambda: not stage.api.get(f"{API}/schedulernodes")["items"])
    stage.api.delete(f"{API}/schedulerrevisions")


def test_a_component_without_a_config_is_not_listed(stage):
    assert "components" not in stage.json("status")
    assert "there is no SchedulerConfig" in stage.lastgood("status", "-c", "scheduler").stdout


@pytest.mark.usefixtures("scheduler")
def test_status_lists_another_component_below_and_keeps_the_exit_status(stage):
    alone, own = stage.json("status", "-c", "apiserver"), stage.json("status", "-c", "scheduler", exits=3)
    assert stage.json("status") == alone | {"components": [own]}
    assert (own["component"], own["state"]) == ("kube-scheduler", "Stalled")
    assert [node["leader"] for node in own["nodes"]] == [False, True]

    above, below = stage.lastgood("status", "--watch").stdout.split("\n== kube-scheduler ==\n")
    assert above == stage.lastgood("status", "-c", "apiserver").stdout
    assert re.match(r"NODE .* LEADER\ncp1 .* -\ncp2 .* yes\n", below)

    old_role = (["lastgood.dev"], ["apiserverconfigs", "apiservernodes"], ["get", "list"])
    viewer = kubeconfig_of(stage, "viewer", *old_role)
    assert stage.lastgood("status", kubeconfig=viewer).output == above
    refused = stage.lastgood("status", "-c", "scheduler", kubeconfig=viewer, exits=1)
    assert "you may not read SchedulerConfigs" in refused.stderr


@pytest.mark.usefixtures("scheduler")
def test_the_controls_change_only_the_components_own_config(stage):
    stage.lastgood("pause", "-c", "scheduler")
    assert stage.api.get(SCHEDULER_CONFIG)["spec"]["rollout"]["paused"] is True

    undone = stage.lastgood("undo", "-c", "scheduler")

    assert "until `lastgood resume --component scheduler`" in undone.stderr
    assert not stage.api.get(SCHEDULER_CONFIG)["spec"]["args"]
    assert [entry["revision"] for entry in stage.json("history", "-c", "scheduler")] == [1]
    assert stage.spec() == {}


@pytest.fixture(scope="module")
def kubeadms_manifests(tmp_path_factory):
    return written(tmp_path_factory.mktemp("kubeadm"))


def test_import_reads_the_components_own_mirror_pods(stage, kubeadms_manifests):
    system = "/api/v1/namespaces/kube-system"
    data = {"ClusterConfiguration": yaml.safe_dump(USUAL)}
    stage.api.create(f"{system}/configmaps", {"metadata": {"name": "kubeadm-config"}, "data": data})
    for manifest in kubeadms_manifests:
        for node in stage.nodes:
            pod = edited(manifest, {"profiling": ["false"]})
            pod.metadata["name"] += f"-{node}"
            pod.spec.update(nodeName=node, automountServiceAccountToken=False)
            stage.api.create(f"{system}/pods", pod.document)
    try:
        for name, kind in (
            ("controller-manager", "ControllerManagerConfig"),
            ("scheduler", "SchedulerConfig"),
        ):
            result = stage.lastgood("import", "-c", name)
            assert yaml.safe_load(result.stdout) == document({"args": {"profiling": "false"}}, kind)
            assert result.stderr == ""
    finally:
        stage.api.delete(f"{system}/configmaps/kubeadm-config")


@pytest.fixture
def all_three(stage, kubeadms_manifests):
    """Give cp1 and cp2 the manifests of the other two components, which have no config."""
    # Nothing waits for a repair, so they must look ready. The real API server answers the same probes.
    ready = {"secure-port": [stage.server.address.rpartition(":")[2]]}
    files = {
        node.layout.of_component(manifest.name).live: edited(manifest, ready)
        for node in stage.nodes.values()
        for manifest in kubeadms_manifests
    }
    for path, manifest in files.items():
        path.write_bytes(manifest.dump())
    yield
    for path in files:
        path.unlink()  # in the next trial, the model's kubelet would take it for an API server


GATE = {"args": {"feature-gates": "A=true"}, "rollout": {"preflight": False}}


@pytest.mark.slow
@pytest.mark.usefixtures("all_three")
def test_a_gate_for_the_scheduler_passes_only_beside_the_same_for_the_servers(stage):
    scheduler = [document(GATE, "SchedulerConfig")]

    (alone,) = stage.json("check", "--node=cp1", documents=scheduler, exits=3)["nodes"]
    together = stage.lastgood("check", "--node=cp1", spec=GATE, documents=scheduler).stdout

    assert (alone["component"], alone["waitsFor"]) == ("kube-scheduler", ["kube-apiserver"])
    assert re.fullmatch(
        r"COMPONENT .*\nkube-apiserver +cp1 +Passed .*\n"
        r"kube-scheduler +cp1 +Passed .*; it goes after kube-apiserver\n",
        together,
    )


@pytest.mark.slow
@pytest.mark.usefixtures("all_three")
def test_diff_shows_each_component_of_a_file_and_logs_name_theirs(stage):
    others = [document({}, "SchedulerConfig"), document(GATE, "ControllerManagerConfig")]

    shown = stage.lastgood("diff", spec={}, documents=others, exits=4).stdout

    assert re.findall(r"^(?:== .*|No diff|Restarts.*|cp1: .*)", shown, re.M) == [
        *("== kube-apiserver ==", "No diff"),
        *("== kube-controller-manager ==", "cp1: kube-controller-manager.yaml", "Restarts: cp1, cp2."),
        *("== kube-scheduler ==", "No diff"),
    ]
    selected = stage.json("diff", "-c", "scheduler", documents=others)
    assert [(each["component"], each["restarts"]) for each in selected] == [("kube-scheduler", False)] * 2
    said = stage.lastgood("logs", "2", "-c", "scheduler", "--node=cp1", exits=1).stderr
    assert "`lastgood logs --component scheduler --monitor 2`" in said

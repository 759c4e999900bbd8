"""What the chart renders, with Helm 3 and 4."""

import json
import shutil
import subprocess

import pytest
import yaml

from tests.support.cluster import NAMESPACE, ROOT
from tools import binaries


@pytest.fixture(params=[binaries.HELM_3, None], ids=["helm 3", "helm 4"])
def template(request):
    def run(values):
        command = [binaries.path("helm", request.param), "template", "lastgood", ROOT / "charts/lastgood"]
        options = [f"--namespace={NAMESPACE}", "--values=-"]
        return subprocess.run(command + options, input=json.dumps(values), capture_output=True, text=True)

    return run


@pytest.fixture
def render(template):
    def objects(kind, values=None):
        done = template(values or {})
        assert done.returncode == 0, done.stderr
        return [found for found in yaml.safe_load_all(done.stdout) if found and found["kind"] == kind]

    return objects


def container(workload):
    [only] = workload["spec"]["template"]["spec"]["containers"]
    return only


def env(workload):
    return {entry["name"]: entry.get("value") for entry in container(workload)["env"]}


def test_the_crds_are_the_generated_ones_and_outlive_the_release(render):
    generated = [yaml.safe_load(file.read_text()) for file in sorted((ROOT / "crds").glob("*.yaml"))]

    rendered = render("CustomResourceDefinition")

    assert [crd["spec"] for crd in rendered] == [crd["spec"] for crd in generated]
    assert [crd["metadata"]["annotations"]["helm.sh/resource-policy"] for crd in rendered] == ["keep"] * 12
    assert render("CustomResourceDefinition", {"crds": {"install": False}}) == []


def test_the_agent_can_write_only_the_manifests_and_its_own_folder(render):
    [agent] = render(
        "DaemonSet", {"agent": {"kubernetesDir": "/srv/k8s", "readableHostPaths": ["/srv", "/etc"]}}
    )

    mounts = {mount["mountPath"]: mount.get("readOnly") for mount in container(agent)["volumeMounts"]}
    assert [path for path, read_only in mounts.items() if not read_only] == [
        "/srv/k8s/manifests",
        "/srv/k8s/lastgood",
    ]
    assert [path for path in mounts if path.startswith("/host")] == ["/host/srv", "/host/etc"]
    assert env(agent)["LASTGOOD_KUBERNETES_DIR"] == "/srv/k8s"


def test_the_agent_has_a_cpu_request_and_an_selinux_type_that_reaches_the_node(render):
    [agent] = render("DaemonSet", {"agent": {"resources": {"requests": {"memory": "200Mi"}}}})

    assert container(agent)["resources"]["requests"] == {"cpu": "10m", "memory": "200Mi"}
    assert agent["spec"]["template"]["spec"]["securityContext"]["seLinuxOptions"] == {"type": "spc_t"}


@pytest.mark.parametrize(
    ("version", "secrets", "says"),
    [
        ("1.35.0", "{a}", "WARNING: on this cluster"),
        ("1.34.3", "{a}", "From Kubernetes 1.35 on"),
        ("1.35.0", "", ""),
    ],
)
def test_the_notes_say_what_a_private_image_needs(tmp_path, version, secrets, says):
    chart = shutil.copytree(ROOT / "charts/lastgood", tmp_path / "chart")
    # `helm template` prints no notes, so an object carries them.
    carrier = 'notes: {{ include "lastgood/templates/NOTES.txt" . | toJson }}'
    (chart / "templates/notes.yaml").write_text(carrier)
    options = [f"--kube-version={version}", *[f"--set=image.pullSecrets={secrets}"] * bool(secrets)]
    command = [binaries.path("helm"), "template", chart, "--show-only=templates/notes.yaml", *options]

    notes = yaml.safe_load(subprocess.check_output(command))["notes"]

    assert says in notes
    assert ("/var/lib/kubelet/config.json" in notes) == bool(secrets)


def test_the_manifest_can_lie_apart_from_the_kubeconfigs(render):
    [agent] = render("DaemonSet", {"agent": {"manifest": "/etc/kubelet.d/api.json"}})

    assert env(agent)["LASTGOOD_MANIFEST"] == "/etc/kubelet.d/api.json"
    assert container(agent)["volumeMounts"][0]["mountPath"] == "/etc/kubelet.d"
    assert agent["spec"]["template"]["spec"]["volumes"][0]["hostPath"]["path"] == "/etc/kubelet.d"


def test_switches_and_ports_reach_the_programs(render):
    values = {"guards": {"enabled": False}, "gate": {"enabled": False}, "ports": {"standIn": 7444}}

    [operator], [agent] = render("Deployment", values), render("DaemonSet", values)

    assert env(operator)["LASTGOOD_GUARDS"] == "false"
    assert (env(agent)["LASTGOOD_GATE"], env(agent)["LASTGOOD_STAND_IN_PORT"]) == ("false", "7444")


@pytest.mark.parametrize("tag", ["dev", 20260101, "1.0@sha256:" + "0" * 64])
def test_the_monitor_gets_the_image_of_the_agent(render, tag):
    [agent] = render("DaemonSet", {"image": {"repository": "registry.example:5000/lastgood", "tag": tag}})

    assert (
        container(agent)["image"] == env(agent)["LASTGOOD_IMAGE"] == f"registry.example:5000/lastgood:{tag}"
    )


def test_the_usual_values_reach_the_pods(render):
    digest, toleration = "sha256:" + "0" * 64, {"key": "mine", "operator": "Exists"}
    resources = {"requests": {"cpu": 0.5, "memory": "1Gi"}, "limits": {"memory": "2Gi"}}
    values = {
        "image": {"tag": "1", "digest": digest, "pullSecrets": ["a", "1"]},
        "commonLabels": {"team": "core"},
        "logFormat": "json",
        "operator": {"tolerations": [toleration], "resources": resources},
        "agent": {"resources": resources},
    }

    [operator], [agent] = render("Deployment", values), render("DaemonSet", values)

    for workload in (operator, agent):
        assert container(workload)["image"] == f"lastgood:1@{digest}"
        assert env(workload)["LASTGOOD_LOG_FORMAT"] == "json"
        assert container(workload)["resources"] == resources
        assert workload["spec"]["template"]["spec"]["imagePullSecrets"] == [{"name": "a"}, {"name": "1"}]
        assert workload["spec"]["template"]["metadata"]["labels"]["team"] == "core"
    assert toleration in operator["spec"]["template"]["spec"]["tolerations"]


def test_the_operator_soon_leaves_a_dead_node_unless_the_admin_tolerates_that_for_longer(render):
    def seconds(values, taint):
        """Kubernetes obeys the first toleration that matches."""
        [operator] = render("Deployment", values)
        tolerations = operator["spec"]["template"]["spec"]["tolerations"]
        return next(each["tolerationSeconds"] for each in tolerations if each.get("key") == taint)

    for taint in ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"):
        own = {"key": taint, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 600}
        assert seconds({}, taint) == seconds({"rollout": {"enabled": False}}, taint) == 30
        assert seconds({"operator": {"tolerations": [own]}}, taint) == 600


def test_common_labels_are_on_every_object(template):
    on = {"enabled": True}
    metrics = {"bindAddress": "0.0.0.0", "serviceMonitor": on, "alerts": on}

    done = template({"commonLabels": {"team": "007"}, "metrics": metrics})

    objects = filter(None, yaml.safe_load_all(done.stdout))
    assert {each["metadata"]["labels"].get("team") for each in objects} == {"007"}


def test_the_service_monitor_finds_the_operators_port_and_the_alerts_are_whole(render):
    on = {"enabled": True, "labels": {"release": "prometheus"}}
    values = {"metrics": {"bindAddress": "::", "serviceMonitor": on, "alerts": on}}

    [monitor], [service], [rule], [operator] = (
        render(kind, values) for kind in ("ServiceMonitor", "Service", "PrometheusRule", "Deployment")
    )

    assert monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    assert service["spec"]["selector"] == operator["spec"]["selector"]["matchLabels"]
    [port] = service["spec"]["ports"]
    assert port == {
        "name": monitor["spec"]["endpoints"][0]["port"],
        "port": int(env(operator)["LASTGOOD_METRICS_PORT"]),
    }
    assert rule["spec"] == yaml.safe_load((ROOT / "charts/lastgood/alerts.yaml").read_text())
    assert monitor["metadata"]["labels"]["release"] == rule["metadata"]["labels"]["release"] == "prometheus"


def test_coverage_alone_has_no_agent_and_reads_no_secret(render):
    values = {"rollout": {"enabled": False}}

    rules = [
        rule for kind in ("Role", "ClusterRole") for role in render(kind, values) for rule in role["rules"]
    ]

    assert render("DaemonSet", values) == []
    assert not [rule for rule in rules if "secrets" in rule.get("resources", [])]


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"gaurds": {"enabled": False}}, "gaurds"),
        ({"gate": {"enabled": "no"}}, "enabled"),
        ({"ports": {"standIn": 70000}}, "standIn"),
        ({"ports": {"standIn": 6445}}, "ports.preflight and ports.standIn are both 6445"),
        ({"image": {"tag": 1.1}}, "tag"),
        ({"image": {"digest": "abc"}}, "digest"),
        ({"image": {"tag": f"1@sha256:{'0' * 64}", "digest": f"sha256:{'1' * 64}"}}, "both name a digest"),
        ({"commonLabels": {"app.kubernetes.io/name": "other"}}, "app.kubernetes.io/name"),
        ({"metrics": {"serviceMonitor": {"enabled": True}}}, "Set metrics.bindAddress"),
        ({"agent": {"kubeletDir": "relative"}}, "kubeletDir"),
        ({"agent": {"kubernetesDir": "/etc/$(HOME)"}}, "kubernetesDir"),
        ({"agent": {"manifest": "kube-apiserver.yaml"}}, "manifest"),
        ({"agent": {"readableHostPaths": ["/etc/../root"]}}, "readableHostPaths"),
    ],
)
def test_a_bad_value_is_refused_by_name(template, values, named):
    done = template(values)

    assert done.returncode != 0
    assert named in done.stderr


def test_the_dashboard_reaches_grafanas_sidecar_whole(render):
    (found,) = render("ConfigMap", {"metrics": {"dashboard": {"enabled": True}}})
    assert found["metadata"]["labels"]["grafana_dashboard"] == "1"
    assert found["data"] == {"lastgood.json": (ROOT / "charts/lastgood/dashboard.json").read_text()}

"""A release's values and its chart work with today's chart and today's image."""

import json
import shutil
import subprocess

import pytest
import yaml

from lastgood.common.environment import variable_of
from lastgood.common.logs import LogSettings
from lastgood.controllers.agent.settings import AgentSettings
from lastgood.controllers.operator.settings import MetricsSettings, OperatorSettings
from lastgood.node.layout import NodeLayout
from tests.compat.releases import REPOSITORY
from tests.compat.subset import lost
from tools import binaries

CHART = "charts/lastgood"
# The values for which not any text or number will do.
OTHERS = {
    "image.digest": "sha256:" + "0" * 64,
    "image.pullPolicy": "Always",
    "image.pullSecrets": ["other"],
    "logFormat": "json",
    "metrics.bindAddress": "192.0.2.1",
    "operator.tolerations": [{"key": "other", "operator": "Exists"}],
    "agent.manifest": "/other/kube-apiserver.yaml",
    "agent.readableHostPaths": ["/etc", "/var/lib/kubelet"],
}
MONITORING = {"bindAddress": "0.0.0.0", "serviceMonitor": {"enabled": True}, "alerts": {"enabled": True}}


def render(chart, values=None) -> dict[str, dict]:
    command = [binaries.path("helm"), "template", "lastgood", chart, "--namespace=own", "--values=-"]
    done = subprocess.run(command, input=json.dumps(values or {}), capture_output=True, text=True)
    assert done.returncode == 0, f"{values}: {done.stderr}"
    objects = filter(None, yaml.load_all(done.stdout, yaml.CSafeLoader))
    return {f"{o['kind']} {o['metadata'].get('namespace', '')}/{o['metadata']['name']}": o for o in objects}


def another(path, value):
    if path in OTHERS:
        return OTHERS[path]
    match value:
        case bool():
            return not value
        case int():
            return value + 100
        case dict():
            return {"other": "other"}
    return "1" + value if path.split(".")[-1] in ("cpu", "memory") else f"{value}other"


def single_changes(values, prefix=""):
    """Yield the path of each value, and the values that change only that one."""
    for key, value in values.items():
        if isinstance(value, dict) and value:
            yield from ((path, {key: change}) for path, change in single_changes(value, f"{prefix}{key}."))
        else:
            yield prefix + key, {key: another(prefix + key, value)}


def merged(base, over):
    nested = {k: merged(base[k], v) for k, v in over.items() if isinstance(base.get(k), dict)}
    return base | over | nested


def workloads(root):
    """Return what must stay the same in the operator's Deployment and the agent's DaemonSet."""
    found = {}
    for name, workload in render(root / CHART).items():
        if workload["kind"] in ("Deployment", "DaemonSet"):
            containers = workload["spec"]["template"]["spec"]["containers"]
            found[name] = {
                "selector": sorted(workload["spec"]["selector"]["matchLabels"].items()),  # it is immutable
                "commands": {container["name"]: container["command"] for container in containers},
                "variables": {entry["name"]: True for container in containers for entry in container["env"]},
            }
    return found


@pytest.fixture
def values(source):
    return yaml.safe_load((source.root / CHART / "values.yaml").read_text())


def test_every_value_still_has_an_effect(values):
    base = merged(values, {"metrics": MONITORING})
    usual = render(REPOSITORY / CHART, base)
    changes = single_changes(base)
    assert [path for path, one in changes if render(REPOSITORY / CHART, merged(base, one)) == usual] == []


def test_an_upgrade_that_reuses_the_values_renders_every_object(source, tmp_path):
    """`helm upgrade --reuse-values` takes the old chart's defaults too, so a new value is missing."""
    chart = shutil.copytree(REPOSITORY / CHART, tmp_path / "chart")
    shutil.copy(source.root / CHART / "values.yaml", chart)
    assert render(chart).keys() == render(REPOSITORY / CHART).keys()


def test_the_workloads_keep_their_names_selectors_commands_and_variables(source):
    assert len(workloads(source.root)) == 2
    assert lost(workloads(source.root), workloads(REPOSITORY)) == []


SETTINGS = (AgentSettings, OperatorSettings, MetricsSettings, LogSettings, NodeLayout)


def test_todays_programs_read_every_variable_of_the_release_and_need_no_other(source):
    given = {name for workload in workloads(source.root).values() for name in workload["variables"]}
    fields = [item for model in SETTINGS for item in model.model_fields.items()]
    read = {variable_of(name) for name, _ in fields}
    needed = {variable_of(name) for name, field in fields if field.is_required()}
    assert {name for name in given if name.startswith("LASTGOOD_")} <= read
    assert {"LASTGOOD_IMAGE"} <= needed <= given

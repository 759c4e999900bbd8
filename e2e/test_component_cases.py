"""Each harmful configuration of the controller manager and the scheduler is refused, or undone."""

import json
import re
from pathlib import Path

import pytest
import yaml

from e2e.trials import assert_nothing_is_left
from testbed import QUICK

pytestmark = pytest.mark.components

CASES = yaml.safe_load(Path(__file__).with_name("component_cases.yaml").read_text())
SOON = {"startupTimeoutSeconds": 30}


def spec_of(case):
    if "config" not in case:
        return case["spec"] | {"rollout": SOON}
    config = {
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        "clientConnection": {"kubeconfig": "/etc/kubernetes/scheduler.conf"},
    }
    files = {"scheduler.yaml": {"content": json.dumps(config | case["config"])}}
    return {"args": {"config": "/etc/lastgood/scheduler.yaml"}, "files": files, "rollout": SOON}


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['case']}-{case['what'].replace(' ', '-')}")
def test_a_case_is_refused_or_undone_with_its_cause_named(one_node, manager, scheduler, case, request):
    node, component = one_node.node, scheduler if case.get("of") == "scheduler" else manager
    case = json.loads(json.dumps(case).replace("NODE", node.name))
    component.roll_out({})
    component.await_leader()
    process, args = component.process(node), component.args(node)
    for each in case.get("objects", []):
        one_node.apply(each)
        request.addfinalizer(lambda each=each: one_node.kubectl("delete", "-f-", stdin=json.dumps(each)))

    stalled = component.stall(spec_of(case))

    assert (stalled.reason, case["says"] in stalled.message) == (case["ends"], True), stalled.message
    assert (component.process(node) == process) == (case["ends"] == "Refused")
    if "despite" in case:
        entries = re.findall(r'add "([^"]+)" to spec\.acceptRisks', stalled.message)
        stalled = component.stall(spec_of(case) | {"acceptRisks": entries})
        assert stalled.reason == "OperandFailedFallback", stalled.message
        assert case["despite"] in stalled.message
    print(stalled.message)
    assert component.args(node) == args
    assert component.await_leader() == node.name
    assert_nothing_is_left(one_node)


def test_case_16_a_gate_that_only_the_server_has_is_a_warning(one_node, manager):
    args = {"feature-gates": "DRADeviceTaints=true", "runtime-config": "resource.k8s.io/v1alpha3=true"}
    one_node.roll_out({"args": args, "rollout": QUICK})

    (warning,) = manager.roll_out({}).warnings

    assert warning.reason == "FeatureGateMissing"
    assert "kube-apiserver turns on DRADeviceTaints, and kube-controller-manager does not" in warning.message

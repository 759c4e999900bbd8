"""A node's warnings describe the revision that it runs."""

import pytest

from lastgood.api.config import ConfigWarning
from lastgood.api.inquiry import Compare, Finding
from lastgood.api.node import Outcome, Step
from tests.manifest.samples import KUBEADM
from tests.node.rpc.test_rpc import SECRET, ask, question

LOST_LOG = {"args": {"audit-log-path": "/var/log/lost/audit.log", "audit-policy-file": "/etc/policy.yaml"}}
DUAL = "10.96.0.0/16,fd00:10:96::/112"
UNREACHABLE = ConfigWarning(reason="IssuerUnreachable", message="no route")


def reasons(answer):
    return [warning.reason for warning in answer.warnings]


@pytest.fixture
def checks_warn(node, monkeypatch):
    """Return the list of warnings that each round of checks gives."""
    warnings, run_checks = [UNREACHABLE], node.network.run_checks
    monkeypatch.setattr(
        node.network, "run_checks", lambda *asked: run_checks(*asked).changed(warnings=list(warnings))
    )
    return warnings


def test_a_warning_comes_with_its_revision_outlasts_the_agent_and_goes_with_its_cause(node):
    during = []
    node.at_step(Step.JUDGE, lambda: during.append(reasons(node.tend())))
    status = node.roll_out(LOST_LOG)
    assert (during, status.trial.outcome, reasons(status)) == ([[]], Outcome.PROMOTED, ["AuditLogNotOnNode"])

    node.restart_agent()
    assert node.tend().warnings == status.warnings
    assert node.roll_out({"args": {"fault": "exits-late"}}).warnings == status.warnings
    assert node.roll_out({}).warnings == []


def test_check_and_diff_give_the_warnings_that_the_trial_then_gives(node):
    checked, compared = ask(node, question(LOST_LOG)), ask(node, Compare(new=question(LOST_LOG).proposal))
    assert (checked.finding, reasons(checked)) == (Finding.PASSED, ["AuditLogNotOnNode"])
    assert checked.warnings == compared.warnings == node.roll_out(LOST_LOG).warnings


@pytest.mark.parametrize(("limit", "expected"), [("100Mi", ["MemoryLimitBelowUse"]), ("1Gi", [])])
def test_a_check_warns_of_a_memory_limit_below_what_the_server_uses(node, limit, expected):
    assert reasons(ask(node, question({"resources": {"limits": {"memory": limit}}}))) == expected


def test_dual_stack_is_rolled_out_and_warned_of_until_the_controller_manager_follows(node):
    status = node.roll_out({"args": {"service-cluster-ip-range": DUAL}})
    assert (status.trial.outcome, reasons(status)) == (Outcome.PROMOTED, ["DualStackIncomplete"])

    manager = KUBEADM.replace(b"kube-apiserver", b"kube-controller-manager")
    file = node.layout.manifests / "kube-controller-manager.yaml"
    node.world.time += 10  # without a tick: the model's kubelet runs only servers
    file.write_bytes(manager.replace(b"10.96.0.0/16", DUAL.encode()))
    assert node.tend().warnings == []


def test_the_checks_warnings_are_redacted_and_bounded(node, checks_warn):
    checks_warn[:] = [UNREACHABLE.changed(message=f"{n} {SECRET.decode()} {'x' * 5000}") for n in range(50)]
    status = node.roll_out({"files": {"a": {"secret": True}}}, {"a": SECRET})
    assert [len(each.message) for each in status.warnings] == [2000] * 20
    assert status.warnings[0].message.startswith("0 [redacted] x")


def test_the_checks_warnings_stay_until_a_trial_restarts_the_server(node, checks_warn):
    assert node.roll_out({"args": {"v": 2}}).warnings == [UNREACHABLE]
    checks_warn.clear()
    node.restart_agent()
    for no_restart in ({"args": {"v": "2"}}, {"args": {"fault": "exits"}}, {"args": {"etcd-prefix": "/a"}}):
        assert node.roll_out(no_restart).warnings == [UNREACHABLE]
    assert node.roll_out({"args": {"v": 3}}).warnings == []


def test_a_fallback_leaves_none_of_the_checks_warnings(node, checks_warn):
    node.roll_out({"args": {"v": 2}})
    status = node.roll_out({"args": {"fault": "harmful"}})
    assert (status.trial.outcome, status.warnings) == (Outcome.FAILED, [])

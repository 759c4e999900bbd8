"""Every case of tests/components/apiserver/faults on a real node, with clients at work throughout."""

import json

import pytest

from e2e.risks import entries, risks, why_stalled
from testbed import NAMESPACE
from testbed.registry import registry
from testbed.traffic import traffic
from tests.components.apiserver.faults import CASES

pytestmark = pytest.mark.faults

CORE = {"audit-policy-old-api-version", "encryption-without-identity", "feature-gate-without-its-api"}
CORE |= {"authorization-without-node"}
STALLING = [case for case in CASES.values() if case.outcome != "fine" and not case.before]
FINE = [case for case in CASES.values() if case.outcome == "fine" and "encryption" not in case.name]
# To save time: these pass pre-flight, and the first waits out its deadline.
ROLLOUT = {
    "never-ready": {"preflight": False, "startupTimeoutSeconds": 20},
    "ready-but-harmful": {"preflight": False},
}


def spec(case, **fields):
    return {
        "args": {name: value for name, value in case.args.items() if value is not None},
        "removeArgs": [name for name, value in case.args.items() if value is None],
        "files": {name: {"content": content} for name, content in case.files.items()},
        "rollout": ROLLOUT.get(getattr(case, "outcome", ""), {}),
    } | fields


def for_version(case, cluster):
    """Return the case, or its twin where the cluster is too old to know its feature gate."""
    if case.name == "feature-gate-without-its-api" and int(cluster.read("/version")["minor"]) < 32:
        twin = {"args": {"feature-gates": "DynamicResourceAllocation=true"}, "says": "ResourceSlice"}
        return case.model_copy(update=twin)
    return case


def secret_names(cluster):
    """Return the names of the Secrets, which proves that they decrypt. Revisions' Secrets are left out."""
    listed = (item["metadata"] for item in cluster.read("/api/v1/secrets")["items"])
    return {
        meta["name"]
        for meta in listed
        if meta["namespace"] != NAMESPACE or not meta["name"].startswith("rev-")
    }


@pytest.mark.parametrize(
    "case",
    [pytest.param(c, id=c.name, marks=[pytest.mark.core] * (c.name in CORE)) for c in STALLING],
)
def test_a_bad_case_stalls_with_its_cause_and_no_client_notices(one_node, case):
    node, case = one_node.node, for_version(case, one_node)
    server, args, secrets = node.server(), node.server_args(), secret_names(one_node)
    with traffic(one_node, pods=False) as clients:
        status = one_node.stall(spec(case))
    reason, message = why_stalled(status)

    if refused := case.refused + case.strands:
        assert (reason, risks(status)) == ("Refused", refused), message
    else:
        early = case.outcome == "exits" and not case.late
        assert reason == ("PreflightFailed" if early else "OperandFailedFallback"), message
        assert case.says in message
        assert case.harm in message
    assert (node.server() != server) == (reason == "OperandFailedFallback")
    assert node.server_ready()
    assert node.server_args() == args
    assert secret_names(one_node) >= secrets
    assert clients.record.problems() == []


@pytest.mark.parametrize(
    "cases",
    [pytest.param([CASES["cis-hardening"]], id="one", marks=pytest.mark.core), pytest.param(FINE, id="all")],
)
def test_fine_cases_end_ready_and_no_client_notices(one_node, cases):
    one_node.exempt_storage_from_pod_security()
    with registry(one_node), traffic(one_node) as clients:  # one case turns AlwaysPullImages on
        for case in cases:
            server = one_node.node.server()
            one_node.roll_out(spec(case))
            assert one_node.node.server() != server, case.name
    assert clients.record.problems() == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"hostMounts": [{"path": "/srv/absent"}]}, "/srv/absent of spec.hostMounts does not exist"),
        ({"resources": {"limits": {"cpu": "100m"}}}, "is above its limit"),
        ({"resources": {"requests": {"memory": "900Ti"}}}, "900Ti memory is too large"),
    ],
    ids=["missing host path", "invalid pod", "request too large"],
)
def test_a_failure_that_would_leave_no_log_is_named_before_any_restart(one_node, fields, cause):
    servers = one_node.servers()
    reason, message = why_stalled(one_node.stall(fields))
    assert reason == "PreflightFailed"
    assert cause in message
    assert one_node.servers() == servers


def test_an_entry_overrules_one_rule_for_one_change(one_node):
    case = CASES["audit-log-without-policy"]
    accepted = entries(one_node.stall(spec(case)))
    another = spec(case, acceptRisks=accepted, forceRedeploymentReason="another change")
    assert risks(one_node.stall(another)) == case.refused
    one_node.roll_out(spec(case, acceptRisks=accepted))
    assert "--audit-log-path=-" in one_node.node.server_args()


def test_an_overruled_rule_does_not_turn_the_checks_off(one_node):
    case = CASES["service-account-issuer-replaced"]
    accepted = entries(one_node.stall(spec(case)))
    with traffic(one_node) as clients:
        reason, message = why_stalled(one_node.stall(spec(case, acceptRisks=accepted)))
    assert reason == "OperandFailedFallback"
    assert case.harm in message
    assert case.says in message
    assert clients.record.problems() == []


def test_an_intended_regression_can_be_accepted(one_node):
    case = CASES["bootstrap-tokens-off"]
    failed = one_node.stall(spec(case))
    status = one_node.roll_out(spec(case, acceptRisks=entries(failed)))
    assert status.latest_available_revision == failed.latest_available_revision
    assert "--enable-bootstrap-token-auth=false" in one_node.node.server_args()


def test_encryption_goes_on_in_two_steps_and_its_key_cannot_be_dropped(one_node):
    one_node.spoiled = True
    at_rest, dropped = CASES["encryption-at-rest"], CASES["encryption-key-dropped"]
    assert at_rest.before.files == CASES["encryption-read-key-staged"].files
    assert dropped.before.files == at_rest.files
    with traffic(one_node) as clients:
        status = one_node.stall(spec(at_rest))
        assert risks(status) == ["new-encryption-key"]
        assert "Take two steps" in why_stalled(status)[1]
        for name, step in (("plain", at_rest.before), ("encrypted", at_rest)):
            one_node.roll_out(spec(step))
            one_node.kubectl("create", "secret", "generic", name, f"--from-literal=value={name}")
        assert risks(one_node.stall(spec(dropped))) == dropped.refused
        assert risks(one_node.stall({})) == ["drop-encryption-key"]
    assert {"plain", "encrypted"} <= secret_names(one_node)
    assert "dGVzdC1vbmx5" not in json.dumps(one_node.get("apiservernodes"))
    assert clients.record.problems() == []

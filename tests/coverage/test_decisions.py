import pytest

from lastgood.coverage.answers import ProbeVerdict, judge
from lastgood.coverage.compare import differences
from lastgood.coverage.forecast import forecast, may_change_types
from lastgood.coverage.guards import (
    RETAKE_SECONDS,
    RestartAction,
    RestartWait,
    bounded,
    contents_at_risk,
    owners_at_risk,
)
from lastgood.coverage.lookup import UnknownResource, resolve
from lastgood.coverage.servers import ClientView
from tests.coverage.views import BETA_CLAIM, CLAIM, DAEMON_SET, POD, WIDGET, kind, view


def client_view(full, lacking):
    views = [view("a", *full), view("b", *lacking)]
    return ClientView(views, differences(views), "")


@pytest.mark.parametrize(
    ("full", "lacking", "held"),
    [
        ([DAEMON_SET], [], {"daemonsets.apps"}),
        ([kind("storage.k8s.io/v1", "Volume", namespaced=False)], [], set()),
        ([kind("apps/v1", "Review", verbs=("get", "list"))], [], set()),
        ([CLAIM, BETA_CLAIM], [BETA_CLAIM], set()),
        ([CLAIM], [BETA_CLAIM], set()),
    ],
    ids=["namespaced", "cluster-scoped", "read-only", "one version less", "another version"],
)
def test_namespaces_are_held_only_for_what_a_sweep_would_miss(full, lacking, held):
    assert contents_at_risk(client_view(full, lacking)) == held


def test_owners_are_guarded_in_the_version_that_is_missing():
    assert owners_at_risk(client_view([CLAIM, BETA_CLAIM], [BETA_CLAIM])) == {
        "resource.k8s.io/v1/ResourceClaim"
    }


def test_too_many_types_for_a_policy_become_all_types():
    assert bounded(f"group{number}.example.com/v1/Widget" for number in range(2000)) == {"*"}


@pytest.mark.parametrize(
    ("holders", "actions"),
    [
        (["old", "lastgood", "new"], [RestartAction.TAKE_LEASE, RestartAction.WAIT, RestartAction.LIFT]),
        (
            ["", "old", "", "new"],
            [RestartAction.WAIT, RestartAction.TAKE_LEASE, RestartAction.WAIT, RestartAction.LIFT],
        ),
        (["lastgood", "perhaps old"], [RestartAction.WAIT, RestartAction.TAKE_LEASE]),
    ],
)
def test_the_collectors_guard_lifts_only_for_a_leader_that_is_known_to_be_new(holders, actions):
    restart, taken = RestartWait(), []
    for holder in holders:
        restart, action = restart.next(holder, 0, may_take=True)
        taken.append(action)

    assert taken == actions


def test_a_leader_that_won_its_lease_back_is_left_alone_for_a_while():
    restart = RestartWait("old", taken=0)

    assert restart.next("old", RETAKE_SECONDS - 1, may_take=True)[1] is RestartAction.WAIT
    assert restart.next("old", RETAKE_SECONDS, may_take=True)[1] is RestartAction.TAKE_LEASE


def test_an_admin_can_do_the_restart_instead():
    restart, action = RestartWait().next("old", 0, may_take=False)

    assert (action, restart.next("new", 0, may_take=False)[1]) == (RestartAction.WAIT, RestartAction.LIFT)


def config(*values):
    return {"runtime-config": list(values)}


@pytest.mark.parametrize(
    ("running", "target", "types", "group_versions"),
    [
        ({}, config("apps/v1/daemonsets=false"), {DAEMON_SET}, set()),
        (config("apps/v1=false"), {}, {DAEMON_SET}, set()),
        (config("apps/v1=false"), config("apps/v1=false,api/v1/pods=false"), {POD}, set()),
        ({}, config("batch/v2alpha1"), set(), {"batch/v2alpha1"}),
        ({}, config("api/all=true"), {BETA_CLAIM}, set()),
        ({}, config("api/all=false"), {POD, DAEMON_SET, CLAIM, BETA_CLAIM}, set()),
        ({}, config(), {CLAIM, BETA_CLAIM}, set()),
        ({}, {"feature-gates": ["DynamicResourceAllocation=false"]}, {CLAIM, BETA_CLAIM}, set()),
        ({"emulated-version": ["1.33"]}, {}, {CLAIM, BETA_CLAIM}, set()),
    ],
)
def test_a_change_of_flags_is_expected_to_touch_these_types(running, target, types, group_versions):
    assert may_change_types(running, target)
    assert forecast(running, target, [POD, DAEMON_SET, CLAIM, BETA_CLAIM, WIDGET]) == (types, group_versions)


def test_other_flags_change_no_types():
    assert not may_change_types(config("api/all=true"), config("api/all=true") | {"v": ["4"]})


@pytest.mark.parametrize(
    ("status", "body", "ready", "verdict"),
    [
        (200, b"{}", False, ProbeVerdict.FOUND),
        (404, b'{"message": "x not found", "details": {"name": "x"}}', True, ProbeVerdict.OBJECT_MISSING),
        (404, b'{"message": "x not found", "details": {"name": "x"}}', False, ProbeVerdict.STARTING),
        (
            404,
            b'{"message": "could not find the requested resource", "details": {}}',
            True,
            ProbeVerdict.NOT_SERVED,
        ),
        (404, b"404 page not found\n", True, ProbeVerdict.NOT_SERVED),
        (403, b'{"message": "forbidden"}', False, ProbeVerdict.STARTING),
        (403, b'{"message": "forbidden"}', True, ProbeVerdict.REFUSED),
        (401, b'{"message": "Unauthorized"}', False, ProbeVerdict.REFUSED),
        (503, b"[]", True, ProbeVerdict.UNAVAILABLE),
    ],
)
def test_an_answer_is_judged_by_its_body_and_by_readiness(status, body, ready, verdict):
    assert judge(status, body, ready=ready)[0] is verdict


def test_names_resolve_as_in_kubectl():
    core, grouped = kind("v1", "Event"), kind("events.k8s.io/v1", "Event")
    known = [grouped, core, CLAIM, BETA_CLAIM]

    assert [resolve(name, known) for name in ("Event", "events.events.k8s.io")] == [core, grouped]
    assert resolve("resourceclaims", known) == CLAIM
    assert resolve("resourceclaims.v1beta1.resource.k8s.io", known) == BETA_CLAIM
    with pytest.raises(UnknownResource, match="Did you mean events"):
        resolve("evnts", known)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastgood.api.coverage import CoverageStatus, Guards
from lastgood.common.result import failed
from lastgood.coverage.compare import ServerView, differences
from lastgood.coverage.discovery import from_aggregated
from lastgood.coverage.guards import Precaution
from lastgood.coverage.report import MAX_BYTES, report, size
from lastgood.coverage.servers import Findings, Member, Reading, ServerSet
from tests.coverage.views import BETA_CLAIM, CLAIM, DAEMON_SET, POD, START, WIDGET, at, kind, served, view


def server_set_of(**servers):
    server_set = ServerSet(CoverageStatus())
    server_set.set_members([Member(name, f"{name}:6443") for name in servers], START)
    for name, types in servers.items():
        server_set.record(name, Reading("v1.34.3", served(*types)), START)
    return server_set


def published(server_set, seconds=0):
    return report(server_set.assess(at(seconds))[0], Guards(), {}, [], at(seconds))


def test_a_stale_group_version_is_unknown_even_if_it_lists_resources():
    widgets = {"resource": "widgets", "responseKind": {"kind": "Widget"}, "scope": "Cluster", "verbs": []}
    versions = [
        {"version": "v1", "freshness": "Stale", "resources": [widgets]},
        {"version": "v2", "resources": [widgets, {"resource": "only", "subresources": [{}]}]},
    ]

    found = from_aggregated({"items": [{"metadata": {"name": "example.com"}, "versions": versions}]})

    assert (list(found.types), found.stale) == ([("example.com/v2", "widgets")], {"example.com/v1"})


@pytest.mark.parametrize(
    "other",
    [view("b", stale=["example.com/v1"]), view("b", problem="down"), ServerView("b", "b:6443")],
    ids=["stale", "down", "never read"],
)
def test_unknown_is_not_absent(other):
    assert differences([view("a", WIDGET), other]) == []
    assert differences([view("a", WIDGET), other, view("c")]) == [(WIDGET, ["a"], ["c"], ["b"])]


def test_a_dead_server_keeps_its_built_in_types_but_not_a_deleted_crd():
    views = [view("a", POD), view("b", DAEMON_SET, WIDGET, problem="down")]

    assert differences(views) == [(DAEMON_SET, ["b"], ["a"], []), (POD, ["a"], ["b"], [])]


def test_a_difference_in_a_custom_type_counts_only_once_it_has_lasted():
    server_set = server_set_of(a=[WIDGET, DAEMON_SET], b=[])

    assert [gap.resource for gap in published(server_set).gaps] == ["daemonsets"]
    assert [gap.resource for gap in published(server_set, 14).gaps] == ["daemonsets"]
    assert [(gap.resource, gap.since) for gap in published(server_set, 15).gaps] == [
        ("daemonsets", START),
        ("widgets", START),
    ]


@pytest.mark.parametrize(
    ("types", "down", "expected"),
    [
        ([POD], None, "True"),
        ([], None, "False"),
        ([POD], "b", "Unknown"),
        ([], "b", "False"),
        ([], "c", "Unknown"),
    ],
)
def test_consistent_is_false_only_if_two_readable_servers_differ(types, down, expected):
    server_set = server_set_of(a=[POD], b=[POD], c=types)
    if down:
        server_set.record(down, "refused", START)

    assert published(server_set).conditions[0].status == expected


@pytest.mark.parametrize(("types", "kept"), [([POD], 60), ([POD, DAEMON_SET], 300)])
def test_a_server_that_left_the_slice_is_kept_longer_if_it_alone_serves_a_type(types, kept):
    server_set = server_set_of(a=[POD], b=types)
    server_set.record("b", "refused", START)

    for seconds, names in ((0, ["a", "b"]), (kept - 1, ["a", "b"]), (kept, ["a"])):
        server_set.set_members([Member("a", "a:6443")], at(seconds))
        assert [server.name for server in published(server_set, seconds).servers] == names


def test_a_server_keeps_its_set_when_its_node_claims_it_and_goes_with_that_node():
    server_set = server_set_of(a=[POD], b=[])

    server_set.set_members([Member("a", "a:6443"), Member("node", "b:6443")], START)
    assert published(server_set).gaps[0].missing_on == ["node"]
    server_set.set_members([Member("a", "a:6443")], START)
    assert published(server_set).gaps == []


def test_a_stand_in_closes_no_gap():
    server_set = server_set_of(a=[POD], b=[])
    server_set.set_members([Member("a", "a:6443"), Member("b", "b:6443", in_trial=True)], START)

    server_set.record("b", Reading("v1.34.3", served(POD)), START)

    findings, client_view = server_set.assess(START)
    assert list(findings.gaps) == [POD.key]
    assert client_view.certainty == failed("b is in a trial")


@pytest.mark.parametrize(
    ("answer", "needless"),
    [(Reading("", served(POD, WIDGET)), True), (Reading("", served()), False), ("it is not ready", False)],
)
@pytest.mark.parametrize("in_trial", [True, False])
def test_a_precaution_was_needless_only_if_every_answer_was_as_before(answer, needless, in_trial):
    server_set, types = server_set_of(a=[POD]), frozenset({"v1/Pod"})
    precaution = Precaution().widened(types, server_set.assess(START)[1])
    server_set.set_members([Member("a", "a:6443", in_trial)], START)

    server_set.record("a", answer, START)
    server_set.record("a", Reading("", served(POD)), START)

    client_view = server_set.assess(START)[1]
    assert precaution.was_needless(types, client_view) == needless
    assert precaution.widened(frozenset(), client_view).was_needless(types, client_view) == needless
    assert not precaution.was_needless(types | {"guarded/v1/Earlier"}, client_view)


def test_a_server_that_was_never_read_is_a_doubt():
    server_set = server_set_of(a=[POD])
    assert server_set.assess(START)[1].certainty.ok

    server_set.set_members([Member("a", "a:6443"), Member("b", "b:6443")], START)

    assert server_set.assess(START)[1].certainty == failed("b has never been read")


@given(
    st.lists(
        st.sets(st.sampled_from([POD, DAEMON_SET, CLAIM, BETA_CLAIM, kind("apps/v1", "Deployment")])),
        min_size=1,
        max_size=4,
    )
)
def test_the_published_status_restores_every_set_and_gap(sets):
    before = published(server_set_of(**{f"cp{number}": types for number, types in enumerate(sets)}))

    after = published(ServerSet(before), 100)

    assert (after.group_versions, after.gaps) == (before.group_versions, before.gaps)


def large(groups, each, missing):
    types = [kind(f"group{g}.example.com/v1", f"Kind{n}") for g in range(groups) for n in range(each)]
    views = [view("a", POD, DAEMON_SET, *types), view("b", POD, *types[missing:])]
    findings = Findings(views, {gap.type.key: (gap, START) for gap in differences(views)}, {})
    return report(findings, Guards(), {}, [], START)


def test_a_small_status_is_whole():
    status = large(200, 1, 0)

    assert (status.abridged, sum(len(entry.resources) for entry in status.group_versions)) == ("", 202)


def test_a_large_status_drops_the_detail_of_covered_groups_and_keeps_every_gap():
    status = large(500, 12, 13)

    assert size(status) <= MAX_BYTES
    assert "list no resources" in status.abridged
    assert (len(status.group_versions), len(status.gaps)) == (502, 14)
    assert [entry.group_version for entry in status.group_versions if entry.resources] == [
        "apps/v1",
        "group0.example.com/v1",
        "group1.example.com/v1",
        "v1",
    ]


@pytest.mark.parametrize(("groups", "each", "entries"), [(2000, 1, 2001), (100, 60, 101), (6000, 1, 2)])
def test_gaps_are_merged_only_when_they_alone_would_pass_the_limit(groups, each, entries):
    status = large(groups, each, groups * each)

    assert size(status) <= MAX_BYTES
    assert len(status.gaps) == entries
    assert {gap.resource for gap in status.gaps} >= {"daemonsets"}
    assert {tuple(gap.missing_on) for gap in status.gaps} == {("b",)}

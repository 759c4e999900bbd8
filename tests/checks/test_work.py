"""How a leader's work is compared with that of the leader before it."""

import pytest

from lastgood.checks.work import WorkBaseline, WorkResult, WorkState, compare_controllers, report, shortfalls

PASSED, PENDING, BLOCKED = WorkState.PASSED, WorkState.PENDING, WorkState.BLOCKED


def results(state, message="", check="a pod is bound"):
    return [WorkResult(check=check, risk="pods-not-bound", state=state, message=message)] if state else []


@pytest.mark.parametrize(
    ("before", "after", "falls_short", "not_run"),
    [
        (PASSED, PASSED, False, None),
        (PASSED, PENDING, True, "it was not waited for: new"),
        (PASSED, BLOCKED, True, "new"),
        (PENDING, PASSED, False, None),
        (PENDING, PENDING, False, "it failed with the old leader already: old"),
        (BLOCKED, PENDING, True, "it was not waited for: new"),
        (BLOCKED, BLOCKED, False, "new"),
        (None, PASSED, False, None),
        (None, PENDING, True, "it was not waited for: new"),
    ],
)
def test_the_new_leader_must_pass_what_the_old_one_did_not_fail(before, after, falls_short, not_run):
    baseline = WorkBaseline(results=results(before, "old") + results(PASSED, check="another"))
    now = results(after, "new")
    assert shortfalls(baseline, now, "abc", []) == [(now[0], "pods-not-bound:abc")] * falls_short
    summary = report(baseline, now)
    assert [each.message for each in summary.not_run] == ([not_run] if not_run else [])
    assert summary.ran == (1 if not_run else 2)  # that it led is a check too


@pytest.mark.parametrize("before", [PENDING, BLOCKED])
@pytest.mark.parametrize("after", [PENDING, BLOCKED])
def test_an_old_leader_that_did_no_work_excuses_nothing(before, after):
    assert len(shortfalls(WorkBaseline(results=results(before)), results(after), "abc", [])) == 1


@pytest.mark.parametrize(
    ("entry", "accepts"),
    [
        ("pods-not-bound:abc", True),
        ("pods-not-bound:def", False),
        ("pods-not-bound", False),
        ("x:abc", False),
    ],
)
def test_an_entry_accepts_one_risk_of_one_change(entry, accepts):
    found = shortfalls(WorkBaseline(results=results(PASSED)), results(PENDING), "abc", [entry])
    assert len(found) == (0 if accepts else 1)


def test_checks_with_the_same_risk_are_matched_by_what_they_show():
    before = WorkBaseline(results=results(PASSED, check="default") + results(PENDING, check="batch"))
    after = results(PENDING, check="batch") + results(PENDING, check="default")
    assert [each.result.check for each in shortfalls(before, after, "abc", [])] == ["default"]


@pytest.mark.parametrize(
    ("after", "state", "message"),
    [
        (["replicaset", "job", "deployment"], PASSED, ""),
        (["deployment", "job", "new", "replicaset"], PASSED, ""),
        (["job", "new"], PENDING, "it does not run deployment, replicaset"),
        ([], PENDING, "it has started no controller"),
    ],
)
def test_the_controllers_that_ran_before_must_run(after, state, message):
    result = compare_controllers(["replicaset", "job", "deployment"], after)
    assert (result.state, result.message, result.risk) == (state, message, "controllers-lost")


@pytest.mark.parametrize(("before", "only_gates_differ"), [([], False), (["job", "gated"], True)])
def test_a_leader_must_start_its_controllers_even_if_they_are_not_compared(before, only_gates_differ):
    starting, started = (
        compare_controllers(before, after, only_gates_differ=only_gates_differ) for after in ([], ["job"])
    )
    assert (starting.state, started.state) == (PENDING, WorkState.SKIPPED)
    assert shortfalls(WorkBaseline(), [started], "abc", []) == []

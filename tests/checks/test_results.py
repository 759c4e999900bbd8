import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastgood.checks.report import report
from lastgood.checks.results import CheckAnswer, CheckResults, RegressionKind, find_regression


def survey(*answers, **fields):
    noted = {
        reason: CheckAnswer(reason=reason, status=status, said=f"{status} no") for reason, status in answers
    }
    return CheckResults(answers=noted, **fields)


@pytest.mark.parametrize(
    ("asked", "then", "now", "found"),
    [
        (RegressionKind.PROBES, 200, 401, RegressionKind.PROBES),
        (RegressionKind.PROBES, 200, 0, RegressionKind.PROBES),
        (RegressionKind.PROBES, 401, 500, None),
        (RegressionKind.AUTHORIZATION, 200, 403, RegressionKind.AUTHORIZATION),
        (RegressionKind.AUTHORIZATION, 200, 401, RegressionKind.AUTHENTICATION),
        (RegressionKind.AUTHORIZATION, 403, 200, None),
        (RegressionKind.SECRETS, 200, 429, RegressionKind.BURST),
        (RegressionKind.AUTHORIZATION, 200, 0, RegressionKind.BURST),
        (RegressionKind.OPENED, 403, 200, RegressionKind.OPENED),
        (RegressionKind.OPENED, 401, 403, None),
        (RegressionKind.OPENED, 0, 200, None),
        (RegressionKind.OPENED, 200, 403, None),
    ],
)
def test_only_an_answer_that_turned_for_the_worse_is_a_regression(asked, then, now, found):
    result = find_regression(survey((asked, then)), survey((asked, now)))
    assert (result and result.reason) == found


def test_a_type_may_go_only_if_it_had_no_objects():
    before = survey(served=["jobs.batch", "pods"], populated=["pods"])
    assert find_regression(before, survey(served=["pods"])) is None
    assert "discovery lacks pods" in find_regression(before, survey(served=["jobs.batch"])).message


def test_the_cause_is_reported_before_its_effects():
    before = survey((RegressionKind.AUTHORIZATION, 200), cluster="a")
    assert (
        find_regression(before, survey((RegressionKind.AUTHORIZATION, 403), cluster="b")).reason
        is RegressionKind.OTHER_CLUSTER
    )


@pytest.mark.parametrize(
    ("reason", "said", "indirect"),
    [
        (RegressionKind.ADMISSION, '500 failed calling webhook "policy.example.com"', True),
        (RegressionKind.AGGREGATION, "503 service unavailable", True),
        (RegressionKind.ADMISSION, "403 violates PodSecurity", False),
    ],
)
def test_a_regression_that_comes_through_another_pod_is_told_apart(reason, said, indirect):
    after = CheckResults(answers={reason: CheckAnswer(reason=reason, status=int(said[:3]), said=said)})
    assert find_regression(survey((reason, 200)), after).indirect is indirect


def test_an_entry_accepts_one_regression_of_one_change():
    before = survey((RegressionKind.ADMISSION, 201), (RegressionKind.BURST, 200))
    after = survey((RegressionKind.ADMISSION, 403), (RegressionKind.BURST, 429))
    first = find_regression(before, after, "5e1f")
    assert first.entry == "pods-refused:5e1f"
    assert "403 no" in first.message
    assert first.entry in first.message
    assert find_regression(before, after, "5e1f", [first.entry]).reason is RegressionKind.BURST
    assert find_regression(before, after, "0the", [first.entry]).reason is RegressionKind.ADMISSION


@pytest.mark.parametrize("reason", [RegressionKind.PROBES, RegressionKind.SECRETS, RegressionKind.UNREADABLE])
def test_what_nobody_can_want_cannot_be_accepted(reason):
    found = find_regression(survey((reason, 200)), survey((reason, 500)), "5e1f", ["", ":5e1f"])
    assert found.entry == ""
    assert "acceptRisks" not in found.message


@given(
    st.lists(st.tuples(st.sampled_from(RegressionKind), st.sampled_from([0, 200, 201, 401, 403, 429, 500])))
)
def test_no_change_is_no_regression_and_neither_is_anything_after_silence(answers):
    one = survey(*answers, cluster="a", served=["pods"], populated=["pods"])
    assert find_regression(CheckResults.model_validate_json(one.model_dump_json()), one) is None
    assert find_regression(survey(*((reason, 0) for reason in RegressionKind)), one) is None


KNOWN = {"errors": [], "cluster": "a", "served": [], "crds": [], "read_seconds": 0.01}


def timed(status, seconds, **fields):
    answer = CheckAnswer(reason=RegressionKind.ADMISSION, status=status, said=f"{status} no", seconds=seconds)
    return CheckResults(answers={"check 0,": answer}, **KNOWN, **fields)


@pytest.mark.parametrize(
    ("before", "after", "is_harm"),
    [
        (timed(201, 0.1), timed(0, 5), True),
        (timed(201, 4), timed(0, 16), False),
        (timed(201, 2.9), timed(500, 3), False),
        (timed(201, 4), timed(0, 0.01), True),
        (timed(201, 4), timed(403, 4.5), True),
        (timed(201, 4, deadline_seconds=25), timed(0, 25), True),
        (timed(201, None), timed(0, 5), True),
    ],
)
def test_a_timeout_is_a_regression_unless_the_old_server_was_near_it_too(before, after, is_harm):
    assert bool(find_regression(before, after)) is is_harm
    assert [gap.check for gap in report(before, after).not_run] == ([] if is_harm else ["check 0"])


@pytest.mark.parametrize(
    ("before", "after", "found"),
    [
        (CheckResults(read_seconds=0.01), CheckResults(read_seconds=1), RegressionKind.BURST),
        (CheckResults(read_seconds=0.5), CheckResults(read_seconds=1), None),
        (CheckResults(read_seconds=0.001), CheckResults(read_seconds=0.3), None),
        (CheckResults(read_seconds=0.01), CheckResults(read_seconds=1, deadline_seconds=15), None),
        (CheckResults(), CheckResults(read_seconds=1), None),
    ],
)
def test_a_server_on_which_every_request_has_become_slow_is_a_regression(before, after, found):
    result = find_regression(before, after)
    assert (result and result.reason) == found


@pytest.mark.parametrize(
    ("asked", "then", "why"),
    [
        (RegressionKind.ADMISSION, 0, "the old server did not answer it: 0 no"),
        (RegressionKind.ADMISSION, 500, "it failed on the old server already: 500 no"),
        (RegressionKind.OPENED, 500, "it failed on the old server already: 500 no"),
        (RegressionKind.OPENED, 403, "it was not asked of the new server: no reason"),
    ],
)
def test_a_check_without_two_answers_to_compare_is_reported_as_not_run(asked, then, why):
    checks = report(survey((asked, then), **KNOWN), survey(skipped={asked: "no reason"}, **KNOWN))
    assert [(gap.check, gap.message) for gap in checks.not_run] == [(asked, why)]
    assert checks.ran == len(KNOWN)


def test_access_that_was_open_already_is_no_gap():
    checks = report(survey((RegressionKind.OPENED, 200), **KNOWN), CheckResults(**KNOWN))
    assert (checks.ran, checks.not_run) == (len(KNOWN), [])


@pytest.mark.parametrize(
    ("now", "ran"), [(401, True), (403, True), (200, True), (0, False), (429, False), (500, False)]
)
def test_a_check_of_a_denial_has_run_only_if_the_new_server_denied_or_allowed_it(now, ran):
    checks = report(
        survey((RegressionKind.OPENED, 403), **KNOWN), survey((RegressionKind.OPENED, now), **KNOWN)
    )
    gaps = [] if ran else [f"the new server neither denied nor allowed it: {now} no"]
    assert (checks.ran, [gap.message for gap in checks.not_run]) == (len(KNOWN) + ran, gaps)


def test_many_checks_with_one_cause_do_not_hide_another_cause():
    skipped = {f"reading API {number}": "it is down" for number in range(30)} | {"a pod": "a webhook hangs"}
    checks = report(CheckResults(skipped=skipped, **KNOWN), CheckResults(**KNOWN))
    assert [gap.check for gap in checks.not_run[:3]] == ["reading API 0", "a pod", "reading API 1"]


def test_the_check_of_a_type_that_is_no_longer_served_is_no_gap():
    listed = {
        "admin.conf, listing one of the jobs.batch,": CheckAnswer(
            reason=RegressionKind.UNREADABLE, status=200, type_name="jobs.batch"
        )
    }
    before = CheckResults(answers=listed, **KNOWN).changed(served=["jobs.batch"])
    assert report(before, CheckResults(**KNOWN)).not_run == []
    assert len(report(before, before.changed(answers={})).not_run) == 1


def test_a_report_stays_small_and_counts_what_it_leaves_out():
    before = CheckResults(skipped={f"check {number}": "word " * 500 for number in range(100)})
    checks = report(before, CheckResults())
    assert checks.ran == 0
    assert len(checks.model_dump_json()) < 8000
    assert checks.not_run[-1].check == f"{100 + len(KNOWN) - len(checks.not_run[:-1])} more checks"


def test_a_check_that_a_later_release_has_reworded_is_still_compared():
    def answered(description, status):
        answer = CheckAnswer(id="kubelet/read-own-node", reason=RegressionKind.AUTHORIZATION, status=status)
        return CheckResults(answers={description: answer})

    assert find_regression(answered("old words", 200), answered("new words", 403))

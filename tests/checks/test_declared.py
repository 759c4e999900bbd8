"""The verdict on a declared check, from the old server's answer and the new one's."""

import pytest

from lastgood.api.checks import Expectation
from lastgood.checks.declared import DeclaredAnswer, DeclaredRound, Finding, verdicts
from lastgood.checks.report import report
from lastgood.checks.results import CheckResults, find_regression
from lastgood.manifest.redact import redact

PASSED, FAILED, NOT_RUN = Finding
UNASKED = {"obstacle": "the token endpoint answered 503"}
OK, PAT = {"status": 200}, {"user": "pat"}


def answered(answers, expect=None, *, ready=True):
    expectation = Expectation(**expect) if expect else None
    fields = {name: {"status": each} if isinstance(each, int) else each for name, each in answers.items()}
    found = {name: DeclaredAnswer(expect=expectation, **each) for name, each in fields.items()}
    return DeclaredRound(answers=found, server_was_ready=ready, deadline_seconds=5)


@pytest.mark.parametrize(
    ("expect", "then", "now", "finding", "words"),
    [
        (None, 200, 200, PASSED, ""),
        (None, 403, 403, PASSED, ""),
        (None, 200, 401, FAILED, "got 401, and got 200 before"),
        (None, 403, 200, FAILED, "got 200, and got 403 before"),
        (None, 200, {"error": "timed out"}, FAILED, "no answer (timed out)"),
        (None, 503, 200, NOT_RUN, "failed on the old server already"),
        (None, UNASKED, 401, NOT_RUN, "not asked of the old server"),
        (None, 200, UNASKED, NOT_RUN, "answered 503"),
        (None, OK | {"seconds": 3}, {"seconds": 12}, NOT_RUN, "took 3.0 s on the old one"),
        (OK, 401, 200, PASSED, ""),
        (OK, 503, 200, PASSED, ""),
        (OK, 200, 401, FAILED, "got 401, and expects 200"),
        (OK, 200, 503, FAILED, "got 503, and expects 200"),
        (OK, 401, 401, FAILED, "the old server fails it too"),
        (OK, UNASKED, 401, FAILED, "got 401, and expects 200"),
        (OK, 200, UNASKED, NOT_RUN, "answered 503"),
        (OK, 503, 503, NOT_RUN, "from the old server already"),
        (PAT, 200, {"status": 403, "is_expected_user": True}, PASSED, ""),
        (PAT, 200, OK | {"is_expected_user": False}, FAILED, 'does not know the client as "pat"'),
        (PAT, 200, 200, NOT_RUN, "SelfSubjectReview"),
    ],
)
def test_a_check_is_judged_by_expect_or_else_by_the_old_status(expect, then, now, finding, words):
    (verdict,) = verdicts(answered({"a": then}, expect), answered({"a": now}, expect))
    assert verdict.finding is finding
    assert words in verdict.why


@pytest.mark.parametrize("expect", [None, {"status": 403}])
@pytest.mark.parametrize("before", [None, answered({"a": 403}, ready=False)])
def test_no_check_stops_the_repair_of_a_server_that_was_not_ready(expect, before):
    assert [each.finding for each in verdicts(before, answered({"a": 200}, expect))] == [NOT_RUN]


def test_each_failed_check_has_an_entry_that_accepts_only_that_check_in_that_change():
    before = CheckResults(declared=answered({"k8s-a": 200, "b": 200}))
    after = CheckResults(declared=answered({"k8s-a": 401, "b": 403}))

    both = find_regression(before, after, "c0ffee")
    assert both.entry == "check-k8s-a:c0ffee"
    for entry in ("check-k8s-a:c0ffee", "check-b:c0ffee"):
        assert entry in redact(both.message, [b"check-k8s-a check-b"])
    assert find_regression(before, after, "c0ffee", [both.entry]).entry == "check-b:c0ffee"
    assert find_regression(before, after, "c0ffee", [both.entry, "check-b:c0ffee"]) is None
    assert find_regression(before, after, "decade", [both.entry, "check-b:c0ffee"]) is not None


def test_a_long_report_leaves_out_no_declared_check():
    declared = answered({f"c{number}": UNASKED for number in range(31)} | {"good": 200})
    results = CheckResults(declared=declared, skipped={f"other {n}": "why" for n in range(40)})

    found = report(results, results)

    assert (found.ran, found.declared) == (1, list(declared.answers))
    assert [each.check for each in found.not_run[:31]] == [f'the declared check "c{n}"' for n in range(31)]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastgood.node.checks import Reason, Survey, harm
from lastgood.node.checks.verdict import Answer


def survey(*answers, **fields):
    noted = {reason: Answer(reason=reason, status=status, said=f"{status} no") for reason, status in answers}
    return Survey(answers=noted, **fields)


@pytest.mark.parametrize(
    ("asked", "then", "now", "found"),
    [
        (Reason.PROBES, 200, 401, Reason.PROBES),
        (Reason.PROBES, 200, 0, Reason.PROBES),
        (Reason.PROBES, 401, 500, None),
        (Reason.AUTHORIZATION, 200, 403, Reason.AUTHORIZATION),
        (Reason.AUTHORIZATION, 200, 401, Reason.AUTHENTICATION),
        (Reason.AUTHORIZATION, 403, 200, None),
        (Reason.SECRETS, 200, 429, Reason.BURST),
        (Reason.AUTHORIZATION, 200, 0, Reason.BURST),
        (Reason.OPENED, 403, 200, Reason.OPENED),
        (Reason.OPENED, 401, 403, None),
        (Reason.OPENED, 0, 200, None),
        (Reason.OPENED, 200, 403, None),
    ],
)
def test_only_an_answer_that_turned_for_the_worse_is_harm(asked, then, now, found):
    result = harm(survey((asked, then)), survey((asked, now)))
    assert (result and result.reason) == found


def test_a_type_may_go_only_if_it_had_no_objects():
    before = survey(served=["jobs.batch", "pods"], populated=["pods"])
    assert harm(before, survey(served=["pods"])) is None
    assert "discovery lacks pods" in harm(before, survey(served=["jobs.batch"])).message


def test_the_cause_is_reported_before_its_effects():
    before = survey((Reason.AUTHORIZATION, 200), cluster="a")
    assert harm(before, survey((Reason.AUTHORIZATION, 403), cluster="b")).reason is Reason.OTHER_CLUSTER


@pytest.mark.parametrize(
    ("reason", "said", "indirect"),
    [
        (Reason.ADMISSION, '500 failed calling webhook "policy.example.com"', True),
        (Reason.AGGREGATION, "503 service unavailable", True),
        (Reason.ADMISSION, "403 violates PodSecurity", False),
    ],
)
def test_harm_that_comes_through_another_pod_is_told_apart(reason, said, indirect):
    after = Survey(answers={reason: Answer(reason=reason, status=int(said[:3]), said=said)})
    assert harm(survey((reason, 200)), after).indirect is indirect


def test_an_entry_accepts_one_harm_of_one_change():
    before = survey((Reason.ADMISSION, 201), (Reason.BURST, 200))
    after = survey((Reason.ADMISSION, 403), (Reason.BURST, 429))
    first = harm(before, after, "5e1f")
    assert first.entry == "pods-refused:5e1f"
    assert "403 no" in first.message
    assert first.entry in first.message
    assert harm(before, after, "5e1f", [first.entry]).reason is Reason.BURST
    assert harm(before, after, "0the", [first.entry]).reason is Reason.ADMISSION


@pytest.mark.parametrize("reason", [Reason.PROBES, Reason.SECRETS, Reason.UNREADABLE])
def test_what_nobody_can_want_cannot_be_accepted(reason):
    found = harm(survey((reason, 200)), survey((reason, 500)), "5e1f", ["", ":5e1f"])
    assert found.entry == ""
    assert "acceptRisks" not in found.message


@given(st.lists(st.tuples(st.sampled_from(Reason), st.sampled_from([0, 200, 201, 401, 403, 429, 500]))))
def test_no_change_is_no_harm_and_neither_is_anything_after_silence(answers):
    one = survey(*answers, cluster="a", served=["pods"], populated=["pods"])
    assert harm(Survey.model_validate_json(one.model_dump_json()), one) is None
    assert harm(survey(*((reason, 0) for reason in Reason)), one) is None

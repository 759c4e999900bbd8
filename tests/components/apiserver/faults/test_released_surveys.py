"""A monitor may take over a trial, and its survey of the old server, from another release."""

import json

import pytest

from lastgood.checks.credentials import Credential, Identity
from lastgood.checks.report import report
from lastgood.checks.results import CheckResults, RegressionKind, find_regression
from lastgood.components.apiserver.checks.run import run_checks
from tests.compat.releases import RELEASES

SURVEY = """
import json, sys
from lastgood.node.address import Address
from lastgood.node.checks import Survey, harm, survey
from lastgood.node.kit import Kit

given = json.load(sys.stdin)
after = survey(Address(*given["address"]), Kit.model_validate(given["kit"]))
found = harm(Survey.model_validate(given["before"]), after)
print(json.dumps({"survey": after.wire(), "harm": found and found.reason}))
"""


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_a_release_and_today_compare_each_others_surveys(shared, release, tmp_path):
    source = release.unpack(tmp_path)

    def as_released(kit):
        given = {"address": shared.address, "kit": kit.wire(), "before": shared.before.wire()}
        return json.loads(source.python("-c", SURVEY, stdin=json.dumps(given)))

    locked_out = shared.credentials.changed(
        clients=shared.credentials.clients | {Identity.SCHEDULER: Credential(token="a")}
    )
    healthy = as_released(shared.credentials)
    assert healthy["harm"] is None
    assert as_released(locked_out)["harm"] == RegressionKind.AUTHENTICATION

    before = CheckResults.model_validate(healthy["survey"])
    after = run_checks(shared.address, shared.credentials, before)
    assert {
        question for question, then in before.answers.items() if then.is_comparable
    } <= after.answers.keys()
    assert find_regression(before, after) is None
    assert report(before, after).ran > len(before.served)
    assert (
        find_regression(before, run_checks(shared.address, locked_out, before)).reason
        is RegressionKind.AUTHENTICATION
    )

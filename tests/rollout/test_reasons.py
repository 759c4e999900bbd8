"""Whatever reason an admin meets can be looked up."""

import re

from lastgood.api.config import FailureReason
from lastgood.rollout.steps import Reason
from tests.support.cluster import ROOT

ONLY_OF_EVENTS = {
    Reason.REVISION_CUT,
    Reason.TRIAL_REQUESTED,
    Reason.STAND_IN,
    Reason.DRIFT,
    Reason.NODE_UPDATED,
    Reason.TRIAL_ENDED,
}
ALL_IS_WELL = {Reason.STAND_IN_ANSWERS, Reason.ROLLED_OUT, Reason.SERVERS_READY}


def named_in(page):
    return set(re.findall(r"`(\w+)`", (ROOT / "docs" / page).read_text()))


def test_troubleshooting_has_every_reason_that_may_need_an_admin():
    assert {*Reason, *FailureReason} - ONLY_OF_EVENTS - ALL_IS_WELL <= named_in("troubleshooting.md")


def test_the_page_on_the_status_has_the_others():
    assert named_in("status.md") >= ONLY_OF_EVENTS | ALL_IS_WELL

"""The plan that `lastgood upgrade` shows, and the version that it asks for."""

import pytest

from lastgood.api.node import Outcome
from lastgood.api.release import Release
from lastgood.cli.outcome import CommandFailed
from lastgood.cli.plans.upgrade import UpgradeRequest, plan
from lastgood.cli.upgrade_summary import UpgradeSummary
from tests.upgrade.control_plane import NEW, OLD, SERVER, ControlPlane


def planned(plane, version="", **options):
    request = UpgradeRequest(Release.parse(version), **options)
    return plan(request, plane.desired.spec, plane.upgrade.instances, plane.kubelets)


@pytest.mark.parametrize(
    ("version", "finalize", "asks", "words"),
    [
        (NEW, False, False, "undoes it until you finalize it"),
        (NEW, True, True, "This cannot be undone"),
        ("v1.33.7", False, False, "undoes it until kubeadm"),
        ("v1.33.7", True, False, "undoes it until kubeadm"),
    ],
)
def test_the_plan_says_what_can_be_undone(version, finalize, asks, words):
    found = planned(ControlPlane(), version, finalize=finalize)
    assert (str(found.release), found.finalizes, words in found.lines[-1]) == (version, asks, True)


def test_rollback_and_finalize_find_their_version():
    plane = ControlPlane()
    with pytest.raises(CommandFailed, match="nothing to roll back"):
        planned(plane, rollback=True)
    plane.reach(NEW)
    assert (str(planned(plane, rollback=True).release), str(planned(plane, finalize=True).release)) == (
        OLD,
        NEW,
    )
    plane.reach(NEW, finalize=NEW)
    assert planned(plane, finalize=True).lines == []
    with pytest.raises(CommandFailed, match=f"no way back to {OLD}"):
        planned(plane, rollback=True)


def test_a_rollback_after_a_failure_asks_for_what_runs():
    plane = ControlPlane()
    plane.outcomes[SERVER, "cp2"] = [Outcome.FAILED]
    plane.reach(NEW)
    assert str(planned(plane, rollback=True).release) == OLD


@pytest.mark.parametrize(("nodes", "says_outage"), [(1, True), (3, False)])
def test_the_page_lists_what_remains(nodes, says_outage):
    plane = ControlPlane(nodes)
    plane.reach(NEW, finalize=NEW)
    page = UpgradeSummary(plane.desired, plane.upgrade.fleets).page().plain
    assert f"    kubeadm upgrade apply {NEW} --skip-phases control-plane --patches /patches\n" in page
    assert ("an outage" in page, "upgrade node --skip-phases" in page) == (says_outage, not says_outage)

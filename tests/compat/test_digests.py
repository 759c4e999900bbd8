"""A changed digest would restart every server, void users' acceptRisks, or make a known key look new."""

import pytest

from lastgood.manifest.risk import change_between
from tests.compat.digests import key_lines, snapshot_digest
from tests.compat.releases import RELEASES


def cases(kind):
    return [case for release in RELEASES for case in release.read("digests")[kind]]


def test_a_release_is_pinned():
    assert RELEASES, "with none, every test here would be skipped"


@pytest.mark.parametrize("case", cases("snapshots"))
def test_a_revision_keeps_its_digest(case):
    assert snapshot_digest(case["snapshot"], case["contents"]) == case["digest"]


@pytest.mark.parametrize("case", cases("changes"))
def test_an_accepted_risk_stays_bound_to_its_change(case):
    assert change_between(case["old"], case["new"]) == case["change"]


@pytest.mark.parametrize("case", cases("keys"))
def test_a_key_keeps_its_fingerprint(case):
    assert key_lines(**case["server"]) == case["keys"]

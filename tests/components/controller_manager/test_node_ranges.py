"""Whether the pod ranges fit the nodes. Numbers are cases of docs/checks.md."""

import pytest

from lastgood.components.controller_manager.node_ranges import misfits
from lastgood.manifest.risk import RiskKind
from tests.components.elected.samples import ids, manager, only

CIDR, MASK = "cluster-cidr", "node-cidr-mask-size"
DUAL, ELSEWHERE = {CIDR: "10.244.0.0/16,fd00::/56"}, {CIDR: "10.200.0.0/16"}
TWO = {"a": ["10.244.0.0/24"], "b": ["10.244.1.0/24"]}
DUAL_NODE = {"a": ["10.244.0.0/24", "fd00::/64"]}
STRAYS = TWO | {"stray": ["10.9.0.0/24"], "x": ["10.245.0.0/24"]}
OUTSIDE, EXHAUSTED = "pod-cidr-outside", "node-ranges-exhausted"


@pytest.mark.parametrize(
    ("old", "new", "nodes", "risk", "phrase"),
    [
        (
            {},
            ELSEWHERE,
            TWO,
            OUTSIDE,
            "--cluster-cidr=10.200.0.0/16 does not hold the podCIDR of a (10.",
        ),  # 8
        ({}, {CIDR: ["10.0.0.0/8", "10.200.0.0/16"]}, TWO, OUTSIDE, "podCIDR of a"),
        ({}, ELSEWHERE | {"controllers": ["nodeipam", "-nodeipam"]}, TWO, OUTSIDE, "podCIDR of a"),
        (DUAL, {}, DUAL_NODE, OUTSIDE, "podCIDR of a (fd00::/64), so"),
        (DUAL, {CIDR: "fd00::/56,10.244.0.0/16"}, DUAL_NODE, OUTSIDE, "a (10.244.0.0/24), a (fd00::/64)"),
        ({}, {MASK: 16}, TWO, EXHAUSTED, "so the next one would get none"),  # 10
        ({}, {MASK: 8}, TWO, EXHAUSTED, "would hold 0 node ranges of /8"),
        ({}, {MASK: "020"}, TWO, EXHAUSTED, "of /16"),
        ({}, {f"{MASK}-ipv4": 16}, TWO, EXHAUSTED, f"raise {MASK}-ipv4."),
        ({}, {CIDR: "10.244.0.0/23"}, TWO, EXHAUSTED, "would hold 2 node ranges of /24"),
        ({}, {CIDR: "10.244.0.0/23", MASK: 26}, TWO, EXHAUSTED, "would hold 8 node ranges of /26"),
        ({}, {MASK: 17}, TWO | {"new": []}, EXHAUSTED, "3 nodes"),
        (DUAL, {CIDR: "10.244.0.0/16,fd00::/64"}, DUAL_NODE, EXHAUSTED, f"raise {MASK}-ipv6."),
        ({}, {CIDR: "10.244.0.0/16,fd00::/112"}, TWO, EXHAUSTED, "would hold 0 node ranges of /64"),
    ],
)
def test_ranges_that_do_not_fit_are_refused(old, new, nodes, risk, phrase):
    assert phrase in only(misfits(manager(old), manager(new), nodes), risk)


@pytest.mark.parametrize(
    ("old", "new", "nodes"),
    [
        *(({}, {CIDR: fits}, TWO) for fits in ("10.244.0.0/14", "10.244.0.0/22", "10.244.7.7/16")),
        *(({}, {MASK: fits}, TWO) for fits in (0, 17, 26)),
        ({}, DUAL, TWO),
        (DUAL, DUAL | {f"{MASK}-ipv4": 25, f"{MASK}-ipv6": 60}, DUAL_NODE),
        ({CIDR: "10.244.0.0/23"}, {CIDR: "10.244.0.0/23", "v": 2}, TWO),  # it is full already
        ({}, {CIDR: "10.0.0.0/8"}, STRAYS),
        # It gives out no ranges.
        *(({}, ELSEWHERE | {"allocate-node-cidrs": off}, STRAYS) for off in (None, False, "F")),
        *(({}, {"controllers": off}, STRAYS) for off in ("*,-nodeipam", "-node-ipam-controller,*", "job")),
        ({}, {"cidr-allocator-type": "CloudAllocator"}, STRAYS),
        # The leader's own error is the better one.
        ({}, {CIDR: "10.244.0.0/33"}, TWO),
        (DUAL, DUAL | {MASK: 24}, DUAL_NODE),
    ],
)
def test_ranges_that_fit_are_not_refused(old, new, nodes):
    assert ids(misfits(manager(old), manager(new), nodes)) == []


@pytest.mark.parametrize(
    ("new", "kind"),
    [
        ({"v": 1}, RiskKind.NODE),
        ({CIDR: "10.244.0.0/15"}, RiskKind.NODE),
        (ELSEWHERE, RiskKind.CONFIGURATION),
    ],
)
def test_a_stray_node_refuses_every_change_and_the_spec_is_blamed_only_for_new_strays(new, kind):  # 9
    (risk,) = misfits(manager(), manager(new), STRAYS)
    assert (risk.id, risk.kind) == (OUTSIDE, kind)
    assert "stray (10.9.0.0/24)" in risk.reason
    assert ("so each new leader would exit, with the last known good" in risk.reason) == (
        kind is RiskKind.NODE
    )

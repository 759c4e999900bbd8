"""Which checks are repeated when one file changes several components."""

import pytest

from lastgood.api.components import API_SERVER, CONTROLLER_MANAGER, SCHEDULER
from lastgood.api.inquiry import CheckResult, Finding
from lastgood.api.node import SharedSettings
from lastgood.cli.plans.check_order import NodeCheck, passed_settings, repeat_after

GATE_ON = SharedSettings(feature_gates={"A": True})


def checked(component, finding, node="cp1", *, waits_for=None, shared=GATE_ON, after=()):
    result = CheckResult(finding=finding, message="", waits_for=waits_for, shared=shared)
    return NodeCheck(component, node, result, after=after)


@pytest.mark.parametrize(
    ("on_cp2", "counts"),
    [
        (checked(API_SERVER, Finding.PASSED, "cp2"), True),
        (checked(API_SERVER, Finding.UNCHANGED, "cp2"), True),
        (checked(API_SERVER, Finding.FAILED, "cp2"), False),
        (checked(API_SERVER, Finding.PASSED, "cp2", shared=None), False),
        (NodeCheck(API_SERVER, "cp2", None, "no agent runs there"), False),
    ],
    ids=["passed", "unchanged", "failed", "an older agent", "no answer"],
)
def test_a_component_counts_as_rolled_out_only_if_every_node_has_passed(on_cp2, counts):
    passed = passed_settings([checked(API_SERVER, Finding.PASSED), on_cp2])

    assert passed == ({API_SERVER.name: {"cp1": GATE_ON, "cp2": GATE_ON}} if counts else {})


def test_a_check_is_repeated_once_for_each_awaited_component_that_passes():
    both = (SCHEDULER.name, CONTROLLER_MANAGER.name)

    def next_after(after, passed):
        check = checked(API_SERVER, Finding.REFUSED, waits_for=list(both), after=after)
        return repeat_after(check, {name: {"cp1": GATE_ON} for name in passed})

    assert next_after((), passed=()) == ()
    assert next_after((), passed=both[:1]) == both[:1]
    assert next_after(both[:1], passed=both) == both
    assert next_after(both, passed=both) == ()

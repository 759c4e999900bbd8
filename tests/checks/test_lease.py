"""Reading a Lease, and the two writes with which lastgood moves it."""

from copy import deepcopy
from datetime import UTC, datetime

import pytest

from lastgood.checks.lease import Election, Lease
from lastgood.common.leases import PLACEHOLDER, TAKEN_ANNOTATION

NOW = datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC)


def lease(holder="cp1_id", **spec):
    metadata = {"name": "kube-scheduler", "resourceVersion": "7", "annotations": {"other": "kept"}}
    usual = {"holderIdentity": holder, "leaseDurationSeconds": 15, "leaseTransitions": 4, "renewTime": "then"}
    return Lease({"metadata": metadata, "spec": usual | spec})


def acquired(old, holder):
    """A model of client-go's `tryAcquireOrRenew`: a new holder counts a transition. Metadata stays."""
    spec = old.document["spec"]
    taken = {"holderIdentity": holder, "leaseTransitions": spec["leaseTransitions"] + 1}
    return Lease(old.document | {"spec": spec | taken})


def held_back(old, *, dead=False):
    return old.with_placeholder(20, NOW, holder_is_dead=dead)


@pytest.mark.parametrize(
    ("found", "host", "has_leader", "is_held_on_host"),
    [
        (lease("cp1_id"), "cp1", True, True),
        (lease("cp10_id"), "cp1", True, False),
        (lease("cp1_b_id"), "cp1", True, False),
        (lease("cp1_b_id"), "cp1_b", True, True),
        (lease("someone"), "", True, False),
        (lease(PLACEHOLDER), PLACEHOLDER, False, False),
        (lease(""), "cp1", False, False),
        (lease(None), "None", False, False),
        (Lease(), "cp1", False, False),
    ],
)
def test_the_holder_is_known_by_its_whole_host_name(found, host, has_leader, is_held_on_host):
    assert (found.has_leader, found.is_held_on(host)) == (has_leader, is_held_on_host)


def test_a_renewal_and_a_new_holder_both_count_as_a_change():
    assert len({each.renewal for each in (lease(), lease(), lease("cp2_id"), lease(renewTime="now"))}) == 3


def test_a_lease_with_a_strategy_is_coordinated():
    found = (lease(strategy="OldestEmulationVersion"), lease(), Lease())
    assert [each.is_coordinated for each in found] == [True, False, False]


def test_the_placeholder_has_its_own_duration_and_a_time_with_the_microseconds_that_the_api_demands():
    held = held_back(lease())
    assert (held.renewal, held.duration_seconds) == ((PLACEHOLDER, "2026-01-02T03:04:05.000000Z"), 20)
    assert held.released().holder == ""


@pytest.mark.parametrize("write", [held_back, Lease.released])
def test_a_write_is_a_compare_and_swap_that_keeps_the_rest(write):
    old = lease()
    untouched = deepcopy(old)
    metadata, spec = (write(old).document[part] for part in ("metadata", "spec"))
    assert (metadata["resourceVersion"], metadata["annotations"]["other"]) == ("7", "kept")
    assert spec["leaseTransitions"] == 4
    assert old == untouched


def test_the_note_on_whom_it_was_taken_from_lasts_until_a_second_leader_has_come():
    held = held_back(held_back(lease()))  # prolonged
    first = acquired(held.released(), "cp2_id")
    stages = (lease(), held, first, acquired(first, "cp3_id"))
    assert [each.was_taken_from("cp1") for each in stages] == [False, True, True, False]
    assert not first.was_taken_from("cp2")


def test_a_holder_that_had_died_is_not_excused_by_an_earlier_note():
    again = acquired(held_back(lease()).released(), "cp1_restarted")
    assert again.was_taken_from("cp1")
    assert not held_back(again, dead=True).was_taken_from("cp1")


@pytest.mark.parametrize("note", ["", "cp1_id", "cp1_id four", "cp1_id 5"])
def test_a_note_that_is_damaged_or_ahead_of_the_lease_excuses_nobody(note):
    found = lease()
    found.document["metadata"]["annotations"][TAKEN_ANNOTATION] = note
    assert not found.was_taken_from("cp1")


def test_a_standbys_longest_pause_has_client_gos_jitter():
    assert Election(name="any", retry_seconds=5).longest_pause == pytest.approx(5 + 1.2 * 5)

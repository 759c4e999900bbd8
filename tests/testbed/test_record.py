"""The figures of the benchmark, and the verdict of the tests on kind, follow from the samples."""

import pytest

from testbed.probe import Sample
from testbed.record import FRESH, Record, outages


def samples(pattern):
    """One request a second; x failed."""
    return [Sample(second, 0.5, "refused" if mark == "x" else "") for second, mark in enumerate(pattern)]


@pytest.mark.parametrize(
    ("pattern", "spans"),
    [("", []), ("...", []), (".xx.", [(1, 3)]), ("x.x.", [(0, 1), (2, 3)]), (".xx", [(1, 2.5)])],
)
def test_an_outage_lasts_from_a_failure_to_the_next_success(pattern, spans):
    assert outages(samples(pattern)) == spans


def test_every_kind_of_trouble_is_a_problem_and_so_is_a_silent_client():
    record = Record({FRESH: samples(".x."), "pod": []}, [1], [1, 2], [])
    assert record.problems() == [
        "pod made no request",
        "new connections: 1 failed, first at 1.00: refused",
        "1 writes were lost",
        "2 events were missed or repeated",
    ]


def test_trouble_outside_a_window_does_not_count_in_it():
    record = Record({FRESH: samples("x..x")}, [0], [3], [])
    assert (record.failed, record.outage) == (2, 1.5)
    assert record.between(1, 3).problems() == []


def test_the_outage_of_pods_is_the_worst_pods_and_may_outlast_the_change():
    record = Record(
        {FRESH: samples("xxxxx."), "pod, a": samples(".x...."), "pod, b": samples(".xxx.x")}, [], [], []
    )
    assert record.pod_outage(0, 2) == 3

"""The targets, the tables and the picture follow from the stored runs, and a missing run meets no target."""

from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest

from bench import page, picture, report
from bench.results import Measurement, Results, Run, Wait, step_seconds
from bench.scenarios import SCENARIOS, Fault, Method, plan
from bench.targets import targets
from lastgood.api.node import Availability, RevisionRef, Step, TrialReport
from testbed.probe import Sample
from testbed.record import FRESH, Record

CREATED = datetime(2026, 1, 1, tzinfo=UTC)
PEAKS = {"operator": 70, "agent": 80, "monitor": 40}


def run(seconds=9, down=0, trials=(), **fields):
    """One request a second, of which the first `down` fail. The soak is 1 s."""
    samples = [Sample(second, 0.1, "refused" if second < down else "") for second in range(seconds + 1)]
    times = {"start": 0, "finished": seconds, "calm": seconds + 1, "soak_seconds": 1}
    record = Record({FRESH: samples}, [], [], [])
    return Run(**times, restarts=0, trials=trials, record=record, steps={"Swap": 2}, **fields)


def trial(availability):
    revision = RevisionRef(number=1, digest="d")
    times = {"start_time": CREATED, "step_time": CREATED}
    return TrialReport(id="t", revision=revision, step=Step.DONE, availability=availability, **times)


def results(changed=None):
    """A whole run that meets every target, but for the fields in `changed`, which are given by scenario."""

    def measurement(name):
        runs = [run(44, down=40) if SCENARIOS[name].method is Method.HAND else run()]
        fields = {"cluster_created": CREATED, "machine": "kind", "runs": runs, "peak_mebibytes": PEAKS}
        fields["check_seconds"] = {"unrelated": 0.5, "admission": 2, "round": 1}
        return Measurement(scenario=name, **fields | (changed or {}).get(name, {}))

    return Results(measurements=list(map(measurement, plan([], None))))


def missed(changed):
    return [target for target in targets(results(changed)) if not target.met]


@pytest.mark.parametrize(
    ("scenario", "at_the_limit", "beyond", "what", "figure"),
    [
        ("exits", [run()], [run(down=1)], "with no fault", 1),
        ("firewall", [run()], [run(down=2), run(down=1)], "firewall", 3),
        ("stand-in-stopped", [run(down=3)], [run(), run(), run(down=4)], "stand-in hangs", 4),
        ("stand-in-killed", [run(down=3)], [run(down=5)], "stand-in dies", 5),
        ("monitor-stopped", [run()], [run(down=1)], "monitor hangs", 1),
        ("monitor-stopped", [run()], [run(rescued=True)], "did not end", 1),
        ("busy", [run(100)], [run(down=1)], "oversubscribed", 1),
        ("good", [run(21), run(21), run(90)], [run(9), run(25), run(25)], "Apply to Ready", 24 / 40),
        ("large", [run(17)], [run(21)], "to an empty one", 20 / 8),
        ("large", [run()], [run(down=1)], "Failed requests in a large", 1),
        ("no-stand-in-good", [run(30, down=16)], [run(30, down=20)], "no stand-in", 20 / 40),
        ("no-stand-in-exits", [run(40, down=28)], [run(40, down=30)], "that exits", 30 / 40),
        ("refused", [run(10)], [run(2), run(11)], "PreflightFailed", 11),
    ],
)
def test_a_target_is_met_at_its_limit_and_missed_beyond(scenario, at_the_limit, beyond, what, figure):
    assert missed({scenario: {"runs": at_the_limit}}) == []
    (target,) = missed({scenario: {"runs": beyond}})
    assert what in target.what
    assert target.measured == pytest.approx(figure)


def test_memory_is_the_peak_of_any_scenario():
    (target,) = missed({"large": {"peak_mebibytes": {"agent": 91}}})
    assert (target.measured, target.baseline) == (91, "`good`: 80.0 MiB")


@pytest.mark.parametrize(
    ("scenario", "count"), [("firewall", 1), ("never-ready", 4), ("hand-good", 2), ("good", 6)]
)
def test_a_failed_scenario_misses_the_targets_that_need_it_and_the_page_says_why(scenario, count):
    changed = {scenario: {"runs": [], "error": "TimeoutError: waited"}}
    assert [target.measured for target in missed(changed)] == [None] * count
    text = report.tables(results(changed))
    assert text.count("| not measured |") == text.count("| **no** |") == count
    assert f"`{scenario}` **failed**: TimeoutError: waited" in text
    assert "not measured" not in report.tables(results(changed), whole=False)


def test_a_ratio_to_no_outage_is_not_measured():
    (target,) = missed({"hand-exits": {"runs": [run()]}})
    assert target.measured is None


def test_a_target_stands_beside_its_baselines():
    row = "| Outage when the stand-in dies | 2.00 s | `good`: 0.00 s; `hand-good`: 40.00 s | 3.00 s | yes |"
    assert row in report.tables(results({"stand-in-killed": {"runs": [run(down=2)]}}))


def test_the_page_names_scenarios_from_a_later_cluster():
    assert "later" not in report.tables(results())
    amended = results({"good": {"cluster_created": CREATED + timedelta(hours=1)}})
    assert "except that `good` ran on a later one" in report.tables(amended)


@pytest.mark.parametrize(
    ("reports", "said"),
    [
        ([], ""),
        ([None], "not reported"),
        ([Availability()], "0.0 s"),
        (
            [Availability(unavailable_seconds=1), Availability(unavailable_seconds=2, unmeasured_seconds=4)],
            "3.0 s, 4.0 s unmeasured",
        ),
    ],
)
def test_its_own_status_adds_up_the_trials_and_takes_no_report_for_zero(reports, said):
    assert report.own_status([run(trials=list(map(trial, reports)))]) == said


def test_steps_divide_a_change_and_add_up_over_a_retry():
    steps = [(5, "Done"), (11, "Swap"), (13, "Done"), (17, "Swap"), (20, "Done"), (30, "Swap")]
    assert step_seconds(steps, 10, 22) == {Wait.BEFORE: 1, "Swap": 5, Wait.BETWEEN: 4, Wait.AFTER: 2}
    assert step_seconds(steps, 10, 12) == {Wait.BEFORE: 1, "Swap": 1}
    assert step_seconds(steps, 6, 10) == {}


def test_stored_scenarios_come_back_in_running_order(tmp_path):
    stored = results({"good": {"runs": [run(trials=[trial(Availability(unavailable_seconds=1))])]}})
    for found in reversed(stored.measurements):
        found.save(tmp_path)
    assert Results.load(tmp_path) == stored


def test_a_plan_keeps_the_running_order_whatever_the_order_of_names():
    assert list(plan(["large", "good", "hand-good"], None).items()) == [
        ("hand-good", 1),
        ("good", 3),
        ("large", 1),
    ]
    assert plan(["good"], 5) == {"good": 5}
    assert plan(["busy-best-effort"], None) == {"busy-best-effort": 1}
    assert "busy-best-effort" not in plan([], 2)


def test_hand_edits_run_before_lastgood_is_installed_and_the_large_cluster_last():
    by_hand = [scenario.method is Method.HAND for scenario in SCENARIOS.values()]
    assert by_hand == sorted(by_hand, reverse=True)
    assert list(SCENARIOS.values())[-1].fault is Fault.LARGE


def test_the_picture_leaves_out_a_failed_scenario():
    def labels(changed):
        return [element.text for element in ElementTree.fromstring(picture.draw(results(changed)))]

    assert labels({}).count("down for 40 s") == 3
    assert labels({"hand-exits": {"runs": []}}).count("down for 40 s") == 2


@pytest.mark.parametrize(
    "block", ["make bench", "make bench-coverage", "make bench-leaders", "make bench-upgrade"]
)
def test_a_block_of_the_page_is_replaced_alone(block):
    text = page.placed(block, "new figures", page.PAGE.read_text())
    assert f"<!-- {block}: begin -->\nnew figures\n<!-- {block}: end -->" in text
    assert text.count("<!--") == page.PAGE.read_text().count("<!--")


def test_the_method_describes_every_scenario():
    method = page.PAGE.read_text().partition("## Method")[2]
    assert [name for name in SCENARIOS if f"`{name}`" not in method] == []


def test_checks_that_add_over_two_seconds_miss_their_target():
    (target,) = missed({"large": {"check_seconds": {"unrelated": 2, "admission": 2.5, "round": 1}}})
    assert (target.measured, "admission" in target.what) == (2.5, True)

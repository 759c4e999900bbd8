"""What the config's status and its events say of availability, checks and restart risks."""

import pytest

from lastgood.api.config import FailureReason
from lastgood.api.node import Availability, CheckNotRun, CheckReport, Outcome, Step
from lastgood.rollout.steps import Reason
from tests.rollout.test_reasons import named_in
from tests.rollout.world import World

GONE = "/etc/audit.yaml is gone"
SLOW = CheckNotRun(check="create a pod", message="the old server did not answer")


@pytest.fixture
def world():
    world = World(size=2)
    world.apply(args={"v": "2"})
    return world


def measure(world, **fields):
    name = world.claim()
    world.report(name, trial=world.nodes[name].status.trial.changed(**fields))
    world.operate()


def events(world, *reasons):
    return [(event.message, event.warning) for event in world.events if event.reason in reasons]


@pytest.mark.parametrize(
    ("availability", "words", "warning"),
    [
        (None, "Availability was not measured", False),
        (Availability(), "There was no outage", False),
        (Availability(unavailable_seconds=35.04), "Clients got no answer for 35.0 s", True),
        (Availability(unavailable_seconds=0.02), "Clients got no answer for 0.1 s", True),
        (
            Availability(unmeasured_seconds=40),
            "Availability was not measured for 40.0 s; otherwise clients got answers",
            False,
        ),
        (
            Availability(unavailable_seconds=2, unmeasured_seconds=40),
            "Clients got no answer for 2.0 s, and 40.0 s were not measured",
            True,
        ),
    ],
)
def test_a_promotion_claims_no_more_than_was_measured(world, availability, words, warning):
    measure(world, availability=availability, checks=CheckReport(ran=40))
    world.finish()

    assert events(world, "NodeUpdated") == [(f"cp1 now runs revision 2. {words}. 40 checks ran.", warning)]


@pytest.mark.parametrize(
    ("checks", "words"),
    [
        (None, "The node did not report which checks ran."),
        (CheckReport(), "No checks were needed, because the revision has run before."),
        (
            CheckReport(ran=1, not_run=[SLOW]),
            "1 check ran, and 1 could not: create a pod: the old server did not answer.",
        ),
        (
            CheckReport(ran=2, not_run=[CheckNotRun(check="a", message="b")] * 20),
            "2 checks ran, and at least 20 could not, among them: a: b; a: b; a: b; a: b; a: b; a: b.",
        ),
    ],
)
def test_a_promotion_names_the_checks_that_could_not_run(world, checks, words):
    measure(world, checks=checks)
    world.finish()

    ((message, _),) = events(world, "NodeUpdated")
    assert message.endswith(f"was not measured. {words}")


@pytest.mark.parametrize("outcome", Outcome)
def test_every_trial_ends_in_one_event_with_its_final_figures(world, outcome):
    measure(world, availability=Availability(unavailable_seconds=1), step=Step.CLEAN_UP, outcome=outcome)
    if outcome is Outcome.PROMOTED:
        world.report("cp1", current=world.nodes["cp1"].status.trial.revision)
    measure(world, availability=Availability(unavailable_seconds=7))
    world.finish(outcome)
    world.wait(1)

    ((message, warning),) = events(world, "NodeUpdated", Reason.TRIAL_ENDED)
    assert "no answer for 7.0 s" in message
    assert warning


def test_the_last_trial_stays_in_the_status_while_the_next_one_runs(world):
    measure(world, availability=Availability(unavailable_seconds=7))
    world.finish()
    world.finish(Outcome.FAILED)

    assert world.claim() == "cp1"
    last = world.config.status.node_statuses[0].last_trial
    assert (last.revision, last.outcome, last.unavailable_seconds) == (2, "Promoted", 7)


def test_a_trial_that_ended_under_an_older_operator_is_no_news(world):
    world.promote_all()
    status = world.config.status
    older = [node.changed(last_trial=None) for node in status.node_statuses]
    world.config = world.config.changed(status=status.changed(node_statuses=older))
    world.events.clear()

    world.operate()

    assert (world.config.status, world.events) == (status, [])


def test_a_revision_that_changes_without_a_trial_has_its_event(world):
    first = world.nodes["cp1"].status.current
    world.promote_all()
    world.apply(args={"v": "2"}, rollout={"paused": True})

    world.report("cp1", current=first)
    world.operate()

    assert events(world, "NodeUpdated")[-1] == ("cp1 now runs revision 1", False)


def test_a_restart_risk_degrades_at_once_and_lets_the_rollout_fix_it(world):
    world.claim()
    for name in ("cp1", "cp2"):
        world.report(name, restart_risks=[GONE])
    world.operate()

    degraded = world.condition("Degraded")
    assert (degraded.status, degraded.reason) == ("True", Reason.RESTART_AT_RISK)
    assert all(f"on {name} would not survive a restart: {GONE}" in degraded.message for name in world.nodes)
    world.promote_all()
    assert (world.numbers, world.holds("Ready"), world.holds("Degraded")) == ([2, 2], True, True)
    assert [warning for _, warning in events(world, Reason.RESTART_AT_RISK)] == [True, True]

    for name in ("cp1", "cp2"):
        world.report(name, restart_risks=[])
    world.operate()
    assert not world.holds("Degraded")


def test_a_restart_risk_hides_no_graver_reason_and_is_not_hidden_by_one(world):
    world.report("cp2", restart_risks=[GONE])
    world.finish(Outcome.FAILED, "it is down", FailureReason.FALLBACK_FAILED)

    degraded = world.condition("Degraded")
    assert degraded.reason == "FallbackFailed"
    assert degraded.message.index("it is down") < degraded.message.index(GONE)


def test_the_page_on_the_status_has_these_reasons():
    assert named_in("status.md") >= {Reason.RESTART_AT_RISK, Reason.TRIAL_ENDED}

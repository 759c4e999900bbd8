"""Trials of a component with a leader. The model fails any of these tests if two instances lead at once."""

from unittest.mock import patch

import pytest

from lastgood.api.config import FailureReason
from lastgood.api.node import Outcome, Step
from lastgood.common.leases import PLACEHOLDER
from lastgood.manifest.risk import entry_of
from tests.node.elected_model import CLUSTERS, MANIFEST, ElectedNode

GOOD = {"args": {"v": 2}}
USUAL = {"soakSeconds": 10, "startupTimeoutSeconds": 120}
LEASE_DURATION = 15


def faulty(fault):
    return {"args": {"fault": fault}}


def holder(node):
    return node.world.lease["spec"]["holderIdentity"]


def candidate_leads(node):
    return node.leads and node.world.leader.manifest.value("v") == "2"


def let_a_standby_win(node, times):
    """Have a standby ask for the Lease at the very moment at which the monitor has freed it."""
    write, races = node.network.write_lease, iter(range(times))

    def write_and_race(election, lease):
        if (written := write(election, lease)) and not lease.holder and next(races, None) is not None:
            node.world.ask_now(next(each for each in node.world.instances if not each.server))
        return written

    node.network.write_lease = write_and_race


@pytest.mark.parametrize("cluster", CLUSTERS)
@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 12))])
def test_a_good_candidate_is_the_next_leader_sooner_than_the_lease_would_expire(tmp_path, cluster, seed):
    node = ElectedNode(tmp_path, cluster, seed)
    old = node.world.leader
    assert node.leads == (cluster != "elsewhere")
    trial = node.roll_out(GOOD).trial
    assert (candidate_leads(node), node.world.leaders) == (True, [old, node.world.leader])
    assert (trial.checks.ran, trial.checks.not_run) == (3, [])
    assert node.world.outage < LEASE_DURATION - 5
    assert node.assert_settles(Outcome.PROMOTED).leader


@pytest.mark.parametrize("cluster", ["alone", "here"])
@pytest.mark.parametrize(
    ("habit", "value"), [("releases_on_exit", True), ("start_delay", 0), ("latency", 0.7)]
)
def test_a_good_candidate_gets_the_lease_however_the_old_process_ends(tmp_path, cluster, habit, value):
    node = ElectedNode(tmp_path, cluster)
    setattr(
        node.world, habit, value
    )  # with no start delay, the monitor never sees the node without a process
    node.roll_out(GOOD)
    assert candidate_leads(node)
    node.assert_settles(Outcome.PROMOTED)


def test_a_renewal_between_the_monitors_read_and_its_write_starts_the_wait_anew(tmp_path):
    node = ElectedNode(tmp_path, "elsewhere")
    write, written = node.network.write_lease, []

    def write_late(election, lease):
        if not written:
            node.world.sleep(6)
        written.append(write(election, lease))
        return written[-1]

    node.network.write_lease = write_late
    node.roll_out(GOOD)
    assert (written, candidate_leads(node)) == ([False, True, True], True)


def test_a_leader_that_outlasts_its_lease_is_waited_for(tmp_path):
    """It acts for a retry period and a renew deadline, and client-go lets that sum exceed the duration."""
    pace = ("lease-duration=30s", "renew-deadline=25s", "retry-period=10s")
    flags = "".join(f"\n    - --leader-elect-{each}" for each in pace).encode()
    node = ElectedNode(tmp_path, "elsewhere", running=MANIFEST.replace(b"elect=true", b"elect=true" + flags))
    node.roll_out(GOOD)
    node.assert_settles(Outcome.PROMOTED)


@pytest.mark.parametrize(("races", "outcome"), [(2, Outcome.PROMOTED), (3, Outcome.INCONCLUSIVE)])
def test_a_standby_that_wins_the_lease_does_not_count_against_the_revision(tmp_path, races, outcome):
    node = ElectedNode(tmp_path, "elsewhere")
    let_a_standby_win(node, races)
    node.roll_out(GOOD)
    assert sum(not each.server for each in node.world.leaders) == 1 + races
    node.assert_settles(outcome)


def test_a_second_trial_that_cannot_prove_the_revision_fails_it(tmp_path):
    node = ElectedNode(tmp_path, "elsewhere")
    let_a_standby_win(node, 100)
    node.roll_out(GOOD)
    node.assert_settles(Outcome.INCONCLUSIVE)
    node.number -= 1
    node.roll_out(GOOD)
    failure = node.assert_settles(Outcome.FAILED).last_failure
    assert "two trials could not prove it as the leader" in failure.errors[0]
    assert failure.risk.startswith("not-leading:")


def test_nothing_is_restarted_if_no_check_can_run(tmp_path):
    node = ElectedNode(tmp_path)
    node.network.refuses_checks, process = True, node.server
    assert "none of its checks can run" in node.roll_out(GOOD).trial.message
    assert node.assert_settles(Outcome.REFUSED).trial.retriable
    assert node.server is process


def test_a_leader_on_a_node_with_the_same_host_name_is_not_taken_for_dead(tmp_path):
    node = ElectedNode(tmp_path, "elsewhere")
    node.world.leader.identity = node.world.lease["spec"]["holderIdentity"] = "cp_twin"
    with patch.object(node.network, "write_lease", wraps=node.network.write_lease) as write:
        assert node.roll_out(faulty("never-ready")).trial.outcome is Outcome.FAILED
    assert not write.called
    assert [each.identity for each in node.world.leaders] == ["cp_twin"]


@pytest.mark.parametrize("cluster", ["alone", "elsewhere", pytest.param("here", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("exits-as-leader", "exited: Error starting controllers: the range is too small"),
        ("idle", "led, but failed the check that a Deployment yields a pod"),
        ("fewer", "it does not run garbage-collector-controller"),
        ("forbidden", "did not take its Lease when it was free; its log says: error retrieving"),
    ],
)
def test_a_candidate_that_is_healthy_as_a_standby_falls_back(tmp_path, cluster, fault, said):
    node = ElectedNode(tmp_path, cluster)
    node.roll_out(faulty(fault))
    failure = node.assert_settles(Outcome.FAILED).last_failure
    assert failure.reason is FailureReason.FELL_BACK
    assert said in failure.errors[0]


@pytest.mark.parametrize("why", ["it is proven", "the risk is accepted"])
def test_a_candidate_that_need_not_lead_leaves_the_leader_alone(tmp_path, why):
    node = ElectedNode(tmp_path / "node", "elsewhere")
    if why == "it is proven":
        node.number += 1
        node.roll_out(GOOD, again=True)
    else:
        (other := ElectedNode(tmp_path / "other")).ask(GOOD)
        node.roll_out(GOOD, acceptRisks=[entry_of("not-leading", other.journal.read().trial.change)])
    assert not node.assert_settles(Outcome.PROMOTED).leader
    assert (len(node.world.leaders), node.world.outage) == (1, 0)


MOMENTS = {
    "in the pre-flight": lambda node: node.journal.read().trial.step is Step.PREFLIGHT,
    "in the swap": lambda node: node.journal.read().trial.step is Step.SWAP,
    "before it is ready": lambda node: node.journal.read().trial.step is Step.JUDGE,
    "under the placeholder": lambda node: holder(node) == PLACEHOLDER,
    "while it is paused": lambda node: node.is_paused,
    "once it leads": candidate_leads,
    "in the soak": lambda node: candidate_leads(node) and node.world.time > node.world.leader.leads_since + 4,
}


def disturbed(node, moment, action, spec=GOOD, **options):
    happened = []
    node.when(lambda: MOMENTS[moment](node), lambda: happened.append(action()))
    node.roll_out(spec, **USUAL | options)
    assert happened


@pytest.mark.parametrize("seconds", [3, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("cluster", "moment"),
    [("alone", "in the swap"), ("alone", "in the soak"), *(("elsewhere", each) for each in MOMENTS)],
)
def test_an_api_that_is_away_fails_no_revision(tmp_path, cluster, moment, seconds):
    node = ElectedNode(tmp_path, cluster)
    disturbed(node, moment, lambda: node.world.lose_api(seconds))
    assert not node.assert_settles(Outcome.PROMOTED, Outcome.INCONCLUSIVE).last_failure


def test_a_leader_that_exits_for_want_of_an_api_makes_the_trial_inconclusive(tmp_path):
    node = ElectedNode(tmp_path)
    disturbed(node, "once it leads", lambda: node.world.lose_api(40))
    assert "cannot reach the API server" in node.assert_settles(Outcome.INCONCLUSIVE).trial.message


def test_an_error_that_the_candidate_logged_while_the_api_was_away_is_not_held_against_it(tmp_path):
    node = ElectedNode(tmp_path, "elsewhere")
    let_a_standby_win(node, 1)
    disturbed(node, "under the placeholder", lambda: node.world.lose_api(5))
    node.assert_settles(Outcome.PROMOTED, Outcome.INCONCLUSIVE)


@pytest.mark.parametrize("cluster", ["alone", "elsewhere", pytest.param("here", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "moment", ["in the pre-flight", "before it is ready", "once it leads", "in the soak"]
)
def test_the_guards_restart_in_a_trial_is_not_taken_for_a_crash(tmp_path, cluster, moment):
    node = ElectedNode(tmp_path, cluster)
    disturbed(node, moment, lambda: holder(node) in ("", PLACEHOLDER) or node.world.guards_take_lease())
    assert candidate_leads(node)
    node.assert_settles(Outcome.PROMOTED)


def test_the_guards_restart_does_not_fail_a_revision_with_short_deadlines(tmp_path):
    node = ElectedNode(tmp_path)
    disturbed(node, "in the soak", node.world.guards_take_lease, soakSeconds=4, startupTimeoutSeconds=10)
    node.assert_settles(Outcome.PROMOTED, Outcome.INCONCLUSIVE)


def test_work_that_a_standby_does_after_the_guards_restart_does_not_promote_an_idle_candidate(tmp_path):
    node = ElectedNode(tmp_path, "elsewhere")
    node.when(lambda: node.leads, node.world.guards_take_lease)
    node.roll_out(faulty("idle"), startupTimeoutSeconds=40)
    assert [each.fault for each in node.world.leaders].count("idle") == 2
    node.assert_settles(Outcome.FAILED)


def test_guards_that_keep_restarting_the_candidate_make_the_trial_inconclusive(tmp_path):
    node = ElectedNode(tmp_path)
    with patch.object(
        node.world, "after_tick", lambda: candidate_leads(node) and node.world.guards_take_lease()
    ):
        node.roll_out(GOOD, **USUAL)
    assert "guards kept restarting it" in node.assert_settles(Outcome.INCONCLUSIVE).trial.message

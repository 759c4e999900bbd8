"""The order of renewals and restarts, what a failure stops, and when renewal happens by itself."""

from datetime import timedelta

import pytest

from lastgood.api.base import Metadata
from lastgood.api.config import ComponentConfig, ConfigSpec, RolloutOptions
from lastgood.api.node import Outcome, Step, TrialReport
from lastgood.api.node_certificates import Use
from lastgood.cli.maintenance_summary import MaintenanceSummary
from lastgood.cli.plans.certificates import advice, time_left
from tests.maintenance.model_site import MANAGER, SCHEDULER, SERVER, YEAR, Site

NODES = ("cp1", "cp2", "cp3")
DAY, MINUTE = timedelta(1), timedelta(minutes=1)


def renewals(site):
    return [node for what, node in site.done if what == "renew"]


def test_a_renewal_goes_node_by_node_and_restarts_only_what_does_not_reload():
    site = Site()
    end = site.carry_out(renew_certificates=True)
    assert site.done == [(what, node) for node in NODES for what in ("renew", MANAGER, SCHEDULER)]
    assert (end.reason, "Copies of admin.conf" in end.message) == ("Completed", True)
    assert [each.proven for each in site.targets[1::3]] == [False, True, True]


def test_a_server_restarts_if_its_loopback_certificate_would_expire_first():
    site = Site(1, loopback_lifetime=YEAR)
    site.carry_out(renew_certificates=True)
    assert [what for what, _ in site.done] == ["renew", SERVER, MANAGER, SCHEDULER]


def test_a_restart_touches_only_what_it_names_and_each_request_is_carried_out_once():
    site = Site()
    for _ in range(2):
        assert site.carry_out(restart=[SCHEDULER, SERVER], nodes=["cp2"]).type == "Ready"
    assert site.done == [(SERVER, "cp2"), (SCHEDULER, "cp2")] * 2


def test_a_failed_renewal_does_not_keep_the_other_nodes_from_theirs():
    site = Site()
    site.outcomes[SERVER, "cp1"] = [Outcome.FAILED]
    end = site.carry_out(renew_certificates=True)
    assert (end.reason, renewals(site), len(site.done)) == ("TaskFailed", list(NODES), 7)
    assert end.message.startswith("the renewal on cp1 failed: it broke")


def test_a_failed_restart_ends_the_request():
    site = Site()
    site.outcomes[MANAGER, "cp1"] = [Outcome.FAILED]
    assert (site.carry_out(renew_certificates=True).type, site.done) == (
        "Stalled",
        [("renew", "cp1"), (MANAGER, "cp1")],
    )


def test_a_refusal_names_the_option_that_accepts_it():
    site = Site(1)
    site.outcomes[SERVER, "cp1"] = [Outcome.REFUSED]
    assert "again with --accept-risk risk:1a" in site.carry_out(restart=[SERVER]).message
    assert MaintenanceSummary(site.request).exit == 3


@pytest.mark.parametrize(("interruptions", "end"), [(3, "Ready"), (4, "Stalled")])
def test_a_trial_without_a_verdict_is_repeated_a_few_times(interruptions, end):
    site = Site(1)
    site.outcomes[SERVER, "cp1"] = [Outcome.INCONCLUSIVE] * interruptions
    assert (site.carry_out(restart=[SERVER]).type, len(site.done)) == (end, 4)


def test_a_dead_node_in_mid_trial_holds_up_a_plain_restart_but_no_other_nodes_renewal():
    site = Site()
    times = {"start_time": site.now, "step_time": site.now}
    site.set_status(
        (SERVER, "cp1"),
        trial=TrialReport(id="t", revision={"number": 2, "digest": ""}, step=Step.SWAP, **times),
    )
    site.silent.add("cp1")
    assert site.carry_out(renew_certificates=True).type == "Stalled"
    assert site.done == [(what, node) for node in NODES[1:] for what in ("renew", MANAGER, SCHEDULER)]
    site.done.clear()
    assert (site.carry_out(restart=[SCHEDULER], nodes=["cp2"]).type, site.done) == ("Stalled", [])


def test_a_target_that_nobody_claims_is_withdrawn():
    site = Site(1)
    site.outcomes[SCHEDULER, "cp1"] = [None]
    assert "no progress in 300 s" in site.carry_out(restart=[SCHEDULER]).message
    assert site.nodes[SCHEDULER, "cp1"].spec.target is None


def test_a_paused_config_and_an_unknown_node_are_named():
    site = Site(1)
    paused = ConfigSpec(rollout=RolloutOptions(paused=True))
    site.configs[SCHEDULER] = ComponentConfig(metadata=Metadata(name="cluster"), spec=paused)
    message = site.carry_out(restart=[SCHEDULER], nodes=["cp1", "cp9"]).message
    assert (
        "SchedulerConfig is paused" in message,
        "cp9 is not a control-plane node" in message,
        site.done,
    ) == (True, True, [])


def test_a_renewal_is_not_complete_while_etcd_presents_the_old_certificate():
    site = Site(1)
    site.change("cp1", "ca", used_by="etcd", use=Use.NOT_LOADED)
    assert site.carry_out(renew_certificates=True).reason == "CertificateNotLoaded"


@pytest.mark.parametrize(
    ("lifetime", "time", "tick", "rounds"),
    [(YEAR, 4 * YEAR, DAY, 4), (30 * DAY, 90 * DAY, DAY / 4, 4), (9 * MINUTE, 60 * MINUTE, MINUTE / 6, 9)],
)
def test_automatic_renewal_keeps_everything_valid_and_renews_once_in_each_life(lifetime, time, tick, rounds):
    site = Site(1, lifetime)
    assert (site.live(time, tick), len(renewals(site))) == (set(), rounds)


def test_the_loopback_certificate_alone_is_a_reason_to_restart():
    site = Site(1, lifetime=5 * YEAR, loopback_lifetime=YEAR)
    assert (site.live(1.5 * YEAR, DAY), site.done) == (set(), [(SERVER, "cp1")])


def test_a_kubeconfig_that_was_renewed_by_hand_gets_its_restart_once():
    site = Site()
    site.change("cp2", "scheduler.conf", use=Use.NOT_LOADED)
    site.live(60 * MINUTE, MINUTE)
    assert (site.done, site.request.metadata.generation) == ([(SCHEDULER, "cp2")], 1)


def test_a_ca_that_is_about_to_expire_causes_one_renewal_and_a_warning():
    site = Site(1, ca_lifetime=YEAR + 10 * DAY)
    assert ("ca" in site.live(2.5 * YEAR, DAY), renewals(site)) == (True, ["cp1"])
    assert "The CA ca expires earlier" in site.request.end.message


def test_a_lasting_failure_is_tried_a_few_times_a_day():
    site = Site(1)
    site.outcomes[SERVER, "cp1"] = [Outcome.FAILED] * 1000
    site.now += YEAR - 30 * DAY
    site.live(2 * DAY, 10 * MINUTE)
    assert len(site.done) == 8


def test_with_an_external_ca_nothing_is_asked_for_and_the_admin_is_told_what_to_do():
    site = Site(1)
    site.set_status((SERVER, "cp1"), certificates=site.certificates("cp1").changed(external_ca=True))
    site.live(2 * YEAR, 5 * DAY)
    lines = list(advice({"cp1": site.certificates("cp1")}, site.now))
    assert (site.request, lines[0].startswith("Expired: apiserver on cp1"), "generate-csr" in lines[-1]) == (
        None,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("left", "shown"),
    [
        (10 * YEAR, "10y"),
        (YEAR, "365d"),
        (DAY, "24h"),
        (MINUTE, "60s"),
        (0 * DAY, "expired"),
        (-DAY, "expired"),
    ],
)
def test_the_time_left(left, shown):
    now = Site().now
    assert time_left(now + left, now) == shown

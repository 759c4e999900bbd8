"""The judgement of real clients, on made-up traffic."""

import math
import random
from dataclasses import dataclass, field

import pytest

from lastgood.checks.traffic import WITH_TOKEN, AccessChange, Counters, Rates, Stage, rates_between
from lastgood.node.trial.lock_out import LockedOut, Measure, Passed, Unproven, Window, decide, explain

PODS, LEASES = "LIST pods", "PUT leases"


def steady(rate):
    return lambda _: rate


def bursts(rate, period, share=0.5, offset=0.0):
    return lambda time: rate if (time + offset) % period < share * period else 0


def ending(rate, at):
    return lambda time: rate if time < at else 0


def starting(rate, at):
    return lambda time: 0 if time < at else rate


@dataclass
class Traffic:
    """Each source gives requests per second at a time. All but `kept` open new connections."""

    users: object = field(default_factory=lambda: steady(0))
    locked_out: object = field(default_factory=lambda: steady(0))
    kept: object = field(default_factory=lambda: steady(0))
    flood: object = field(default_factory=lambda: steady(0))
    flood_finds_candidate: bool = False
    outage_from: float = math.inf  # from then on, neither server accepts the users
    speed: float = 1  # of the candidate
    own_refusals: float = 0
    is_noisy: bool = False

    def window(self, step, start, dice):
        def rate(source):
            times = [start + step.seconds * (part + 0.5) / 8 for part in range(8)]
            mean = sum(map(source, times)) / 8 * step.seconds
            count = max(0, round(dice.gauss(mean, math.sqrt(mean)))) if self.is_noisy else mean
            return count / step.seconds

        served, others = rate(self.users) * (self.speed if step.to_candidate else 1), rate(self.locked_out)
        refused = rate(self.flood) if step.to_candidate or not self.flood_finds_candidate else 0
        if start >= self.outage_from:
            served, refused = 0, refused + served
        kept, own = {LEASES: rate(self.kept)}, self.own_refusals
        if step.to_candidate:
            return Window(True, step.seconds, Rates(kept, own), Rates({PODS: served}, refused + others + own))
        return Window(
            False, step.seconds, Rates(kept | {PODS: served + others}, refused + own), Rates({}, own)
        )

    def judged(self, seed=0):
        dice, windows, time = random.Random(seed), [], 0.0
        while isinstance(step := decide(windows, coin=dice.random() < 0.5), Measure):
            windows.append(self.window(step, time, dice))
            time += step.seconds + 0.3
        return step, windows


CASES = {
    "a good change": (Traffic(users=steady(10)), Passed),
    "a good change in a flood": (Traffic(users=steady(10), flood=steady(500)), Passed),
    "no clients": (Traffic(), Unproven),
    "few clients": (Traffic(users=steady(1)), Unproven),
    "only clients that keep their connection": (Traffic(kept=steady(100)), Unproven),
    "only a flood": (Traffic(flood=starting(500, 3)), Unproven),
    "a user who stops as a flood starts": (Traffic(users=ending(10, 3), flood=starting(10, 3)), Unproven),
    "a user who pauses for the candidate": (
        Traffic(users=bursts(10, 6.6), flood=steady(50)),
        Passed | Unproven,
    ),
    "an outage of the issuer": (Traffic(users=steady(10), outage_from=3), Unproven),
    "a slower candidate": (Traffic(users=steady(100), speed=0.3, own_refusals=20), Passed),
    "a slower candidate in a flood": (Traffic(users=steady(100), speed=0.7, flood=steady(500)), Passed),
    "a flood that finds the candidate": (
        Traffic(users=steady(10), flood=steady(500), flood_finds_candidate=True),
        Unproven,
    ),
    "a lock-out": (Traffic(locked_out=steady(10)), LockedOut),
    "a lock-out of a slow client": (Traffic(locked_out=steady(1)), LockedOut),
    "a lock-out below the minimum": (Traffic(locked_out=steady(0.3)), Unproven),
    "a lock-out beside many kept connections": (Traffic(locked_out=steady(5), kept=steady(5000)), LockedOut),
    "a lock-out of one user in ten": (Traffic(users=steady(90), locked_out=steady(10)), LockedOut),
    "a lock-out in a flood": (Traffic(locked_out=steady(5), flood=steady(5000)), LockedOut),
    "a lock-out in a flood that ends": (Traffic(locked_out=steady(5), flood=ending(5000, 3)), LockedOut),
    "half the successes lost in bursts of a flood, which may have slowed the candidate": (
        Traffic(users=steady(5), locked_out=steady(5), flood=bursts(5000, 5)),
        Unproven,
    ),
}


@pytest.mark.parametrize(("traffic", "verdict"), CASES.values(), ids=CASES)
def test_the_verdict(traffic, verdict):
    assert isinstance(traffic.judged()[0], verdict)


def test_a_change_that_loses_nothing_takes_two_windows():
    assert [window.to_candidate for window in Traffic(users=steady(10)).judged()[1]] == [False, True]


def test_the_candidates_own_upkeep_proves_nothing():
    idle, kept = Rates({}, 0), Rates({LEASES: 2}, 0)
    windows = [Window(False, 3, kept, idle), Window(True, 3, kept, Rates({LEASES: 20}, 0))]
    assert isinstance(decide(windows, coin=True), Unproven)


def test_the_operators_own_logins_prove_nothing():
    idle, polled = Rates({}, 0), Rates({WITH_TOKEN: 5}, 0)
    assert isinstance(
        decide([Window(False, 3, polled, idle), Window(True, 3, idle, polled)], coin=True), Unproven
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_loss_steers_back_at_once_and_the_verdict_waits_for_the_successes_to_return(seed):
    _, windows = Traffic(locked_out=steady(10)).judged(seed)
    assert (windows[2].to_candidate, windows[-1].to_candidate) == (False, False)


def test_the_message_names_the_loss_the_settings_and_the_entry():
    verdict, _ = Traffic(locked_out=steady(10), kept=steady(3)).judged()
    message = explain("server", verdict, AccessChange(Stage.AUTHORIZATION, ["--a", "--b"]), "risk:1")
    assert "successes fell (LIST pods from 10.0 to 0.0 a second)" in message
    assert "The change is in --a, --b." in message
    assert 'add "risk:1" to spec.acceptRisks' in message


def any_source(dice, rate):
    period = dice.choice([2.6, 5.6, 6.6, dice.uniform(1, 20)])  # some are in step with the windows
    return dice.choice(
        [
            steady(rate),
            bursts(rate, period, dice.uniform(0.2, 0.8), dice.choice([0, dice.uniform(0, period)])),
            ending(rate, dice.uniform(0, 15)),
            starting(rate, dice.uniform(0, 15)),
        ]
    )


def test_no_traffic_flood_or_outage_undoes_a_good_change():
    for seed in range(2000):
        dice = random.Random(f"traffic {seed}")
        traffic = Traffic(
            users=any_source(dice, 10 ** dice.uniform(-0.5, 2.5)),
            kept=any_source(dice, 10 ** dice.uniform(-0.5, 2.5)),
            flood=any_source(dice, 10 ** dice.uniform(0, 4)),
            flood_finds_candidate=dice.random() < 0.3,
            outage_from=dice.choice([math.inf, dice.uniform(0, 15)]),
            is_noisy=dice.random() < 0.7,
        )
        assert not isinstance(traffic.judged(seed)[0], LockedOut), seed


def test_no_flood_hides_the_lock_out_of_a_busy_user():
    for seed in range(200):
        dice = random.Random(f"traffic {seed}")
        traffic = Traffic(
            locked_out=steady(10 ** dice.uniform(0.7, 2.5)),
            kept=any_source(dice, 10 ** dice.uniform(-0.5, 2.5)),
            flood=any_source(dice, 10 ** dice.uniform(0, 4)),
            is_noisy=True,
        )
        assert isinstance(traffic.judged(seed)[0], LockedOut), seed


def test_rates_leave_out_what_came_before_and_refusals_that_the_change_cannot_cause():
    first = Counters({PODS: 5}, {Stage.AUTHENTICATION: 7, Stage.ADMISSION: 1})
    last = Counters({PODS: 9, LEASES: 2}, {Stage.AUTHENTICATION: 107, Stage.ADMISSION: 3})
    assert rates_between(first, last, 2, Stage.AUTHENTICATION) == Rates({PODS: 2, LEASES: 1}, 51)
    assert rates_between(first, last, 2, Stage.AUTHORIZATION).refused == 1
    assert rates_between(last, first, 2, Stage.AUTHENTICATION) is None

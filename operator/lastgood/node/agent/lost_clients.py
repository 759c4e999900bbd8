"""Decides whether a promoted server seems to have locked clients out. Pure.

Clients that keep their connection meet the new server only once the stand-in is gone. There is then nothing
to steer back to, so this is a suspicion: it warns and pauses the rollout, and never causes a fallback.
"""

from typing import NamedTuple

from lastgood.api.node import LockOut
from lastgood.checks.traffic import Counters, Rates
from lastgood.common.text import few, sentences, some
from lastgood.manifest.risk import entry_of, how_to_accept
from lastgood.node.store.traffic import TrafficWatch, UsualTraffic
from lastgood.node.trial.lock_out import MIN_REQUESTS, RISK

_STEADY_PER_SECOND = 2  # the trial's windows are too short to tell a lower rate from a burst
_LOST_SHARE = 0.4


class Seen(NamedTuple):
    """What the promoted server has counted."""

    first: Counters
    """The agent's first reading, which leaves out all that the trial's checks provoked."""
    latest: Counters
    rates: Rates
    """Since the reading before the latest."""
    seconds: float


def with_reading(watch: TrafficWatch, seen: Seen) -> TrafficWatch:
    """Return the watch after one more reading. A lock-out stands until the successes have returned."""
    usual = watch.usual
    kinds, issuers = _lost_kinds(usual, seen.rates), _lost_issuers(usual, seen)
    if watch.lock_out:
        return watch if kinds or issuers else watch.changed(lock_out=None)
    if issuers:
        symptom = "refuses every token of an OIDC issuer whose users could log in before"
    elif kinds and _have_refusals_risen(usual, seen, sum(kinds.values())):
        symptom = f"refuses more requests than before, and serves less of {few(list(kinds))}"
    else:
        return watch.changed(compared=True)
    entry = entry_of(RISK, watch.change)
    message = sentences(
        f"since revision {watch.revision} was promoted, the server {symptom}",
        f"The change is in {some(usual.settings)}",
        "If clients are locked out, correct the spec or run `lastgood undo`",
        how_to_accept(entry),
    )
    return watch.changed(compared=True, lock_out=LockOut(message=message, risk=entry))


def _lost_kinds(usual: UsualTraffic, rates: Rates) -> dict[str, float]:
    """Return the successes that are missing per second, by kind."""
    return {
        kind: lost
        for kind, rate in usual.served.items()
        if rate >= _STEADY_PER_SECOND and (lost := rate - rates.served.get(kind, 0)) > _LOST_SHARE * rate
    }


def _lost_issuers(usual: UsualTraffic, seen: Seen) -> list[str]:
    """Return the issuers in use of which the server has refused many tokens, and never accepted one."""
    refused_before = {issuer: tokens.refused for issuer, tokens in seen.first.issuers.items()}
    return [
        issuer
        for issuer, tokens in seen.latest.issuers.items()
        if issuer in usual.issuers
        and not tokens.accepted
        and tokens.refused - refused_before.get(issuer, 0) >= MIN_REQUESTS
    ]


def _have_refusals_risen(usual: UsualTraffic, seen: Seen, lost: float) -> bool:
    """Return whether refusals have more than doubled, by enough to account for the lost successes."""
    beyond = seen.rates.refused - 2 * usual.refused
    return beyond * seen.seconds >= MIN_REQUESTS and beyond >= lost / 10

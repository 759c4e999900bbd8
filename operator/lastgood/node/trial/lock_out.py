"""Decides from two servers' counters whether a candidate locks real clients out. Pure.

New connections go to one server at a time, for a window of a few seconds: first to the stand-in, then to
the candidate. Successes are added up over both servers, so a client that keeps its connection counts the same
in every window. If the candidate refuses nobody, that is all.

Missing successes may have been refused, or their client may have paused while someone else sent bad tokens.
Refusals cannot tell, since anyone can cause them. So the trial steers back, and from then on tosses a coin
for each window. Only successes that depend on the server can keep following the coin: whatever else the
traffic does, it agrees with each toss by a chance of one half.
"""

import math
from collections.abc import Collection, Sequence
from statistics import median
from typing import NamedTuple

from lastgood.checks.traffic import WITH_TOKEN, AccessChange, Rates, Stage
from lastgood.common.text import few, sentences, some
from lastgood.manifest.risk import entry_of, how_to_accept

RISK = "clients-locked-out"
# Whoever accepts one of these means to refuse someone, and the counters cannot tell one client from another.
_MEANT = (
    RISK,
    "login-changed",
    "authentication-lost",
    "authorization-lost",
    "pods-refused",
    "static-tokens",
    "rbac-off",
)

MIN_REQUESTS = 10
OPENING_SECONDS = 3
_OPENING_WINDOWS = 3  # the stand-in, the candidate, and the stand-in again: no coin decides these
_SHORTEST_SECONDS, _LONGEST_SECONDS, _REQUESTS_PER_WINDOW = 1, 2.5, 4
MOST_SECONDS = 90  # of all windows together

# A window earns a point if it agrees with the coin. By chance, a score gets to _PROVEN once in 50,000 times.
_MISS, _PROVEN, _DISMISSED = -3, 18, -6
_MIN_LOST_PER_SECOND = 0.5
_MIN_REFUSED_PER_LOST = 0.1  # a client may give up at its first refusal
_MOST_LOST_TO_SLOWNESS = 0.4  # a client that waits for each answer sends less to a slower server
_NEARLY_ALL = 0.9  # an outsider's flood can slow the candidate alone, and cause a lesser loss
_NOISE_DEVIATIONS = 4
_OWN_LOGINS_PER_SECOND = 5  # in a trial, the operator reads discovery on a new connection once a second
_EARLY_WINDOWS = 8  # until then a loss may look half as large as it is

_REFUSALS = {
    Stage.AUTHENTICATION: "authentication, authorization or admission",
    Stage.AUTHORIZATION: "authorization or admission",
    Stage.ADMISSION: "admission",
}


class Window(NamedTuple):
    """What both servers did while new connections went to one of them."""

    to_candidate: bool
    seconds: float
    stand_in: Rates
    candidate: Rates

    def served(self, kind: str) -> float:
        return self.stand_in.served.get(kind, 0) + self.candidate.served.get(kind, 0)

    @property
    def refused(self) -> float:
        return self.stand_in.refused + self.candidate.refused


class Loss(NamedTuple):
    """How many requests of one kind succeed per second, by the server that gets the new connections."""

    kind: str
    with_stand_in: float
    with_candidate: float

    @property
    def per_second(self) -> float:
        return self.with_stand_in - self.with_candidate


class Measure(NamedTuple):
    """Another window is needed."""

    to_candidate: bool
    seconds: float


class Passed(NamedTuple):
    served: int


class Unproven(NamedTuple):
    why: str


class LockedOut(NamedTuple):
    losses: list[Loss]
    refused: int


Verdict = Passed | Unproven | LockedOut


def accepted_entry(change: str, accepted: Collection[str]) -> str | None:
    """Return the entry of acceptRisks by which the admin means this change to lock someone out, if any."""
    return next((entry for risk in _MEANT if (entry := entry_of(risk, change)) in accepted), None)


def decide(windows: Sequence[Window], *, coin: bool) -> Measure | Verdict:
    """Return the verdict on these windows, or else the next window. `coin` must be a fair toss."""
    if len(windows) < _OPENING_WINDOWS - 1:
        return Measure(to_candidate=bool(windows), seconds=OPENING_SECONDS)
    refused = _refused_by_candidate(windows)
    kinds = sorted({kind for window in windows for kind in window.stand_in.served})
    suspects = [loss for kind in kinds if _is_suspect(loss := _loss_of(kind, windows), windows, refused)]
    # While the refusals follow the coin, a loss may yet show that noise has hidden so far.
    refuses_more = refused >= MIN_REQUESTS and _rise(windows) > 0 and _score_of_refusals(windows) >= 0
    if not (suspects or refuses_more):
        served = _served_by_candidate(kinds, windows)
        return Passed(served) if served >= MIN_REQUESTS else Unproven(_too_little(served, refused))
    proven = [loss for loss in suspects if _is_proven(loss, windows, refused)]
    if have_returned := [loss for loss in proven if _has_returned(loss, windows[-1])]:
        return LockedOut(sorted(have_returned, key=lambda loss: -loss.per_second), refused)
    is_only_refusals = not suspects and _score_of_refusals(windows) >= _PROVEN
    if is_only_refusals or sum(window.seconds for window in windows) >= MOST_SECONDS:
        return Unproven(f"the new server refused {refused} requests, but no loss of successes could be shown")
    # A small loss among many successes needs a longer window to stand out.
    seconds = _REQUESTS_PER_WINDOW * min(
        (loss.with_stand_in / loss.per_second**2 for loss in suspects), default=0
    )
    steer_back = len(windows) < _OPENING_WINDOWS or (bool(proven) and windows[-1].to_candidate)
    return Measure(coin and not steer_back, min(max(seconds, _SHORTEST_SECONDS), _LONGEST_SECONDS))


def explain(program: str, verdict: LockedOut, change: AccessChange, entry: str) -> str:
    """Return the failure's message: what clients lost, the settings behind it, and what to do."""
    lost = [
        f"{loss.kind} from {loss.with_stand_in:.1f} to {loss.with_candidate:.1f} a second"
        for loss in verdict.losses
    ]
    return sentences(
        f"{program} got ready but locked real clients out: it refused {verdict.refused} requests in "
        f"{_REFUSALS[change.stage]}. While new connections went to it, successes fell ({few(lost)}), and "
        "they returned on the stand-in",
        f"The change is in {some(change.settings)}. Correct that, or prepare those clients first",
        how_to_accept(entry),
    )


def _refused_by_candidate(windows: Sequence[Window]) -> int:
    """Return how many requests of real clients the candidate has refused.

    In the first window it has no clients but itself, lastgood and the kubelet's probes. That is subtracted.
    """
    own, tried = windows[0].candidate.refused, [window for window in windows if window.to_candidate]
    return max(0, round(sum((window.candidate.refused - own) * window.seconds for window in tried)))


def _served_by_candidate(kinds: Sequence[str], windows: Sequence[Window]) -> int:
    """Return how many successes moved over from the stand-in, which leaves out a server's own upkeep."""
    moved = {}
    for kind in kinds:
        usual, left = _by_side(windows, [window.stand_in.served.get(kind, 0) for window in windows])
        moved[kind] = max(0, min(usual - left, _arrived(kind, windows)))
    with_token = moved.pop(WITH_TOKEN, 0) - _OWN_LOGINS_PER_SECOND
    return round(max(with_token, sum(moved.values())) * _seconds_tried(windows))


def _arrived(kind: str, windows: Sequence[Window]) -> float:
    """Return how many more requests per second the candidate serves while it gets the new connections."""
    usual, tried = _by_side(windows, [window.candidate.served.get(kind, 0) for window in windows])
    return max(0, tried - usual)


def _by_side(windows: Sequence[Window], values: Sequence[float]) -> tuple[float, float]:
    """Return the median of the values in the stand-in's windows, and that in the candidate's."""
    pairs = list(zip(windows, values, strict=True))
    return (
        median(value for window, value in pairs if not window.to_candidate),
        median(value for window, value in pairs if window.to_candidate),
    )


def _loss_of(kind: str, windows: Sequence[Window]) -> Loss:
    return Loss(kind, *_by_side(windows, [window.served(kind) for window in windows]))


def _seconds_tried(windows: Sequence[Window]) -> float:
    return sum(window.seconds for window in windows if window.to_candidate)


def _is_suspect(loss: Loss, windows: Sequence[Window], refused: int) -> bool:
    """Return whether these successes may have turned into the candidate's refusals."""
    lost = loss.per_second
    if lost < _MIN_LOST_PER_SECOND or refused < _MIN_REFUSED_PER_LOST * lost * _seconds_tried(windows):
        return False
    share = _share_lost(loss, windows) * (2 if len(windows) < _EARLY_WINDOWS else 1)
    if share <= _MOST_LOST_TO_SLOWNESS and _rise(windows) < lost / 2:
        return False
    return _score_of_loss(loss, windows) > _DISMISSED


def _is_proven(loss: Loss, windows: Sequence[Window], refused: int) -> bool:
    """Return whether the loss follows the coin. A partial one counts only if the refusals do too."""
    if min(refused, loss.per_second * _seconds_tried(windows)) < MIN_REQUESTS:
        return False
    if _score_of_loss(loss, windows) < _PROVEN or loss.per_second < _NOISE_DEVIATIONS * _noise(loss, windows):
        return False
    return _share_lost(loss, windows) > _NEARLY_ALL or _score_of_refusals(windows) >= _PROVEN


def _share_lost(loss: Loss, windows: Sequence[Window]) -> float:
    """Return the loss as a share of the requests that come on new connections."""
    return loss.per_second / (loss.per_second + _arrived(loss.kind, windows))


def _noise(loss: Loss, windows: Sequence[Window]) -> float:
    """Return the standard deviation of the loss, if requests came at random times."""
    tried = _seconds_tried(windows)
    others = sum(window.seconds for window in windows) - tried
    return math.sqrt(loss.with_stand_in / others + loss.with_candidate / tried)


def _rise(windows: Sequence[Window]) -> float:
    """Return how many more requests per second are refused while the candidate gets the new connections."""
    with_stand_in, with_candidate = _by_side(windows, [window.refused for window in windows])
    return with_candidate - with_stand_in


def _score_of_loss(loss: Loss, windows: Sequence[Window]) -> int:
    return _score(windows, [window.served(loss.kind) for window in windows], rises=False)


def _score_of_refusals(windows: Sequence[Window]) -> int:
    return _score(windows, [window.refused for window in windows], rises=True)


def _has_returned(loss: Loss, last: Window) -> bool:
    return not last.to_candidate and last.served(loss.kind) > _between(
        loss.with_stand_in, loss.with_candidate
    )


def _score(windows: Sequence[Window], values: Sequence[float], *, rises: bool) -> int:
    """Return how well a rate tells each toss, by falling on the candidate, or else by rising.

    Each guess uses only earlier windows, so it knows nothing of the toss that it guesses.
    """
    score = 0
    for number in range(_OPENING_WINDOWS, len(windows)):
        is_high = values[number] > _between(*_by_side(windows[:number], values[:number]))
        score += 1 if (is_high == rises) == windows[number].to_candidate else _MISS
    return score


def _between(one: float, other: float) -> float:
    """Return the rate that best separates two others. A count's noise grows with its square root."""
    return ((math.sqrt(one) + math.sqrt(other)) / 2) ** 2


def _too_little(served: int, refused: int) -> str:
    also = f" and refused {refused}" if refused else ""
    return (
        f"the new server served {served} of their requests{also}, and it takes {MIN_REQUESTS} successes to "
        "judge. Clients that keep their connection stay on the stand-in"
    )

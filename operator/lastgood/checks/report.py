"""Which checks judged a change, and which could not. Pure."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from textwrap import shorten

from lastgood.api.checks import described
from lastgood.api.node import CheckNotRun, CheckReport
from lastgood.checks.declared import Finding, verdicts
from lastgood.checks.results import (
    CheckAnswer,
    CheckResults,
    RegressionKind,
    is_inconclusive_timeout,
)

_MOST_LISTED = 20
_MOST_CHARACTERS = 300


def report(before: CheckResults, after: CheckResults) -> CheckReport:
    """Return how many checks compared the two servers, and which could not. Messages quote the server."""
    gaps = dict(_gaps(before, after))
    not_run = [
        CheckNotRun(check=_short(check.removesuffix(",")), message=_short(why))
        for check, why in gaps.items()
        if why
    ]
    ran = len(gaps) - len(not_run)
    if len(not_run) > _MOST_LISTED:
        listed = _each_cause_first(not_run)[: _MOST_LISTED - 1]
        more = f"{len(not_run) - len(listed)} more checks"
        not_run = [*listed, CheckNotRun(check=more, message="they did not run either, and are not listed")]
    # The admin's own checks come first, and none is left out.
    declared = verdicts(before.declared, after.declared)
    unasked = [
        CheckNotRun(check=described(each.name), message=_short(each.why))
        for each in declared
        if each.finding is Finding.NOT_RUN
    ]
    return CheckReport(
        ran=ran + len(declared) - len(unasked),
        not_run=unasked + not_run,
        declared=[each.name for each in declared] or None,
    )


def _each_cause_first(not_run: list[CheckNotRun]) -> list[CheckNotRun]:
    """Return the checks interleaved by cause, so that truncating the list keeps every cause."""
    by_cause: dict[str, list[CheckNotRun]] = defaultdict(list)
    for each in not_run:
        by_cause[each.message].append(each)
    return [each for turn in zip_longest(*by_cause.values()) for each in turn if each]


def _gaps(before: CheckResults, after: CheckResults) -> Iterator[tuple[str, str]]:
    """Yield each applicable check with the reason that it did not run, or with an empty string if it ran."""
    for check, in_old, in_new in (
        ("comparing the cluster's identity", bool(before.cluster), bool(after.cluster)),
        ("comparing the built-in types in discovery", before.served is not None, after.served is not None),
        ("comparing the CRDs in discovery", before.crds is not None, after.served is not None),
        ("comparing the errors in counters and log", before.errors is not None, after.errors is not None),
        ("comparing the time of a read", before.read_seconds is not None, after.read_seconds is not None),
    ):
        yield (
            check,
            "" if in_old and in_new else f"it could not be read from the {'new' if in_old else 'old'} server",
        )
    yield from before.skipped.items()
    for admission in filter(None, (before.admission, after.admission)):
        yield from admission.compared.items()
    # A type that is no longer served is judged by the discovery comparison, so it is not listed here.
    gone = set(before.served or ()) - set(after.served) if after.served is not None else set()
    for description, answer in before.answers.items():
        if answer.reason == RegressionKind.OPENED and answer.ok:
            continue  # the old server allowed this already, so it cannot regress
        if not answer.is_comparable:
            yield description, _no_baseline(answer)
        elif now := after.answer_to(answer.id, description):
            yield description, _no_verdict(before, answer, now)
        elif answer.type_name not in gone:
            why = after.skipped.get(description, "what it needs was not there, or could not be read")
            yield description, f"it was not asked of the new server: {why}"


def _no_baseline(then: CheckAnswer) -> str:
    if then.status or then.reason == RegressionKind.TLS:
        return f"it failed on the old server already: {then.said}"
    return f"the old server did not answer it: {then.said}"


def _no_verdict(before: CheckResults, then: CheckAnswer, now: CheckAnswer) -> str:
    """Return why the new server's answer is inconclusive, or an empty string if it passes or fails."""
    if is_inconclusive_timeout(before, then, now):
        return f"it timed out on the new server, but took {then.seconds:.1f} s on the old one already"
    if then.reason == RegressionKind.OPENED and not (now.ok or now.is_comparable):
        return f"the new server neither denied nor allowed it: {now.said}"
    return ""


def _short(text: str) -> str:
    return shorten(text, _MOST_CHARACTERS)

"""Whether each admission webhook that answered the old server answers the new one.

A reply does not show which webhooks were called, and with `failurePolicy: Ignore` not even that one failed.
So dry runs make the server call them, and its counters tell how the calls ended. A denial is an answer.
"""

import time
from collections.abc import Mapping, Sequence

from lastgood.checks.http import Reply
from lastgood.checks.results import RegressionKind
from lastgood.checks.session import CheckSession
from lastgood.common.text import few
from lastgood.components.apiserver.admission.calls import METRICS, CallCounts
from lastgood.components.apiserver.admission.findings import Findings
from lastgood.components.apiserver.admission.hooks import Hook
from lastgood.components.apiserver.admission.reading import get, items
from lastgood.components.apiserver.admission.triggers import find_triggers
from lastgood.components.common.metrics import DEADLINES, read_metrics

_MOST_HOOKS = 64
_COUNTING_SECONDS = 0.2  # for the server to notice that a client has left, and count its call
_NO_METRICS = "the {} server's metrics could not be read"


def survey(session: CheckSession, findings: Findings) -> dict[str, str]:
    """Return a digest of each webhook that answers the old server. The others are noted as not run."""
    hooks, failure = _list_hooks(session)
    if failure:
        findings.not_run("calling the admission webhooks", f"they could not be listed: {failure}")
    for hook in hooks[_MOST_HOOKS:]:
        findings.not_run(f"calling {hook.id}", f"only {_MOST_HOOKS} webhooks are tried")
    if not (hooks := hooks[:_MOST_HOOKS]):
        return {}
    # What this server counted long ago says nothing about a webhook's state today.
    earlier = _read_counters(session)
    replies = _trigger(session, hooks, session.deadline_seconds) if earlier else {}
    if not earlier or not (later := _read_counters(session)):
        findings.not_run("calling the admission webhooks", _NO_METRICS.format("old"))
        return {}
    counted, answered = later.since(earlier), {}
    for hook in hooks:
        if hook.id not in replies:
            findings.not_run(f"calling {hook.id}", "no harmless dry run matches its rules and selectors")
        elif counted.answers[hook.phase, hook.name] >= max(1, counted.calls[hook.phase, hook.name]):
            # Answers to real clients are not enough: the new server gets only the dry run.
            answered[hook.id] = hook.digest
        elif counted.calls[hook.phase, hook.name]:
            error = _error(hook, replies) or "the server's log has the error"
            findings.not_run(f"calling {hook.id}", f"it failed on the old server already: {error}")
        else:
            findings.not_run(f"calling {hook.id}", _not_reached("old", replies[hook.id]))
    return answered


def compare(session: CheckSession, baseline: Mapping[str, str], findings: Findings) -> None:
    """Try the webhooks that answered the old server. One answer since the new server started is enough."""
    if not baseline:
        return
    listed, failure = _list_hooks(session)
    for hook_id in baseline:
        findings.not_run(
            f"calling {hook_id}", f"it could not be read: {failure}" if failure else "it was edited meanwhile"
        )
    hooks = [hook for hook in listed if baseline.get(hook.id) == hook.digest]
    replies = _trigger(session, hooks, 2 * session.deadline_seconds)
    counted, failing = _read_counters(session), []
    for hook in hooks:
        findings.ran(check := f"calling {hook.id}")
        if counted and counted.answers[hook.phase, hook.name]:
            continue
        if _error(hook, replies) or (counted and counted.calls[hook.phase, hook.name]):
            failing.append(hook)
        else:
            findings.not_run(
                check, _not_reached("new", replies.get(hook.id)) if counted else _NO_METRICS.format("new")
            )
    if failing:
        _report(failing, _error(failing[0], replies), findings)


def _report(failing: Sequence[Hook], error: str, findings: Findings) -> None:
    first = failing[0]
    outcome = f"the call ends with: {error}" if error else "it fails, or does not answer in time"
    if first.entry.get("failurePolicy") == "Ignore":
        outcome += ", and with failurePolicy Ignore requests get past it unchecked"
    others = f" So it is with {few([hook.name for hook in failing[1:]])}." if failing[1:] else ""
    findings.harm(
        RegressionKind.WEBHOOK,
        f"{first.id} answered the old server, and now {outcome}.{others} Correct {findings.suspects}",
        came_from_webhook=True,
        logged_as="" if error else _failed_calling(first),
    )


def _list_hooks(session: CheckSession) -> tuple[list[Hook], Reply | None]:
    """Return the webhooks, and the failure if some could not be listed."""
    phases = ("mutating", "validating")
    replies = session.request_all(
        get(f"/apis/admissionregistration.k8s.io/v1/{phase}webhookconfigurations") for phase in phases
    )
    hooks = [
        Hook(phase, configuration["metadata"]["name"], entry)
        for phase, reply in zip(phases, replies, strict=True)
        for configuration in items(reply)
        for entry in configuration.get("webhooks") or []
    ]
    return hooks, next((reply for reply in replies if not reply.ok), None)


def _trigger(session: CheckSession, hooks: Sequence[Hook], seconds: float) -> dict[str, Reply]:
    """Send each webhook's dry run, and return the replies by the webhook's id. Webhooks may share one."""
    triggers = find_triggers(session, hooks)
    distinct = {repr(request): request for request in triggers.values()}
    replies = dict(zip(distinct, session.request_all(distinct.values(), seconds), strict=True))
    if not all(reply.status for reply in replies.values()):
        time.sleep(_COUNTING_SECONDS)
    return {hook_id: replies[repr(request)] for hook_id, request in triggers.items()}


def _read_counters(session: CheckSession) -> CallCounts | None:
    metrics = read_metrics(
        session.address, session.credentials, METRICS, DEADLINES * session.deadline_seconds
    )
    return CallCounts.of(metrics) if metrics else None


def _failed_calling(hook: Hook) -> str:
    """Return the words with which the server begins the error of a call."""
    return f'failed calling webhook "{hook.name}"'


def _error(hook: Hook, replies: Mapping[str, Reply]) -> str:
    """Return the server's error about this webhook, or an empty string if no reply has one."""
    for reply in replies.values():
        if error := str(reply).partition(f"{_failed_calling(hook)}: ")[2]:
            return error
    return ""


def _not_reached(server: str, reply: Reply | None) -> str:
    # The status only: a message about an existing object may quote it.
    ending = f"ended with {reply.status}" if reply and reply.status else "got no answer"
    return f"the {server} server did not call it for a dry run, which {ending}"

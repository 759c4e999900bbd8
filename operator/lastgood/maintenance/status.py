"""Takes a maintenance one step on: its new status, and the target to write after that."""

from collections.abc import Sequence
from enum import StrEnum

from lastgood.api.config import Waiting
from lastgood.api.maintenance import ControlPlaneMaintenance, MaintenanceStatus, Operation, Task, TaskState
from lastgood.api.node_certificates import Use
from lastgood.api.revision import digest_of
from lastgood.common.text import sentences, some
from lastgood.maintenance.due import outlives_its_ca
from lastgood.maintenance.ejection import Ejection
from lastgood.maintenance.plan import Assign, End, Upload, Wait, decide, withdrawal
from lastgood.maintenance.state import Maintenance
from lastgood.rollout.conditions import ConditionState, conditions_of
from lastgood.rollout.deadline import waiting_since
from lastgood.rollout.events import Event
from lastgood.rollout.state import Fleet

_REPORT_SECONDS = 90  # for the agents to look at the new processes
REFRESH_COPIES = "Copies of admin.conf, such as ~/.kube/config, keep their old expiry: copy it again"


class MaintenanceReason(StrEnum):
    """The reasons of a maintenance's conditions and events. See docs/certificates.md."""

    RENEWING = "Renewing"
    RESTARTING = "Restarting"
    EJECTING = "Ejecting"
    EJECTED = "Ejected"
    FOLDER_IN_USE = "FolderInUse"
    COMPLETED = "Completed"
    FAILED = "TaskFailed"
    NOT_LOADED = "CertificateNotLoaded"
    TASK_DONE = "TaskDone"


def advance(state: Maintenance) -> tuple[MaintenanceStatus, Assign | Upload | None]:
    """Return the status of a request that has not ended, and what to write after that."""
    tasks = state.tasks
    position = next((at for at, each in enumerate(tasks) if each.state is TaskState.PENDING), None)
    decision = withdrawal(state, "" if position is None else state.id_of(position))
    if decision:
        return _progressing(state, tasks, decision.message, None), decision
    if position is None:
        return _ejected(state, state.ejection) if state.ejection else _concluded(state), None
    step = decide(state, position)
    if isinstance(step, Assign):
        return _progressing(state, tasks, step.message, None), step
    if isinstance(step, Wait):
        waiting = _waiting(state, position, step)
        if not _is_overdue(state, waiting, step.deadline_seconds):
            upload = step if isinstance(step, Upload) else None
            return _progressing(state, tasks, step.message, waiting), upload
        step = End(TaskState.FAILED, f"no progress in {step.deadline_seconds} s: {step.message}")
    return _progressing(state, _with_end(state, position, step), f"{tasks[position]} has ended", None), None


def revoked(request: ControlPlaneMaintenance, servers: Fleet) -> MaintenanceStatus | None:
    """Return a new status for a completed eject, if a repair or an edit has made it untrue."""
    reports = ((node.name, node.status.ejection) for node in servers.nodes)
    users = [f"{each} on {node}" for node, report in reports if report for each in report.dependents]
    if not users:
        return None
    message = f"lastgood's folder is in use again, by {some(users)}. Keep it, and run `lastgood eject` again."
    states = {
        name: ConditionState(name == "Stalled", MaintenanceReason.FOLDER_IN_USE, message)
        for name in ("Ready", "Progressing", "Stalled")
    }
    conditions = conditions_of(states, request.status.conditions, servers.now, request.metadata.generation)
    return request.status.changed(conditions=conditions)


def events_between(old: MaintenanceStatus, new: MaintenanceStatus) -> list[Event]:
    """Return an event for each task that was carried out or has failed, and for the end of the request."""
    events = [
        Event(MaintenanceReason.FAILED if failed else MaintenanceReason.TASK_DONE, describe(each), failed)
        for each in new.tasks
        if each not in old.tasks
        and ((failed := each.state is TaskState.FAILED) or each.state is TaskState.DONE)
    ]
    ends = (each for each in new.conditions if each.status == "True" and each.type != "Progressing")
    return events + [Event(each.reason, each.message, each.type == "Stalled") for each in ends]


def describe(task: Task) -> str:
    """Return sentences on a task that was carried out, or has failed."""
    if task.state is TaskState.FAILED:
        return sentences(f"{task} failed: {task.message}")
    return sentences(f"{task} is done", task.message)


def _with_end(state: Maintenance, position: int, end: End) -> list[Task]:
    tasks, later = state.tasks, state.tasks[position + 1 :]
    if end.ends_request or (state.ejection and end.state is TaskState.FAILED):
        later = [each.changed(state=TaskState.SKIPPED, message="an earlier task failed") for each in later]
    return [*tasks[:position], tasks[position].changed(state=end.state, message=end.message), *later]


def _waiting(state: Maintenance, position: int, wait: Wait) -> Waiting:
    node = state.node_of(state.tasks[position])
    trial = node.status.trial if node else None
    progress = [state.id_of(position), wait.deadline_seconds, trial and [trial.id, trial.step]]
    return waiting_since(digest_of(progress), state.request.status.waiting, state.calendar.now)


def _is_overdue(state: Maintenance, waiting: Waiting, seconds: int) -> bool:
    return (state.calendar.now - waiting.since).total_seconds() >= seconds


def _ejected(state: Maintenance, ejection: Ejection) -> MaintenanceStatus:
    """Return the status once all tasks of an eject have ended."""
    tasks = state.tasks
    problems = [describe(each) for each in tasks if each.state is TaskState.FAILED]
    known = {each.node_name for each in tasks}
    problems += [
        f"{node.name} has joined meanwhile" for node in state.servers.nodes if node.name not in known
    ]
    if not problems:
        return _status(state, "Ready", MaintenanceReason.EJECTED, ejection.farewell())
    advice = f"The eject is not complete, so keep {ejection.folders.own}. `lastgood eject` starts it again"
    return _status(state, "Stalled", MaintenanceReason.FAILED, sentences(*problems, advice))


def _concluded(state: Maintenance) -> MaintenanceStatus:
    """Return the status once all tasks have ended. A renewal is complete when the nodes report it in use."""
    tasks = state.tasks
    renewed = [
        each.node_name for each in tasks if (each.operation, each.state) == (Operation.RENEW, TaskState.DONE)
    ]
    advice = [*_expiring_authorities(state, renewed), REFRESH_COPIES] if renewed else []
    if failures := [describe(each) for each in tasks if each.state is TaskState.FAILED]:
        return _status(state, "Stalled", MaintenanceReason.FAILED, sentences(*failures, *advice))
    if stale := _not_loaded(state):
        done = digest_of([state.request.metadata.uid, state.request.metadata.generation])
        waiting = waiting_since(done, state.request.status.waiting, state.calendar.now)
        if not _is_overdue(state, waiting, _REPORT_SECONDS):
            return _progressing(
                state, tasks, "waiting for the agents to report the new certificates in use", waiting
            )
        return _status(state, "Stalled", MaintenanceReason.NOT_LOADED, sentences(some(stale, "; "), *advice))
    restarted = [
        f"{each.component} on {each.node_name}"
        for each in tasks
        if each.component and each.state is TaskState.DONE
    ]
    message = sentences(
        f"Renewed the certificates on {some(renewed)}" if renewed else "",
        f"Restarted {some(restarted)}" if restarted else "",
        *advice,
    )
    return _status(state, "Ready", MaintenanceReason.COMPLETED, message or "There was nothing to do.")


def _not_loaded(state: Maintenance) -> list[str]:
    """Return a clause for each certificate that a finished task should have put in use, and has not."""
    return list(
        dict.fromkeys(
            f"{each.used_by} on {task.node_name} has not loaded {each.path}"
            for task in state.tasks
            if task.state is TaskState.DONE and (certificates := state.certificates_on(task.node_name))
            for each in certificates.items
            if each.use is Use.NOT_LOADED and task.component in ("", each.used_by)
        )
    )


def _expiring_authorities(state: Maintenance, node_names: Sequence[str]) -> list[str]:
    found = {
        f"The CA {authority.name} expires earlier, at {authority.not_after:%Y-%m-%dT%H:%M:%SZ}, and takes "
        "its certificates with it. lastgood renews no CA"
        for certificates in filter(None, map(state.certificates_on, node_names))
        for each in certificates.items
        if outlives_its_ca(each, certificates) and (authority := certificates.find(each.authority))
    }
    return sorted(found)


def _progressing(
    state: Maintenance, tasks: Sequence[Task], message: str, waiting: Waiting | None
) -> MaintenanceStatus:
    if state.ejection:
        reason = MaintenanceReason.EJECTING
    elif state.request.spec.renew_certificates:
        reason = MaintenanceReason.RENEWING
    else:
        reason = MaintenanceReason.RESTARTING
    return _status(state, "Progressing", reason, message).changed(tasks=list(tasks), waiting=waiting)


def _status(state: Maintenance, true_one: str, reason: MaintenanceReason, message: str) -> MaintenanceStatus:
    request = state.request
    states = {
        name: ConditionState(name == true_one, reason, message if name in (true_one, "Ready") else "")
        for name in ("Ready", "Progressing", "Stalled")
    }
    published = request.status.conditions if request.is_observed else []
    return MaintenanceStatus(
        observed_generation=request.metadata.generation or 0,
        tasks=state.tasks,
        conditions=conditions_of(states, published, state.calendar.now, request.metadata.generation),
    )

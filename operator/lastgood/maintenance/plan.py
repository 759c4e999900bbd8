"""Decides the next step of a maintenance. Its tasks are carried out in order, one at a time.

A task that fails having changed nothing does not hold up the others: the other nodes' certificates expire
too. But once a restarted instance has failed its trial, no other is touched. An eject ends at its first
failure.
"""

import re
from dataclasses import dataclass, replace

from lastgood.api.components import ComponentKinds
from lastgood.api.config import ConfigSpec
from lastgood.api.maintenance import RESTARTING, Operation, Task, TaskState
from lastgood.api.node import Outcome, RevisionRef, Target, TrialReport
from lastgood.common.result import Result, failed
from lastgood.common.text import sentences
from lastgood.maintenance.ejection import CONFIG_MAP, Ejection
from lastgood.maintenance.state import Maintenance
from lastgood.rollout import explain, measured
from lastgood.rollout.advance import BACK_OFF_SECONDS, check_preconditions
from lastgood.rollout.deadline import trial_seconds
from lastgood.rollout.neighbours import NO_DEADLINE_SECONDS
from lastgood.rollout.state import Fleet, Node, trial_checks, trial_options

WAIT_SECONDS = 300  # enough for an agent to adopt a manifest that has changed since it last managed it
_KUBEADM_SECONDS = 900
_UPLOAD_SECONDS = 60
_IN_ACCEPT_RISKS = re.compile(r'add "([^"]+)" to spec\.acceptRisks')


@dataclass(frozen=True)
class Wait:
    message: str
    deadline_seconds: int = WAIT_SECONDS
    """After this long with no progress, the task has failed."""


@dataclass(frozen=True)
class Upload(Wait):
    """Write kubeadm's configuration. The task is done once that is read back."""


@dataclass(frozen=True)
class Assign:
    """Give an instance a target, or withdraw one that it has not claimed."""

    message: str
    component: ComponentKinds
    node: Node
    target: Target | None


@dataclass(frozen=True)
class End:
    """End the task."""

    state: TaskState
    message: str
    ends_request: bool = False


Decision = Wait | Assign | End


def withdrawal(state: Maintenance, current_id: str) -> Assign | None:
    """Return the withdrawal of an unclaimed target, if one is left from an earlier task or request."""
    for fleet in state.fleets.values():
        for node in fleet.nodes:
            if node.pending and node.pending.task and node.pending.task.id != current_id:
                return Assign(f"withdrawing an earlier task from {node.name}", fleet.component, node, None)
    return None


def decide(state: Maintenance, position: int) -> Decision:
    """Choose what happens next for the first task that has not ended."""
    task, task_id = state.tasks[position], state.id_of(position)
    if state.ejection and task.operation is Operation.UPLOAD:
        return _upload(state.ejection)
    if not (node := state.node_of(task)):
        return End(TaskState.FAILED, f"{task.node_name} is not a control-plane node")
    fleet, trial = state.fleet_of(task), node.status.trial
    if node.pending and node.pending.task and node.pending.task.id == task_id:
        return _await_claim(task, fleet, node)
    if trial and trial.task and trial.task.id == task_id:
        return _after_claim(state, position, node, trial)
    if state.ejection:
        instead = _before_eject(state, state.ejection) if position == 0 else None
    else:
        instead = _unless_needless(state, task, node)
    return instead or _start(state, position, node, attempt=1)


def _unless_needless(state: Maintenance, task: Task, node: Node) -> Decision | None:
    """Return the end of a renewal or a restart that is not needed, or the wait until that is known."""
    if not (certificates := state.certificates_on(node.name)):
        return Wait(f"the agent on {node.name} reports no certificates; it may be of an older release")
    spec, calendar = state.request.spec, state.calendar
    if task.operation is Operation.RENEW:
        if spec.only_if_due and not calendar.to_renew(certificates):
            return End(TaskState.SKIPPED, "no certificate is due")
    elif task.component not in spec.restart:
        if not calendar.to_restart_for(certificates, task.component):
            return End(TaskState.SKIPPED, "it needs no restart")
        if certificates.external_ca:
            return End(TaskState.SKIPPED, "the CA is external")
    return None


def _before_eject(state: Maintenance, ejection: Ejection) -> Decision | None:
    """Return the refusal of an eject, or the wait for what it must know, before it has changed anything."""
    if refusal := ejection.refusal(state.configs, state.desired_version):
        return End(TaskState.FAILED, refusal)
    for fleet in ejection.fleets.values():
        for node in fleet.nodes:
            if not (no_hold := explain.check_no_hold(node)).ok:
                return Wait(no_hold.message)
            if not node.status.base:
                return Wait(f"the agent on {node.name} has yet to adopt {fleet.component.name}")
            if not (serving := explain.check_serving(fleet, node)).ok:
                return Wait(serving.message)
    return None


def _upload(ejection: Ejection) -> Decision:
    if not ejection.wanted:
        return End(TaskState.FAILED, f"{CONFIG_MAP} no longer holds a well-formed ClusterConfiguration")
    if ejection.wanted == ejection.present:
        return End(TaskState.DONE, "")
    return Upload(f"updating {CONFIG_MAP}; if this lasts, see the operator's log", _UPLOAD_SECONDS)


def _await_claim(task: Task, fleet: Fleet, node: Node) -> Wait:
    """Return the wait for a target to be claimed. One that restarts nothing is claimed when it has ended."""
    if not (able := explain.check_can_start(fleet, node)).ok:
        return Wait(f"{task} waits: {able.message}")
    if task.operation is Operation.RENEW:
        return Wait(f"{node.name} is renewing its certificates", _KUBEADM_SECONDS)
    if task.operation not in RESTARTING:
        return Wait(f"{task} is under way", _KUBEADM_SECONDS)
    return Wait(f"waiting for the agent to begin {task}")


def _after_claim(state: Maintenance, position: int, node: Node, trial: TrialReport) -> Decision:
    task = state.tasks[position]
    fleet, target = state.fleet_of(task), node.spec.target
    if trial.outcome is Outcome.FAILED:  # this may not end until someone has fixed the node
        return End(TaskState.FAILED, trial.message, ends_request=task.operation is Operation.RESTART)
    if node.running:
        message = f"{task} is at step {trial.step}"
        if not (reporting := explain.check_reporting(fleet, node)).ok:
            return Wait(f"{message}, but {reporting.message}")
        return Wait(message, trial_seconds(trial_options(state.spec_of(task))))
    if trial.outcome is Outcome.UNCHANGED:
        was_needed = task.operation is not Operation.MOVE
        return End(TaskState.DONE if was_needed else TaskState.SKIPPED, sentences(trial.message))
    if trial.outcome is Outcome.PROMOTED and (summary := measured.ended_trial(node)):
        return End(TaskState.DONE, measured.describe(summary, fleet.component))
    if trial.outcome is Outcome.REFUSED:
        how = r"run the command again with --accept-risk \1"
        return End(TaskState.FAILED, _IN_ACCEPT_RISKS.sub(how, trial.message))
    attempts = target.attempt if target and target.id == trial.id else 1
    message = f"attempt {attempts} ended without a verdict: {trial.message}"
    if attempts > len(BACK_OFF_SECONDS):
        return End(TaskState.FAILED, message)
    if fleet.seen(node).seconds_since_trial < BACK_OFF_SECONDS[attempts - 1]:
        return Wait(f"{task} is tried again, as {message}")
    return _start(state, position, node, attempts + 1)


def _start(state: Maintenance, position: int, node: Node, attempt: int) -> Decision:
    """Return the decision to give the node its target, or to wait until it can have it."""
    task = state.tasks[position]
    fleet, is_renewal = state.fleet_of(task), task.operation is Operation.RENEW
    # A node that is down must not make the certificates of the others expire.
    is_urgent = is_renewal or (
        fleet.component.elects_leader
        and not state.ejection
        and task.component not in state.request.spec.restart
    )
    for other_fleet in state.fleets.values():
        for other in (each for each in other_fleet.nodes if each.busy):
            message = f"{task} waits for the trial of {other_fleet.component.name} on {other.name} to end"
            if other_fleet.live(other) and not other.status.hold and not _has_failed(other):
                return Wait(message, NO_DEADLINE_SECONDS)
            if other.name == node.name or not (is_renewal or (is_urgent and not other_fleet.live(other))):
                return Wait(message)
    if is_urgent:
        fleet = replace(fleet, nodes=list(filter(fleet.live, fleet.nodes)))
    spec, now = state.spec_of(task), state.calendar.now
    ready = explain.check_can_start(fleet, node) if is_renewal else _check_restart(spec, fleet, node)
    if not ready.ok:
        return Wait(f"{task} cannot start: {ready.message}")
    # Once one instance has led and worked after its restart, the others need not take the Lease from it.
    proven = fleet.component.elects_leader and any(
        (each.component, each.state) == (task.component, TaskState.DONE) for each in state.tasks
    )
    target = Target(
        id=node.new_target_id(now),
        after=node.last_trial_id,
        revision=node.status.current or RevisionRef(number=0, digest=""),
        task=state.ref(position),
        attempt=attempt,
        proven=proven,
        options=trial_options(spec),
        accept_risks=sorted(set(state.request.spec.accept_risks)),
        checks=trial_checks(spec),
    )
    return Assign(f"asking for {task}", fleet.component, node, target)


def _has_failed(node: Node) -> bool:
    """Return whether the node's trial has failed. One whose fallback has failed too does not end."""
    return node.running is not None and node.running.outcome is Outcome.FAILED


def _check_restart(spec: ConfigSpec, fleet: Fleet, node: Node) -> Result:
    if spec.rollout.paused:
        return failed(f"the {fleet.component.config.__name__} is paused")
    return check_preconditions(fleet, node)

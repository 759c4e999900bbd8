"""Makes a rollout wait for those of the other components: for their trials, and for settings that must agree.

No order is written down here. A node refuses a revision that another component must precede, and names that
component. The refusal is only a wait while that component's rollout is moving, and the node is asked again
as soon as its settings have changed. So specs that arrive together find their order by themselves.
"""

from collections.abc import Collection

from lastgood.api.maintenance import Operation
from lastgood.api.node import Target
from lastgood.common.text import sentences
from lastgood.rollout import explain
from lastgood.rollout.deadline import trial_seconds
from lastgood.rollout.state import Neighbour, Node, Rollout
from lastgood.rollout.steps import PROGRESS_DEADLINE_SECONDS, Assign, Decision, Phase, Reason, progress

# The rollout that is waited for has a deadline of its own, and this wait ends when that one stalls.
NO_DEADLINE_SECONDS = 365 * 24 * 3600
EJECTED = (
    "`lastgood eject` has handed the control plane back to kubeadm, or is doing so. To go on with lastgood, "
    "run `kubectl delete controlplanemaintenance cluster`"
)


def in_turn(rollout: Rollout, decision: Decision) -> Decision:
    """Return the decision, or a wait if it would start a trial during another component's, or an eject."""
    action = decision.action
    if not (isinstance(action, Assign) and action.target):
        return decision
    if rollout.ejected and not rollout.broken(action.node):
        return Decision(
            Phase.PAUSED, Reason.PAUSED, f"revision {action.target.revision.number} waits: {EJECTED}"
        )
    for neighbour in rollout.neighbours:
        if awaited := _awaited_before_trial(rollout, neighbour, action.node, action.target):
            message = f"revision {action.target.revision.number} waits for {awaited}"
            has_own_deadline = _is_progressing(neighbour) or any(
                each.version_change or each.task for each in neighbour.nodes
            )
            seconds = NO_DEADLINE_SECONDS if has_own_deadline else PROGRESS_DEADLINE_SECONDS
            return progress(Reason.WAITING_FOR_COMPONENT, message, deadline_seconds=seconds)
    return decision


def wait_for_other_work(rollout: Rollout) -> Decision | None:
    """Return a wait while one of the component's instances is part of an upgrade or a maintenance."""
    for node in rollout.nodes:
        if task := node.task:
            doing = {
                Operation.RENEW: "renewing its certificates; see `lastgood certs --watch`",
                Operation.RESTART: f"restarting {rollout.component.name}; see `lastgood certs --watch`",
            }.get(task.operation, "ejecting; see `lastgood eject --watch`")
            message = f"{node.name} is {doing}"
            return progress(
                Reason.WAITING_FOR_MAINTENANCE, message, deadline_seconds=_task_seconds(rollout, node)
            )
        if change := node.version_change:
            message = f"{node.name} is trying {change.after}; see `lastgood upgrade`"
            return progress(Reason.WAITING_FOR_UPGRADE, message, deadline_seconds=NO_DEADLINE_SECONDS)
    return None


def wait_for_agreement(rollout: Rollout) -> Decision | None:
    """Return a wait if the newest revision was refused only until a rollout that is under way has ended."""
    refusal = rollout.latest.status.refusal
    awaited = (each for each in rollout.neighbours if refusal and each.name in (refusal.waits_for or ()))
    if not (moving := [each.name for each in awaited if _will_move(rollout, each)]):
        return None
    message = sentences(
        f"revision {rollout.latest.spec.number} waits for the rollout of {' and '.join(moving)}, because a "
        "setting that they must agree on changes there first",
        explain.what_runs(rollout),
    )
    return progress(Reason.WAITING_FOR_COMPONENT, message, deadline_seconds=NO_DEADLINE_SECONDS)


def _task_seconds(rollout: Rollout, node: Node) -> int:
    """Return the deadline for a task. A maintenance ends without waiting for a trial that is stuck."""
    return trial_seconds(rollout.options) if node.running else NO_DEADLINE_SECONDS


def _awaited_before_trial(rollout: Rollout, neighbour: Neighbour, node: Node, target: Target) -> str:
    """Return words for what the neighbour must do before this trial starts, or an empty string."""
    is_repair = rollout.broken(node)
    for each in neighbour.nodes:
        if each.busy and not (is_repair and _gives_way_to_repair(rollout, neighbour, each)):
            return f"the trial of {neighbour.name} on {each.name} to end"
    # Without this, a spec that arrives together with a component's first config could overtake that one.
    if _has_yet_to_report(neighbour) and not (is_repair or target.proven):
        return f"an agent to report the settings of {neighbour.name}"
    return ""


def _gives_way_to_repair(rollout: Rollout, neighbour: Neighbour, node: Node) -> bool:
    """Return whether the neighbour's trial on this node must not hold up the repair of a broken instance."""
    # A trial that is stuck may need the very API server that is broken.
    is_stuck = not rollout.component.elects_leader and not _is_progressing(neighbour)
    return is_stuck or not neighbour.reports(node, rollout.now)


def _has_yet_to_report(neighbour: Neighbour) -> bool:
    """Return whether the neighbour has only just got its config, so that its settings are unknown."""
    if any(node.status.current for node in neighbour.nodes):
        return False
    return _has_new_spec(neighbour) or _is_progressing(neighbour)


def _will_move(rollout: Rollout, neighbour: Neighbour) -> bool:
    """Return whether the neighbour's rollout can go on while this one waits."""
    if _has_new_spec(neighbour):
        return True
    if any(node.busy for node in neighbour.nodes) and _is_progressing(neighbour):
        return True
    return _is_progressing(neighbour) and not _waits_for_us(rollout, neighbour.waits_for)


def _has_new_spec(neighbour: Neighbour) -> bool:
    config = neighbour.config
    return config is not None and config.status.observed_generation != config.metadata.generation


def _is_progressing(neighbour: Neighbour) -> bool:
    conditions = neighbour.config.status.conditions if neighbour.config else []
    return any((each.type, each.status) == ("Progressing", "True") for each in conditions)


def _waits_for_us(rollout: Rollout, awaited: Collection[str]) -> bool:
    """Return whether this rollout is among the awaited ones, or among those that they wait for."""
    indirect = (name for each in rollout.neighbours if each.name in awaited for name in each.waits_for)
    return rollout.component.name in {*awaited, *indirect}

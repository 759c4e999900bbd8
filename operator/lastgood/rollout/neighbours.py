"""Makes a rollout wait for those of the other components: for their trials, and for settings that must agree.

No order is written down here. A node refuses a revision that another component must precede, and names that
component. The refusal is only a wait while that component's rollout is moving, and the node is asked again
as soon as its settings have changed. So specs that arrive together find their order by themselves.
"""

from collections.abc import Collection

from lastgood.common.text import sentences
from lastgood.rollout import explain
from lastgood.rollout.state import Neighbour, Rollout
from lastgood.rollout.steps import PROGRESS_DEADLINE_SECONDS, Assign, Decision, Reason, progress

# The rollout that is waited for has a deadline of its own, and this wait ends when that one stalls.
_NO_DEADLINE_SECONDS = 365 * 24 * 3600


def in_turn(rollout: Rollout, decision: Decision) -> Decision:
    """Return the decision, or a wait if it would start a trial while another component is in one."""
    action = decision.action
    if not (isinstance(action, Assign) and action.target):
        return decision
    for neighbour in rollout.neighbours:
        for node in neighbour.nodes:
            # A trial on a node that has died must not hold up the repair of another node.
            is_in_the_way = not rollout.broken(action.node) or neighbour.reports(node, rollout.now)
            if node.busy and is_in_the_way:
                message = (
                    f"revision {action.target.revision.number} waits for the trial of {neighbour.name} on "
                    f"{node.name} to end"
                )
                seconds = _NO_DEADLINE_SECONDS if _is_progressing(neighbour) else PROGRESS_DEADLINE_SECONDS
                return progress(Reason.WAITING_FOR_COMPONENT, message, deadline_seconds=seconds)
    return decision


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
    return progress(Reason.WAITING_FOR_COMPONENT, message, deadline_seconds=_NO_DEADLINE_SECONDS)


def _will_move(rollout: Rollout, neighbour: Neighbour) -> bool:
    """Return whether the neighbour's rollout can go on while this one waits."""
    if not neighbour.config:
        return False
    if neighbour.config.status.observed_generation != neighbour.config.metadata.generation:
        return True
    if any(node.busy for node in neighbour.nodes) and _is_progressing(neighbour):
        return True
    return _is_progressing(neighbour) and not _waits_for_us(rollout, neighbour.waits_for)


def _is_progressing(neighbour: Neighbour) -> bool:
    conditions = neighbour.config.status.conditions if neighbour.config else []
    return any((each.type, each.status) == ("Progressing", "True") for each in conditions)


def _waits_for_us(rollout: Rollout, awaited: Collection[str]) -> bool:
    """Return whether this rollout is among the awaited ones, or among those that they wait for."""
    indirect = (name for each in rollout.neighbours if each.name in awaited for name in each.waits_for)
    return rollout.component.name in {*awaited, *indirect}

"""Chooses the next node to try a revision (the goal), and checks whether it may start now."""

from collections.abc import Collection
from dataclasses import replace

from lastgood.api.base import is_known
from lastgood.api.node import Outcome, Target
from lastgood.api.revision import ADOPTED, ComponentRevision, Verdict
from lastgood.common.result import OK, Result, failed
from lastgood.common.text import sentences
from lastgood.rollout import explain, lock_outs, verdicts
from lastgood.rollout.state import Fleet, Node, Rollout
from lastgood.rollout.steps import Assign, Decision, Phase, Reason, progress, stall

# The pauses after trials without a verdict. After the last of these the rollout stalls, and goes on slowly.
BACK_OFF_SECONDS = (5, 15, 30)
SLOW_RETRY_SECONDS = 120
# The pauses after refusals whose cause is on the node. The last one repeats.
REFUSAL_BACK_OFF_SECONDS = (60, 120, 240, 480, 600)


def advance(
    rollout: Rollout, goal: ComponentRevision, reason: Reason, spared: Collection[str] = ()
) -> Decision | None:
    """Return the next step towards the goal, or None if all nodes but those in `spared` run it.

    Call this only while no trial is running.
    """
    behind = [node for node in rollout.nodes if node.needs(goal) and node.name not in spared]
    if not behind:
        return None
    number = goal.spec.number
    if rollout.config.spec.rollout.paused:
        message = f"revision {number} waits until spec.rollout.paused is false"
        return Decision(Phase.PAUSED, Reason.PAUSED, sentences(message, explain.what_runs(rollout)))
    able = [node for node in behind if not _stall_on(rollout, node, goal)]
    if goal.status.verdict is not Verdict.COMPLETE and len(able) < len(behind):
        # An unknown outcome on any node stops the rollout of a new revision.
        return next(filter(None, (_stall_on(rollout, node, goal) for node in behind)))
    if not able:
        refusing = (node for node in behind if node.answer and node.answer.retriable)
        retries = (
            ask_again(rollout, node, goal) for node in refusing if verdicts.refuses(rollout, node, goal)
        )
        return next(filter(None, retries), None) or _stall_on(rollout, behind[0], goal)
    node = min(able, key=lambda node: _priority(rollout, node, goal))
    # Nothing holds up a take-back, a node that joins, or what may repair a broken server.
    may_wait = goal.status.verdict is not Verdict.COMPLETE and not rollout.broken(node)
    if may_wait and (waiting := lock_outs.pause(rollout, goal)):
        return waiting
    if not (preconditions := check_preconditions(rollout, node)).ok:
        return progress(
            Reason.WAITING, f"revision {number} cannot start on {node.name}: {preconditions.message}"
        )
    attempts = _attempts_without_verdict(node, goal)
    if pause := _back_off(rollout, node, attempts):
        return pause
    target = _target(rollout, node, goal, attempts + 1)
    return progress(reason, f"asking {node.name} to try revision {number}", Assign(node, target))


def ask_again(rollout: Rollout, node: Node, goal: ComponentRevision) -> Decision | None:
    """Return a new attempt on a node that refused the goal for a local cause, such as a port in use.

    Return None during the back-off, while the rollout is paused, or if a precondition fails.
    """
    last = node.spec.target
    attempts = last.attempt if last and last.revision == node.ref(goal) else 1
    due = node.pending or rollout.seen(node).seconds_since_trial >= pause_after_refusals(attempts)
    if not due or rollout.config.spec.rollout.paused or not check_preconditions(rollout, node).ok:
        return None
    target = _target(rollout, node, goal, attempts + 1)
    message = f"asking {node.name} again to try revision {goal.spec.number}"
    return progress(Reason.ROLLING_OUT, message, Assign(node, target))


def pause_after_refusals(attempts: int) -> int:
    """Return the seconds until a node that has refused this often is asked again."""
    return REFUSAL_BACK_OFF_SECONDS[min(attempts, len(REFUSAL_BACK_OFF_SECONDS)) - 1]


def pause_without_verdict(attempts: int) -> tuple[int, bool]:
    """Return the seconds to wait after this many trials with no verdict, and whether that is a stall."""
    slowly = attempts > len(BACK_OFF_SECONDS)
    return SLOW_RETRY_SECONDS if slowly else BACK_OFF_SECONDS[attempts - 1], slowly


def _stall_on(rollout: Rollout, node: Node, goal: ComponentRevision) -> Decision | None:
    """Return a stall if this node should not be asked for the goal again, and None otherwise.

    That is so if its trial had an outcome that this release does not know, or if it refused or failed a
    revision that is already complete.
    """
    target, trial, failure = node.spec.target, node.status.trial, node.failure_of_trial
    if node.pending or not target or not trial:
        return None
    if trial.revision == node.ref(goal) and trial.outcome and not is_known(trial.outcome):
        message = sentences(
            f"revision {goal.spec.number} ended on {node.name} as {trial.outcome}, an outcome that this "
            f"operator's release does not know: {trial.message}",
            explain.what_runs(rollout),
            f"Upgrade the operator, or run `{rollout.component.command('retry')}`",
        )
        return stall(Reason.INCONCLUSIVE, message)
    if goal.status.verdict is not Verdict.COMPLETE:
        return None
    if verdicts.refuses(rollout, node, goal):
        message = verdicts.refusal_message(node.name, trial, rollout.component)
        return stall(Reason.REFUSED, sentences(message, explain.what_runs(rollout)))
    if failure and failure.revision == target.revision == node.ref(goal):
        kind = rollout.component.node.__name__.lower()
        fix = f"Correct the spec, or fix the node and retry with `kubectl delete {kind} {node.name}`"
        message = sentences(verdicts.failure_message(node.name, failure), explain.what_runs(rollout), fix)
        return stall(failure.reason, message)
    return None


def _priority(rollout: Rollout, node: Node, goal: ComponentRevision) -> tuple[bool, bool, bool, bool, str]:
    """Return a sort key that puts the node that should go next first."""
    unready = rollout.live(node) and not node.status.ready and not node.status.hold
    broken = unready and rollout.broken(node)
    # A node that refused or gave no verdict is asked again before another one is restarted.
    was_asked = node.spec.target is not None and node.spec.target.revision == node.ref(goal)
    # These go last. While one node runs the last complete revision, the key rules keep it safe to go back to.
    runs_last_complete = any(map(node.runs, rollout.complete[-1:]))
    return not broken, not unready, not was_asked, runs_last_complete, node.name


def check_preconditions(fleet: Fleet, node: Node) -> Result:
    """Check that this node can start a trial, and that the other nodes can serve in the meantime.

    The other nodes are not checked if this node's server has been unready for a while.
    """
    if not (able := explain.check_can_start(fleet, node)).ok:
        return able
    if node.status.current is None:
        return failed(f"its agent has yet to adopt {fleet.component.instance} that runs there")
    if fleet.broken(node):
        return OK  # restarting a broken server costs no availability, and may fix it
    peers = (_check_peer(fleet, other) for other in fleet.nodes if other.name != node.name)
    return next((result for result in peers if not result.ok), OK)


def _check_peer(fleet: Fleet, node: Node) -> Result:
    """Check that this node can be relied on to serve while another one restarts."""
    # A hold often means that kubeadm is about to restart that server.
    for result in (explain.check_serving(fleet, node), explain.check_no_hold(node)):
        if not result.ok:
            return result
    if not fleet.seen(node).heartbeat_confirmed:
        return failed(f"the operator has yet to see a new heartbeat from the agent on {node.name}")
    return OK


def _attempts_without_verdict(node: Node, goal: ComponentRevision) -> int:
    """Return the number of the node's last attempt at the goal if it had no verdict, and 0 otherwise."""
    target, answer = node.spec.target, node.answer
    if target and answer and target.revision == node.ref(goal):
        return target.attempt if answer.outcome in (Outcome.INCONCLUSIVE, Outcome.SUPERSEDED) else 0
    return 0


def _back_off(rollout: Rollout, node: Node, attempts: int) -> Decision | None:
    """Return a decision to wait after attempts without a verdict, or None if the next one is due."""
    if not attempts or not (answer := node.answer):
        return None
    seconds, slowly = pause_without_verdict(attempts)
    if rollout.seen(node).seconds_since_trial >= seconds:
        return None
    message = sentences(
        f"attempt {attempts} of revision {answer.revision.number} on {node.name} ended without a verdict: "
        f"{answer.message}",
        explain.what_runs(rollout),
        f"The revision is not to blame, and is tried again after {seconds} s",
    )
    waiting = progress(Reason.INCONCLUSIVE, message)
    return replace(waiting, phase=Phase.STALLED) if slowly else waiting


def _target(rollout: Rollout, node: Node, goal: ComponentRevision, attempt: int) -> Target:
    """Return the target that asks this node to try the goal."""
    ref = node.ref(goal)
    # New labels bring flags that this node never ran, however old the revision is.
    relabelled = node.runs(goal) and node.status.current != ref
    # So do the labels of a joining node, if no other node runs the same overrides.
    joins = node.current_number == ADOPTED and goal.spec.number != ADOPTED
    first = joins and bool(ref.overrides) and all(other.status.current != ref for other in rollout.nodes)
    proven = goal.status.verdict is Verdict.COMPLETE and not (relabelled or first)
    return Target(
        id=node.new_target_id(rollout.now),
        after=node.last_trial_id,
        revision=ref,
        attempt=attempt,
        proven=proven,
        options=rollout.options,
        accept_risks=rollout.risks,
        checks=None if proven else rollout.checks,  # a check never refuses what already runs
    )

"""`lastgood pause`, `resume` and `retry`: each changes one field of the spec."""

from lastgood.api.base import now
from lastgood.cli.cluster.admin import AdminClient
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import format_time
from lastgood.cli.proposals import RETRY
from lastgood.cli.states import RolloutState
from lastgood.cli.summary import RolloutSummary
from lastgood.rollout.steps import Reason


async def set_paused(invocation: Invocation, admin: AdminClient, *, paused: bool) -> Exit:
    stored = await admin.require_stored()
    changed = stored.config.spec.rollout.paused != paused
    if changed:
        await admin.write(
            stored, stored.spec | {"rollout": stored.spec.get("rollout", {}) | {"paused": paused}}
        )
        message = (
            "Paused. A trial that is running ends as usual, and no other starts." if paused else "Resumed."
        )
    else:
        message = "Already paused." if paused else "Not paused."
    invocation.report(message, paused=paused, changed=changed)
    return Exit.OK


async def retry(invocation: Invocation, admin: AdminClient) -> Exit:
    stored = await admin.require_stored()
    summary = RolloutSummary(stored.config, (), admin.component)
    if summary.state is not RolloutState.STALLED:
        # A new forceRedeploymentReason would restart healthy pods for nothing.
        raise CommandFailed(
            f"there is nothing to retry, as the rollout is {summary.state}: {summary.message}"
        )
    if summary.reason == Reason.INVALID_SPEC:
        raise CommandFailed(f"the same spec would be refused again: {summary.message}")
    reason = f"{RETRY} of revision {summary.revision} at {format_time(now())}"
    await admin.write(stored, stored.spec | {"forceRedeploymentReason": reason})
    invocation.report(
        f"Trying revision {summary.revision} again, under a new number.", retried=summary.revision
    )
    return Exit.OK

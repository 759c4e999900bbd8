"""`lastgood pause`, `resume` and `retry`: each changes one field of the spec."""

from lastgood.api.base import now
from lastgood.cli.cluster.admin import Admin
from lastgood.cli.outcome import CommandFailed
from lastgood.cli.output import stamp
from lastgood.cli.proposals import RETRY
from lastgood.cli.session import Session
from lastgood.cli.summary import RolloutSummary, State
from lastgood.kube.client import Client
from lastgood.rollout.steps import Reason


async def set_paused(session: Session, client: Client, *, paused: bool) -> None:
    admin = Admin(client)
    stored = await admin.existing()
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
    session.tell(message, paused=paused, changed=changed)


async def retry(session: Session, client: Client) -> None:
    admin = Admin(client)
    stored = await admin.existing()
    standing = RolloutSummary(stored.config, ())
    if standing.state is not State.STALLED:
        # A new reason would restart servers that have nothing wrong with them.
        raise CommandFailed(
            f"there is nothing to retry, as the rollout is {standing.state}: {standing.message}"
        )
    if standing.reason == Reason.INVALID_SPEC:
        raise CommandFailed(f"the same spec would be refused again: {standing.message}")
    reason = f"{RETRY} of revision {standing.revision} at {stamp(now())}"
    await admin.write(stored, stored.spec | {"forceRedeploymentReason": reason})
    session.tell(f"Trying revision {standing.revision} again, under a new number.", retried=standing.revision)

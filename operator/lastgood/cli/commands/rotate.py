"""`lastgood rotate-encryption-key`: add a key, write with it, rewrite the objects, retire the old keys.

The loop waits for the rollout, reads the current stage from the APIServerConfig, and starts the next stage.
It keeps no other state, so a new run continues an interrupted one.
"""

import base64
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from lastgood.api.config import ConfigSpec
from lastgood.api.inquiry import AddKey, KeyAdded
from lastgood.cli import watching
from lastgood.cli.cluster import rewrite
from lastgood.cli.cluster.admin import AdminClient, StoredConfig
from lastgood.cli.cluster.agents import AgentClient
from lastgood.cli.commands import status
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Format, note
from lastgood.cli.plans.rotation import ANNOTATION, Rotation, conflicting_overrides, ran_unchanged
from lastgood.cli.states import RolloutState
from lastgood.cli.summary import RolloutSummary
from lastgood.common.text import some
from lastgood.components.apiserver.keys.rotation import FLAG, Stage
from lastgood.components.apiserver.keys.usage import KeyUsage
from lastgood.kube.client import Client
from lastgood.kube.discovery import Reader
from lastgood.kube.sources import read_sources
from lastgood.kube.tasks import together
from lastgood.manifest.risk import change_between, entry_of
from lastgood.rollout.resolve import Invalid, resolve, sources

_AGAIN = "Run this command again to continue"
_TITLES = {
    Stage.ADD: "Step 1 of 4: every server learns to read with the new key.",
    Stage.WRITE: "Step 2 of 4: every server writes with the new key.",
    Stage.RETIRE: "Step 4 of 4: every server forgets the old keys.",
}


async def rotate(invocation: Invocation, client: Client, *, force: bool) -> Exit:
    """Run a rotation to its end, or resume one. A cluster with no APIServerConfig gets one."""
    admin = AdminClient(client)
    stored = await admin.stored() or await admin.write(None, {})
    if found := Rotation.in_progress(stored.annotations, stored.config.spec):
        invocation.report(f"Resuming the rotation to the key {found.key}.", key=found.key)
    rotation = found or await _begin(invocation, admin)
    while True:
        stored, summary = await _wait_until_ready(invocation, admin)
        match rotation.stage(stored.config.spec):
            case Stage.ADD:
                await _enter_stage(invocation, admin, stored, rotation, Stage.WRITE)
            case Stage.WRITE:
                await _rewrite(invocation, client, _agreed_key_usage(rotation, summary), force=force)
                if ran_unchanged(summary.nodes, await admin.nodes()):
                    rotation = rotation.changed(accepted=await _accept_risks_entry(admin, stored, rotation))
                    await _enter_stage(invocation, admin, stored, rotation, Stage.RETIRE)
                else:
                    note(
                        "a node changed during step 3 and may have written with an old key, "
                        "so step 3 must be repeated"
                    )
            case Stage.RETIRE:
                break
            case None:
                raise CommandFailed(
                    f"someone has changed {FLAG} or its file in the spec, which ends this rotation"
                )
    risks = [entry for entry in stored.config.spec.accept_risks if entry != rotation.accepted]
    spec = {key: value for key, value in stored.spec.items() if key != "acceptRisks"}
    await admin.write(stored, spec | ({"acceptRisks": risks} if risks else {}), {ANNOTATION: None})
    invocation.report(
        f"Done: the key {rotation.key} alone is in use.", key=rotation.key, folder=rotation.folder
    )
    note(
        f"the keys are only in {rotation.folder} on the control-plane nodes. Back that folder up: an etcd "
        "backup is useless without it, and a node that joins needs a copy"
    )
    note("if the spec lives in a repository, copy the changes in spec.args and spec.files to it")
    return Exit.OK


async def _wait_until_ready(
    invocation: Invocation, admin: AdminClient
) -> tuple[StoredConfig, RolloutSummary]:
    """Wait until every node runs the current spec, and return the config and the rollout's summary.

    Raises CommandFailed if the rollout stalls or is paused.
    """
    show = watching.progress_lines("  ") if invocation.output is Format.TABLE else lambda _: None
    while True:
        summary = await watching.wait_for_outcome(lambda: status.read_summary(admin), show)
        if summary.state is not RolloutState.READY:
            raise CommandFailed(
                f"the rollout is {summary.state}: {summary.message} {_AGAIN} once it is Ready",
                Exit.ERROR if summary.exit is Exit.OK else summary.exit,
            )
        stored = await admin.require_stored()
        if stored.config == summary.config:
            return stored, summary


async def _begin(invocation: Invocation, admin: AdminClient) -> Rotation:
    """Generate a key, have each node write the files for it, and start the first stage."""
    stored, summary = await _wait_until_ready(invocation, admin)
    if stored.config.spec.rollout.paused:
        raise CommandFailed("rollouts are paused; run `lastgood resume` first", Exit.PENDING)
    if places := conflicting_overrides(stored.config.spec):
        raise CommandFailed(
            f"{some(places)} names {FLAG}, and all nodes need the same keys; move it to spec.args"
        )
    request = AddKey(
        name=f"key-{datetime.now(UTC):%Y%m%d-%H%M%S}",
        secret=base64.b64encode(secrets.token_bytes(32)).decode(),
    )
    agents = AgentClient(admin.client, await admin.namespace())
    first, *others = await together(*(agents.ask(node.name, request, KeyAdded) for node in summary.nodes))
    if any(other != first for other in others):
        raise CommandFailed(
            "the nodes encrypt with different providers; give them one configuration in spec.files first"
        )
    rotation = Rotation(folder=first.folder, key=first.key)
    await _enter_stage(invocation, admin, stored, rotation, Stage.ADD)
    return rotation


async def _enter_stage(
    invocation: Invocation, admin: AdminClient, stored: StoredConfig, rotation: Rotation, stage: Stage
) -> None:
    await admin.write(stored, rotation.spec_at(stage, stored.spec), {ANNOTATION: rotation.model_dump_json()})
    invocation.report(_TITLES[stage], key=rotation.key)


def _agreed_key_usage(rotation: Rotation, summary: RolloutSummary) -> list[KeyUsage]:
    """Return the resources that the new key encrypts, as the nodes report them.

    It fails unless all nodes agree, because only then is it safe to drop the old keys.
    """
    first, *others = map(rotation.new_key_usage, summary.nodes)
    if not first or any(other != first for other in others):
        raise CommandFailed(
            f"not every node writes the same resources with the key {rotation.key}, so the old keys "
            f"stay; compare the files in {rotation.folder} on the nodes"
        )
    return first


async def _rewrite(invocation: Invocation, client: Client, uses: Sequence[KeyUsage], *, force: bool) -> None:
    """Rewrite every object that the new key encrypts, and fail if the API refuses one.

    Without `force`, also fail if the key may cover stored objects that the API does not serve.
    """
    types = rewrite.encrypted_types((await Reader(client).read()).served, uses)
    objects = await rewrite.targets(client, types)
    names = some(sorted(each.name for each in types))
    invocation.report(f"Step 3 of 4: rewriting {len(objects)} objects ({names}).", objects=len(objects))
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("rewriting", total=len(objects))
        refused = await rewrite.rewrite(client, objects, lambda: bar.advance(task))
    if refused:
        raise CommandFailed(
            f"{len(refused)} of {len(objects)} objects could not be rewritten, so the old keys stay: "
            f"{some(refused, '; ')}. Fix or delete them. {_AGAIN}"
        )
    unserved = sorted({use.patterns[0] for use in uses} - {each.name for each in types})
    if unserved and not force:
        raise CommandFailed(
            f"all that the API serves is rewritten, but {some(unserved)} may cover objects that are "
            "stored and not served, such as those of an API that is turned off. They would be unreadable "
            "without the old keys. Add --force to retire those keys anyway"
        )


async def _accept_risks_entry(admin: AdminClient, stored: StoredConfig, rotation: Rotation) -> str:
    """Return the acceptRisks entry that allows dropping the old keys, in this one change only."""
    namespace, digests = await admin.namespace(), []
    for stage in (Stage.WRITE, Stage.RETIRE):
        spec = ConfigSpec.model_validate(rotation.spec_at(stage, stored.spec))
        wanted = resolve(spec, await read_sources(admin.client, namespace, sources(spec)), namespace)
        if isinstance(wanted, Invalid):
            raise CommandFailed(f"{wanted.message}. {_AGAIN}")
        digests.append(wanted.digest)
    return entry_of("drop-encryption-key", change_between(*digests))

"""`lastgood rotate-encryption-key`: add a key, write with it, rewrite the objects, retire the old keys.

Each round waits for the rollout, reads the stage from the config and takes the next. So a run that is cut
short at any point is carried on by the next one.
"""

import base64
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from lastgood.api.config import ConfigSpec
from lastgood.api.inquiry import AddKey, KeyAdded
from lastgood.cli.cluster import rewrite
from lastgood.cli.cluster.admin import Admin, Stored
from lastgood.cli.cluster.agents import Agents
from lastgood.cli.commands import status
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Format, note
from lastgood.cli.plans.rotation import ANNOTATION, Rotation, overriding, undisturbed
from lastgood.cli.session import Session
from lastgood.cli.summary import RolloutSummary, State
from lastgood.common.text import some
from lastgood.components.apiserver.keys.rotation import FLAG, Stage
from lastgood.components.apiserver.keys.usage import KeyUsage
from lastgood.kube.client import Client
from lastgood.kube.discovery import Reader
from lastgood.kube.sources import read_sources
from lastgood.kube.tasks import together
from lastgood.manifest.risk import change_between, entry_of
from lastgood.rollout.resolve import Invalid, resolve, sources

_AGAIN = "Run this command again to go on"
_TITLES = {
    Stage.ADD: "Step 1 of 4: every server learns to read with the new key.",
    Stage.WRITE: "Step 2 of 4: every server writes with the new key.",
    Stage.RETIRE: "Step 4 of 4: every server forgets the old keys.",
}


async def rotate(session: Session, client: Client, *, force: bool) -> None:
    admin = Admin(client)
    stored = await admin.stored() or await admin.write(None, {})
    if found := Rotation.under_way(stored.annotations, stored.config.spec):
        session.tell(f"Resuming the rotation to the key {found.key}.", key=found.key)
    rotation = found or await _begin(session, admin)
    while True:
        stored, standing = await _ready(session, admin)
        match rotation.stage(stored.config.spec):
            case Stage.ADD:
                await _enter(session, admin, stored, rotation, Stage.WRITE)
            case Stage.WRITE:
                await _rewrite(session, client, _covered(rotation, standing), force=force)
                if undisturbed(standing.nodes, await admin.nodes()):
                    rotation = rotation.changed(accepted=await _entry(admin, stored, rotation))
                    await _enter(session, admin, stored, rotation, Stage.RETIRE)
                else:
                    note(
                        "a node has changed meanwhile and may have written with an old key, so step 3 is void"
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
    session.tell(f"Done: the key {rotation.key} alone is in use.", key=rotation.key, folder=rotation.folder)
    note(
        f"the keys are only in {rotation.folder} on the control-plane nodes. Back that folder up: an etcd "
        "backup is useless without it, and a node that joins needs a copy"
    )
    note("if the spec lives in a repository, bring the changes to spec.args and spec.files there")


async def _ready(session: Session, admin: Admin) -> tuple[Stored, RolloutSummary]:
    """The config, once every node runs it."""
    show = status.progress_lines("  ") if session.output is Format.TABLE else lambda _: None
    while True:
        standing = await status.outcome(admin, show)
        if standing.state is not State.READY:
            raise CommandFailed(
                f"the rollout is {standing.state}: {standing.message} {_AGAIN} once it is Ready",
                standing.exit or Exit.ERROR,
            )
        stored = await admin.existing()
        if stored.config == standing.config:
            return stored, standing


async def _begin(session: Session, admin: Admin) -> Rotation:
    stored, standing = await _ready(session, admin)
    if stored.config.spec.rollout.paused:
        raise CommandFailed("rollouts are paused; `lastgood resume` first", Exit.PENDING)
    if places := overriding(stored.config.spec):
        raise CommandFailed(
            f"{some(places)} names {FLAG}, and all nodes need the same keys; move it to spec.args"
        )
    question = AddKey(
        name=f"key-{datetime.now(UTC):%Y%m%d-%H%M%S}",
        secret=base64.b64encode(secrets.token_bytes(32)).decode(),
    )
    agents = Agents(admin.client, await admin.namespace())
    first, *others = await together(*(agents.ask(node.name, question, KeyAdded) for node in standing.nodes))
    if any(other != first for other in others):
        raise CommandFailed(
            "the nodes encrypt with different providers; give them one configuration in spec.files first"
        )
    rotation = Rotation(folder=first.folder, key=first.key)
    await _enter(session, admin, stored, rotation, Stage.ADD)
    return rotation


async def _enter(session: Session, admin: Admin, stored: Stored, rotation: Rotation, stage: Stage) -> None:
    await admin.write(stored, rotation.spec_at(stage, stored.spec), {ANNOTATION: rotation.model_dump_json()})
    session.tell(_TITLES[stage], key=rotation.key)


def _covered(rotation: Rotation, standing: RolloutSummary) -> list[KeyUsage]:
    """What the new key is for, by the nodes' own word. Only that makes it safe to drop the others."""
    first, *others = map(rotation.covered, standing.nodes)
    if not first or any(other != first for other in others):
        raise CommandFailed(
            f"not every node writes the same resources with the key {rotation.key}, so the old keys "
            f"stay; compare the files in {rotation.folder} on the nodes"
        )
    return first


async def _rewrite(session: Session, client: Client, uses: Sequence[KeyUsage], *, force: bool) -> None:
    types = rewrite.encrypted_types((await Reader(client).read()).served, uses)
    objects = await rewrite.targets(client, types)
    names = some(sorted(each.name for each in types))
    session.tell(f"Step 3 of 4: rewriting {len(objects)} objects ({names}).", objects=len(objects))
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("rewriting", total=len(objects))
        refused = await rewrite.rewrite(client, objects, lambda: bar.advance(task))
    if refused:
        raise CommandFailed(
            f"{len(refused)} of {len(objects)} objects could not be rewritten, so the old keys stay: "
            f"{some(refused, '; ')}. Mend or delete them. {_AGAIN}"
        )
    unseen = sorted({use.patterns[0] for use in uses} - {each.name for each in types})
    if unseen and not force:
        raise CommandFailed(
            f"all that the API serves is rewritten, but {some(unseen)} may cover objects that are "
            "stored and not served, such as those of an API that is turned off. They would be unreadable "
            "without the old keys. Add --force to retire those keys all the same"
        )


async def _entry(admin: Admin, stored: Stored, rotation: Rotation) -> str:
    """What accepts dropping the old keys, in this one change."""
    namespace, digests = await admin.namespace(), []
    for stage in (Stage.WRITE, Stage.RETIRE):
        spec = ConfigSpec.model_validate(rotation.spec_at(stage, stored.spec))
        wanted = resolve(spec, await read_sources(admin.client, namespace, sources(spec)), namespace)
        if isinstance(wanted, Invalid):
            raise CommandFailed(f"{wanted.message}. {_AGAIN}")
        digests.append(wanted.digest)
    return entry_of("drop-encryption-key", change_between(*digests))

"""`lastgood undo`: make the spec that of an earlier revision. The operator rolls it out as any other."""

import json

from lastgood.api.revision import APIServerRevision, Verdict, digest_of
from lastgood.cli import proposals
from lastgood.cli.cluster.admin import Admin, Stored
from lastgood.cli.cluster.agents import AgentError
from lastgood.cli.commands.diff import compare
from lastgood.cli.outcome import CommandFailed
from lastgood.cli.output import note
from lastgood.cli.plans.undo import previous, restore
from lastgood.cli.proposals import Subject
from lastgood.cli.session import Session
from lastgood.kube.client import Client, Json
from lastgood.kube.sources import read_sources
from lastgood.rollout.resolve import Input, Source, resolve, sources

_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_ANNOTATION_BYTES = 200 * 1024


async def undo(session: Session, client: Client, number: int | None, *, force: bool) -> None:
    admin = Admin(client)
    stored, namespace, revisions = await admin.existing(), await admin.namespace(), await admin.revisions()
    spec = stored.config.spec
    found = await read_sources(admin.client, namespace, sources(spec))
    present = resolve(spec, found, namespace)
    digest = present.digest if isinstance(present, Input) else None
    goal = proposals.find(revisions, number) if number else previous(revisions, digest)
    if not goal:
        raise CommandFailed(
            "no other revision has run on every node; see `lastgood history`, and name one with --to"
        )
    number = goal.spec.number
    if goal.spec.digest == digest:
        session.tell(f"The spec is that of revision {number} already.", revision=number, changed=False)
        return
    subject = await proposals.of_revision(admin, namespace, goal)
    if not force:
        await _require_same_host_files(admin, namespace, subject)
    restored = restore(stored.spec, found, goal, subject.contents)
    for source, data in restored.copies.items():
        await admin.keep(namespace, source, data)
        note(f"{', '.join(data)} is restored from a copy, the {source.kind} {namespace}/{source.name}")
    if not any(each.spec.digest == digest for each in revisions):
        await _set_aside(admin, namespace, stored)
    await admin.write(stored, restored.spec, _as_last_applied(stored, restored.spec))
    session.tell(f"The spec is that of revision {number} again.", revision=number, changed=True)
    _warn(goal, paused=spec.rollout.paused)


async def _require_same_host_files(admin: Admin, namespace: str, then: Subject) -> None:
    """A spec can only name a node's file, so a new revision gets that file as it is today."""
    spec = then.revision.spec
    if not any(file.host_path for file in spec.snapshot.files.values()):
        return
    try:
        answers = await compare(admin, namespace, then, then.anew())
    except AgentError as error:
        raise CommandFailed(
            f"cannot tell whether the hostPath files are still those of revision {spec.number}: {error}. "
            "--force goes on without knowing"
        ) from None
    changed = [
        f"{spec.snapshot.files[file.name].host_path} on {node}"
        for node, answer in answers.items()
        for file in answer.files
    ]
    if changed:
        raise CommandFailed(
            f"{', '.join(changed)} has changed since revision {spec.number}. Copy it back from "
            f"revisions/{spec.number}-*/files in lastgood's folder there, or take it as it is with --force"
        )


async def _set_aside(admin: Admin, namespace: str, stored: Stored) -> None:
    """No revision was cut from this spec, so nothing else would remember it."""
    source = Source("ConfigMap", f"undone-{digest_of(stored.spec)}")
    await admin.keep(namespace, source, {"spec.json": json.dumps(stored.spec, ensure_ascii=False).encode()})
    note(
        f"the spec that this replaces has no revision, and is kept in the ConfigMap {namespace}/{source.name}"
    )


def _as_last_applied(stored: Stored, spec: Json) -> dict[str, str]:
    """`kubectl apply` removes only what this lists, and would merge the next file into the restored spec."""
    try:
        applied = json.dumps(json.loads(stored.annotations[_LAST_APPLIED]) | {"spec": spec})
    except (KeyError, TypeError, ValueError):
        return {}
    return {_LAST_APPLIED: applied} if len(applied) <= _ANNOTATION_BYTES else {}


def _warn(goal: APIServerRevision, *, paused: bool) -> None:
    if goal.status.verdict is Verdict.FAILED:
        note(f"it has failed before: {goal.status.message}")
    if paused:
        note("nothing is rolled out until `lastgood resume`")

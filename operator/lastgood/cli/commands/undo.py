"""`lastgood undo`: make the spec that of an earlier revision. The operator rolls it out as any other."""

import json

from lastgood.api.revision import APIServerRevision, Verdict, digest_of
from lastgood.cli import proposals
from lastgood.cli.cluster.admin import AdminClient, StoredConfig
from lastgood.cli.cluster.agents import AgentError
from lastgood.cli.commands.diff import compare
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import note
from lastgood.cli.plans.undo import previous, restore
from lastgood.cli.proposals import ProposedRevision
from lastgood.kube.client import Client, Json
from lastgood.kube.sources import read_sources
from lastgood.rollout.resolve import Input, Source, resolve, sources

_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_ANNOTATION_BYTES = 200 * 1024


async def undo(invocation: Invocation, client: Client, number: int | None, *, force: bool) -> Exit:
    admin = AdminClient(client)
    stored, namespace, revisions = (
        await admin.require_stored(),
        await admin.namespace(),
        await admin.revisions(),
    )
    spec = stored.config.spec
    found = await read_sources(admin.client, namespace, sources(spec))
    present = resolve(spec, found, namespace)
    digest = present.digest if isinstance(present, Input) else None
    target = proposals.find(revisions, number) if number else previous(revisions, digest)
    if not target:
        raise CommandFailed(
            "no other revision has run on every node; see `lastgood history`, and name one with --to"
        )
    number = target.spec.number
    if target.spec.digest == digest:
        invocation.report(f"The spec is that of revision {number} already.", revision=number, changed=False)
        return Exit.OK
    proposed = await proposals.of_revision(admin, namespace, target)
    if not force:
        await _require_same_host_files(admin, namespace, proposed)
    restored = restore(stored.spec, found, target, proposed.contents)
    for source, data in restored.copies.items():
        await admin.ensure_source(namespace, source, data)
        note(f"{', '.join(data)} is restored from a copy, the {source.kind} {namespace}/{source.name}")
    if not any(each.spec.digest == digest for each in revisions):
        await _back_up_spec(admin, namespace, stored)
    await admin.write(stored, restored.spec, _as_last_applied(stored, restored.spec))
    invocation.report(f"The spec is that of revision {number} again.", revision=number, changed=True)
    _warn(target, paused=spec.rollout.paused)
    return Exit.OK


async def _require_same_host_files(admin: AdminClient, namespace: str, earlier: ProposedRevision) -> None:
    """A spec can only name a node's file, so a new revision gets that file as it is today."""
    spec = earlier.revision.spec
    if not any(file.host_path for file in spec.snapshot.files.values()):
        return
    try:
        answers = await compare(admin, namespace, earlier, earlier.as_new())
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


async def _back_up_spec(admin: AdminClient, namespace: str, stored: StoredConfig) -> None:
    """No revision was cut from this spec, so nothing else would remember it."""
    source = Source("ConfigMap", f"undone-{digest_of(stored.spec)}")
    await admin.ensure_source(
        namespace, source, {"spec.json": json.dumps(stored.spec, ensure_ascii=False).encode()}
    )
    note(
        f"the spec that this replaces has no revision, and is kept in the ConfigMap {namespace}/{source.name}"
    )


def _as_last_applied(stored: StoredConfig, spec: Json) -> dict[str, str]:
    """`kubectl apply` removes only what this lists, and would merge the next file into the restored spec."""
    try:
        applied = json.dumps(json.loads(stored.annotations[_LAST_APPLIED]) | {"spec": spec})
    except (KeyError, TypeError, ValueError):
        return {}
    return {_LAST_APPLIED: applied} if len(applied) <= _ANNOTATION_BYTES else {}


def _warn(target: APIServerRevision, *, paused: bool) -> None:
    if target.status.verdict is Verdict.FAILED:
        note(f"it has failed before: {target.status.message}")
    if paused:
        note("nothing is rolled out until `lastgood resume`")

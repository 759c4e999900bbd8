"""`lastgood undo`: restore the spec of an earlier revision. The operator rolls it out like any change."""

import json

from lastgood.api.components import ComponentKinds
from lastgood.api.revision import ComponentRevision, Verdict, digest_of
from lastgood.cli import proposals
from lastgood.cli.cluster.admin import AdminClient, StoredConfig
from lastgood.cli.cluster.agents import AgentError
from lastgood.cli.commands.diff import compare
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import note
from lastgood.cli.plans.undo import previous, restore
from lastgood.cli.proposals import ProposedRevision
from lastgood.kube.client import Json
from lastgood.kube.sources import read_sources
from lastgood.rollout.resolve import Input, Source, resolve, sources

_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_ANNOTATION_BYTES = 200 * 1024


async def undo(invocation: Invocation, admin: AdminClient, number: int | None, *, force: bool) -> Exit:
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
            f"no other revision has run on every node; see `{admin.component.command('history')}`, "
            "and name one with --to"
        )
    number = target.spec.number
    if target.spec.digest == digest:
        invocation.report(f"The spec already matches revision {number}.", revision=number, changed=False)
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
    invocation.report(f"Restored the spec of revision {number}.", revision=number, changed=True)
    _warn(admin.component, target, paused=spec.rollout.paused)
    return Exit.OK


async def _require_same_host_files(admin: AdminClient, namespace: str, earlier: ProposedRevision) -> None:
    """Fail if a hostPath file has changed since the earlier revision.

    A spec holds only the file's path, so the restored spec would get today's content.
    """
    spec = earlier.revision.spec
    if not any(file.host_path for file in spec.snapshot.files.values()):
        return
    try:
        answers = await compare(admin, namespace, earlier, earlier.as_new())
    except AgentError as error:
        raise CommandFailed(
            f"cannot tell whether the hostPath files are still those of revision {spec.number}: {error}. "
            "Add --force to skip this check"
        ) from None
    changed = [
        f"{spec.snapshot.files[file.name].host_path} on {node}"
        for node, answer in answers.items()
        for file in answer.files
    ]
    if changed:
        folder = f"{admin.component.name}/revisions" if admin.component.elects_leader else "revisions"
        raise CommandFailed(
            f"{', '.join(changed)} has changed since revision {spec.number}. Copy it back from "
            f"{folder}/{spec.number}-*/files in lastgood's folder there, or take it as it is with --force"
        )


async def _back_up_spec(admin: AdminClient, namespace: str, stored: StoredConfig) -> None:
    """Save the current spec in a ConfigMap. It never became a revision, so it would be lost otherwise."""
    source = Source("ConfigMap", f"undone-{digest_of(stored.spec)}")
    await admin.ensure_source(
        namespace, source, {"spec.json": json.dumps(stored.spec, ensure_ascii=False).encode()}
    )
    note(
        f"the spec that this replaces has no revision, and is kept in the ConfigMap {namespace}/{source.name}"
    )


def _as_last_applied(stored: StoredConfig, spec: Json) -> dict[str, str]:
    """Return kubectl's last-applied annotation, updated to the restored spec.

    `kubectl apply` removes only the fields that this annotation lists. Without the update, the next apply
    would merge its file into the restored spec. The result is empty, with no warning, if the annotation is
    missing or malformed, or would exceed 200 KiB.
    """
    try:
        applied = json.dumps(json.loads(stored.annotations[_LAST_APPLIED]) | {"spec": spec})
    except (KeyError, TypeError, ValueError):
        return {}
    return {_LAST_APPLIED: applied} if len(applied) <= _ANNOTATION_BYTES else {}


def _warn(component: ComponentKinds, target: ComponentRevision, *, paused: bool) -> None:
    if target.status.verdict is Verdict.FAILED:
        note(f"that revision has failed before: {target.status.message}")
    if paused:
        note(f"nothing is rolled out until `{component.command('resume')}`")

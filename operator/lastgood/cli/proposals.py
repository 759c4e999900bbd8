"""Turning a spec file or a stored revision into the proposal that is sent to a node's agent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lastgood.api.base import Metadata
from lastgood.api.config import ConfigSpec
from lastgood.api.inquiry import Proposal
from lastgood.api.revision import ComponentRevision, RevisionSpec, Snapshot, revision_name
from lastgood.cli.cluster.admin import AdminClient, ControlPlaneNode
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.specfile.loader import SpecFile
from lastgood.common.text import some
from lastgood.kube.aggregated import refuse_aggregated_writes
from lastgood.kube.revisions import Revisions
from lastgood.kube.sources import read_sources
from lastgood.rollout.resolve import Input, Invalid, Source, resolve, sources

RETRY = "lastgood retry"


@dataclass(frozen=True)
class ProposedRevision:
    """A revision with the content of its files, ready to be checked or compared on the nodes."""

    revision: ComponentRevision
    contents: dict[str, bytes]
    past: bool
    """Whether a node uses its stored copies of the hostPath files, instead of today's files."""

    def on(self, node: ControlPlaneNode) -> Proposal:
        """Return the proposal for one node, with the overrides that match that node."""
        snapshot = self.revision.spec.snapshot
        return Proposal(
            revision=node.ref(self.revision), snapshot=snapshot, contents=self.contents, past=self.past
        )

    def as_new(self) -> "ProposedRevision":
        """Return the same configuration as a new revision, which would get today's hostPath files."""
        spec = self.revision.spec.changed(number=0)
        return ProposedRevision(self.revision.changed(spec=spec), self.contents, past=False)


def find(revisions: Sequence[ComponentRevision], number: int) -> ComponentRevision:
    """Return the revision with this number, or fail with a list of those that exist."""
    for revision in revisions:
        if revision.spec.number == number:
            return revision
    kept = some([str(each.spec.number) for each in reversed(revisions)]) or "none"
    raise CommandFailed(f"there is no revision {number}; the cluster has {kept}")


async def of_revision(admin: AdminClient, namespace: str, revision: ComponentRevision) -> ProposedRevision:
    """Return a stored revision with its files, or fail if their content no longer matches its digest."""
    spec = revision.spec
    has_secret = any(not file.host_path for file in spec.snapshot.files.values())
    stored = Revisions(admin.client, namespace, admin.component)
    contents = await stored.contents(spec.number) if has_secret else {}
    if spec.snapshot.digest(contents) != spec.digest:
        raise CommandFailed(
            f"the files of revision {spec.number} are lost: its Secret in {namespace} was changed or deleted"
        )
    return ProposedRevision(revision, contents, past=True)


async def of_file(admin: AdminClient, namespace: str, file: SpecFile) -> ProposedRevision:
    """Return the revision that the operator would make of the component's spec. Fail if it is invalid."""
    spec = await as_applied(admin, file.specs[admin.component])
    found = await read_sources(admin.client, namespace, sources(spec) - file.included.keys()) | file.included
    wanted = await resolved(admin, namespace, file, spec, found)
    # If the file matches the newest revision, the operator would create no new one. So use that revision:
    # a node that runs it would not copy its hostPath files again.
    same = [each for each in (await admin.revisions())[-1:] if each.spec.digest == wanted.digest]
    return ProposedRevision(
        same[0] if same else unnumbered(wanted.digest, wanted.snapshot), dict(wanted.contents), past=False
    )


async def resolved(
    admin: AdminClient,
    namespace: str,
    file: SpecFile,
    spec: ConfigSpec,
    found: Mapping[Source, Mapping[str, bytes]],
) -> Input:
    """Return the input of the revision for a spec of the file. Fail if it is invalid."""
    wanted = resolve(spec, found, namespace)
    if not isinstance(wanted, Invalid):
        wanted = await refuse_aggregated_writes(admin.client, spec.checks) or wanted
    if isinstance(wanted, Invalid):
        where = f"{file.name}: {admin.kind}" if len(file.specs) > 1 else file.name
        raise CommandFailed(f"{where}: {wanted.message}", Exit.NO)
    return wanted


def unnumbered(digest: str, snapshot: Snapshot) -> ComponentRevision:
    """Return a revision that exists only in memory. It has the number 0, which no stored one has."""
    spec = RevisionSpec.model_construct(number=0, digest=digest, reason="", snapshot=snapshot)
    return ComponentRevision(metadata=Metadata(name=revision_name(0)), spec=spec)


async def as_applied(admin: AdminClient, spec: ConfigSpec) -> ConfigSpec:
    """Return the spec as it would be after `kubectl apply`.

    A `forceRedeploymentReason` that `lastgood retry` has set stays, unless the file sets its own.
    """
    stored = await admin.stored()
    reason = stored.config.spec.force_redeployment_reason if stored else ""
    stays = reason.startswith(RETRY) and "force_redeployment_reason" not in spec.model_fields_set
    return spec.changed(force_redeployment_reason=reason) if stays else spec

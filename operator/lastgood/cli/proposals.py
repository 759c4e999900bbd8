"""A file or a revision, in the form in which a node is asked about it."""

from collections.abc import Sequence
from dataclasses import dataclass

from lastgood.api.base import Metadata
from lastgood.api.config import ConfigSpec
from lastgood.api.inquiry import Proposal
from lastgood.api.revision import APIServerRevision, RevisionSpec, Snapshot, revision_name
from lastgood.cli.cluster.admin import AdminClient, ControlPlaneNode
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.specfile.loader import SpecFile
from lastgood.common.text import some
from lastgood.kube.revisions import Revisions
from lastgood.kube.sources import read_sources
from lastgood.rollout.resolve import Invalid, resolve, sources

RETRY = "lastgood retry"


@dataclass(frozen=True)
class ProposedRevision:
    revision: APIServerRevision
    contents: dict[str, bytes]
    past: bool

    def on(self, node: ControlPlaneNode) -> Proposal:
        snapshot = self.revision.spec.snapshot
        return Proposal(
            revision=node.ref(self.revision), snapshot=snapshot, contents=self.contents, past=self.past
        )

    def as_new(self) -> "ProposedRevision":
        """The same input, if it were cut today."""
        unnumbered = self.revision.spec.changed(number=0)
        return ProposedRevision(self.revision.changed(spec=unnumbered), self.contents, past=False)


def find(revisions: Sequence[APIServerRevision], number: int) -> APIServerRevision:
    for revision in revisions:
        if revision.spec.number == number:
            return revision
    kept = some([str(each.spec.number) for each in reversed(revisions)]) or "none"
    raise CommandFailed(f"there is no revision {number}; the cluster has {kept}")


async def of_revision(admin: AdminClient, namespace: str, revision: APIServerRevision) -> ProposedRevision:
    spec = revision.spec
    has_secret = any(not file.host_path for file in spec.snapshot.files.values())
    contents = await Revisions(admin.client, namespace).contents(spec.number) if has_secret else {}
    if spec.snapshot.digest(contents) != spec.digest:
        raise CommandFailed(
            f"the files of revision {spec.number} are lost: its Secret in {namespace} was changed or deleted"
        )
    return ProposedRevision(revision, contents, past=True)


async def of_file(admin: AdminClient, namespace: str, file: SpecFile) -> ProposedRevision:
    """What the operator would make of it."""
    spec = await _as_applied(admin, file.spec)
    found = await read_sources(admin.client, namespace, sources(spec) - file.included.keys()) | file.included
    wanted = resolve(spec, found, namespace)
    if isinstance(wanted, Invalid):
        raise CommandFailed(f"{file.name}: {wanted.message}", Exit.NO)
    # The input of the newest revision cuts no other, so a node that runs it copies no hostPath file anew.
    same = [each for each in (await admin.revisions())[-1:] if each.spec.digest == wanted.digest]
    return ProposedRevision(
        same[0] if same else _unnumbered(wanted.digest, wanted.snapshot), dict(wanted.contents), past=False
    )


def _unnumbered(digest: str, snapshot: Snapshot) -> APIServerRevision:
    """Number 0, which no revision can have."""
    spec = RevisionSpec.model_construct(number=0, digest=digest, reason="", snapshot=snapshot)
    return APIServerRevision(metadata=Metadata(name=revision_name(0)), spec=spec)


async def _as_applied(admin: AdminClient, spec: ConfigSpec) -> ConfigSpec:
    """`kubectl apply` leaves the reason that `lastgood retry` has set, unless the file has one."""
    stored = await admin.stored()
    reason = stored.config.spec.force_redeployment_reason if stored else ""
    stays = reason.startswith(RETRY) and "force_redeployment_reason" not in spec.model_fields_set
    return spec.changed(force_redeployment_reason=reason) if stays else spec

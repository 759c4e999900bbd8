"""Reports which version of Kubernetes a node's instance runs, and which it can return to."""

from lastgood.api.node_version import VersionReport
from lastgood.manifest.versions import version_of
from lastgood.node.store.journal import Journal
from lastgood.node.store.revisions import RevisionStore


def version_report(journal: Journal, store: RevisionStore) -> VersionReport | None:
    """Return the report, or None if the image's tag names no release."""
    good = store.good()
    if not (running := version_of(good.manifest)):
        return None
    promoted = journal.probation.version if journal.probation else None
    return VersionReport(
        running=running,
        manifest=good.name,
        earlier=list(map(str, store.upgrades.earlier(good.base))),
        finalize_begun=journal.finalized_minor == running.release.minor,
        fallback=promoted.before if promoted else None,
        failure=journal.version_failure,
    )

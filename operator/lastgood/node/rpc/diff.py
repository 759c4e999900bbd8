"""The node's part of `lastgood diff`. Only the node knows its base and its hostPath files."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from lastgood.api.inquiry import Compare, Compared, FileChange
from lastgood.components.base import Inspection
from lastgood.manifest.change import Change
from lastgood.manifest.excerpts import redact_lines
from lastgood.manifest.identity import fingerprint
from lastgood.manifest.pod import Manifest
from lastgood.manifest.preview import changed_names, comparable_text, hunks
from lastgood.node.agent.candidate import Candidate, Candidates
from lastgood.node.agent.warnings import WarningFinder
from lastgood.node.store.revisions import RevisionStore


class _Side(NamedTuple):
    manifest: Manifest
    files: Mapping[str, bytes]
    secrets: list[bytes]
    cert_sans: list[str]

    @classmethod
    def of(cls, candidate: Candidate) -> Self:
        return cls(candidate.manifest, candidate.files, candidate.secrets, candidate.cert_sans)


def compare(
    store: RevisionStore,
    candidates: Candidates,
    finder: WarningFinder,
    inspect: Callable[[Change], Inspection],
    question: Compare,
) -> Compared:
    """Return how two revisions differ on this node, or raise FileSourceError."""
    candidate = candidates.of(question.new)
    new, warnings = _Side.of(candidate), finder.of_candidate(candidate)
    if not candidate.unchanged:
        warnings += candidate.redacted(inspect(candidate.comparison).warnings)
    if question.old:
        old = _Side.of(candidates.of(question.old))
    else:
        running = store.good().manifest
        origin = store.revision_dir_of(running)
        old = _Side(
            running,
            origin.files if origin else {},
            origin.secrets if origin else [],
            store.good().record.cert_sans or [],
        )
    names = changed_names(old.cert_sans, new.cert_sans)
    if fingerprint(old.manifest, old.files) == fingerprint(new.manifest, new.files):
        return Compared(restarts=False, cert_sans=names or None, warnings=warnings)
    secrets = old.secrets + new.secrets
    return Compared(
        restarts=True,
        manifest=redact_lines(hunks(*map(comparable_text, (old.manifest, new.manifest))), secrets),
        files=list(_file_changes(old.files, new.files, secrets)),
        cert_sans=names or None,
        warnings=warnings,
    )


def _file_changes(
    old: Mapping[str, bytes], new: Mapping[str, bytes], secrets: Sequence[bytes]
) -> Iterator[FileChange]:
    for name in sorted(old.keys() | new.keys()):
        before, after = old.get(name), new.get(name)
        if before != after:
            secret = before in secrets or after in secrets
            yield FileChange(
                name=name,
                change="added" if before is None else "removed" if after is None else "changed",
                secret=secret,
                diff=[] if secret else redact_lines(hunks(before or b"", after or b""), secrets),
            )

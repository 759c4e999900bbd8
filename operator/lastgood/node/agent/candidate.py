"""A revision laid over this node's base, and all that can be said against it without starting it.

A trial, a check and a diff all begin here, so they cannot disagree.
"""

from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import PurePosixPath
from typing import Self

from lastgood.api.inquiry import Proposal
from lastgood.api.node import KeyRecord
from lastgood.api.revision import ADOPTED, digest_of
from lastgood.components.apiserver.keys.usage import keys_of
from lastgood.components.apiserver.rules.evaluate import refusals
from lastgood.host.files import MAX_BYTES, HostFiles
from lastgood.host.redact import redact
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.identity import fingerprint
from lastgood.manifest.overlay import for_node, render
from lastgood.manifest.validation import validate_pod
from lastgood.node.store.revisions import RevisionDir, RevisionMetadata, RevisionStore


class FileSourceError(Exception):
    """The revision's files cannot be brought together on this node."""


def change_between(old_digest: str, new_digest: str) -> str:
    """What binds an entry of acceptRisks to one change. It is the same on every node."""
    return digest_of([old_digest, new_digest])[:8]


class Candidate:
    def __init__(
        self, store: RevisionStore, host: HostFiles, record: RevisionMetadata, files: Mapping[str, bytes]
    ) -> None:
        self._store, self._host, self._record = store, host, record
        self.good, self.files = store.good(), files
        self.manifest = render(self.good.base, record.overlay, PurePosixPath())

    @classmethod
    def of(cls, store: RevisionStore, host: HostFiles, proposal: Proposal) -> Self:
        """Raises Uncopyable."""
        wanted, snapshot = proposal.revision, proposal.snapshot
        stored = _stored(store, proposal)
        if snapshot.digest(proposal.contents) == wanted.digest:
            record = RevisionMetadata(
                revision=wanted,
                overlay=for_node(snapshot, wanted.overrides),
                secret_files=sorted(name for name, file in snapshot.files.items() if file.secret),
            )
            return cls(store, host, record, stored[0].files if stored else _files(host, proposal))
        # The API no longer has the revision as it was cut, so nothing of it may be taken from there.
        for folder in stored:
            if folder.record.revision == wanted:
                return cls(store, host, folder.record.changed(overlay_missing=False), folder.files)
        raise FileSourceError(
            f"revision {wanted.number} or its Secret was changed or deleted after it was cut. "
            "Change spec.forceRedeploymentReason to cut a new one"
        )

    @cached_property
    def _server(self) -> EffectiveConfig:
        return self._host.server(self.manifest, self.files)

    @cached_property
    def unchanged(self) -> bool:
        """Whether it comes out as what runs."""
        return fingerprint(self.manifest, self.files) == self._store.fingerprint(self.good.manifest)

    @property
    def record(self) -> RevisionMetadata:
        # The running server has the keys that it started with, whatever has become of the node's files.
        return self._record.changed(keys=self.good.record.keys if self.unchanged else keys_of(self._server))

    @property
    def change(self) -> str:
        return change_between(self.good.record.revision.digest, self._record.revision.digest)

    @property
    def secrets(self) -> list[bytes]:
        return [self.files[name] for name in self._record.secret_files]

    def flaws(self, allocatable: Mapping[str, str]) -> str:
        """Why the kubelet would not run it; empty if it would."""
        missing = (
            f"the path {mount.path} of spec.hostMounts does not exist on this node"
            for mount in self._record.overlay.host_mounts
            if mount.read_only and self._host.lacks(mount.path)
        )
        return "; ".join([*missing, *validate_pod(self.manifest, allocatable)])

    def refusal(
        self, fleet: Mapping[str, KeyRecord], accepted: Collection[str], *, proven: bool = False
    ) -> str:
        """What the rules have against it, less the risks that are accepted; empty if nothing."""
        good = self.good
        running = self._host.server(good.manifest, self._store.files_of(good.manifest))
        found = [r for r in refusals(running, self._server, fleet, self.change) if r.entry not in accepted]
        if proven:
            found = [refusal for refusal in found if refusal.entry.startswith(self._key_rules(fleet))]
        message = " Also: ".join(refusal.message for refusal in found)
        return message and redact(message, self.secrets + good.secrets)

    def _key_rules(self, fleet: Mapping[str, KeyRecord]) -> tuple[str, ...]:
        """That other nodes ran a revision says nothing of this node's files, or of what was written since."""
        ledger = {key for record in fleet.values() for key in record.ledger}
        has_own_keys = not ledger.issuperset(self.record.keys.writes)
        # What a node wrote before it first got the cluster's keys is no more readable if it keeps its own.
        joins = self.good.number == ADOPTED
        return ("new-",) * has_own_keys + ("drop-",) * (not joins)


def _stored(store: RevisionStore, proposal: Proposal) -> list[RevisionDir]:
    """Return this node's folders of a revision that it is to go back to, newest first.

    Going back means going back to the files as they were, not to what is on the node today.
    """
    wanted = proposal.revision
    if not proposal.past and store.good().number != wanted.number:
        return []
    same_number = (folder for folder in reversed(store.folders()) if folder.number == wanted.number)
    return [folder for folder in same_number if folder.record.revision.digest == wanted.digest]


def _files(host: HostFiles, proposal: Proposal) -> dict[str, bytes]:
    files = dict(proposal.contents)
    for name, file in proposal.snapshot.files.items():
        if file.host_path:
            try:
                files[name] = host.read(file.host_path)
            except OSError as error:
                raise FileSourceError(
                    f"spec.files[{name}].hostPath: cannot copy {file.host_path}: {error.strerror}. Put the "
                    "file on every control-plane node, within the chart's agent.readableHostPaths, and then "
                    "change spec.forceRedeploymentReason"
                ) from None
    if sum(map(len, files.values())) > MAX_BYTES:
        raise FileSourceError(
            "spec.files: over 1 MiB in all, with those from hostPath. Use spec.hostMounts for large ones"
        )
    return files

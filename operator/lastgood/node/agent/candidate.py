"""A revision rendered on this node's base, and the checks that can be made without starting it.

A trial, `lastgood check` and `lastgood diff` all begin here, so they cannot disagree.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from lastgood.api.config import ConfigWarning
from lastgood.api.inquiry import Proposal
from lastgood.api.node import KeyRecord, SharedSettings
from lastgood.api.node_version import ComponentVersion
from lastgood.api.revision import ADOPTED
from lastgood.common.result import OK, Result, failed
from lastgood.components.base import Rules
from lastgood.host import disk
from lastgood.host.files import MAX_BYTES, HostFiles
from lastgood.manifest.agreement import Others, SharedChange, disagreements
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.ejected import Folders, files_source, handed_back
from lastgood.manifest.identity import fingerprint
from lastgood.manifest.overlay import for_node, render
from lastgood.manifest.pod import Manifest
from lastgood.manifest.redact import redact
from lastgood.manifest.risk import Risk, RiskKind, RuleRefusal, change_between
from lastgood.manifest.server_names import NameChange
from lastgood.manifest.validation import validate_pod
from lastgood.manifest.versions import own_emulation, under_own_emulation, version_of
from lastgood.node.agent.server_names import SERVING_FLAG, name_change
from lastgood.node.store.revision_metadata import RevisionMetadata
from lastgood.node.store.revisions import RevisionDir, RevisionStore

ReadGates = Callable[[Manifest], Mapping[str, bool]]


class FileSourceError(Exception):
    """The revision's files cannot be collected on this node."""


class Candidate:
    def __init__(
        self,
        store: RevisionStore,
        host: HostFiles,
        rules: Rules,
        record: RevisionMetadata,
        files: Mapping[str, bytes],
        new_base: Manifest | None = None,
        *,
        must_restart: bool = False,
        ejected: Manifest | None = None,
    ) -> None:
        """`ejected` runs in place of the rendered manifest, and finds copies of the files on the node."""
        self._store, self._host, self._rules, self._record = store, host, rules, record
        self._must_restart = must_restart
        self.good, self.files, self._changes_version = store.good(), files, new_base is not None
        self.base = new_base or self.good.base
        self.manifest = ejected or render(self.base, record.overlay, PurePosixPath())
        self._ejected, self._mounted_files = ejected, {} if ejected else files

    def store(self) -> RevisionDir:
        """Write its folder unless that exists, and return it."""
        return self._store.add(self.record, self.base, self.files, ran=self._ejected)

    def on(self, base: Manifest) -> "Candidate":
        """Return the same revision on the base of another version."""
        return Candidate(self._store, self._host, self._rules, self._record, self.files, base)

    @cached_property
    def _config(self) -> EffectiveConfig:
        return self._host.config_of(self.manifest, self._mounted_files)

    @cached_property
    def comparison(self) -> Change:
        good = self.good.manifest
        return self._host.change_of(good, self._store.files_of(good), self.manifest, self._mounted_files)

    @cached_property
    def unchanged(self) -> bool:
        """Return whether it renders to what already runs, so that it needs no restart."""
        is_same = fingerprint(self.manifest, self.files) == self._store.fingerprint(self.good.manifest)
        return is_same and not self._must_restart

    @property
    def cert_sans(self) -> list[str]:
        return self._record.cert_sans or []

    @cached_property
    def name_change(self) -> NameChange:
        """Return what its certSANs change in the certificate that it would serve."""
        # lastgood has added names only to kubeadm's certificate.
        is_kubeadms = SERVING_FLAG not in self._record.overlay.flags
        added = self._store.certificates.issued.read().added_names if is_kubeadms else []
        return name_change(self._host, self.manifest, self.files, self.cert_sans, added)

    def name_refusals(self, clients: Mapping[str, str], accepted: Collection[str]) -> list[RuleRefusal]:
        """Return the refusal to drop a name that a client uses. `clients` says who dials each host."""
        return self.unaccepted(self.name_change.risks(clients), accepted)

    @property
    def record(self) -> RevisionMetadata:
        # The running server has the keys that it started with, whatever has become of the node's files.
        return self._record.changed(
            keys=self.good.record.keys if self.unchanged else self._rules.keys_of(self._config)
        )

    @property
    def change(self) -> str:
        after = str(version_of(self.manifest)) if self._changes_version else self._record.revision.digest
        return change_between(self.good.record.revision.digest, after)

    @property
    def secrets(self) -> list[bytes]:
        return [self.files[name] for name in self._record.secret_files]

    def validate(self, allocatable: Mapping[str, str]) -> Result:
        """Return whether the kubelet would run it on a node with these allocatable resources."""
        missing = (
            f"the path {mount.path} of spec.hostMounts does not exist on this node"
            for mount in self._record.overlay.host_mounts
            if mount.read_only and self._host.lacks(mount.path)
        )
        problems = [*missing, *validate_pod(self.manifest, allocatable)]
        return failed("; ".join(problems)) if problems else OK

    def refusals(
        self, fleet: Mapping[str, KeyRecord], accepted: Collection[str], *, proven: bool = False
    ) -> list[RuleRefusal]:
        """Return the rules' refusals of this candidate, except for the risks that the admin has accepted.

        If the revision is `proven`, which means that every node has run it, only rules about keys apply.
        """
        found = self._rules.refusals(self.comparison.running, self._config, fleet, self.change)
        if self._changes_version or own_emulation(self.good.manifest):  # the flag is lastgood's own then
            found = under_own_emulation(found, self.change, is_overridden=self._overrides_emulation)
        kinds = self._risks_despite_proof(fleet) if proven else set(RiskKind)
        return [refusal for refusal in found if refusal.kind in kinds and refusal.entry not in accepted]

    @property
    def _overrides_emulation(self) -> bool:
        return not self._changes_version and own_emulation(self.manifest) != own_emulation(self.good.manifest)

    @cached_property
    def shared(self) -> SharedSettings:
        return self._rules.shared_settings(self._config)

    def disagreements(self, others: Others, enabled_gates: ReadGates, *, is_repair: bool) -> list[Risk]:
        """Return a risk for each setting that one of the other components must change first."""
        running = self._rules.shared_settings(self.comparison.running)
        asks = bool(others) and running.feature_gates != self.shared.feature_gates and not is_repair
        change = SharedChange(
            running, self.shared, enabled_gates(self.good.manifest) if asks else {}, is_repair
        )
        return disagreements(self.manifest.program.name, change, others)

    def unaccepted(self, risks: Iterable[Risk], accepted: Collection[str]) -> list[RuleRefusal]:
        """Return a refusal for each of these risks that the admin has not accepted for this change."""
        return [refusal for risk in risks if (refusal := risk.refusal(self.change)).entry not in accepted]

    def describe(self, refusals: list[RuleRefusal]) -> str:
        """Return the refusals as one redacted message."""
        return redact(" Also: ".join(each.message for each in refusals), self.secrets + self.good.secrets)

    def redacted(self, warnings: Iterable[ConfigWarning]) -> list[ConfigWarning]:
        secrets = self.secrets + self.good.secrets
        return [each.changed(message=redact(each.message, secrets)) for each in warnings]

    def _risks_despite_proof(self, fleet: Mapping[str, KeyRecord]) -> set[RiskKind]:
        """Return the kinds of risk that still apply to a revision which the other nodes have run."""
        kinds = set()
        # This node's hostPath files may hold other keys than theirs.
        ledger = {key for record in fleet.values() for key in record.ledger}
        if not ledger.issuperset(self.record.keys.writes):
            kinds.add(RiskKind.NEW_KEY)
        # Data may have been written with a newer key since they ran it. A joining node is exempt: it needs
        # the cluster's keys, and the other nodes cannot read what it wrote with its own in any case.
        if self.good.number != ADOPTED:
            kinds.add(RiskKind.DROPPED_KEY)
        return kinds


@dataclass(frozen=True)
class Candidates:
    store: RevisionStore
    host: HostFiles
    rules: Rules

    def running(self) -> Candidate:
        """Return the last known good revision as a candidate."""
        good = self.store.good()
        return self._make(good.record, good.files)

    def restarted(self) -> Candidate:
        """Return the last known good revision as a new process would run it, with today's files."""
        good = self.store.good()
        return Candidate(self.store, self.host, self.rules, good.record, good.files, must_restart=True)

    def ejected(self, folders: Folders) -> Candidate | None:
        """Return the last known good revision on the copies of its files, or None if it needs no copies.

        Raises FileSourceError if they are not what it runs with.
        """
        good = self.store.good()
        manifest, source = handed_back(good.manifest, folders), files_source(good.manifest)
        if manifest.mounts() == good.manifest.mounts():
            return None
        copy = str(folders.ejected / manifest.program.name)
        if source and self.host.read_tree(copy) != disk.read_tree(Path(source)):
            raise FileSourceError(f"{copy} does not hold the files that are in use. Eject again")
        return Candidate(
            self.store, self.host, self.rules, good.record, good.files, must_restart=True, ejected=manifest
        )

    def stored(self, name: str) -> Candidate:
        folder = self.store.folder(name)
        return self._make(folder.record, folder.files)

    def of_version(self, version: ComponentVersion) -> Candidate | None:
        """Return the last known good revision on another version, or None if that has not been checked."""
        running = self.running()
        base = self.store.upgrades.base_for(running.base, version)
        return running.on(base) if base else None

    def of(self, proposal: Proposal) -> Candidate:
        """Return a proposed revision as it would run on this node, or raise FileSourceError.

        A past or current revision that the node has stored keeps its files. Any other gets today's hostPath
        files.
        """
        wanted, snapshot = proposal.revision, proposal.snapshot
        stored = _stored(self.store, proposal)
        if snapshot.digest(proposal.contents) == wanted.digest:
            record = RevisionMetadata(
                revision=wanted,
                overlay=for_node(snapshot, wanted.overrides, self.store.program),
                secret_files=sorted(name for name, file in snapshot.files.items() if file.secret),
                cert_sans=snapshot.cert_sans or None,
            )
            return self._make(record, stored[0].files if stored else _files(self.host, proposal))
        # The API's copy of the revision has been changed or deleted, so use this node's copy.
        for folder in stored:
            if folder.record.revision == wanted:
                return self._make(folder.record.changed(overlay_missing=False), folder.files)
        raise FileSourceError(
            f"revision {wanted.number} or its Secret was changed or deleted after it was created. "
            "Change spec.forceRedeploymentReason to create a new one"
        )

    def _make(self, record: RevisionMetadata, files: Mapping[str, bytes]) -> Candidate:
        return Candidate(self.store, self.host, self.rules, record, files)


def _stored(store: RevisionStore, proposal: Proposal) -> list[RevisionDir]:
    """Return this node's stored folders of a past or current revision, newest first.

    A rollback must use the files as they were then, and not the hostPath files that the node has today.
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

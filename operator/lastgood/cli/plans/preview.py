"""Works out what a spec would change on a node from the API alone, for a user who may only read. Pure.

The node's status has its base, and digests of the files that are not secret. Secrets, the node's own files
and the running server are out of reach. Whatever depends on those is listed as not checked.
"""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from lastgood.api.config import ConfigSpec
from lastgood.api.inquiry import DiffResult, FileChange
from lastgood.api.node import KeyRecord, PublishedBase, RevisionRef
from lastgood.api.revision import Snapshot, file_digest
from lastgood.api.settings import FILES_MOUNT
from lastgood.common.text import some
from lastgood.components.static_rules import PROGRAMS, RULES
from lastgood.manifest.agreement import Others, SharedChange, disagreements
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.identity import fingerprint
from lastgood.manifest.overlay import for_node, render
from lastgood.manifest.placement import Placement
from lastgood.manifest.pod import Manifest
from lastgood.manifest.preview import comparable_text, hunks
from lastgood.manifest.risk import HOW_TO_ACCEPT, change_between
from lastgood.manifest.validation import validate_pod

# These say that the agent cannot read a file. Here none can be read.
_ABOUT_THE_AGENT = ("unseen-keys", "unreadable-file")
# Rules name a key of these files only by its name and fingerprint, as the nodes' statuses do.
_KEY_FLAGS = ("encryption-provider-config", "service-account-key-file", "service-account-signing-key-file")
_NEEDS_A_NODE = (
    "the rules that read the node's own files or ask the running component, and the pre-flight. "
    "`lastgood check` runs those, with more rights"
)


@dataclass(frozen=True)
class Proposed:
    spec: ConfigSpec
    snapshot: Snapshot
    contents: Mapping[str, bytes] = field(repr=False)
    """Of the files whose source could be read."""
    applied: ConfigSpec
    """The spec in the cluster now."""

    @property
    def unread(self) -> list[str]:
        """Return the files whose ConfigMap or Secret could not be read."""
        return [n for n, file in self.snapshot.files.items() if not file.host_path and n not in self.contents]


@dataclass(frozen=True)
class NodeView:
    component: str
    base: PublishedBase
    current: RevisionRef
    snapshot: Snapshot
    """Of the current revision; empty if the node has lost its overlay."""
    overrides: list[int]
    """The positions of the proposed overrides that match the node."""
    allocatable: Mapping[str, str]
    fleet: Mapping[str, KeyRecord]
    others: Others


def unpublished(component: str, proposed: Proposed) -> DiffResult:
    """Return the little that can be said about a node that has published no base."""
    why = (
        f"the change of {component}'s manifest and all rules, since the node has not published it. The "
        "component has no config yet, or the agent is of an older release"
    )
    return DiffResult(restarts=proposed.snapshot != Snapshot(), refusals=[], unchecked=[why])


@dataclass(frozen=True)
class Preview:
    node: NodeView
    proposed: Proposed

    def result(self) -> DiffResult:
        old, new = self.node.snapshot, self.proposed.snapshot
        files = list(self._file_changes())
        manifest_differs = fingerprint(self._running, {}) != fingerprint(self._candidate, {})
        restarts = manifest_differs or bool(files)
        names = [f"-{each}" for each in old.cert_sans if each not in new.cert_sans]
        names += [f"+{each}" for each in new.cert_sans if each not in old.cert_sans]
        placement = Placement(
            self._candidate, self._config(self._candidate, self.proposed.contents), self._base, lambda _: None
        )
        return DiffResult(
            restarts=restarts,
            manifest=hunks(*map(comparable_text, (self._running, self._candidate)))
            if manifest_differs
            else [],
            files=files,
            cert_sans=names or None,
            warnings=RULES[self.node.component].warnings(placement),
            refusals=list(self._refusals()) if restarts else [],
            unchecked=[*self._uncompared(), *([_NEEDS_A_NODE] if restarts or names else [])],
        )

    @cached_property
    def _base(self) -> Manifest:
        return Manifest.parse(self.node.base.manifest.encode(), PROGRAMS[self.node.component])

    @cached_property
    def _running(self) -> Manifest:
        return self._rendered(self.node.snapshot, self.node.current.overrides)

    @cached_property
    def _candidate(self) -> Manifest:
        return self._rendered(self.proposed.snapshot, self.node.overrides)

    def _rendered(self, snapshot: Snapshot, overrides: list[int]) -> Manifest:
        overlay = for_node(snapshot, overrides if snapshot.node_overrides else [], self._base.program)
        return render(self._base, overlay, PurePosixPath())

    @cached_property
    def _old_contents(self) -> dict[str, bytes]:
        """Return those of the running revision's files whose content a digest proves."""
        if self.node.snapshot.digest(self.proposed.contents) == self.node.current.digest:
            return dict(self.proposed.contents)
        inline = {
            n: f.content.encode() for n, f in self.proposed.applied.files.items() if f.content is not None
        }
        known = (*inline.items(), *self.proposed.contents.items())
        return {
            name: content
            for name, content in known
            if self.node.base.file_digests.get(name) == file_digest(content)
        }

    def _file_changes(self) -> Iterator[FileChange]:
        old, new, contents = self.node.snapshot.files, self.proposed.snapshot.files, self.proposed.contents
        for name in sorted(old.keys() | new.keys()):
            is_secret = any(side[name].secret for side in (old, new) if name in side)
            if name in old and name in new and not self._has_changed(name):
                continue
            before = self._old_contents.get(name) if name in old else b""
            after = contents.get(name) if name in new else b""
            yield FileChange(
                name=name,
                change="added" if name not in old else "removed" if name not in new else "changed",
                secret=is_secret,
                diff=[] if is_secret or before is None or after is None else hunks(before, after),
            )

    def _has_changed(self, name: str) -> bool | None:
        """Return whether a file of both revisions differs, or None if that cannot be told."""
        proposed, digests = self.proposed, self.node.base.file_digests
        if name in proposed.contents and name in self._old_contents:
            return proposed.contents[name] != self._old_contents[name]
        if name in proposed.contents and name in digests:
            return True
        # The revision's digest covers all files. If the others are known, it tells about the last one.
        stored = [n for n, file in self.node.snapshot.files.items() if not file.host_path]
        if name in proposed.contents and [n for n in stored if n not in self._old_contents] == [name]:
            guess = {n: self._old_contents.get(n, proposed.contents[name]) for n in stored}
            return self.node.snapshot.digest(guess) != self.node.current.digest
        # kustomize gives a ConfigMap or Secret a new name whenever its content changes.
        source = proposed.applied.files.get(name)
        return True if source and source != proposed.spec.files[name] else None

    def _uncompared(self) -> Iterator[str]:
        both = self.node.snapshot.files.keys() & self.proposed.snapshot.files.keys()
        is_same_revision = not self.proposed.unread and self._new_digest == self.node.current.digest
        if not is_same_revision and (names := sorted(n for n in both if self._has_changed(n) is None)):
            yield f"whether the content of {some(names)} has changed"
        if unread := self.proposed.unread:
            yield f"the ConfigMaps and Secrets behind {some(unread)}: whether they exist, and what they hold"

    @property
    def _new_digest(self) -> str:
        return self.proposed.snapshot.digest(self.proposed.contents)

    def _config(self, manifest: Manifest, contents: Mapping[str, bytes]) -> EffectiveConfig:
        """Return the flags, with those of the revision's files that rules may see and quote."""
        secret = {
            n
            for side in (self.node.snapshot, self.proposed.snapshot)
            for n, f in side.files.items()
            if f.secret
        }
        files = {}
        for flag, values in manifest.flags.items():
            for value in values:
                name = (
                    posixpath.normpath(value).removeprefix(f"{FILES_MOUNT}/") if value.startswith("/") else ""
                )
                if name in contents and (name not in secret or flag in _KEY_FLAGS):
                    files[value] = contents[name]
        return EffectiveConfig(manifest.flags, files)

    def _refusals(self) -> Iterator[str]:
        node, rules, accepted = self.node, RULES[self.node.component], self.proposed.spec.accept_risks
        yield from validate_pod(self._candidate, node.allocatable)
        running = self._config(self._running, self._old_contents)
        candidate = self._config(self._candidate, self.proposed.contents)
        change = change_between(node.current.digest, self._new_digest)
        shared = SharedChange(rules.shared_settings(running), rules.shared_settings(candidate), {})
        order = (risk.refusal(change) for risk in disagreements(node.component, shared, node.others))
        for refusal in (*rules.refusals(running, candidate, node.fleet, change), *order):
            risk = refusal.entry.partition(":")[0]
            if risk in _ABOUT_THE_AGENT or refusal.entry in accepted:
                continue
            if not self.proposed.unread:
                yield refusal.message
            else:  # the entry depends on every file's content
                yield HOW_TO_ACCEPT.sub(
                    f'An entry of spec.acceptRisks for "{risk}" may overrule this', refusal.message
                )

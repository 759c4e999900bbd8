"""Works out what a spec would change on a node from the API alone, for a user who may only read. Pure.

The node's status has its base, and digests of the files that are not secret. Secrets, the node's own files
and the running server are out of reach. Whatever depends on those is listed as not checked.
"""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import PurePosixPath

from lastgood.api.config import ConfigSpec
from lastgood.api.inquiry import DiffResult, FileChange
from lastgood.api.node import KeyRecord, PublishedBase, RevisionRef
from lastgood.api.revision import Snapshot, file_digest
from lastgood.api.settings import FILES_MOUNT
from lastgood.common.text import some
from lastgood.components.apiserver.rules.evaluate import KEY_FILES
from lastgood.components.static_rules import PROGRAMS, RULES
from lastgood.manifest.agreement import Others, SharedChange, disagreements
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.excerpts import redact_lines
from lastgood.manifest.identity import fingerprint
from lastgood.manifest.overlay import for_node, render
from lastgood.manifest.placement import Placement
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from lastgood.manifest.preview import changed_names, comparable_text, hunks
from lastgood.manifest.redact import redact
from lastgood.manifest.risk import HOW_TO_ACCEPT, RiskKind, change_between
from lastgood.manifest.validation import validate_pod
from lastgood.manifest.versions import EMULATION_FLAG, under_own_emulation

# These say that the agent cannot read a file. Here none can be read.
_ABOUT_THE_AGENT = ("unseen-keys", "unreadable-file")
_NEEDS_A_NODE = (
    "the rules that read the node's own files or ask the running component, and the pre-flight. "
    "`lastgood check` runs those, with more rights"
)


class _Content(Enum):
    SAME = auto()
    PROBABLY_SAME = auto()
    PROBABLY_CHANGED = auto()
    CHANGED = auto()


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
    emulated: str
    """The minor version that lastgood makes it emulate, if any."""


def unpublished(component: str, proposed: Proposed, current: RevisionRef | None) -> DiffResult:
    """Return the little that can be said about a node that has published no usable base."""
    running_digest = current.digest if current else Snapshot().digest({})
    if not proposed.unread and proposed.snapshot.digest(proposed.contents) == running_digest:
        return DiffResult(restarts=False, refusals=[], unchecked=[])
    why = (
        f"whether {component} really restarts, what changes, and all rules. The node has not published its "
        "manifest, as the component has no config yet or the agent is of an older release; or the manifest's "
        "port is in a variable"
    )
    return DiffResult(restarts=True, refusals=[], unchecked=[why])


def preview_of(node: NodeView, proposed: Proposed) -> DiffResult:
    """Return the preview, with a mask wherever it would quote a private key or one of the secret files."""
    try:
        found = _Preview(node, proposed).result()
    except UnsupportedManifest:
        return unpublished(node.component, proposed, node.current)
    secrets = [content for name, content in proposed.contents.items() if proposed.snapshot.files[name].secret]
    return found.changed(
        manifest=redact_lines(found.manifest, secrets),
        files=[each.changed(diff=redact_lines(each.diff, secrets)) for each in found.files],
        warnings=[each.changed(message=redact(each.message, secrets)) for each in found.warnings or []],
        refusals=[redact(each, secrets) for each in found.refusals or []],
    )


@dataclass(frozen=True)
class _Preview:
    node: NodeView
    proposed: Proposed

    def result(self) -> DiffResult:
        files = list(self._file_changes())
        manifests = (self._running, self._candidate)
        manifest_differs = fingerprint(self._running, {}) != fingerprint(self._candidate, {})
        restarts = manifest_differs or bool(files)
        names = changed_names(self.node.snapshot.cert_sans, self.proposed.snapshot.cert_sans)
        placement = Placement(self._candidate, self._candidate_config, self._base, lambda _: None)
        refusals, doubts = self._judge() if restarts else ([], [])
        return DiffResult(
            restarts=restarts,
            manifest=hunks(*map(comparable_text, manifests)) if manifest_differs else [],
            files=files,
            cert_sans=names or None,
            warnings=RULES[self.node.component].warnings(placement),
            refusals=refusals,
            unchecked=[*self._uncompared(), *doubts, *([_NEEDS_A_NODE] if restarts or names else [])],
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
    def _kept_secrets(self) -> bool | None:
        """Return whether the revision's secret files are the proposed ones, or None if one is not known.

        No secret file has a digest of its own. But the revision's digest covers them all.
        """
        known = {name: file_digest(content) for name, content in self.proposed.contents.items()}
        known |= self.node.base.file_digests
        stored = [name for name, file in self.node.snapshot.files.items() if not file.host_path]
        if not known.keys() >= set(stored):
            return None
        return (
            self.node.snapshot.digest_with({name: known[name] for name in stored}) == self.node.current.digest
        )

    @cached_property
    def _old_contents(self) -> dict[str, bytes]:
        """Return those of the running revision's files whose content a digest proves."""
        applied, digests = self.proposed.applied.files, self.node.base.file_digests
        inline = [(name, file.content.encode()) for name, file in applied.items() if file.content is not None]
        found = {
            n: text
            for n, text in (*inline, *self.proposed.contents.items())
            if digests.get(n) == file_digest(text)
        }
        kept = self._stored_secrets if self._kept_secrets else []
        return found | {name: self.proposed.contents[name] for name in kept}

    @property
    def _stored_secrets(self) -> list[str]:
        return [name for name, file in self.node.snapshot.files.items() if file.secret and not file.host_path]

    @property
    def _in_both(self) -> list[str]:
        return sorted(self.node.snapshot.files.keys() & self.proposed.snapshot.files.keys())

    def _file_changes(self) -> Iterator[FileChange]:
        old, new, contents = self.node.snapshot.files, self.proposed.snapshot.files, self.proposed.contents
        for name in sorted(old.keys() | new.keys()):
            if name in self._in_both and self._compare(name) in (_Content.SAME, _Content.PROBABLY_SAME):
                continue
            is_secret = any(side[name].secret for side in (old, new) if name in side)
            before = self._old_contents.get(name) if name in old else b""
            after = contents.get(name) if name in new else b""
            yield FileChange(
                name=name,
                change="added" if name not in old else "removed" if name not in new else "changed",
                secret=is_secret,
                diff=[] if is_secret or before is None or after is None else hunks(before, after),
            )

    def _compare(self, name: str) -> _Content:
        """Return how the content of a file compares, which both revisions have."""
        proposed = self.proposed
        if name in proposed.contents:
            if self._old_contents.get(name) == proposed.contents[name]:
                return _Content.SAME
            if name in self.node.base.file_digests:
                return _Content.CHANGED
            if name in self._stored_secrets and self._kept_secrets is False:
                return _Content.CHANGED if len(self._stored_secrets) == 1 else _Content.PROBABLY_CHANGED
        if not proposed.unread and self._new_digest == self.node.current.digest:
            return _Content.SAME  # with no new revision, a node does not copy its hostPath files again
        # kustomize gives a ConfigMap or Secret a new name whenever its content changes.
        source = proposed.applied.files.get(name, proposed.spec.files[name])
        has_moved = (
            source != proposed.spec.files[name]
            or self.node.snapshot.files[name] != proposed.snapshot.files[name]
        )
        return _Content.PROBABLY_CHANGED if has_moved else _Content.PROBABLY_SAME

    def _uncompared(self) -> Iterator[str]:
        for guess, words in ((_Content.PROBABLY_SAME, "unchanged"), (_Content.PROBABLY_CHANGED, "changed")):
            if names := [name for name in self._in_both if self._compare(name) is guess]:
                yield f"the content of {some(names)}, which is taken to be {words}"
        if unread := self.proposed.unread:
            yield f"the ConfigMaps and Secrets behind {some(unread)}: whether they exist, and what they hold"
        hidden = {each["name"] for each in self._base.container.get("env") or []}
        if variables := sorted(hidden & (self.node.snapshot.env.keys() ^ self.proposed.snapshot.env.keys())):
            yield f"the node's own value of {some(variables)}, which is taken to be another"

    @property
    def _new_digest(self) -> str:
        return self.proposed.snapshot.digest(self.proposed.contents)

    @cached_property
    def _candidate_config(self) -> EffectiveConfig:
        return self._config(self._candidate, self.proposed.contents)

    def _config(self, manifest: Manifest, contents: Mapping[str, bytes]) -> EffectiveConfig:
        """Return the flags, with those of the revision's files that rules may see and quote.

        Rules name a key only by its name and fingerprint, as the nodes' statuses do.
        """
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
                if name in contents and (name not in secret or flag in KEY_FILES):
                    files[value] = contents[name]
        return EffectiveConfig(manifest.flags, files)

    def _judge(self) -> tuple[list[str], list[str]]:
        """Return the refusals, and what cannot be decided from here."""
        node, rules, candidate = self.node, RULES[self.node.component], self._candidate_config
        running = self._config(self._running, self._old_contents)
        change = change_between(node.current.digest, self._new_digest)
        shared = SharedChange(rules.shared_settings(running), rules.shared_settings(candidate), {})
        # Which gates are on by default is known only to the running component.
        doubts = [
            f"whether it must wait for {risk.waits_for}: {risk.reason}"
            for risk in disagreements(node.component, shared, node.others)
        ]
        # A rule takes a file whose old text is unknown to be new. So find what the new text alone sets off.
        unknown = {name for name in self._in_both if name not in self._old_contents}
        without = self._config(
            self._candidate, {n: c for n, c in self.proposed.contents.items() if n not in unknown}
        )
        by_new_text = {each.entry for each in rules.refusals(without, candidate, {}, change)}
        refusals = list(validate_pod(self._candidate, node.allocatable))
        found = rules.refusals(running, candidate, node.fleet, change)
        if node.emulated:
            is_overridden = candidate.flags.get(EMULATION_FLAG) != [node.emulated]
            found = under_own_emulation(found, change, is_overridden=is_overridden)
        for refusal in found:
            risk = refusal.entry.partition(":")[0]
            if risk in _ABOUT_THE_AGENT or refusal.entry in self.proposed.spec.accept_risks:
                continue
            if refusal.entry in by_new_text and refusal.kind is RiskKind.CONFIGURATION:
                doubts.append(
                    f"the rule {risk}, which refuses this only if it does not hold for the old files"
                )
            elif self.proposed.unread:  # the entry depends on every file's content
                refusals.append(
                    HOW_TO_ACCEPT.sub(
                        f'An entry for "{risk}" in spec.acceptRisks may overrule this', refusal.message
                    )
                )
            else:
                refusals.append(refusal.message)
        return refusals, doubts

"""The bases on both sides of each upgrade, in `upgrades/<new release>.json`.

A check writes the file, a trial takes the new base from it, and a rollback the old one. So a rollback needs
no kubeadm. The files are small, and are never pruned.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from lastgood.api.base import Model
from lastgood.api.node_version import ComponentVersion
from lastgood.api.release import Release
from lastgood.host import disk
from lastgood.manifest.identity import canonical
from lastgood.manifest.pod import Manifest
from lastgood.manifest.program import Program
from lastgood.manifest.rebase import with_change_undone
from lastgood.manifest.versions import (
    UPGRADED_FROM_ANNOTATION,
    emulating,
    own_emulation,
    release_of,
    with_release,
)


class _Stored(Model):
    before: dict[str, Any]
    after: dict[str, Any]


class Upgrade(NamedTuple):
    """Two bases, both without lastgood's emulation."""

    before: Manifest
    after: Manifest


def upgraded(present: Manifest, rendered: Manifest) -> Upgrade:
    """Return the upgrade from a node's present base to one that kubeadm has rendered."""
    after = rendered.copy()
    after.annotate(UPGRADED_FROM_ANNOTATION, str(release_of(present)))
    return Upgrade(emulating(present, ""), after)


@dataclass(frozen=True)
class Upgrades:
    folder: Path
    program: Program

    def write(self, upgrade: Upgrade) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        stored = _Stored(before=upgrade.before.document, after=upgrade.after.document)
        disk.write(self._path(release_of(upgrade.after)), stored.model_dump_json(indent=2).encode())

    def earlier(self, base: Manifest) -> list[Release]:
        """Return the releases that lastgood has upgraded this base from, newest first."""
        return [release for each in self._history(base) if (release := release_of(each.before))]

    def base_for(self, present: Manifest, version: ComponentVersion) -> Manifest | None:
        """Return the base that runs this version, or None if no check has rendered it from this one."""
        base, release = emulating(present, ""), release_of(present)
        if release and version.release > release:
            upgrade = self._read(version.release)
            if not upgrade or canonical(upgrade.before) != canonical(base):
                return None
            base = upgrade.after
        elif version.release != release:
            base = self._rolled_back(present, version.release)
        return emulating(base, version.emulated)

    def _rolled_back(self, present: Manifest, release: Release) -> Manifest:
        """Return the base from before the upgrade, with any hand edits that were made since."""
        base = emulating(present, "")
        for upgrade in self._history(present):
            if (release_of(upgrade.before) or release) >= release:
                base = with_change_undone(base, upgrade.after, upgrade.before)
        # A node that joined with the new version never had the old one.
        return base if release_of(base) == release else with_release(base, release)

    def _history(self, base: Manifest) -> Iterator[Upgrade]:
        """Yield the upgrades that led to this base, newest first."""
        is_ours = UPGRADED_FROM_ANNOTATION in base.annotations or bool(own_emulation(base))
        while is_ours and (release := release_of(base)) and (upgrade := self._read(release)):
            yield upgrade
            base = upgrade.before
            is_ours = UPGRADED_FROM_ANNOTATION in base.annotations and release_of(base) != release

    def _read(self, release: Release) -> Upgrade | None:
        """Return the upgrade to this release. A damaged file counts as missing."""
        try:
            stored = _Stored.model_validate_json(self._path(release).read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return Upgrade(Manifest(stored.before, self.program), Manifest(stored.after, self.program))

    def _path(self, release: Release | None) -> Path:
        return self.folder / f"{release}.json"

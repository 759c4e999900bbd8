"""kubeadm owns the base: a live manifest that lastgood did not write is waited out, and then built on."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from lastgood.api.node import RevisionRef
from lastgood.api.revision import ADOPTED, Snapshot
from lastgood.manifest import dialect
from lastgood.manifest.identity import fingerprint
from lastgood.manifest.keys import keys_of
from lastgood.manifest.overlay import render
from lastgood.manifest.pod import Manifest
from lastgood.manifest.rebase import strip, unmarked
from lastgood.node.host import Host
from lastgood.node.layout import Layout
from lastgood.node.store import Folder, Record, Store

READY_SECONDS = 60
UNREADY_SECONDS = 360  # kubeadm rolls a failed upgrade back after five minutes


@dataclass(frozen=True)
class Drift:
    """One foreign manifest, as it has been seen so far."""

    fingerprint: str
    since: datetime
    last_unready: datetime

    def settled(self, now: datetime) -> bool:
        """Whether whoever wrote it has finished."""
        ready_for, there_for = (now - self.last_unready).total_seconds(), (now - self.since).total_seconds()
        return ready_for >= READY_SECONDS or there_for >= UNREADY_SECONDS


def observe(drift: Drift | None, seen: str, now: datetime, *, ready: bool) -> Drift:
    if drift is None or drift.fingerprint != seen:
        return Drift(seen, now, now)
    return drift if ready else Drift(seen, drift.since, now)


def adopt(store: Store, host: Host, live: Manifest, current: Folder | None) -> Folder:
    """Make the running manifest the last known good one, and what is not lastgood's in it the base.

    `current` holds the overlay that belongs on it. A fallback is from now on this manifest or a later one,
    so it can never undo an upgrade.
    """
    home = store.home_of(live)
    base = strip(live, home.manifest, home.base) if home else unmarked(live)
    current = current or home
    record = (
        current.record
        if current
        else Record(revision=RevisionRef(number=ADOPTED, digest=Snapshot().digest({})))
    )
    files = current.files if current else {}
    missing = fingerprint(render(base, record.overlay, PurePosixPath()), files) != store.fingerprint(live)
    keys = keys_of(host.server(live, store.files_of(live)))
    record = record.model_copy(update={"overlay_missing": missing, "keys": keys})
    folder = store.add(record, base, files, ran=live if missing else None)
    store.promote(folder)
    return folder


def strays(layout: Layout, live: Manifest) -> list[str]:
    """Other files that describe the same pod. The kubelet loads them too, and the last by name wins."""
    files = (
        path for path in sorted(layout.manifests.glob("[!.]*")) if path != layout.live and path.is_file()
    )
    return [path.name for path in files if dialect.pod_name(path.read_bytes()) == live.name]

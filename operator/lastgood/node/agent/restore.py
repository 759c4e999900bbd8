"""The script with which an admin restores a revision on the node, and what the agent does after it ran.

The script works with no API, and with lastgood uninstalled.
"""

import shlex
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources import files

from lastgood.host import disk
from lastgood.host.clock import Clock
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Journal
from lastgood.node.store.revisions import RevisionStore

_SETTLE_SECONDS = 10  # the script writes its note first, and the old server may answer for a while yet


@dataclass(frozen=True)
class RestoreScript:
    layout: NodeLayout
    store: RevisionStore
    clock: Clock

    def install(self) -> None:
        layout, script = self.layout, files(__package__).joinpath("restore.sh").read_text()
        values = {"@PROGRAM@": layout.component, "@LIVE@": layout.live, "@POD_LOGS@": layout.pod_logs_dir}
        for placeholder, value in values.items():
            script = script.replace(placeholder, shlex.quote(str(value)))
        disk.write(layout.home / "restore", script.encode())

    def keep_restored_revision(
        self, journal: Journal, newest_revision_time: datetime | None, *, ready: bool
    ) -> tuple[Journal, str]:
        """Keep a revision that the admin restored, until the cluster has a newer one.

        Once its server is ready, it is promoted and probation ends. The script's note is deleted when it no
        longer applies. Returns the journal and the node's hold, which is empty if a trial may start.
        """
        note, store = self.layout.restore_note, self.store
        if not note.exists():
            return journal, ""
        name, restore_time = note.read_text().strip(), datetime.fromtimestamp(note.stat().st_mtime, UTC)
        restored = next((folder for folder in store.folders() if folder.name == name), None)
        if abs(self.clock.since(restore_time)) < _SETTLE_SECONDS:
            return journal, "a revision is being restored by hand"
        if restored and store.is_live(restored):
            if not (ready or store.good() == restored):
                return journal, ""  # until it is ready, it is a hand edit like any other
            store.promote(restored)
        elif not restored or restored.number != store.good().number:  # a new base keeps the number
            disk.remove(note)
            return journal, ""
        journal = journal.changed(restored_revision=store.good().number, probation=None, warnings=[])
        if newest_revision_time and newest_revision_time > restore_time:
            disk.remove(note)
            return journal, ""
        hold = f"revision {store.good().number} was restored by hand, and stays until the spec is changed"
        if store.good().record.overlay_missing:
            hold += "; someone has since written a manifest without its overlay, which stays off until then"
        return journal, hold

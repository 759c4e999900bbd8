"""Has a short-lived pod put proven files in place. The agent itself cannot write where certificates are."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lastgood.host import disk
from lastgood.host.files import HostFiles
from lastgood.manifest.pod import Json
from lastgood.node.certificates import swap
from lastgood.node.certificates.inventory import Inventory, Stored
from lastgood.node.kubeadm.jobs import Job, Jobs

_SECONDS = 60


class CannotInstall(Exception):
    """The message names the cause. Every pair still matches."""


@dataclass(frozen=True)
class FileInstaller:
    jobs: Jobs
    host: HostFiles

    def was_interrupted(self, present: Inventory) -> bool:
        """Return whether a swap has left its links. They work, and the next `install` removes them."""
        folders = self._folders(present, present.renewable())
        return any(self.host.modified(str(folder / swap.SWAP)) is not None for folder in folders)

    def install(self, present: Inventory, new: Sequence[Stored]) -> None:
        """Replace the present certificates of the same names, or raise CannotInstall."""
        folders = self._folders(present, present.renewable())
        with self.jobs.folder("install") as work:
            plan = {
                "folders": [_mounted(folder) for folder in folders],
                "groups": [self._group(present, each, work) for each in new],
            }
            disk.write(work / swap.PLAN, json.dumps(plan).encode())
            mounts: list[tuple[Path, Json]] = [(work, {"mountPath": str(swap.WORK)})]
            mounts += [(folder, {"mountPath": _mounted(folder)}) for folder in folders]
            try:
                error = self.jobs.run(
                    work, Job(swap.__name__, ["DAC_OVERRIDE", "CHOWN"], mounts, _SECONDS)
                ).decode()
            except TimeoutError as timeout:
                error = str(timeout)
        if error:
            raise CannotInstall(f"not all of the new files were put in place: {error}")

    def _group(self, present: Inventory, new: Stored, work: Path) -> list[Json]:
        """Copy a certificate's files to the job's folder, and return their part of the plan."""
        places = {file: self._place(present, file) for file in new.entry.files}
        if len({place.parent for place in places.values()}) > 1:
            raise CannotInstall(
                f"the certificate {new.entry.name} and its key are symlinks into different folders, so they "
                "cannot be replaced together. Keep both in one folder"
            )
        group = []
        for file, place in places.items():
            source, before = file.replace("/", "-"), present.found[new.entry.name].files[file]
            disk.write(work / source, new.files[file])
            group.append({"path": _mounted(place), "before": swap.digest(before), "source": source})
        return group

    def _folders(self, present: Inventory, certificates: Iterable[Stored]) -> list[Path]:
        return sorted({self._place(present, file).parent for each in certificates for file in each.files})

    def _place(self, present: Inventory, file: str) -> Path:
        """Return where a file really is. The admin's own symlinks stay, as they do with kubeadm."""
        real = self.host.real_path(present.folders.path_of(file))
        return real.parents[2] / real.name if real.parent.parent.name == swap.SWAP else real


def _mounted(path: Path) -> str:
    return f"/host{path}"

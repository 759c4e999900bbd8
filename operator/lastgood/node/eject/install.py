"""The program of the pod that may write to the ejected folder: `python -m lastgood.node.eject.install`.

Each folder appears whole, by a rename. One that is in the way is kept, since it may hold the only copy of a
key.
"""

import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

from lastgood.host import disk
from lastgood.node.kubeadm.program import RESULT

WORK, DESTINATION = Path("/work"), Path("/ejected")
STAGED, REPLACED = "staged", "replaced"


def install(source: Path, path: Path) -> None:
    """Put a copy of a folder at this path. This can be repeated."""
    if path.is_dir() and disk.read_tree(path) == disk.read_tree(source):
        return
    new = path.with_name(".new")
    shutil.rmtree(new, ignore_errors=True)
    shutil.copytree(source, new, copy_function=_copy_file)
    for folder in new.glob("**/"):
        disk.sync(folder)
    if os.path.lexists(path):
        kept = path.parent / REPLACED / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}-{path.name}"
        disk.make_folders(path.parent, kept)
        disk.rename(path, kept)
    disk.rename(new, path)


def _copy_file(source: str, path: str) -> None:
    disk.fill(Path(path), Path(source).read_bytes())
    shutil.copymode(source, path)


def carry_out(work: Path, destination: Path) -> None:
    """Install each staged folder, and write the result beside them."""
    error = ""
    try:
        destination.chmod(0o700)  # the container runtime creates it for all to read
        for source in sorted((work / STAGED).iterdir()):
            install(source, destination / source.name)
    except OSError as failure:
        error = str(failure)
    disk.write(work / RESULT, error.encode())


if __name__ == "__main__":
    carry_out(WORK, DESTINATION)

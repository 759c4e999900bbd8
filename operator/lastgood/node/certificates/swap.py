"""Replaces certificates and their keys so that each pair matches at every moment, also after a power cut.

Two files cannot be renamed at once. So both first become symlinks through one link, which is then switched:

    apiserver.crt -> .lastgood/current/apiserver.crt        current -> old, and then -> new

Finally they become plain files again. No step but the switch changes what a reader gets.

This is also the program of the pod that may write there: `python -m lastgood.node.certificates.swap`.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lastgood.host import disk
from lastgood.node.kubeadm.program import RESULT

SWAP = ".lastgood"
WORK = Path("/work")
PLAN = "plan.json"


class Replacement(NamedTuple):
    path: Path
    before: str
    """The digest of the content that it replaces."""
    content: bytes


class ChangedMeanwhile(Exception):
    """Someone else has written one of the files."""


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def replace(together: Sequence[Replacement]) -> None:
    """Replace files of one folder at once. They keep their owners and modes. This can be repeated."""
    folder = together[0].path.parent
    settle(folder)
    if all(each.path.read_bytes() == each.content for each in together):
        return
    swap = folder / SWAP
    for each_folder in (swap, swap / "old", swap / "new"):
        each_folder.mkdir()
        each_folder.chmod(0o755)  # the files' own modes protect them, and their reader may not be root
    for each in together:
        (swap / "old" / each.path.name).hardlink_to(each.path)
        _write_like(each.path, swap / "new" / each.path.name, each.content)
    for each_folder in (swap / "old", swap / "new", swap, folder):
        disk.sync(each_folder)
    try:
        if len(together) == 1:
            _require_unchanged(together)
            disk.rename(swap / "new" / together[0].path.name, together[0].path)
            return
        disk.link(swap / "current", Path("old"))
        _require_unchanged(together)
        for each in together:
            disk.link(each.path, Path(SWAP, "current", each.path.name))
        disk.link(swap / "current", Path("new"))
    finally:
        settle(folder)


def settle(folder: Path) -> None:
    """Turn the links of a swap back into plain files with the same content, however far it has come."""
    swap = folder / SWAP
    if not swap.exists():
        return
    for original in (swap / "old").glob("*"):
        path, plain = folder / original.name, swap / "plain"
        if path.is_symlink():
            plain.unlink(missing_ok=True)
            plain.hardlink_to(path.resolve())
            disk.rename(plain, path)
        path.with_name(f".{path.name}.new").unlink(missing_ok=True)  # of an interrupted `disk.link`
    shutil.rmtree(swap)
    disk.sync(folder)


def _require_unchanged(together: Sequence[Replacement]) -> None:
    for each in together:
        if digest(each.path.read_bytes()) != each.before:
            raise ChangedMeanwhile(f"someone else has written {each.path.name} meanwhile")


def _write_like(original: Path, path: Path, content: bytes) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        shutil.copystat(original, path)  # the mode, and extended attributes such as ACLs
        os.chown(path, original.stat().st_uid, original.stat().st_gid)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def carry_out(work: Path) -> None:
    """Carry out the plan in this folder, and write the result beside it."""
    plan, error = json.loads((work / PLAN).read_bytes()), ""
    try:
        for folder in plan["folders"]:
            settle(Path(folder))
        for group in plan["groups"]:
            replace(
                [Replacement(Path(e["path"]), e["before"], (work / e["source"]).read_bytes()) for e in group]
            )
    except (OSError, ChangedMeanwhile) as failure:
        error = str(failure)
    disk.write(work / RESULT, error.encode())


if __name__ == "__main__":
    carry_out(WORK)

"""A certificate and its key change together, at whichever instant the process dies."""

import itertools
import os
from contextlib import ExitStack, suppress
from unittest.mock import patch

import pytest

from lastgood.node.certificates.swap import ChangedMeanwhile, Replacement, digest, replace, settle

CALLS = ("mkdir", "link", "symlink", "replace", "unlink", "rmdir", "fsync", "chmod", "chown")


def write_old(folder, names):
    for name in names:
        (folder / name).write_bytes(b"old")
    return [Replacement(folder / name, digest(b"old"), b"new") for name in names]


def run_until_death(work, at):
    """Run in a child that dies before the call with this number, and return whether it got that far."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    counter = itertools.count()

    def mortal(call):
        return lambda *args, **options: os._exit(9) if next(counter) == at else call(*args, **options)

    with ExitStack() as stack, suppress(Exception):
        for name in CALLS:
            stack.enter_context(patch.object(os, name, mortal(getattr(os, name))))
        work()
    os._exit(0)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("names", [("a.crt", "a.key"), ("a.conf",)])
@pytest.mark.parametrize("then", ["again", "settle"])
def test_the_files_match_after_a_death_at_any_call(tmp_path, names, then):
    seen = set()
    for at in itertools.count():
        (folder := tmp_path / str(at)).mkdir()
        plan = write_old(folder, names)
        died = run_until_death(lambda: replace(plan), at)  # noqa: B023
        (content,) = {(folder / name).read_bytes() for name in names}
        seen.add(content)
        replace(plan) if then == "again" else settle(folder)
        assert {
            path.name: (path.is_symlink(), path.read_bytes()) for path in folder.iterdir()
        } == dict.fromkeys(names, (False, b"new" if then == "again" else content))
        if not died:
            break
    assert (seen, content) == ({b"old", b"new"}, b"new")


def test_modes_are_kept(tmp_path):
    plan = write_old(tmp_path, ("a.crt", "a.key"))
    for each, mode in zip(plan, (0o644, 0o440), strict=True):
        each.path.chmod(mode)
    replace(plan)
    assert [(each.path.stat().st_mode & 0o777, each.path.read_bytes()) for each in plan] == [
        (0o644, b"new"),
        (0o440, b"new"),
    ]


def test_a_file_that_someone_else_has_written_is_left_with_its_partner(tmp_path):
    plan = write_old(tmp_path, ("a.crt", "a.key"))
    plan[1].path.write_bytes(b"theirs")
    with pytest.raises(ChangedMeanwhile, match=r"a\.key"):
        replace(plan)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        "a.crt": b"old",
        "a.key": b"theirs",
    }

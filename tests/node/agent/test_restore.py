"""The restore script, and what the agent makes of its work."""

import os
import shutil
import subprocess
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.manifest.samples import KUBEADM, UPGRADED, with_flag
from tests.node.model import ModelNode

GOOD = {"args": {"v": 2}}


def restore(node, tmp_path, *words):
    """Run the script where it can restart no kubelet."""
    (tmp_path / "bin").mkdir(exist_ok=True)
    for tool in (
        "basename",
        "cat",
        "cp",
        "date",
        "dirname",
        "grep",
        "head",
        "ls",
        "mv",
        "readlink",
        "sed",
        "sort",
    ):
        if not (link := tmp_path / "bin" / tool).exists():
            link.symlink_to(shutil.which(tool))
    command = [shutil.which("sh"), node.layout.home / "restore", *words]
    return subprocess.run(
        command, env={"PATH": str(tmp_path / "bin")}, capture_output=True, text=True, check=False
    )


def test_a_broken_revision_restored_by_hand_does_not_become_the_last_known_good_one(node, tmp_path):
    node.roll_out({"args": {"fault": "exits"}})
    assert restore(node, tmp_path, "2").returncode == 0
    assert node.wait(30).current.number == 1


def test_the_restore_script_does_not_undo_an_upgrade_that_is_not_adopted_yet(node, tmp_path):
    node.layout.live.write_bytes(UPGRADED)
    assert "not kube-apiserver:v1.35.0" in restore(node, tmp_path, "1").stderr


def test_the_restore_script_lists_the_revisions(node, tmp_path):
    node.roll_out(GOOD)
    node.roll_out({"args": {"fault": "exits"}})
    rows = [line.split() for line in restore(node, tmp_path).stdout.splitlines()[1:]]
    assert [(row[0], row[3]) for row in rows] == [("1", "-"), ("2", "last-known-good"), ("3", "failed")]
    assert {row[4] for row in rows} == {"kube-apiserver:v1.34.3"}


def test_a_revision_restored_by_hand_stays_until_there_is_a_newer_one(node, tmp_path):
    node.roll_out(GOOD)
    assert restore(node, tmp_path, "1").returncode == 0
    os.utime(node.layout.home / "restored-by-hand", (node.world.now().timestamp(),) * 2)
    node.membership = replace(node.membership, newest_revision_time=node.world.now() - timedelta(minutes=1))
    status = node.wait(100)
    assert (status.current.number, status.ready, status.drift) == (1, True, None)
    assert "restored by hand" in status.hold
    node.membership = replace(node.membership, newest_revision_time=node.world.now())
    assert node.tend().hold == ""


@pytest.mark.parametrize(
    ("number", "says"), [("1", "add --force"), ("9", "no revision 9"), ("../1", "no revision")]
)
def test_the_restore_script_refuses_a_downgrade_and_an_unknown_number(node, tmp_path, number, says):
    node.roll_out(GOOD)
    node.layout.live.write_bytes(UPGRADED)
    node.wait(70)
    refused = restore(node, tmp_path, number)
    assert (refused.returncode, node.layout.live.read_bytes()) == (1, UPGRADED)
    assert says in refused.stderr


def test_a_manifest_in_another_folder_is_changed_and_restored_there(tmp_path):
    elsewhere = tmp_path / "static pods/api.manifest"
    node = ModelNode(tmp_path, elsewhere)
    node.roll_out(GOOD)
    assert b"--v=2" in elsewhere.read_bytes()
    assert restore(node, tmp_path, "1").returncode == 0
    assert (b"--v=2" in elsewhere.read_bytes(), list(elsewhere.parent.iterdir())) == (False, [elsewhere])


@pytest.mark.parametrize(("base", "restores"), [(KUBEADM, True), (KUBEADM, False), (UPGRADED, True)])
def test_a_number_restores_the_manifest_that_worked_and_not_a_broken_edit_of_it(
    node, tmp_path, base, restores
):
    node.patience = replace(node.patience, restore=restores)
    node.restart_agent()
    node.roll_out(GOOD)
    worked = node.store.good()
    node.layout.live.write_bytes(with_flag(base, b"--fault=exits"))
    node.wait(200)
    node.roll_out({"args": {"v": 3}})
    assert restore(node, tmp_path, "2", "--force").returncode == 0
    assert node.store.is_live(worked)


def test_a_folder_can_be_named_where_a_number_has_several(node, tmp_path):
    first = node.store.good()
    node.layout.live.write_bytes(with_flag(KUBEADM, b"--v=1"))
    node.wait(70)
    assert first.name in restore(node, tmp_path).stdout
    assert restore(node, tmp_path, first.name).returncode == 0
    assert node.store.is_live(first)


def test_an_upgrade_does_not_end_the_hold_of_a_restore(node, tmp_path):
    node.roll_out(GOOD)
    restore(node, tmp_path, "1")
    os.utime(node.layout.home / "restored-by-hand", (node.world.now().timestamp(),) * 2)
    node.wait(70)
    node.layout.live.write_bytes(UPGRADED)
    assert "revision 1 was restored by hand" in node.wait(70).hold


def test_a_revision_that_failed_once_and_then_passed_is_not_listed_as_failed(node, tmp_path):
    node.world.broken = True
    node.at_step("Verify", lambda: setattr(node.world, "broken", False))
    assert node.roll_out(GOOD).trial.outcome == "Failed"
    assert node.roll_out(GOOD, again=True).trial.outcome == "Promoted"
    assert "failed" not in restore(node, tmp_path).stdout

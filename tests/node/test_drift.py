import os
import shutil
import subprocess
from dataclasses import replace
from datetime import timedelta

import pytest

from lastgood.api.node import DriftState, Step
from lastgood.manifest.drift import Patience
from tests.manifest.samples import KUBEADM
from tests.node.model import ModelNode

GOOD = {"args": {"v": 2}}
UPGRADED = KUBEADM.replace(b"v1.34.3", b"v1.35.0")


@pytest.fixture
def node(tmp_path):
    node = ModelNode(tmp_path)
    node.patience = Patience(ready_seconds=20, rollback_seconds=80)
    node.restart_agent()
    return node


def with_flag(manifest, flag):
    return manifest.replace(b"    - --secure-port", b"    - " + flag + b"\n    - --secure-port")


def test_a_hand_edit_holds_the_node_and_then_becomes_part_of_the_base(node):
    node.roll_out(GOOD)
    edited = node.layout.live.read_bytes().replace(b"- --v=2", b"- --v=2\n    - --by-hand=1")
    node.layout.live.write_bytes(edited)
    assert "someone else wrote" in node.wait(10).hold
    status = node.wait(70)
    assert (status.drift.state, status.drift.changes) == (DriftState.ADOPTED, ["added --by-hand=1"])
    assert (status.hold, status.overlay_missing, node.layout.live.read_bytes()) == ("", False, edited)
    node.roll_out({})
    assert ("by-hand" in node.store.live().flags, "v" in node.store.live().flags) == (True, False)


def test_a_fallback_never_undoes_an_upgrade(node):
    node.roll_out(GOOD)
    node.layout.live.write_bytes(UPGRADED)
    assert node.wait(70).overlay_missing
    node.roll_out({"args": {"fault": "never-ready"}})
    assert node.store.live().container["image"].endswith("v1.35.0")
    assert not node.roll_out(GOOD).overlay_missing
    assert (node.store.live().container["image"][-7:], node.store.live().value("v")) == ("v1.35.0", "2")


def test_a_stray_copy_of_the_manifest_holds_the_node(node):
    shutil.copy(node.layout.live, node.layout.manifests / "kube-apiserver.yaml.bak")
    assert "kube-apiserver.yaml.bak" in node.tend().hold


@pytest.mark.parametrize("break_it", [lambda m: with_flag(m, b"--fault=exits"), lambda m: m + b"\n\t: ["])
def test_an_edit_that_stays_broken_is_kept_and_undone_but_not_before_kubeadm_would(node, break_it):
    node.roll_out(GOOD)
    broken = break_it(node.layout.live.read_bytes())
    node.layout.live.write_bytes(broken)
    assert node.wait(70).drift.state is DriftState.WAITING
    assert node.layout.live.read_bytes() == broken
    status = node.wait(40)
    assert (status.drift.state, status.ready, status.hold, status.current.number) == (
        DriftState.SET_ASIDE,
        True,
        "",
        2,
    )
    assert [path.read_bytes() for path in (node.layout.home / "set-aside").iterdir()] == [broken]


@pytest.mark.parametrize("because", ["drift.restore is off", "a later version", "etcd is away"])
def test_a_broken_edit_stays_where_undoing_it_is_not_wanted_or_not_safe(node, because):
    node.patience = replace(node.patience, restore=because != "drift.restore is off")
    node.restart_agent()
    node.world.etcd = because != "etcd is away"
    broken = with_flag(UPGRADED if because == "a later version" else KUBEADM, b"--fault=never-ready")
    node.layout.live.write_bytes(broken)
    assert because in node.wait(100).drift.message
    assert node.layout.live.read_bytes() == broken


def test_an_edit_is_set_aside_even_if_the_kubelet_was_restarted_after_it(node):
    node.layout.live.write_bytes(with_flag(KUBEADM, b"--fault=never-ready"))
    node.wait(50)
    node.world.frozen = True
    assert node.wait(40).ready


@pytest.mark.parametrize("why", ["another file describes the same pod", "the kubelet does not run"])
def test_an_edit_is_not_adopted_for_the_readiness_of_the_old_server(node, why):
    if why == "the kubelet does not run":
        node.world.kubelet_runs = False
    else:
        (node.layout.manifests / "kube-apiserver.yaml.bak").write_bytes(KUBEADM)
    node.layout.live.write_bytes(with_flag(KUBEADM, b"--fault=exits"))
    assert why in node.wait(100).drift.message
    assert "fault" not in node.store.good().manifest.flags


def test_a_broken_edit_in_mid_trial_is_set_aside_too(node):
    node.at_step(Step.JUDGE, lambda: node.layout.live.write_bytes(with_flag(KUBEADM, b"--fault=exits")))
    node.roll_out(GOOD)
    status = node.wait(100)
    assert (status.drift.state, status.ready) == (DriftState.SET_ASIDE, True)


def test_a_broken_revision_restored_by_hand_does_not_become_the_last_known_good_one(node, tmp_path):
    node.roll_out({"args": {"fault": "exits"}})
    assert restore(node, tmp_path, "2").returncode == 0
    assert node.wait(30).current.number == 1


def test_the_restore_script_does_not_undo_an_upgrade_that_is_not_adopted_yet(node, tmp_path):
    node.layout.live.write_bytes(UPGRADED)
    assert "not kube-apiserver:v1.35.0" in restore(node, tmp_path, "1").stderr


def test_a_manifest_that_was_moved_away_is_not_put_back(node):
    node.layout.live.unlink()
    assert "is missing" in node.wait(100).hold
    assert not node.layout.live.exists()


def test_an_upgrade_that_cannot_get_ready_without_the_overlay_gets_it_back_with_no_api(node):
    node.roll_out({"args": {"fault": "cured"}})
    node.layout.live.write_bytes(with_flag(UPGRADED, b"--fault=never-ready"))
    status = node.wait(100)
    assert (status.ready, status.overlay_missing, status.last_failure, status.hold) == (True, False, None, "")
    assert (node.server.fault, node.store.good().manifest.container["image"][-7:]) == ("cured", "v1.35.0")
    assert status.drift.state is DriftState.ADOPTED


def test_an_edit_that_the_overlay_does_not_mend_is_set_aside_and_blames_no_revision(node):
    node.roll_out(GOOD)
    node.layout.live.write_bytes(with_flag(KUBEADM, b"--fault=exits-late"))
    status = node.wait(130)
    assert (status.drift.state, status.ready, status.last_failure) == (DriftState.SET_ASIDE, True, None)
    assert node.store.live().value("v") == "2"


def test_a_change_that_is_taken_back_leaves_no_drift(node):
    node.layout.live.write_bytes(UPGRADED)
    node.wait(4)
    node.layout.live.write_bytes(KUBEADM)
    assert node.wait(2).drift is None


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
    node.membership = replace(node.membership, last_cut=node.world.now() - timedelta(minutes=1))
    status = node.wait(100)
    assert (status.current.number, status.ready, status.drift) == (1, True, None)
    assert "restored by hand" in status.hold
    node.membership = replace(node.membership, last_cut=node.world.now())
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

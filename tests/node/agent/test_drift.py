import re
import shutil
from dataclasses import replace

import pytest

from lastgood.api.node import DriftState, Outcome, Step
from tests.manifest.samples import KUBEADM, UPGRADED, with_flag

GOOD = {"args": {"v": 2}}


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


@pytest.mark.parametrize("because", ["drift.restore is off", "a later version", "etcd is unavailable"])
def test_a_broken_edit_stays_where_undoing_it_is_not_wanted_or_not_safe(node, because):
    node.patience = replace(node.patience, restore=because != "drift.restore is off")
    node.restart_agent()
    node.world.etcd = because != "etcd is unavailable"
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


def test_an_edit_that_the_overlay_does_not_fix_is_set_aside_and_blames_no_revision(node):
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


@pytest.mark.parametrize("fault", [b"", b"never-ready"])
def test_a_slip_made_before_an_upgrade_is_adopted_does_not_undo_the_upgrade(node, fault):
    node.layout.live.write_bytes(with_flag(UPGRADED, b"--fault=" + fault))
    node.wait(50)
    node.layout.live.write_bytes(slip := UPGRADED + b"\n\t: [")
    node.wait(40)
    node.restart_agent()
    assert "a later version" in node.wait(100).hold
    assert node.layout.live.read_bytes() == slip


def test_an_image_that_never_started_is_set_aside(node):
    node.world.hung = True
    node.layout.live.write_bytes(UPGRADED)
    node.wait(70)
    node.at_step(Step.FALL_BACK, lambda: setattr(node.world, "hung", False))
    status = node.wait(30)
    assert (status.drift.state, status.ready) == (DriftState.SET_ASIDE, True)


def test_an_edit_of_a_volumes_type_alone_is_drift_too(node):
    node.layout.live.write_bytes(KUBEADM.replace(b"DirectoryOrCreate", b"Directory", 1))
    drift = node.wait(70).drift
    assert (drift.state, drift.changes) == (DriftState.ADOPTED, ["changed the type of the volume ca-certs"])
    assert node.store.is_live(node.store.good())


def test_a_symlink_that_cannot_be_followed_is_named(node, tmp_path):
    node.layout.live.unlink()
    node.layout.live.symlink_to(tmp_path / "not mounted")
    assert "is a symlink" in node.tend().hold


def test_the_overlay_returns_only_if_it_passes_the_checks_on_the_new_base_or_its_risk_is_accepted(node):
    spec = {"args": {"fault": "harmful"}}
    entry = re.search(r'"(.*:.*)" to spec', node.roll_out(spec).trial.message)[1]
    assert node.roll_out(spec, acceptRisks=[entry]).trial.outcome is Outcome.PROMOTED
    node.layout.live.write_bytes(UPGRADED)
    node.wait(70)
    assert node.roll_out(spec, again=True).trial.outcome is Outcome.FAILED
    assert node.roll_out(spec, again=True, acceptRisks=[entry]).trial.outcome is Outcome.PROMOTED


def test_a_type_given_to_one_of_the_overlays_volumes_blocks_no_later_trial(node):
    node.roll_out({"files": {"a": {}}}, {"a": b""})
    for kind in ("DirectoryOrCreate", ""):
        edited = node.store.live().copy()
        edited.spec["volumes"][-1]["hostPath"]["type"] = kind
        node.layout.live.write_bytes(edited.dump())
        assert node.wait(70).overlay_missing
    assert node.roll_out(GOOD).trial.outcome is Outcome.PROMOTED

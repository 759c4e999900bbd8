from dataclasses import replace

import pytest

from lastgood.api.config import FailureReason
from lastgood.api.node import Outcome, Step
from lastgood.manifest.trial_pods import TrialPod
from tests.manifest.samples import KUBEADM, UPGRADED, rendered
from tests.node.model import REAL_PORT, ModelNode

GOOD = {"args": {"v": 2}}


def test_adopts_the_running_server_without_touching_it(node):
    status = node.tend()
    assert (status.current.number, status.ready, status.address) == (1, True, "192.0.2.10:6443")
    assert node.layout.live.read_bytes() == KUBEADM
    assert (node.layout.home / "base.yaml").read_bytes() == node.layout.last_known_good.read_bytes()


def test_prunes_old_revisions_but_not_the_one_whose_files_are_mounted(node):
    for _ in range(6):  # only the first restarts the server
        node.roll_out({"files": {"a": {}}}, {"a": b"same"})
    node.wait(2)
    assert [folder.number for folder in node.store.folders()] == [1, 2, 5, 6, 7]  # 1 is the watch's fallback
    assert node.store.files_of(node.store.live()) == {"a": b"same"}


def test_copies_a_host_file_so_that_a_later_edit_changes_nothing(node, tmp_path):
    (tmp_path / "key").write_bytes(b"\x00first")
    node.roll_out({"files": {"key": {"hostPath": str(tmp_path / "key")}}})
    (tmp_path / "key").write_bytes(b"second")
    assert node.store.good().files == {"key": b"\x00first"}
    assert (node.store.good().path / "files/key").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("spec", "reason", "says"),
    [
        (
            {"files": {"a": {"hostPath": "/no/such"}}},
            FailureReason.INSTALLER_FAILED,
            "spec.files[a].hostPath",
        ),
        ({"files": {"a": {"hostPath": "/etc"}}}, FailureReason.INSTALLER_FAILED, "not a regular file"),
        (
            {"hostMounts": [{"path": "/no/such"}]},
            FailureReason.PREFLIGHT_FAILED,
            "/no/such of spec.hostMounts",
        ),
        ({"resources": {"requests": {"cpu": 3}}}, FailureReason.PREFLIGHT_FAILED, "too large"),
    ],
)
def test_what_cannot_be_staged_fails_with_no_monitor(node, spec, reason, says):
    node.ask(spec)
    assert not node.layout.trial_pod(TrialPod.MONITOR).exists()
    status = node.tend()
    assert (status.trial.step, status.last_failure.reason) == (Step.DONE, reason)
    assert says in status.last_failure.errors[0]


def test_a_refusal_is_no_failure(node):
    status = node.roll_out({"args": {"etcd-prefix": "/other"}})
    assert (status.trial.outcome, status.last_failure) == (Outcome.REFUSED, None)


def test_no_file_name_leaves_the_folder(node):
    with pytest.raises(ValueError, match="would leave"):
        node.ask({"files": {"../x": {}}}, {"../x": b""})


def test_a_node_that_was_reset_and_joined_again_starts_anew(node):
    node.roll_out(GOOD)
    node.layout.live.write_bytes(UPGRADED)
    node.membership = replace(node.membership, node_uid="another")
    status = node.tend()
    assert (status.current.number, status.highest_revision, status.trial) == (1, 2, None)


def test_a_node_that_joined_again_copies_its_files_anew_and_keeps_the_old_ones_aside(node, tmp_path):
    spec = {"files": {"key": {"hostPath": str(tmp_path / "key")}}}
    (tmp_path / "key").write_bytes(b"old")
    node.roll_out(spec)
    node.layout.live.write_bytes(KUBEADM)
    node.membership = replace(node.membership, node_uid="another")
    (tmp_path / "key").write_bytes(b"new")
    node.wait(60)
    node.roll_out(spec, again=True)
    assert node.store.good().files == {"key": b"new"}
    assert [key.read_bytes() for key in node.layout.home.glob("set-aside/*/revisions/*/files/key")] == [
        b"old"
    ]


def test_a_trial_that_a_reset_has_cut_short_is_not_carried_into_the_next_cluster(node):
    node.ask(GOOD)
    node.layout.trial_pod(TrialPod.MONITOR).unlink()
    node.restart_agent()
    status = node.wait(30)
    assert (status.trial.outcome, node.layout.live.read_bytes()) == (Outcome.INCONCLUSIVE, KUBEADM)


def test_a_mount_from_an_install_whose_folder_was_deleted_keeps_its_path(tmp_path):
    earlier = rendered(hostMounts=[{"path": "/var/log", "readOnly": False}]).dump()
    node = ModelNode(tmp_path, running=earlier)
    assert not node.tend().overlay_missing
    node.roll_out({"hostMounts": [{"path": "/usr"}]})
    assert node.store.live().mounts().items() >= {("/var/log", "/var/log"), ("/usr", "/usr")}


@pytest.mark.parametrize(("content", "says"), [("{", "is damaged"), ('{"format": 99}', "a later release")])
def test_a_journal_that_cannot_be_read_holds_the_node_and_is_kept(node, content, says):
    (node.layout.home / "journal.json").write_text(content)
    assert says in node.tend().hold
    assert (node.layout.home / "journal.json").read_text() == content


def test_a_trial_whose_monitor_never_runs_ends_without_blame(node):
    node.ask(GOOD)
    for _ in range(26):
        node.world.sleep(5)
        node.tend()
    status = node.tend()
    assert (status.trial.step, status.trial.outcome) == (Step.DONE, Outcome.INCONCLUSIVE)
    assert not node.layout.trial_pod(TrialPod.MONITOR).exists()


def crash(node, times):
    for _ in range(times):
        while not (server := node.world.listening(REAL_PORT)):
            node.wait(2)
        node.world.kill(server)
        node.tend()
    return node.wait(60)


def test_a_server_that_keeps_crashing_after_its_promotion_falls_back(node):
    node.roll_out(GOOD)
    status = crash(node, 3)
    assert (status.current.number, status.ready, status.last_failure.revision.number) == (1, True, 2)
    assert "crashed 3 times after its promotion" in status.last_failure.errors[0]
    assert "v" not in node.store.live().flags


@pytest.mark.parametrize(("crashes", "after", "etcd"), [(2, 0, True), (3, 601, True), (4, 0, False)])
def test_a_promoted_server_is_not_blamed_for_few_or_late_crashes_nor_for_etcd(node, crashes, after, etcd):
    node.roll_out(GOOD)
    node.world.time += after
    node.world.etcd = etcd
    status = crash(node, crashes)
    assert (status.current.number, status.last_failure) == (2, None)

"""Trials of another version on a node, with bases from the real kubeadm."""

import subprocess

import pytest

from lastgood.api.config import TrialOptions
from lastgood.api.node import Outcome, Step, Target
from lastgood.api.node_version import ComponentVersion, VersionChange
from lastgood.api.revision import Snapshot
from lastgood.manifest.drift import DriftTimeouts
from lastgood.manifest.versions import version_of
from lastgood.node.agent.installer import InstallRequest
from lastgood.node.store.upgrades import upgraded
from tests.manifest.samples import edited
from tests.node.agent.test_upgrades import kubeadm
from tests.node.model import ALLOCATABLE, ModelNode

OLD, NEW = ComponentVersion(binary="v1.33.4"), ComponentVersion(binary="v1.34.3")
EMULATING = NEW.changed(emulated="1.33")
SPEC = {"args": {"v": 2}}


@pytest.fixture
def node(tmp_path):
    node = ModelNode(tmp_path, running=kubeadm(OLD.binary, gone="true").dump())
    node.roll_out(SPEC)
    node.store.upgrades.write(upgraded(node.store.good().base, kubeadm(NEW.binary, come="true")))
    return node


def ask(node, version):
    status, last = node.tend(), node.journal.read().trial
    target = Target(
        id=f"version-{node.world.time}-{last.id[-20:]}",
        revision=status.current,
        version=VersionChange(before=status.version.running, after=version, terms="terms"),
        options=TrialOptions(soak_seconds=2, startup_timeout_seconds=10),
    )
    trial = node.reconciler.prepare(InstallRequest(target, Snapshot(), {}, {}, ALLOCATABLE, [], ""))
    node.reconciler.begin(trial, "", last.id)


def move(node, version):
    ask(node, version)
    node.run_monitor()
    return node.tend()


def crash_three_times(node):
    node.world.errors[6443] = "it is broken"
    node.world.kill(node.server)
    node.at_step(Step.FALL_BACK, node.world.errors.clear)
    return node.wait(200)


def test_up_back_and_finalized_under_the_same_revision_with_no_outage(node):
    before = node.store.good()
    status = move(node, EMULATING)
    assert (status.version.running, status.version.earlier, status.current.number) == (
        EMULATING,
        [OLD.binary],
        2,
    )
    assert [node.store.live().value(flag) for flag in ("v", "emulated-version", "come", "gone")] == [
        "2",
        "1.33",
        "true",
        "",
    ]
    assert move(node, OLD).version.earlier == []
    assert node.store.same(node.store.live(), before.manifest)
    assert not move(node, EMULATING).version.finalize_begun
    assert move(node, NEW).version.finalize_begun
    assert (node.store.live().value("emulated-version"), node.world.outage) == ("", 0)


def test_a_rollback_keeps_the_revisions_and_hand_edits_of_the_rest(node):
    move(node, EMULATING)
    assert node.roll_out({"args": {"v": 3}}).version.running == EMULATING
    node.layout.live.write_bytes(edited(node.store.live(), {"event-ttl": ["2h"]}, ("/a", "/a")).dump())
    node.wait(70)
    move(node, OLD)
    live = node.store.live()
    assert [live.value(flag) for flag in ("v", "event-ttl", "come", "gone")] == ["3", "2h", "", "true"]
    assert (version_of(live), live.mounts()["/a"]) == (OLD, "/a")


def test_a_failure_is_the_versions_and_not_the_revisions(node):
    ask(node, EMULATING)
    node.at_step(Step.JUDGE, lambda: node.world.kill(node.world.listening(6443) or node.server))
    node.run_monitor()
    status = node.tend()
    assert (status.version.running, status.last_failure, status.ready) == (OLD, None, True)
    assert status.version.failure.message.startswith(f"fell back to {OLD}")


def test_crashes_on_probation_are_the_versions_too(node):
    assert move(node, EMULATING).version.fallback == OLD
    status = crash_three_times(node)
    assert (status.version.running, status.version.failure.change.after, status.last_failure) == (
        OLD,
        EMULATING,
        None,
    )


def test_a_trial_of_the_running_version_only_ends_probation(node):
    move(node, EMULATING)
    server = node.server
    status = move(node, EMULATING)
    assert (status.trial.outcome, status.version.fallback, node.server) == (Outcome.UNCHANGED, None, server)


def test_there_is_no_probation_without_emulation(node):
    status = move(node, NEW)
    assert (status.version.running, status.version.fallback) == (NEW, None)


def test_a_base_that_was_edited_since_its_check_is_not_replaced(node):
    node.layout.live.write_bytes(edited(node.store.live(), {"event-ttl": ["2h"]}).dump())
    node.wait(70)
    status = move(node, EMULATING)
    assert (status.trial.outcome, status.version.running) == (Outcome.INCONCLUSIVE, OLD)


@pytest.mark.parametrize(
    "spec", [{"args": {"emulated-version": "1.34"}}, {"removeArgs": ["emulated-version"]}]
)
def test_a_revision_cannot_end_the_emulation(node, spec):
    move(node, EMULATING)
    trial = node.roll_out(spec).trial
    assert (trial.outcome, "Finalize the upgrade or roll it back" in trial.message) == (Outcome.REFUSED, True)


@pytest.mark.parametrize("spec", [{}, SPEC, {"removeArgs": ["allow-privileged"]}])
@pytest.mark.parametrize("folder", ["patches", "join"])
def test_kubeadms_patches_carry_the_emulation_until_it_ends(node, spec, folder):
    node.roll_out(spec)
    for version in (EMULATING, NEW):
        move(node, version)
        assert version_of(kubeadm(NEW.binary, node.layout.root / folder)) == version


def test_what_kubeadm_has_upgraded_to_has_no_way_back(node):
    node.layout.live.write_bytes(kubeadm(NEW.binary, node.layout.patches).dump())
    report = node.wait(70).version
    assert (report.running, report.earlier) == (NEW, [])


def test_a_server_that_ran_without_emulation_by_hand_counts_as_finalized(node):
    move(node, EMULATING)
    emulating = node.layout.live.read_bytes()
    node.layout.live.write_bytes(edited(node.store.live(), {"emulated-version": []}).dump())
    node.patience = DriftTimeouts(ready_seconds=600, rollback_seconds=600)
    node.restart_agent()
    node.wait(80)
    node.layout.live.write_bytes(emulating)
    report = node.wait(10).version
    assert (report.running, report.finalize_begun) == (EMULATING, True)


def test_a_finalizing_that_was_undone_by_force_does_not_carry_over(node):
    old = node.layout.live.read_bytes()
    move(node, EMULATING)
    move(node, NEW)
    node.layout.live.write_bytes(old)
    assert node.wait(100).version.running == OLD
    report = move(node, EMULATING).version
    assert (report.running, report.finalize_begun) == (EMULATING, False)


def test_the_restore_script_does_not_bring_emulation_back_unforced(node):
    move(node, EMULATING)
    emulating = node.store.good().name
    move(node, NEW)
    done = subprocess.run(["sh", node.layout.home / "restore", emulating], capture_output=True, text=True)
    assert (done.returncode, "emulating 1.33, not" in done.stderr) == (1, True)

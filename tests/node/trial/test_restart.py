"""A restart by a trial, with nothing changed."""

import pytest

from lastgood.api.node import Outcome, Step
from tests.manifest.samples import KUBEADM
from tests.node.elected_model import CLUSTERS, ElectedNode

SPEC = {"args": {"v": 2}}


def restart(node, **options):
    node.ask_to_restart(**options)
    node.run_monitor()
    return node.tend()


def test_a_new_server_runs_the_same_folder_with_no_outage(node):
    node.roll_out(SPEC)
    server, good, probation = node.server, node.store.good(), node.journal.read().probation
    status = restart(node)
    assert (status.trial.outcome, status.trial.checks.ran > 0, node.world.outage) == (
        Outcome.PROMOTED,
        True,
        0,
    )
    assert node.server.uid != server.uid
    assert (node.store.good(), node.journal.read().probation) == (good, probation)


def test_it_does_not_put_back_an_overlay_that_someone_took_off(node):
    node.roll_out(SPEC)
    node.layout.live.write_bytes(KUBEADM)
    assert node.wait(70).overlay_missing
    server, status = node.server, restart(node)
    assert (status.trial.outcome, status.overlay_missing) == (Outcome.PROMOTED, True)
    assert (node.store.live().value("v"), node.server.uid != server.uid) == ("", True)


def test_a_server_that_would_not_start_again_is_left_running(node):
    server = node.server
    node.world.errors.update(dict.fromkeys((6443, 6444, 6445), "a file is gone"))
    status = restart(node)
    assert (status.trial.outcome, node.server) == (Outcome.INCONCLUSIVE, server)
    assert (status.last_failure, "a file is gone" in status.trial.message) == (None, True)


def test_a_crash_in_the_trial_is_not_the_revisions_fault(node):
    node.roll_out(SPEC)
    node.ask_to_restart()
    node.at_step(Step.JUDGE, lambda: node.world.kill(node.world.listening(6443) or node.server))
    node.run_monitor()
    status = node.tend()
    assert (status.trial.outcome, status.last_failure, status.ready) == (Outcome.FAILED, None, True)
    assert (status.current.number, node.world.outage, "fell back" in status.trial.message) == (2, 0, False)


@pytest.mark.parametrize("step", [Step.PREFLIGHT, Step.STAND_IN, Step.SWAP, Step.JUDGE])
def test_a_reboot_leaves_a_working_server(node, step):
    class Rebooted(BaseException):
        pass

    def reboot():
        node.world.reboot()
        raise Rebooted

    node.ask_to_restart()
    node.at_step(step, reboot)
    with pytest.raises(Rebooted):
        node.run_monitor()
    node.restart_agent()
    status = node.wait(60)
    assert (status.trial.outcome, status.running, status.ready) == (Outcome.INCONCLUSIVE, None, True)


@pytest.mark.parametrize("cluster", CLUSTERS)
def test_the_first_instance_with_a_leader_must_lead_again(tmp_path, cluster):
    node = ElectedNode(tmp_path, cluster)
    assert (restart(node).trial.outcome, node.leads) == (Outcome.PROMOTED, True)


def test_a_later_standby_leaves_the_leader_alone(tmp_path):
    node = ElectedNode(tmp_path, "elsewhere")
    leader = node.world.leader
    assert (restart(node, proven=True).trial.outcome, node.world.leader) == (Outcome.PROMOTED, leader)

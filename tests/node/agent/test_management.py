"""Without a config, lastgood leaves a component with a leader alone."""

import pytest

from lastgood.api.node import DriftState, Outcome, Step
from lastgood.node.layout import NodeLayout
from lastgood.node.store.management import Management
from tests.node.elected_model import NAME, ElectedNode

GOOD = {"args": {"v": 2}}


@pytest.fixture
def node(tmp_path):
    return ElectedNode(tmp_path)


def files_of(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def edit_by_hand(node, flag):
    edited = node.layout.live.read_bytes().replace(b"- --v=2", b"- --v=2\n    - " + flag)
    assert flag in edited
    node.layout.live.write_bytes(edited)
    return edited


def test_a_component_that_never_had_a_config_gets_no_folder(tmp_path):
    management = Management(NodeLayout(node_name="cp", component=NAME, kubernetes_dir=tmp_path))
    management.turn_off()
    assert (management.ever_began, management.is_on, files_of(tmp_path)) == (False, False, {})


def test_the_api_server_is_managed_with_or_without_a_config(tmp_path):
    management = Management(NodeLayout(node_name="cp", kubernetes_dir=tmp_path))
    management.turn_off()
    assert (management.is_on, files_of(tmp_path)) == (True, {})


@pytest.mark.parametrize("flag", [b"--by-hand=1", b"--fault=exits"])
def test_a_hand_edit_is_neither_adopted_nor_set_aside_once_the_config_is_deleted(node, flag):
    node.roll_out(GOOD)
    Management(node.layout).turn_off()
    node.restart_agent()  # which may have no API to ask
    edit_by_hand(node, flag)
    before = files_of(node.layout.kubernetes_dir)
    status = node.wait(120)
    assert (status.drift, status.hold) == (None, "")
    assert files_of(node.layout.kubernetes_dir) == before


def test_a_deleted_config_ends_the_wait_to_set_a_broken_edit_aside(node):
    node.roll_out(GOOD)
    edited = edit_by_hand(node, b"--fault=exits")
    assert node.wait(10).drift.state is DriftState.WAITING
    Management(node.layout).turn_off()
    node.wait(120)
    assert node.layout.live.read_bytes() == edited


def test_nothing_falls_back_in_probation_once_the_config_is_deleted(node):
    node.roll_out(GOOD)
    Management(node.layout).turn_off()
    server, live = node.server, node.layout.live.read_bytes()
    server.fault = "exits"
    assert not node.wait(60).last_failure
    assert (server.runs > 3, node.layout.live.read_bytes()) == (True, live)


@pytest.mark.parametrize(("fault", "outcome"), [("", Outcome.PROMOTED), ("idle", Outcome.FAILED)])
def test_a_trial_is_finished_if_its_config_is_deleted_meanwhile(node, fault, outcome):
    node.at_step(Step.JUDGE, Management(node.layout).turn_off)
    node.roll_out({"args": {"fault": fault, "v": 2}})
    assert not Management(node.layout).is_on
    node.assert_settles(outcome)


def test_kubeadms_patches_hold_a_revision_that_was_promoted_after_its_config_was_deleted(node):
    node.at_step(Step.JUDGE, Management(node.layout).turn_off)
    node.roll_out(GOOD)
    assert any(b"--v=2" in data for data in files_of(node.layout.patches).values())


def test_a_new_config_builds_on_the_edits_that_were_made_without_one(node):
    node.roll_out(GOOD)
    Management(node.layout).turn_off()
    edit_by_hand(node, b"--by-hand=1")
    node.wait(10)
    Management(node.layout).turn_on()
    assert node.wait(30).drift.state is DriftState.ADOPTED
    node.roll_out({"args": {"v": 3}})
    assert (node.store.live().value("by-hand"), node.store.live().value("v")) == ("1", "3")

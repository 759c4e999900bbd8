"""Today's agent and monitor carry on from whatever a release left on a node."""

import json

import pytest

from lastgood.api.node import Outcome, Step
from lastgood.node.store.monitor_config import MonitorConfig
from tests.compat.frozen_node import ROOT, thaw
from tests.compat.releases import RELEASES
from tests.compat.stories import CONTENTS, SPEC
from tests.compat.subset import lost

NODES = {release: release.read("nodes") for release in RELEASES}


def cases(kind):
    return {f"{release} {name}": case for release in RELEASES for name, case in NODES[release][kind].items()}


def each(found):
    return pytest.mark.parametrize("case", found.values(), ids=found)


def lost_from(path, model):
    return lost(json.loads(path.read_text()), model.model_dump(mode="json"))


def running(node):
    """Return what identifies the process that answers on the real port."""
    return node.server and (node.server.uid, node.server.runs)


@each(cases("at rest") | cases("in trial"))
def test_the_journal_and_every_revision_are_read_whole(case, tmp_path):
    node = thaw(case["node"], tmp_path)
    assert lost_from(node.layout.home / "journal.json", node.journal.read()) == []
    stored = sorted((node.layout.home / "revisions").iterdir())
    assert sorted(folder.path for folder in node.store.folders()) == stored
    for folder in node.store.folders():
        assert lost_from(folder.path / "revision.json", folder.record) == []


def test_the_monitor_config_is_read_whole(release, tmp_path):
    path = tmp_path / "briefing.json"
    path.write_text(NODES[release]["briefing"])
    assert lost_from(path, MonitorConfig.read(path)) == []


@each(cases("at rest"))
def test_a_node_at_rest_is_left_alone_and_reports_the_same(case, tmp_path):
    node = thaw(case["node"], tmp_path)
    before = running(node), node.layout.live.read_bytes(), node.store.good()
    status = json.loads(node.wait(100).model_dump_json().replace(str(tmp_path), ROOT))
    assert lost(case["status"], status) == []
    assert (running(node), node.layout.live.read_bytes(), node.store.good()) == before


@each({name: case for name, case in cases("at rest").items() if name.endswith(("promoted", "by hand"))})
def test_the_same_spec_restarts_nothing(case, tmp_path):
    node = thaw(case["node"], tmp_path)
    before, node.number = running(node), node.tend().highest_revision
    assert node.roll_out(SPEC, CONTENTS).trial.outcome is Outcome.UNCHANGED
    assert running(node) == before


@each(cases("at rest"))
def test_a_bad_revision_falls_back_to_the_folder_of_the_release(case, tmp_path):
    node = thaw(case["node"], tmp_path)
    good, node.number = node.store.good(), node.tend().highest_revision
    status = node.roll_out({"args": {"fault": "exits-late"}})
    assert (status.trial.outcome, status.ready, node.world.outage) == (Outcome.FAILED, True, 0)
    assert node.store.is_live(good)
    assert node.roll_out({"args": {"v": 9}}).trial.outcome is Outcome.PROMOTED


@each(cases("in trial"))
def test_a_trial_comes_to_the_same_end_with_no_needless_restart(case, tmp_path):
    node = thaw(case["node"], tmp_path)
    trial, before = node.journal.read().trial, running(node)
    # Only the step Swap replaces the server of a good revision, and only FallBack that of a bad one.
    last_change = Step.SWAP if case["end"]["outcome"] == Outcome.PROMOTED else Step.FALL_BACK
    settled = list(Step).index(trial.step) > list(Step).index(last_change)
    manifest = node.layout.live.read_bytes()
    node.tend()
    node.run_monitor()
    status = node.wait(10)
    assert (status.trial.id, status.trial.step) == (trial.id, Step.DONE)
    assert {"outcome": status.trial.outcome, "current": status.current.wire()} == case["end"]
    assert (status.ready, status.hold, node.server.fault, node.world.steered) == (True, "", "", False)
    assert node.store.is_live(node.store.good())
    assert [path.name for path in node.layout.manifests.iterdir()] == ["kube-apiserver.yaml"]
    assert node.server.runs == 1
    if settled:
        assert node.layout.live.read_bytes() == manifest
        assert before in (None, running(node))
    if trial.options.stand_in != "Never":
        assert node.world.outage == 0

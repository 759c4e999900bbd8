"""Names in spec.files that have folders, on a node."""

import json
from pathlib import Path

import pytest
import yaml

from lastgood.api.config import APIServerConfig
from lastgood.api.node import Outcome, RevisionRef
from lastgood.api.revision import Snapshot
from lastgood.components.apiserver.component import APIServer
from lastgood.host.files import HostFiles
from lastgood.node.agent.restartability import restart_risks
from lastgood.node.store.revision_metadata import RevisionMetadata
from lastgood.rollout.resolve import resolve
from tests.compat.releases import Release
from tests.manifest.samples import base, rendered
from tests.support.cluster import ROOT

KEYS = b"resources: [{resources: [secrets], providers: [{identity: {}}]}]"


def test_files_arrive_in_their_folders_and_a_change_of_one_restarts_the_server(node):
    contents = {"top": b"1", "a/top": b"2", "a/b/c/top": b"3"}
    spec = {"files": {name: {} for name in contents}}
    node.roll_out(spec, contents)

    mounted = Path(node.store.live().node_path("/etc/lastgood"))
    assert {name: (mounted / name).read_bytes() for name in contents} == node.store.good().files == contents
    assert not any(path.stat().st_mode & 0o077 for path in mounted.rglob("*"))
    assert node.roll_out(spec, contents).trial.outcome is Outcome.UNCHANGED
    assert node.roll_out(spec, contents | {"a/b/c/top": b"4"}).trial.outcome is Outcome.PROMOTED


def test_keys_in_a_folder_are_known_to_the_rules_and_reach_a_node_that_joins(node):
    spec = {"args": {"encryption-provider-config": "/etc/lastgood/keys/all"}, "files": {"keys/all": {}}}
    assert HostFiles(Path("/")).config_of(rendered(**spec), {"keys/all": KEYS}).file(*spec["args"]) == KEYS

    node.roll_out(spec, {"keys/all": KEYS})

    assert [path.read_bytes() for path in node.layout.home.glob("join/*/files/keys/all")] == [KEYS]


@pytest.mark.parametrize("name", ["", ".", "..", "../x", "a/../../x", "/x", "a//x", "a/"])
def test_no_name_leaves_the_revisions_folder(node, name):
    before = sorted(node.layout.home.rglob("*"))
    with pytest.raises(ValueError, match="would leave"):
        node.store.add(RevisionMetadata(revision=RevisionRef(number=2, digest="d")), base(), {name: b""})
    assert sorted(node.layout.home.rglob("*")) == before


def test_the_example_has_the_folder_that_its_admission_configuration_names():
    example = yaml.safe_load((ROOT / "examples/admission-from-manifests.yaml").read_text())
    wanted = resolve(APIServerConfig.model_validate(example).spec, {}, "")
    manifest = rendered(**wanted.snapshot.wire())

    def findings(files):
        return [
            each.message
            for each in restart_risks(HostFiles(Path("/")), APIServer.inputs, manifest, files)
            if "--admis" in each.message
        ]

    assert findings(wanted.contents) == []
    [finding] = findings({"admission.yaml": wanted.contents["admission.yaml"]})
    assert "files/policies through /etc/lastgood/admission.yaml, which does not exist" in finding


def test_an_agent_from_before_subfolders_refuses_them_and_touches_nothing(tmp_path):
    """A hostPath file is the hard case: it is not in the Secret, whose keys such an agent would not find."""
    (tmp_path / "file").touch()
    snapshot = Snapshot.model_validate({"files": {"a/b": {"hostPath": str(tmp_path / "file")}}})
    script = """
import json, pathlib, sys
from lastgood.api.node import Target
from lastgood.api.revision import Snapshot
from lastgood.node.staging import Order
from tests.node.model import ModelNode

snapshot, digest = json.load(sys.stdin)
node = ModelNode(pathlib.Path(sys.argv[1]))
target = Target.model_validate({"id": "trial", "revision": {"number": 2, "digest": digest}})
trial = node.keeper.prepare(Order(target, Snapshot.model_validate(snapshot), {}, {}, {}, [], ""))
print(trial.outcome, trial.reason, len(node.store.folders()))
"""
    release = Release("41fca6f").unpack(tmp_path / "release")

    said = release.python(
        "-c", script, tmp_path / "node", stdin=json.dumps([snapshot.wire(), snapshot.digest({})])
    )

    assert said.split() == ["Failed", "InstallerFailed", "1"]

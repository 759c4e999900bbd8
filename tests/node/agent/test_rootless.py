"""A control plane that does not run as root, as with kubeadm's RootlessControlPlane."""

import stat
from pathlib import Path

import pytest

from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.manifest.pod import Manifest
from tests.manifest.samples import base, edited
from tests.node.model import ModelNode

SPEC = {"args": {"encryption-provider-config": "/etc/lastgood/keys"}, "files": {"keys": {}}}
CONTENTS = {"keys": b"resources: [{resources: [secrets], providers: [{identity: {}}]}]"}


def as_user(manifest, user):
    result = manifest.copy()
    result.spec["securityContext"] = {"runAsUser": user, "runAsGroup": user, "supplementalGroups": [990]}
    return result


def mounted(node):
    return Path(Manifest.parse(node.layout.live.read_bytes(), KUBE_APISERVER).node_path("/etc/lastgood"))


def modes(folder):
    """Of the folder above, the folder itself, and what it holds."""
    return [stat.S_IMODE(path.stat().st_mode) for path in (folder.parent, folder, *sorted(folder.rglob("*")))]


PRIVATE, SHARED = [0o700, 0o700, 0o600], [0o700, 0o755, 0o644]


@pytest.mark.parametrize(
    ("running", "expected"),
    [
        (base(), PRIVATE),
        (as_user(base(), 995), SHARED),
        (edited(base(), securityContext={"runAsUser": 995}), SHARED),
        (edited(as_user(base(), 995), securityContext={"runAsUser": 0}), PRIVATE),
    ],
    ids=["root", "the pod's user", "the container's user", "root in a pod of another user"],
)
def test_files_are_open_only_through_the_mount_of_a_server_that_is_not_root(tmp_path, running, expected):
    node = ModelNode(tmp_path, running=running.dump())
    node.roll_out(SPEC, CONTENTS)

    [for_joining] = node.layout.home.glob("join/*/files")
    assert modes(mounted(node)) == modes(for_joining) == expected


def test_a_manifest_with_another_user_can_read_the_files_before_it_is_ready(node):
    node.roll_out(SPEC, CONTENTS)
    node.layout.live.write_bytes(as_user(node.store.live(), 995).dump())

    node.tend()

    assert modes(mounted(node)) == SHARED


def test_the_overlay_goes_back_on_a_new_base_with_files_that_its_user_can_read(node):
    node.roll_out({"files": {"keys": {}}}, CONTENTS)
    node.layout.live.write_bytes(as_user(base(), 995).dump())
    node.wait(90)

    node.roll_out({"files": {"keys": {}}}, CONTENTS, again=True)

    assert not node.store.live().runs_as_root
    assert modes(mounted(node)) == SHARED


def test_a_folder_that_was_staged_for_root_alone_is_opened_when_it_is_tried_again(tmp_path):
    node = ModelNode(tmp_path, running=as_user(base(), 995).dump())
    node.roll_out(SPEC, CONTENTS)
    good = node.store.good()
    (good.path / "files").chmod(0o700)
    (good.path / "files/keys").chmod(0o600)

    assert node.store.add(good.record, good.base, good.files) == good
    assert modes(good.path / "files") == SHARED

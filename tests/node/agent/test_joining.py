"""A node that joins with a member's patches, as the real kubeadm applies them."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.manifest.samples import USUAL, edited, written_by_kubeadm
from tests.node.model import ModelNode
from tests.support.pki import write_token_key

FLAG = "encryption-provider-config"
KEYS = b"resources: [{resources: [secrets], providers: [{identity: {}}]}]"


def encrypting(name, **args):
    return {"args": {FLAG: f"/etc/lastgood/{name}"} | args, "files": {name: {}}}


def keys_of(manifest):
    return Path(manifest.node_path(manifest.value(FLAG))).read_bytes()


@pytest.fixture
def kubeadm(tmp_path):
    write_token_key(tmp_path)
    return lambda **more: written_by_kubeadm(USUAL | {"certificatesDir": str(tmp_path)}, **more)


@pytest.fixture
def node(tmp_path, kubeadm):
    return ModelNode(tmp_path / "node", running=kubeadm().dump())


def join_again(node, kubeadm, fetched):
    """The patches name this node's own folder, so it plays the member first, and is then reset."""
    shutil.copytree(fetched, node.layout.home / "join", dirs_exist_ok=True)
    node.layout.live.write_bytes(kubeadm(patches=node.layout.home / "join").dump())
    node.world.sleep(60)
    node.restart_agent()
    node.reconciler.reconcile()  # before the API has said which cluster this is
    node.membership = replace(node.membership, node_uid="another")
    return node.wait(4)


def test_the_patches_hold_the_keys_and_nothing_else_of_the_member(node, kubeadm):
    spec = encrypting("keys", v=4) | {"removeArgs": ["allow-privileged"], "files": {"keys": {}, "own": {}}}
    node.roll_out(spec, {"keys": KEYS, "own": b"the member's"})

    patched = kubeadm(address="192.0.2.2", patches=node.layout.home / "join")

    assert patched.flags == kubeadm(address="192.0.2.2").flags | {FLAG: ["/etc/lastgood/keys"]}
    assert [path.read_bytes() for path in Path(patched.node_path("/etc/lastgood")).iterdir()] == [KEYS]


def test_the_patches_mount_a_configuration_that_was_imported(tmp_path, kubeadm):
    (folder := tmp_path / "own").mkdir()
    (folder / "keys").write_bytes(KEYS)
    by_hand = edited(kubeadm(), {FLAG: [f"{folder}/keys"]}, (str(folder), str(folder)))
    member = ModelNode(tmp_path / "member", running=by_hand.dump())
    member.roll_out(
        {"args": {FLAG: f"{folder}/keys"}, "hostMounts": [{"path": str(folder), "readOnly": False}]}
    )

    patched = kubeadm(patches=member.layout.home / "join")

    assert patched.mounts()[str(folder)] == str(folder)


def test_the_keys_that_a_node_came_with_stay_for_as_long_as_a_manifest_mounts_them(node, kubeadm, tmp_path):
    node.roll_out(encrypting("fetched"), {"fetched": KEYS})
    fetched = shutil.copytree(node.layout.home / "join", tmp_path / "fetched")
    node.roll_out(encrypting("stale"), {"stale": KEYS + b" # stale"})

    assert join_again(node, kubeadm, fetched).current.number == 1
    first = node.store.good()
    assert node.store.same(first.base, kubeadm())
    assert keys_of(kubeadm(patches=node.layout.home / "patches")) == keys_of(node.store.live()) == KEYS

    assert node.roll_out(encrypting("later"), {"later": KEYS + b" # later"}).trial.outcome == "Promoted"
    assert keys_of(first.manifest) == KEYS
    assert sorted(path.name for path in node.layout.home.glob("join/*/files/*")) == ["fetched", "later"]


def test_a_node_that_joins_is_not_judged_by_checks_that_the_cluster_has_overruled(node, kubeadm, tmp_path):
    node.roll_out(encrypting("keys"), {"keys": KEYS})
    join_again(node, kubeadm, shutil.copytree(node.layout.home / "join", tmp_path / "fetched"))

    status = node.roll_out(encrypting("keys", fault="harmful"), {"keys": KEYS}, again=True)

    assert status.trial.outcome == "Promoted"

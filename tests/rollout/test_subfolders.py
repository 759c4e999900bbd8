"""Undo and key rotation, for a file whose name has a folder."""

from lastgood.api.config import ConfigSpec
from lastgood.api.revision import APIServerRevision
from lastgood.cli.plans.rotation import Rotation
from lastgood.cli.plans.undo import restore
from lastgood.components.apiserver.keys.rotation import FLAG, Stage
from lastgood.rollout.resolve import Source, resolve

SPEC = {
    "args": {FLAG: "/etc/lastgood/keys/all.yaml"},
    "files": {"keys/all.yaml": {"secretKeyRef": {"name": "keys", "key": "all"}}},
}


def test_undo_copies_it_under_a_key_that_a_secret_can_have():
    then = resolve(ConfigSpec.model_validate(SPEC), {Source("Secret", "keys"): {"all": b"old"}}, "")
    spec = {"number": 2, "digest": then.digest, "reason": "", "snapshot": then.snapshot}
    revision = APIServerRevision.model_validate({"metadata": {"name": "rev-2"}, "spec": spec})

    restored = restore({}, {}, revision, then.contents)

    assert list(restored.copies.values()) == [{".4.keys.all.yaml": b"old"}]
    assert resolve(ConfigSpec.model_validate(restored.spec), restored.copies, "") == then


def test_a_rotation_replaces_it_in_place():
    spec = Rotation(folder="/keys", key="k").spec_at(Stage.ADD, SPEC)

    assert spec == SPEC | {"files": {"keys/all.yaml": {"hostPath": f"/keys/{Stage.ADD}"}}}

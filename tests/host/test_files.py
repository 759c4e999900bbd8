import json
import os

import pytest

from lastgood.components.scheduler.program import KUBE_SCHEDULER
from lastgood.host.files import MAX_BYTES, HostFiles
from lastgood.manifest.pod import Manifest
from lastgood.manifest.redact import redact


@pytest.fixture
def root(tmp_path):
    (tmp_path / "node/pki").mkdir(parents=True)
    (tmp_path / "node/pki/real").write_bytes(b"the node's")
    (tmp_path / "outside").write_bytes(b"the container's")
    return tmp_path / "node"


@pytest.mark.parametrize("target", ["/pki/real", "pki/real", "../../../pki/real"])
def test_follows_a_symlink_as_the_node_would(root, target):
    (root / "link").symlink_to(target)
    assert HostFiles(root).read("/link") == b"the node's"


def test_no_path_leads_out_of_the_node(root):
    assert HostFiles(root).find("/../outside") is None


def test_refuses_a_pipe_a_loop_and_a_large_file_at_once(root):
    os.mkfifo(root / "pipe")
    (root / "loop").symlink_to("/loop")
    (root / "large").write_bytes(bytes(MAX_BYTES + 1))
    for name, says in (("pipe", "not a regular file"), ("loop", "loop"), ("large", "larger than 1 MiB")):
        with pytest.raises(OSError, match=says):
            HostFiles(root).read(f"/{name}")


def test_does_not_call_a_path_missing_where_it_cannot_see(root):
    assert not HostFiles(root).lacks("/not/mounted")


def kubeconfig(user, server="https://10.0.0.1:6443"):
    clusters = [{"name": "production", "cluster": {"server": server}}]
    return json.dumps({"clusters": clusters, "users": [{"name": "someone", "user": user}]})


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (kubeconfig({"token": "hunter2xyz"}), "production at 10.0.0.1 refuses [redacted]"),
        (kubeconfig({}, "https://me:hunter2xyz@elsewhere"), "production at 10.0.0.1 refuses [redacted]"),
        (kubeconfig({"token": "hunter2xyz"})[:-1], "[redacted] at [redacted] refuses [redacted]"),
    ],
)
def test_only_the_credentials_of_a_wellformed_kubeconfig_are_secret(root, content, shown):
    (root / "pki/own.conf").write_text(content)
    container = {
        "command": ["kube-scheduler", "--kubeconfig=/pki/own.conf"],
        "volumeMounts": [{"name": "pki", "mountPath": "/pki"}],
    }
    spec = {"containers": [container], "volumes": [{"name": "pki", "hostPath": {"path": "/pki"}}]}
    secrets = HostFiles(root).named_files(Manifest({"metadata": {}, "spec": spec}, KUBE_SCHEDULER))

    assert redact("production at 10.0.0.1 refuses hunter2xyz", secrets) == shown

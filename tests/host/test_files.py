import os

import pytest

from lastgood.host.files import MAX_BYTES, HostFiles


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

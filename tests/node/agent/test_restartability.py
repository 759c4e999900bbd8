"""Findings on real files. tests/components/apiserver/faults/test_references.py tries a real server."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastgood.components.apiserver.component import APIServer
from lastgood.host.files import MAX_BYTES, HostFiles
from lastgood.node.agent.restartability import restart_risks
from tests.manifest.samples import USUAL, base, rendered, written_by_kubeadm
from tests.support.cluster import Cluster

POLICY = "audit-policy-file"
WEBHOOK = "audit-webhook-config-file"


@pytest.fixture
def disk():
    """Unlike /tmp, /var/tmp is never in memory."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        yield Path(folder)


@pytest.fixture
def memory():
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)


def pod(flags, *volumes):
    """Each volume is a path in the container, one on the node, and perhaps a type."""
    manifest = base()
    manifest.container["volumeMounts"] = []
    manifest.set_flags({flag: [str(value)] for flag, value in flags.items()})
    for number, (inside, source, *kind) in enumerate(volumes):
        manifest.mount(
            f"v{number}", {"path": str(source), "type": "".join(kind)}, str(inside), read_only=True
        )
    return manifest


def found(manifest, own_files=None, root="/"):
    return restart_risks(HostFiles(Path(root)), APIServer.inputs, manifest, own_files or {})


def kubeconfig(**user):
    return json.dumps({"users": [{"name": "", "user": user}]})


def test_a_renamed_file_is_missing_and_the_message_says_what_to_do(disk):
    manifest = pod({POLICY: "/audit/policy.yaml"}, ("/audit", disk))
    (disk / "policy.yaml").touch()
    assert found(manifest) == []

    (disk / "policy.yaml").rename(disk / "renamed.yaml")

    [problem] = found(manifest)
    assert problem.missing
    assert problem.message == (
        f"--audit-policy-file needs {disk}/policy.yaml, which does not exist, so kube-apiserver could not "
        "start again. Put it back on the node"
    )


def test_the_folder_that_a_runtime_makes_in_place_of_a_mounted_file_is_no_file(disk):
    [problem] = found(pod({POLICY: "/policy.yaml"}, ("/policy.yaml", disk)))
    assert problem.missing
    assert "is not a file" in problem.message


def test_a_file_in_memory_would_not_survive_a_reboot(memory):
    (memory / "policy").touch()
    [problem] = found(pod({POLICY: "/audit/policy"}, ("/audit", memory)))
    assert not problem.missing
    assert f"--audit-policy-file needs {memory}/policy, which is in memory" in problem.message


def test_a_symlink_does_not_hide_that_a_file_is_in_memory(disk, memory):
    (memory / "policy").touch()
    (disk / "volume").symlink_to(memory)
    (disk / "policy").symlink_to("/elsewhere/policy")
    to_the_volume = pod({POLICY: "/audit/policy"}, ("/audit", disk / "volume"))
    within_it = pod({POLICY: "/audit/policy"}, ("/audit", disk), ("/elsewhere", memory))
    for manifest in (to_the_volume, within_it):
        [problem] = found(manifest)
        assert f"{memory}/policy, which is in memory" in problem.message


def test_a_symlink_in_memory_is_lost_although_its_file_is_on_a_disk(disk, memory):
    (disk / "policy").touch()
    (memory / "link").symlink_to(disk)
    [problem] = found(pod({POLICY: "/audit/policy"}, ("/audit", memory / "link")))
    assert f"the symlink {memory}/link to it is in memory" in problem.message


def test_a_symlink_within_a_volume_leads_on_in_the_container(disk):
    (disk / "real").touch()
    (disk / "present").symlink_to("/audit/real")
    (disk / "in-image").symlink_to("/not/on/the/node")
    (disk / "dangling").symlink_to("gone")
    (disk / "loop").symlink_to("loop")
    names = ("present", "in-image", "dangling", "loop")
    assert [name for name in names if found(pod({POLICY: f"/audit/{name}"}, ("/audit", disk)))] == [
        "dangling",
        "loop",
    ]


@pytest.mark.parametrize(
    ("kind", "demanded"),
    [("Directory", True), ("File", True), ("", False), ("DirectoryOrCreate", False), ("Socket", False)],
)
def test_a_volume_must_exist_only_if_its_type_demands_it(disk, memory, kind, demanded):
    (memory / "there").touch() if kind == "File" else (memory / "there").mkdir()
    manifest = pod({}, ("/a", memory / "there", kind), ("/b", disk / "gone", kind))
    assert [problem.missing for problem in found(manifest)] == ([True, False] if demanded else [])


def test_folders_that_come_back_after_a_reboot_may_be_in_memory(disk, memory):
    providers = [{"kms": {"endpoint": "unix:///kms/socket"}}]
    (disk / "keys").write_text(json.dumps({"resources": [{"providers": providers}]}))
    volumes = [("/keys", disk / "keys"), ("/kms", memory, "Directory"), ("/shm", "/dev/shm", "Directory")]
    assert found(pod({"encryption-provider-config": "/keys"}, *volumes)) == []
    assert len(found(pod({}, *volumes))) == 1


def test_outputs_and_files_of_the_image_are_no_findings(disk):
    flags = {"audit-log-path": "/logs/audit.log", "cert-dir": "/logs/certs", POLICY: "/in/the/image"}
    assert found(pod(flags, ("/logs", disk))) == []


def test_what_is_made_as_the_pod_starts_is_no_finding(disk):
    (disk / "policy").touch()
    assert found(pod({"token-auth-file": "/tokens"}, ("/tokens", disk / "gone", "FileOrCreate"))) == []
    assert found(pod({POLICY: "/a/b/c/policy"}, ("/a", disk), ("/a/b/c", disk))) == []

    manifest = pod({POLICY: "/a/generated"}, ("/a", disk))
    assert found(manifest)
    manifest.spec["initContainers"] = [
        {"name": "write", "volumeMounts": [{"name": "v0", "mountPath": "/out"}]}
    ]
    assert found(manifest) == []


def test_a_folder_that_is_gone_is_missing_unless_it_is_a_volume_that_gets_made_anew(disk):
    plugin = {"name": "ValidatingAdmissionPolicy", "configuration": {"staticManifestsDir": "/a/policies/"}}
    (disk / "config").write_text(json.dumps({"plugins": [plugin]}))
    flags, own_volume = {"admission-control-config-file": "/a/config"}, ("/a/policies", disk / "gone")
    assert len(found(pod(flags, ("/a", disk)))) == 1
    assert len(found(pod(flags, ("/a", disk), (*own_volume, "Directory")))) == 1
    assert found(pod(flags, ("/a", disk), (*own_volume, "DirectoryOrCreate"))) == []


def test_a_volume_of_another_kind_hides_the_node(disk):
    manifest = pod({POLICY: "/a/b/policy"}, ("/a", disk), ("/a/b", disk))
    manifest.spec["volumes"][-1] = {"name": "v1", "emptyDir": {}}
    assert found(manifest) == []


def test_a_node_as_kubeadm_leaves_it_has_no_findings(disk):
    pki = Cluster(disk).pki
    (pki / "etcd").mkdir()
    for name in ("etcd/ca.crt", "apiserver-etcd-client.crt", "apiserver-etcd-client.key"):
        (pki / name).touch()
    manifest = written_by_kubeadm(USUAL | {"certificatesDir": str(pki)})
    assert found(manifest) == []
    (pki / "sa.key").unlink()
    assert len(found(manifest)) == 1


def test_the_revisions_own_files_count_and_can_name_files_of_the_node(disk):
    manifest = rendered(pod({}, ("/certs", disk)), args={WEBHOOK: "/etc/lastgood/hook"}, files={"hook": {}})
    hook = kubeconfig(tokenFile="/certs/token").encode()

    [problem] = found(manifest, {"hook": hook})
    assert f"--{WEBHOOK} needs {disk}/token through /etc/lastgood/hook, which does not" in problem.message
    (disk / "token").touch()
    assert found(manifest, {"hook": hook}) == []
    [problem] = found(manifest, {"another": b""})
    assert "/revisions/2-abc/files/hook, which does not exist" in problem.message


def test_a_secret_in_the_place_of_a_path_is_not_quoted(disk):
    (disk / "hook").write_text(kubeconfig(tokenFile="abcdef.0123456789abcdef"))
    [problem] = found(pod({WEBHOOK: "/a/hook"}, ("/a", disk)))
    assert "needs a file through /a/hook" in problem.message
    assert "abcdef" not in problem.message


def test_a_pipe_a_huge_file_and_a_malformed_one_are_passed_over(disk):
    os.mkfifo(disk / "pipe")
    (disk / "huge").touch()
    os.truncate(disk / "huge", 2**20 * MAX_BYTES)
    contents = ["a: !!bool x", "a: !!int ''", "[" * 5000, "\0", kubeconfig(tokenFile="/a/\0")]
    contents += [kubeconfig(tokenFile="x" * 5000), kubeconfig(tokenFile="\ud800")]
    for number, content in enumerate(contents):
        (disk / str(number)).write_text(content)
    for file in disk.iterdir():
        assert found(pod({WEBHOOK: f"/a/{file.name}"}, ("/a", disk))) == [], file.name


FIELDS = (
    "plugins name path configuration users user contexts authorizers egressSelections resources providers"
)
DOCUMENTS = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "PodSecurity", "file", "/", ".."]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS.split()), inner),
)


@given(DOCUMENTS)
def test_no_shape_of_a_file_raises_or_gets_the_file_itself_called_missing(document):
    flags = [WEBHOOK, "admission-control-config-file", "authorization-config", "encryption-provider-config"]
    manifest = rendered(pod({}), args=dict.fromkeys(flags, "/etc/lastgood/file"), files={"file": {}})
    for problem in found(manifest, {"file": json.dumps(document).encode()}):
        assert "through /etc/lastgood/file" in problem.message


def test_nothing_is_said_of_a_node_that_is_not_mounted(disk):
    assert found(pod({POLICY: "/a/policy"}, ("/a", "/gone", "Directory")), root=disk) == []


def test_on_a_node_whose_root_is_in_memory_only_missing_files_count(memory):
    (memory / "policy").touch()
    manifest = pod({POLICY: "/a/policy", "token-auth-file": "/a/gone"}, ("/a", f"/{memory.name}"))
    assert [problem.missing for problem in found(manifest, root="/dev/shm")] == [True]


@pytest.mark.slow
def test_an_agent_that_mounts_a_part_of_the_node_speaks_only_of_that_part(disk):
    script = """
        mkdir -p 'real part' stale 'host/seen part' host/stale host/ram
        mount --bind 'real part' 'host/seen part'
        mount --bind stale host/stale && rmdir stale
        mount -t ramfs none host/ram && touch host/ram/file
        exec "$@"
    """
    program = """
        import pickle, sys
        from lastgood.components.apiserver import references
        call, host, manifest = pickle.load(sys.stdin.buffer)
        print(call(host, references, manifest, {}))
    """
    flags = {
        POLICY: "/node/seen part/file",
        "tls-cert-file": "/node/ram/file",
        "token-auth-file": "/node/unseen/file",
        "client-ca-file": "/node/stale/file",
    }
    said = subprocess.run(
        [
            "unshare",
            "--map-root-user",
            "--mount",
            "sh",
            "-ec",
            script,
            "sh",
            sys.executable,
            "-c",
            dedent(program),
        ],
        input=pickle.dumps((restart_risks, HostFiles(disk / "host"), pod(flags, ("/node", "/")))),
        cwd=disk,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout.decode()
    assert [flag for flag in flags if flag in said] == [POLICY, "tls-cert-file"]

"""What a node answers, on the model of a node."""

import base64
import errno
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from lastgood.api.inquiry import AddKey, Check, Finding, Proposal, ReadLog
from lastgood.api.node import Outcome, RevisionRef
from lastgood.api.revision import Snapshot
from lastgood.components.apiserver.keys.rotation import FLAG, CannotRotate, stages
from lastgood.host.files import HostFiles
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.excerpts import redact_lines
from lastgood.manifest.pod import Manifest
from lastgood.node.inquiry import answer
from lastgood.node.store.dry_run_dirs import DryRunDirs
from tests.cli.stage import INQUIRY
from tests.manifest.samples import ON_LOOPBACK
from tests.node.model import ALLOCATABLE, ModelNode
from tests.support.waiting import eventually

SECRET = b"key-of-the-secret-file"


@pytest.fixture
def node(tmp_path):
    return ModelNode(tmp_path, running=ON_LOOPBACK)


def question(spec, contents=None, **more):
    snapshot, contents = Snapshot.model_validate(spec), contents or {}
    revision = RevisionRef(number=0, digest=snapshot.digest(contents))
    proposal = Proposal(revision=revision, snapshot=snapshot, contents=contents)
    return Check(id="a1", proposal=proposal, allocatable=ALLOCATABLE, **more)


def ask(node, asked):
    return answer(node.context, HostFiles(Path("/")), asked)


def files(node):
    return {path: path.read_bytes() for path in node.layout.kubernetes_dir.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("spec", "finding", "outcome"),
    [
        ({"args": {"v": "2"}}, Finding.PASSED, Outcome.PROMOTED),
        ({"args": {"secure-port": "6443"}}, Finding.UNCHANGED, Outcome.UNCHANGED),
        ({"args": {"fault": "exits"}, "files": {"a": {"secret": True}}}, Finding.FAILED, Outcome.FAILED),
        ({"args": {"authorization-mode": "AlwaysAllow"}}, Finding.REFUSED, Outcome.REFUSED),
        ({"resources": {"requests": {"cpu": "3"}}}, Finding.FAILED, Outcome.FAILED),
        ({"files": {"b": {"hostPath": "/no/such/file"}}}, Finding.FAILED, Outcome.FAILED),
    ],
)
def test_a_check_leaves_no_trace_and_says_what_the_trial_then_says(node, spec, finding, outcome):
    contents, before = {"a": SECRET} if "a" in spec.get("files", {}) else {}, files(node)

    checked = ask(node, question(spec, contents))

    assert files(node) == before
    trial = node.roll_out(spec, contents).trial
    assert (checked.finding, trial.outcome) == (finding, outcome)
    assert SECRET.decode() not in checked.message
    if outcome in (Outcome.FAILED, Outcome.REFUSED):
        assert checked.message == trial.message


def test_a_check_in_the_middle_of_a_trial_changes_neither_outcome(node):
    found = []
    node.at_step("Preflight", lambda: found.append(ask(node, question({"args": {"fault": "exits"}}))))

    assert node.roll_out({"args": {"v": "2"}}).trial.outcome is Outcome.PROMOTED
    assert [each.finding for each in found] == [Finding.FAILED]


@contextmanager
def running_check(node):
    """Start a check in a process of its own, yield the path of its pod, and then kill the process."""
    with subprocess.Popen(
        [sys.executable, "-c", INQUIRY], env=node.layout.environment(), stdin=subprocess.PIPE
    ) as asked:
        try:
            os.write(asked.stdin.fileno(), question({"args": {"v": "2"}}).model_dump_json().encode() + b"\n")
            pod = node.layout.manifests / "lastgood-check-a1.yaml"
            eventually(pod.exists)
            yield pod
        finally:
            asked.send_signal(signal.SIGKILL)


def test_nothing_else_can_take_the_port_of_a_check_before_its_pod_starts(node):
    with running_check(node) as pod, socket.socket() as other:
        port = Manifest.parse(pod.read_bytes(), node.context.component.program).secure_port
        with pytest.raises(OSError, check=lambda e: e.errno == errno.EADDRINUSE):
            other.bind(("127.0.0.1", int(port)))


def test_the_sweep_spares_a_running_check_and_removes_a_killed_one(node):
    before = files(node)
    with running_check(node):
        during = files(node)
        DryRunDirs(node.layout).remove_abandoned()
        assert files(node) == during

    assert files(node) == during != before
    node.tend()
    assert files(node) == before


@pytest.mark.parametrize("line", ["", "{}", json.dumps({"kind": "key", "name": "../a", "secret": "hunter2"})])
def test_a_question_that_is_not_understood_is_not_quoted(node, line):
    env = node.layout.environment()
    done = subprocess.run(
        [sys.executable, "-c", INQUIRY], env=env, input=line, capture_output=True, text=True
    )

    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert done.stderr.startswith("the agent does not understand")


def test_a_log_is_masked_by_the_nodes_files_as_they_were_when_the_server_failed(node, tmp_path):
    (file := tmp_path / "tokens").write_text("key-of-the-secret-file")
    mount = {"path": str(file)}
    node.roll_out({"args": {"fault": "exits", "token-auth-file": str(file)}, "hostMounts": [mount]})
    file.write_text("mended")

    assert ask(node, ReadLog(number=2)).lines[-1] == "Error: it is broken, by [redacted]"


def test_a_private_key_is_masked_wherever_a_long_log_is_cut():
    key = ["-----BEGIN PRIVATE KEY-----", *["S3CRET" * 10] * 25, "-----END PRIVATE KEY-----"]

    assert redact_lines(["a line", *key] * 60, []) == ["a line", "[redacted]"] * 60


def test_key_files_are_for_root_alone_and_never_overwritten(node):
    asked = AddKey(name="key-1", secret=base64.b64encode(b"k" * 32).decode())
    added = ask(node, asked)

    assert [path.stat().st_mode & 0o777 for path in Path(added.folder).iterdir()] == [0o600] * 3
    assert asked.secret not in added.model_dump_json()
    with pytest.raises(FileExistsError):
        ask(node, asked)


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (None, "cannot read /e"),
        (b"words", "cannot read /e"),
        (b"resources: [{resources: [secrets], providers: [{kms: {name: a}}]}]", "rotated in the KMS"),
    ],
)
def test_a_configuration_that_cannot_be_rekeyed_is_refused(content, why):
    with pytest.raises(CannotRotate, match=why):
        stages(EffectiveConfig({FLAG: ["/e"]}, {"/e": content} if content else {}), "name", "secret")

"""The command line with no cluster, and as it is installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from lastgood.api.components import COMPONENT_KINDS
from lastgood.cli import options
from lastgood.cli.main import app
from tests.cli.stage import API, document
from tests.coverage.test_command_line import kubeconfig
from tests.support.cluster import ROOT
from tests.support.fleet import CRDS
from tests.support.process import free_port
from tests.support.waiting import eventually
from tools import binaries

EXAMPLE = str(ROOT / "examples/audit-logging.yaml")
WITH_THE_CHART = [
    *([word] for word in ("history", "undo", "pause", "resume", "retry", "rotate-encryption-key")),
    ["status", "--watch"],
    ["logs", "2"],
    ["logs", "--monitor"],
    ["diff", "1", "2"],
    ["check", "-f", EXAMPLE],
]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check"], "give -f FILE"),
        (["check", "--offline", "--image", "a:b"], "need a cluster"),
        (["check", "--image", "v1.35.0"], "is not an image"),
        (["check", "--image", "a b"], "is not an image"),
        (["diff"], "give -f FILE"),
        (["diff", "1", "2", "3"], "give -f FILE"),
        (["logs"], "give REV"),
        (["logs", "latest"], "is not a revision"),
        (["undo", "--to", "0"], "is not a revision"),
        (["status", "--timeout", "soon"], "is not a duration"),
        (["status", "--timeout", "0"], "is not a duration"),
        (
            ["status", "-c", "etcd"],
            "'etcd' is not a component; choose one of apiserver, controller-manager, sch",
        ),
        (["upgrade", "1.34"], "with its patch number"),
        (["upgrade", "latest"], "with its patch number"),
        (["upgrade", "v1.34.3", "--rollback"], "takes no VERSION"),
        (["upgrade", "--rollback", "--finalize"], "no --finalize"),
        (["pause", "--component="], "is not a component"),
        (["rotate-encryption-key", "--component", "scheduler"], "No such option"),
    ],
)
def test_wrong_usage_is_named(tmp_path, words, message):
    result = CliRunner().invoke(app, words, env={"KUBECONFIG": str(tmp_path / "none")})

    assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.parametrize("words", [*WITH_THE_CHART, ["import"]], ids=lambda words: words[0])
def test_a_cluster_that_cannot_be_reached_gets_one_line(tmp_path, words):
    server = f"https://127.0.0.1:{free_port()}"
    (tmp_path / "config").write_text(kubeconfig(server))

    result = CliRunner().invoke(
        app, ["--kubeconfig", str(tmp_path / "config"), *words], catch_exceptions=False
    )

    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert result.stderr.startswith(f"error: {server}: ")


def test_a_closed_pipe_is_no_error_to_tell_of_and_a_full_disk_is():
    def complaint(stdout):
        command = [sys.executable, "-m", "lastgood.cli", "check", "--offline", "-f", EXAMPLE]
        return subprocess.run(command, env={}, stdout=stdout, stderr=subprocess.PIPE, text=True).stderr

    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as closed, Path("/dev/full").open("w") as full:
        assert complaint(closed) == ""
        assert complaint(full) == "error: [Errno 28] No space left on device\n"


def test_a_cluster_without_the_crds_or_with_those_of_a_later_release_is_named(cluster):
    def complaint(*words):
        env = {"KUBECONFIG": str(server.kubeconfig)}
        return CliRunner().invoke(app, words, env=env, catch_exceptions=False).stderr

    server = cluster.server()
    assert [words for words in WITH_THE_CHART if "install the chart" not in complaint(*words)] == []

    later = yaml.safe_load((ROOT / "crds/apiserverconfigs.yaml").read_text())
    spec = later["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    spec["properties"]["rollout"]["properties"]["standIn"]["enum"].append("Twice")
    del spec["properties"]["rollout"]["properties"]["drainSeconds"]["maximum"]
    server.api.create(CRDS, later)
    eventually(lambda: server.api.find(f"{API}/apiserverconfigs"))
    server.api.create(f"{API}/apiserverconfigs", document({"rollout": {"standIn": "Twice"}}))
    assert complaint("pause") == ""
    for words in (["status"], ["pause"], ["history"], ["logs", "2"], ["check", "--image=a:b"]):
        assert "does not serve Scheduler" in complaint(*words, "--component=scheduler")
    paused = server.api.get(f"{API}/apiserverconfigs/cluster")["spec"]["rollout"]
    assert (paused["paused"], paused["standIn"]) == (True, "Twice")

    server.api.create(CRDS, yaml.safe_load((ROOT / "crds/apiservernodes.yaml").read_text()))
    eventually(lambda: server.api.find(f"{API}/apiservernodes"))
    assert complaint("status") == ""

    server.api.patch(f"{API}/apiserverconfigs/cluster", {"spec": {"rollout": {"drainSeconds": 999}}})
    assert "cannot read spec.rollout.drainSeconds of the APIServerConfig cluster" in complaint("pause")


def test_the_shell_completes_commands_and_options():
    def completions(line):
        env = {"_LASTGOOD_COMPLETE": "complete_bash", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return CliRunner().invoke(app, prog_name="lastgood", env=env).stdout.split()

    assert completions("lastgood re") == ["retry", "resume", "restart"]
    assert completions("lastgood check --of") == ["--offline"]
    assert completions("lastgood retry --component s") == ["scheduler"]


def test_every_component_can_be_named():
    assert list(options.COMPONENTS) == [each.short_name for each in COMPONENT_KINDS.values()]


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_works_when_installed_outside_the_checkout(tmp_path, cluster, source):
    def run(*command, **env):
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    pip, programs = [sys.executable, "-m", "pip", "--disable-pip-version-check"], tmp_path / "venv/bin"
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", ROOT)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+file://{ROOT}"
    pins = f"--constraint={ROOT}/requirements/runtime.txt"
    run(*pip, f"--python={programs}/python", "install", "--no-compile", pins, package)
    shutil.copy(EXAMPLE, tmp_path / "spec.yaml")
    server = cluster.server()
    server.install_crds()

    assert run(programs / "lastgood", "check", "--offline", "-f", "spec.yaml") == "spec.yaml: valid\n"
    plugin = run(
        binaries.path("kubectl"), "lastgood", "status", PATH=str(programs), KUBECONFIG=str(server.kubeconfig)
    )
    assert "there is no APIServerConfig" in plugin

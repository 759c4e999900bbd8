"""The command line with no cluster, and as it is installed."""

import os
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from lastgood.cli.main import app
from tests.coverage.test_command_line import kubeconfig
from tests.support.cluster import ROOT
from tests.support.process import free_port
from tools import binaries

EXAMPLE = str(ROOT / "examples/audit-logging.yaml")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check"], "give -f FILE"),
        (["check", "--offline", "--image", "a:b"], "need a cluster"),
        (["check", "--image", "v1.35.0"], "is not an image"),
        (["check", "--image", "a b"], "is not an image"),
        (["diff"], "give -f FILE"),
        (["diff", "1", "2", "3"], "give -f FILE"),
        (["logs", "latest"], "is not a revision"),
        (["undo", "--to", "0"], "is not a revision"),
        (["status", "--timeout", "soon"], "is not a duration"),
        (["status", "--timeout", "0"], "is not a duration"),
    ],
)
def test_wrong_usage_is_named(tmp_path, words, message):
    result = CliRunner().invoke(app, words, env={"KUBECONFIG": str(tmp_path / "none")})

    assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "words",
    [
        *(
            [word]
            for word in ("history", "undo", "pause", "resume", "retry", "import", "rotate-encryption-key")
        ),
        ["status", "--watch"],
        ["logs", "2"],
        ["diff", "1", "2"],
        ["check", "-f", EXAMPLE],
    ],
    ids=lambda words: words[0],
)
def test_a_cluster_that_cannot_be_reached_gets_one_line(tmp_path, words):
    server = f"https://127.0.0.1:{free_port()}"
    (tmp_path / "config").write_text(kubeconfig(server))

    result = CliRunner().invoke(
        app, ["--kubeconfig", str(tmp_path / "config"), *words], catch_exceptions=False
    )

    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert result.stderr.startswith(f"error: {server}: ")


def test_the_shell_completes_commands_and_options():
    def completions(line):
        env = {"_LASTGOOD_COMPLETE": "complete_bash", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return CliRunner().invoke(app, prog_name="lastgood", env=env).stdout.split()

    assert completions("lastgood re") == ["retry", "resume"]
    assert completions("lastgood check --of") == ["--offline"]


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

"""The command line without a cluster."""

import json
import subprocess
import sys
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

from lastgood.cli.main import app
from tests.support.process import free_port


def test_help_imports_neither_kopf_nor_the_client():
    command = [sys.executable, "-X", "importtime", "-m", "lastgood.cli", "probe", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)

    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"kopf", "kubernetes", "aiohttp"}


def test_the_version_is_the_packages():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"lastgood {version('lastgood')}\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["probe", "pods", "--server", "10.0.0.1"], "is not HOST:PORT"),
        (["probe", "pods", "--server", "a:1/b:2"], "is not HOST:PORT"),
        (["probe", "pods", ".."], "can be named"),
        (["probe", "pods", "-n", "a/b"], "can be named"),
        (["coverage", "-o", "xml"], "'table', 'json'"),
        (["coverage", "--server", "a:1"], "needs --leftovers"),
    ],
)
def test_a_bad_option_is_named(words, message):
    result = CliRunner().invoke(app, words)

    assert result.exit_code == 2
    assert message in result.stderr


def kubeconfig(server, user=None):
    return json.dumps(
        {
            "current-context": "a",
            "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
            "clusters": [{"name": "a", "cluster": {"server": server}}],
            "users": [{"name": "a", "user": user or {}}],
        }
    )


@pytest.mark.parametrize("command", [["coverage"], ["probe", "pods"]])
@pytest.mark.parametrize(
    "content",
    [
        None,
        "",
        "{",
        "just words",
        "[1]",
        "{contexts: 1, current-context: a}",
        "\udcff",
        kubeconfig("https://127.0.0.1:PORT"),
        kubeconfig("not a url"),
        kubeconfig("https://127.0.0.1:PORT", {"client-certificate-data": "!", "client-key-data": "YQ=="}),
    ],
)
def test_a_useless_kubeconfig_gets_a_message_and_no_traceback(tmp_path, command, content):
    file = tmp_path / "config"
    if content is not None:
        file.write_text(content.replace("PORT", str(free_port())), errors="surrogateescape")

    result = CliRunner().invoke(app, [*command, "--kubeconfig", str(file)], catch_exceptions=False)

    assert result.exit_code == 1
    assert result.stderr.startswith("error: ")

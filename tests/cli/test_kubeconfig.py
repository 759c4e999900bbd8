"""The command line works on the cluster that kubectl works on."""

import json
import os
import sys

import pytest
from typer.testing import CliRunner

from lastgood.cli.main import app

EXEC_VERSION = "client.authentication.k8s.io/v1"


@pytest.fixture(scope="module")
def server(module_cluster):
    server = module_cluster.server()
    server.install_crds()
    return server


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("KUBECONFIG", raising=False)
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)


@pytest.fixture
def write(tmp_path, module_cluster, server):
    def kubeconfig(name, user=None):
        """A file whose context and user have its name. The server's 403 tells who has asked."""
        document = json.loads(module_cluster.kubeconfig(server, module_cluster.user(name)).read_text())
        document["users"][0] = {"name": name, "user": user or document["users"][0]["user"]}
        document["contexts"] = [{"name": name, "context": {"cluster": "test", "user": name}}]
        (tmp_path / name).write_text(json.dumps(document | {"current-context": name}))
        return tmp_path / name

    kubeconfig("ann")
    kubeconfig("bob")
    (tmp_path / "empty").touch()
    (tmp_path / "blank").write_text('{current-context: "", clusters: null, contexts: null, users: null}')
    (tmp_path / "garbled").write_text("token: [hunter2")
    return kubeconfig


def lastgood(files, *words):
    env = {"KUBECONFIG": files.replace(" ", os.pathsep)} if files else {}
    return CliRunner().invoke(app, words, env=env, catch_exceptions=False)


@pytest.mark.usefixtures("write")
@pytest.mark.parametrize(
    ("files", "words", "user"),
    [
        ("ann bob", ["history"], "ann"),
        ("bob ann", ["history"], "bob"),
        ("missing empty blank bob blank", ["history"], "bob"),
        ("ann bob", ["--context=bob", "history"], "bob"),
        ("ann bob", ["history", "--context=bob"], "bob"),
        ("ann bob", ["--context=ann", "history", "--context=bob"], "bob"),
        ("ann", ["--kubeconfig=bob", "history"], "bob"),
    ],
)
def test_the_context_is_chosen_as_kubectl_chooses_it(files, words, user):
    assert f'User "{user}" cannot list' in lastgood(files, *words).stderr


def test_in_a_pod_the_users_own_kubeconfig_comes_before_the_service_account(write, tmp_path, monkeypatch):
    (tmp_path / ".kube").mkdir()
    write("ann").rename(tmp_path / ".kube/config")
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "")

    assert 'User "ann" cannot list' in lastgood("", "history").stderr


@pytest.mark.parametrize(
    ("files", "words", "message"),
    [
        ("", [], "there is no kubeconfig in ~/.kube/config; name one with --kubeconfig or KUBECONFIG"),
        ("missing", [], "there is no kubeconfig in missing; name one with --kubeconfig or KUBECONFIG"),
        ("ann garbled", [], "cannot load garbled: it is not valid YAML"),
        (".", [], "cannot read .: Is a directory"),
        ("blank", [], "the kubeconfig has no current context; for --context it has none"),
        ("ann bob", ["--context=eve"], 'the kubeconfig has no context "eve"; for --context it has ann, bob'),
        ("as", [], 'the context "as" impersonates a user, which lastgood cannot do; choose another'),
    ],
)
def test_a_kubeconfig_that_will_not_do_gets_one_line(write, files, words, message):
    write("as", {"token": "a", "as": "ann"})

    result = lastgood(files, "history", *words)

    assert (result.exit_code, result.stderr) == (1, f"error: {message}\n")


def test_an_exec_plugin_gives_the_credentials(write, module_cluster):
    admin = module_cluster.admin
    status = {"clientCertificateData": admin.cert.read_text(), "clientKeyData": admin.key.read_text()}
    answer = json.dumps({"apiVersion": EXEC_VERSION, "kind": "ExecCredential", "status": status})
    plugin = {"apiVersion": EXEC_VERSION, "command": sys.executable, "args": ["-c", f"print({answer!r})"]}
    write("plugin", {"exec": plugin})

    assert lastgood("plugin", "-o", "json", "history").stdout == "[]\n"


@pytest.fixture(scope="module")
def token(server):
    server.api.create("/api/v1/namespaces/kube-system/serviceaccounts", {"metadata": {"name": "carol"}})
    return server.token("kube-system", "carol")


def test_a_token_file_may_end_in_a_newline(write, token, tmp_path):
    (tmp_path / "token").write_text(f"{token}\n")
    write("file", {"tokenFile": "token"})

    assert 'carol" cannot list' in lastgood("file", "history").stderr


def test_an_exec_plugin_runs_again_when_its_token_has_expired(write, token, tmp_path):
    for name, given, year in (("first", "expired", 2000), ("second", token, 2100)):
        status = {"token": given, "expirationTimestamp": f"{year}-01-01T00:00:00Z"}
        answer = {"apiVersion": EXEC_VERSION, "kind": "ExecCredential", "status": status}
        (tmp_path / name).write_text(json.dumps(answer))
    script = "cat first && cp second first"
    write("plugin", {"exec": {"apiVersion": EXEC_VERSION, "command": "sh", "args": ["-c", script]}})

    assert 'carol" cannot list' in lastgood("plugin", "history").stderr

"""The offline check of flags and gates, and folders as input."""

import json

import pytest
import yaml
from typer.testing import CliRunner

from lastgood.cli.main import app
from lastgood.cli.specfile.known_flags import known_flags
from tests.cli.stage import document
from tests.manifest.samples import written_by_kubeadm
from tests.support.cluster import ROOT
from tools import binaries
from tools import known_flags as generator


def check(*words, args=None, kind="APIServerConfig", file="-"):
    text = yaml.safe_dump(document({"args": args}, kind))
    return CliRunner().invoke(app, ["check", "--offline", "-f", str(file), *words], input=text)


@pytest.mark.parametrize(
    ("kind", "version", "args", "words"),
    [
        (
            "APIServerConfig",
            "1.34",
            {"--audit-log-max-age": 1},
            'kube-apiserver 1.34; did you mean "audit-log-maxage"?',
        ),
        ("APIServerConfig", "v1.34.3", {"cloud-provider": "x"}, "it was removed in 1.33"),
        ("APIServerConfig", " V1.30.3-eks-1 ", {"emulated-version": "1.30"}, "it came with 1.31"),
        ("SchedulerConfig", "1.33", {"audit-log-path": "-"}, "is no flag of kube-scheduler 1.33"),
        ("SchedulerConfig", "1.34", {"feature-gates": "kube:AllAlpah=true"}, 'did you mean "AllAlpha"?'),
        (
            "ControllerManagerConfig",
            "1.34",
            {"feature-gates": ["AllBeta=true", " ServerSideApply = true"]},
            "removed in 1.32",
        ),
    ],
)
def test_an_unknown_or_removed_name_is_a_mistake_with_its_line(kind, version, args, words):
    result = check("--kubernetes-version", version, args=args, kind=kind)
    assert (result.exit_code, result.stdout.startswith("<stdin>:7: spec.args["), words in result.stdout) == (
        3,
        True,
        True,
    )


def test_deprecated_flags_locked_gates_and_kubeadms_own_flags_pass():
    args = {"admission-control": "x", "feature-gates": "SidecarContainers=true,vendor:Own=true"}
    assert check("--kubernetes-version=1.34", args=args | written_by_kubeadm().flags).exit_code == 0


@pytest.mark.parametrize("version", ["1.29", "1.99"])
def test_an_unknown_version_is_said_to_be_unknown_and_not_refused(version):
    result = check("--kubernetes-version", version, args={"from-the-future": 1})
    assert (result.exit_code, f"Kubernetes {version} is unknown" in result.stderr) == (0, True)


@pytest.mark.parametrize("version", ["latest", "1", "2.0", "1.34.x", ""])
def test_what_is_no_version_is_wrong_usage(version):
    assert check("--kubernetes-version", version, args={}).exit_code == 2


@pytest.mark.slow
def test_the_table_is_that_of_the_real_binaries():
    minor = int(binaries.KUBERNETES.split(".")[1])
    for component, found in generator.names_of(binaries.KUBERNETES):
        table = known_flags().components[component].model_dump()
        assert found == {
            kind: {n for n, (first, last) in table[kind].items() if first <= minor <= last} for kind in found
        }


def test_a_folder_is_read_as_kubectl_reads_it_and_each_mistake_names_its_file(tmp_path):
    spec = {"files": {"a": {"configMapKeyRef": {"name": "mine", "key": "a"}}}}
    (tmp_path / "server.yml").write_text(yaml.safe_dump(document(spec)))
    (tmp_path / "map.json").write_text(
        json.dumps({"kind": "ConfigMap", "metadata": {"name": "mine"}, "data": {"a": ""}})
    )
    (tmp_path / "README.md").write_text("not: [yaml")
    (tmp_path / "old.yaml").mkdir()
    result = check(file=tmp_path)
    assert (result.exit_code, "not checked" in result.stderr) == (0, False)

    (tmp_path / "version.yaml").write_text(
        yaml.safe_dump(document({"version": "1.34"}, "ControlPlaneVersion"))
    )
    assert check(file=tmp_path).stdout.startswith(f"{tmp_path}/version.yaml:6: spec.version")
    (tmp_path / "copy.yaml").write_text("\n" + yaml.safe_dump(document({})))
    assert f"a cluster has one, which begins on line 2 of {tmp_path}/copy.yaml" in check(file=tmp_path).stdout
    (tmp_path / "broken.yaml").write_text("a: [")
    assert (
        json.loads(check("-ojson", file=tmp_path).stdout)["mistakes"][0]["file"] == f"{tmp_path}/broken.yaml"
    )


def test_a_folder_of_kustomize_gets_the_command_that_builds_it():
    result = check(file=ROOT / "contrib/kustomize")
    assert (result.exit_code, "pipe `kubectl kustomize" in result.stderr) == (1, True)

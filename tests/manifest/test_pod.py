import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.manifest import yaml_io
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from tests.manifest.samples import KUBEADM, base, rendered


def started_by(**container):
    document = base().document
    del document["spec"]["containers"][0]["command"]
    document["spec"]["containers"][0].update(container)
    return Manifest.parse(yaml_io.dump(document), KUBE_APISERVER)


@pytest.mark.parametrize(
    "container",
    [
        {"command": ["kube-apiserver", "--v=2", "--profiling"]},
        {"command": ["/usr/local/bin/kube-apiserver"], "args": ["--v", "2", "--profiling=true"]},
        {"command": ["kube-apiserver", "--profiling"], "args": ["-v=2"]},
        {"command": ["/go-runner", "--log-file=/x", "kube-apiserver", "--profiling", "--v", "2"]},
        {"args": ["--profiling", "--v=2"]},
    ],
)
def test_reads_and_replaces_flags_however_they_are_written(container):
    manifest = started_by(**container)
    assert manifest.flags == {"v": ["2"], "profiling": ["true"]}
    assert rendered(manifest, args={"v": 4}).flags == {"v": ["4"], "profiling": ["true"]}
    assert rendered(manifest, removeArgs=["v"]).flags == {"profiling": ["true"]}


def test_reads_json_indented_with_tabs():
    assert (
        Manifest.parse(json.dumps(base().document, indent="\t").encode(), KUBE_APISERVER).document
        == base().document
    )


@pytest.mark.parametrize(
    "data",
    [
        KUBEADM + b"---\n",
        b"\xef\xbb\xbf---\n" + KUBEADM.replace(b"\n", b"\r\n"),
        KUBEADM.replace(b"hostNetwork: true", b"hostNetwork: true\t"),
        KUBEADM.replace(b"=6443", b"=6443\t# as ever"),
    ],
)
def test_reads_what_editors_and_templates_leave_behind(data):
    assert (Manifest.parse(data, KUBE_APISERVER).document, yaml_io.pod_name(data)) == (
        base().document,
        "kube-apiserver",
    )


def test_a_variable_with_no_value_is_empty():
    manifest = started_by(command=["kube-apiserver", "--v=$(A)"], env=[{"name": "A", "value": None}])
    assert manifest.value("v", "unset") == ""


def test_keeps_sidecars_and_fields_that_it_does_not_know():
    manifest = base()
    manifest.spec["containers"].insert(0, {"name": "kms", "command": ["plugin", "--v=1"]})
    manifest.spec["futureField"] = {"since": "2031-01-01"}
    result = rendered(Manifest.parse(manifest.dump(), KUBE_APISERVER), args={"v": 4})
    assert result.spec["containers"][0] == {"name": "kms", "command": ["plugin", "--v=1"]}
    assert result.spec["futureField"] == {"since": "2031-01-01"}


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"", "is not a well-formed pod"),
        (KUBEADM.replace(b"{mountPath: /etc/ssl", b"{mountpath: /etc/ssl"), "volumeMounts.0.mountPath"),
        (KUBEADM.replace(b"{path: /etc/ssl/certs, type: DirectoryOrCreate}", b""), "volumes.0.hostPath"),
        (KUBEADM.replace(b"    ports:", b"    env: [A=b]\n    ports:"), "containers.0.env.0"),
        (KUBEADM.replace(b"status: {}", b"status: {1: a, b: !!binary YQ==}"), "see status"),
        (KUBEADM.replace(b"secure-port=6443", b"secure-port=x"), "is not a well-formed pod"),
        (b"a: b\nc: d: e\n", "is not valid YAML at line 2"),
        (KUBEADM.replace(b"    - --secure-port", b"\t- --secure-port"), "is not valid YAML at line"),
        pytest.param(b"- " * 100_000, "is not a well-formed pod", id="nested deeply"),
        (b"\xff\x00", "is not valid YAML"),
        (KUBEADM.replace(b"hostNetwork: true", b"hostNetwork: false"), "on the host network"),
        (KUBEADM.replace(b"  namespace:", b"  uid: x\n  namespace:"), "sets metadata.uid"),
        (
            KUBEADM.replace(b"- kube-apiserver\n", b"- sh\n    - -c\n    - exec /bin/kube-apiserver\n"),
            "shell",
        ),
    ],
)
def test_names_what_it_cannot_work_with(data, says):
    with pytest.raises(UnsupportedManifest, match=says):
        Manifest.parse(data, KUBE_APISERVER)


@pytest.mark.parametrize(
    "word", ["y", "N", "on", "Off", "1e3", "0o7", "1_000", "~", "null", ".inf", "<<", "="]
)
def test_quotes_what_the_kubelet_would_not_take_for_a_string(word):
    assert yaml_io.dump([word]) == f'- "{word}"\n'.encode()


@given(st.text())
def test_any_text_survives_the_file(text):
    assert yaml_io.load(yaml_io.dump({"key": text})) == {"key": text}


def test_finds_a_path_of_the_container_on_the_node_by_the_innermost_mount():
    manifest = base()
    manifest.mount("inner", {"path": "/srv/ca"}, "/etc/kubernetes/pki/etcd", read_only=True)
    assert manifest.node_path("/etc/kubernetes/pki/etcd/ca.crt") == "/srv/ca/ca.crt"
    assert manifest.node_path("/etc/kubernetes/pki/ca.crt") == "/etc/kubernetes/pki/ca.crt"
    assert manifest.node_path("/etc/kubernetes/pki-old/ca.crt") is None

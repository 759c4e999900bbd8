"""Manifests and spec files read an unquoted scalar as Kubernetes does."""

import json
import math

import pytest
import yaml

from lastgood.cli.specfile import document
from lastgood.manifest import yaml_io
from tests.support.cluster import ROOT

SCALARS = {
    **dict.fromkeys(["y", "Y", "yes", "On", "TRUE", '!!bool "y"'], True),
    **dict.fromkeys(["n", "N", "No", "off", "False"], False),
    **dict.fromkeys(["", "~", "null", "NULL"], None),
    "0": 0,
    "+1": 1,
    "-12": -12,
    "1_000": 1000,
    "010": 8,
    "0o7": 7,
    "0x1F": 31,
    "0b11": 3,
    "08": 8.0,
    "1e3": 1000.0,
    "1E-2": 0.01,
    "1.30": 1.3,
    ".5": 0.5,
    "-.5": -0.5,
    "1.": 1.0,
    "'y'": "y",
    '"1e3"': "1e3",
    "!!str 1": "1",
    "!!int '0o7'": 7,
    **{text: text for text in ("1:30", "1:30.5", "2026-01-01", "2026-13-01", "2026-01-01T00:00:00Z")},
    **{text: text for text in ("=", "<<", "yEs", "_1", "0x", "1e999", "-.nan", "1.2.3", "250m", "--v=2")},
}
KEYS = {"y": "true", "1": "1", "0o7": "7", "1:30": "1:30", "'y'": "y"}


def read_spec_file(content):
    (only,) = document.read(content)
    return only.data


both_readers = pytest.mark.parametrize("read", [yaml_io.load, read_spec_file], ids=["manifest", "spec file"])


@both_readers
@pytest.mark.parametrize(("text", "expected"), SCALARS.items(), ids=SCALARS)
def test_a_value_is_read_as_go_reads_it(read, text, expected):
    value = read(f"key: {text}\n".encode())["key"]

    assert (value, type(value)) == (expected, type(expected))


@both_readers
@pytest.mark.parametrize(("text", "expected"), KEYS.items(), ids=KEYS)
def test_a_key_becomes_a_string(read, text, expected):
    assert read(f"{text}: a\n".encode()) == {expected: "a"}


@both_readers
def test_a_merge_key_merges(read):
    assert read(b"a: &a {b: 1, c: 2}\nd: {<<: *a, c: 3}\n")["d"] == {"b": 1, "c": 3}


@pytest.mark.parametrize("text", [".inf", "-.Inf", ".NAN"])
def test_a_spec_file_refuses_a_number_that_json_cannot_hold(text):
    content = f"key: {text}\n".encode()

    assert not math.isfinite(yaml_io.load(content)["key"])
    with pytest.raises(document.UnreadableDocument, match="quote it"):
        read_spec_file(content)


@pytest.mark.parametrize("text", ["!!int a", "!!bool a", "!!int [1]"])
def test_a_manifest_is_unreadable_if_a_value_does_not_fit_its_tag(text):
    assert yaml_io.document(f"key: {text}\n".encode()) is None


def test_kubeadms_manifest_reads_as_with_pyyaml_so_that_digests_stay():
    content = (ROOT / "tests/manifest/kubeadm.yaml").read_bytes()

    assert repr(yaml_io.load(content)) == repr(yaml.safe_load(content))


@pytest.mark.slow
def test_the_tables_agree_with_kubectl_and_the_api(cluster):
    server = cluster.server()
    server.install_crds()
    args = {f"f{n}": text for n, text in enumerate(SCALARS)} | dict.fromkeys(KEYS, "a")
    head = "apiVersion: lastgood.dev/v1alpha1\nkind: APIServerConfig\nmetadata: {name: cluster}\n"
    content = head + "spec:\n  args:\n" + "".join(f"    {key}: {text}\n" for key, text in args.items())

    applied = server.kubectl("apply", "--server-side", "--dry-run=server", "-ojson", "-f-", stdin=content)

    values = {f"f{n}": value for n, value in enumerate(SCALARS.values())}
    assert json.loads(applied.stdout)["spec"]["args"] == values | dict.fromkeys(KEYS.values(), "a")

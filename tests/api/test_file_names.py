"""Names in spec.files: what a real server and the offline check accept, and how a Secret holds them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastgood.api.revision import RevisionSpec, Snapshot, data_key, file_name_of
from lastgood.cli.specfile import loader
from lastgood.kube.client import connect
from lastgood.kube.revisions import Revisions
from tests.support.cluster import NAMESPACE

LONGEST = "/".join(["f" * 40] * 3 + ["n" * 100])
GOOD = [
    ["x" * 253, LONGEST],
    ["a.b", "a/b", "a/b.c", "a.b.c/d", "a/c/d", "ab", "policies.d/10-pods.yaml", "z./b..", "_/-"],
    [f"{LONGEST[:-2]}{number:02}" for number in range(64)],
]
NOT_NAMES = ["/a", "a/", "a//b", "./a", "a/./b", "a/..", "a/.b", "a\\b", "a /b", "a/é", "a/b\n", "a/b/c/d/e"]
NOT_NAMES += [f"f{LONGEST}", f"{LONGEST}n", "/etc/lastgood/a"]


@pytest.fixture(scope="module")
def server(module_cluster):
    started = module_cluster.server()
    started.install_crds()
    return started


def verdicts(server, names):
    """What the server and the offline check have against these names."""
    config = {
        "apiVersion": "lastgood.dev/v1alpha1",
        "kind": "APIServerConfig",
        "metadata": {"name": "cluster"},
        "spec": {"files": {name: {"content": ""} for name in names}},
    }
    answer = server.api.request("POST", "/apis/lastgood.dev/v1alpha1/apiserverconfigs?dryRun=All", config)
    offline = loader.parse("file", json.dumps(config).encode()).error_lines
    return json.loads(answer.body).get("message", ""), " ".join(offline)


@pytest.mark.parametrize("names", GOOD)
def test_both_accept_names_up_to_the_limits(server, names):
    assert verdicts(server, names) == ("", "")


@pytest.mark.parametrize("name", NOT_NAMES)
def test_both_refuse_what_is_no_name(server, name):
    for verdict in verdicts(server, ["fine/name", name]):
        assert "is not a file name; write name or folder/name" in verdict


@pytest.mark.parametrize("names", [["a", "a/b"], ["a/b", "a/b/c/d"]])
def test_both_name_the_file_that_is_a_folder_too(server, names):
    for verdict in verdicts(server, names):
        assert f'"{names[0]}"' in verdict
        assert "is both a file and the folder of another file" in verdict


@pytest.mark.parametrize(("number", "names"), list(enumerate(GOOD, start=2)))
async def test_a_revisions_secret_gives_every_file_back_and_keeps_plain_names_as_keys(server, number, names):
    contents = {name: name.encode() for name in names}
    snapshot = Snapshot.model_validate({"files": {name: {} for name in names}})
    spec = RevisionSpec(number=number, digest=snapshot.digest(contents), reason="", snapshot=snapshot)

    async with connect(str(server.kubeconfig)) as client:
        await Revisions(client, NAMESPACE).create(spec, contents)
        assert await Revisions(client, NAMESPACE).contents(number) == contents

    keys = server.api.get(f"/api/v1/namespaces/{NAMESPACE}/secrets/rev-{number}")["data"]
    assert {key for key in keys if not key.startswith(".")} == {name for name in names if "/" not in name}


@given(st.lists(st.from_regex(r"[a1-][a1.-]{0,12}", fullmatch=True), min_size=1, max_size=4).map("/".join))
def test_a_key_gives_its_name_back(name):
    assert file_name_of(data_key(name)) == name

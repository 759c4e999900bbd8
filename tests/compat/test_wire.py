"""Releases mix during an upgrade, so each must read what the other writes."""

from typing import Literal

import pytest
import yaml
from pydantic import create_model

from tests.compat import questions, wire
from tests.compat.releases import REPOSITORY
from tests.compat.subset import lost


@pytest.fixture(scope="module")
def server(module_cluster):
    started = module_cluster.server()
    started.install_crds()
    return started


def test_the_models_differ_only_by_new_optional_fields(release):
    assert wire.breaks(release.read("wire"), wire.record()) == []


def test_the_crds_differ_only_by_new_optional_fields(source):
    # A status may accept more values than it did. The test above holds the values that the models write.
    released, today = wire.crd_fields(source.root), wire.crd_fields(REPOSITORY)
    assert wire.breaks(wire.less_opened_enums(released, today), today) == []


@pytest.mark.parametrize(
    ("later", "is_break"),
    [
        ({"step": Literal["a", "b"], "more": (int, 0)}, False),
        ({"step": Literal["a", "b"], "more": int}, True),
        ({"step": Literal["a", "b", "c"]}, True),
        ({"step": (Literal["a", "b"], "a")}, True),
        ({"stage": (Literal["a", "b"], "a")}, True),
    ],
)
def test_any_other_change_to_a_model_counts_as_a_break(later, is_break):
    def fields(annotations):
        return wire.fields(create_model("Model", **annotations).model_json_schema(), {}, "model")

    assert bool(wire.breaks(fields({"step": Literal["a", "b"]}), fields(later))) == is_break


def test_the_releases_objects_are_stored_and_read_whole(release, server):
    for path, written in release.read("resources").items():
        created = server.api.create(f"{path}?fieldValidation=Strict", written)
        with_status = created | {"status": written["status"]}
        stored = server.api.request(
            "PUT", f"{path}/cluster/status?fieldValidation=Strict", with_status
        ).json()
        server.api.delete(f"{path}/cluster")
        head = {key: written[key] for key in ("apiVersion", "kind")}
        assert lost(written, stored) == []
        assert lost(written, head | wire.RESOURCES[written["kind"]].model_validate(stored).wire()) == []


def test_the_releases_examples_are_accepted(source, server):
    files = sorted((source.root / "examples").rglob("*.yaml"))
    documents = [document for file in files for document in yaml.safe_load_all(file.read_text())]
    configs = [document for document in documents if document["kind"] == "APIServerConfig"]
    assert configs
    for config in configs:
        path = "/apis/lastgood.dev/v1alpha1/apiserverconfigs?dryRun=All&fieldValidation=Strict"
        assert lost(config, server.api.create(path, config)) == []


def test_the_checks_still_ask_what_the_release_noted_in_a_journal(release):
    assert lost(release.read("questions"), questions.record()) == []

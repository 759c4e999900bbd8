import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.cluster import ROOT
from tools import binaries

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def pins(name):
    found = map(Requirement, (ROOT / f"requirements/{name}.txt").read_text().splitlines())
    return {canonicalize_name(pin.name): str(pin.specifier).removeprefix("==") for pin in found}


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("runtime", PROJECT["project"]["dependencies"]),
        ("build", PROJECT["build-system"]["requires"]),
        ("dev", PROJECT["dependency-groups"]["dev"]),
    ],
)
def test_the_pins_satisfy_the_project(name, wanted):
    for requirement in map(Requirement, wanted):
        pinned = pins(name).get(canonicalize_name(requirement.name))
        assert pinned, f"{requirement} is not pinned: run `make requirements`"
        assert pinned in requirement.specifier, f"{pinned} is not {requirement}: run `make requirements`"


def test_the_tests_run_with_the_versions_that_the_image_gets():
    assert pins("runtime").items() <= pins("dev").items()


def test_programs_come_from_a_folder_of_your_own_if_you_name_one(tmp_path, monkeypatch):
    monkeypatch.setenv(binaries.OWN_FOLDER, str(tmp_path))
    for name in ("etcd", "kube-apiserver", "kube-apiserver-1.33.4"):
        (tmp_path / name).touch(0o755)

    assert binaries.path("etcd") == tmp_path / "etcd"
    assert binaries.path("kube-apiserver", "1.33.4") == tmp_path / "kube-apiserver-1.33.4"
    with pytest.raises(binaries.Unavailable, match=r"kube-apiserver-1\.30\.3 is not an executable"):
        binaries.path("kube-apiserver", "1.30.3")

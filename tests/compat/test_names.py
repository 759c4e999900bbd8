"""What users and other releases call by name is still there."""

import importlib.util
import re
import tomllib
from pathlib import Path

import pytest

from tests.compat import names
from tests.compat.releases import REPOSITORY
from tests.compat.subset import lost
from tests.compat.wire import breaks

# Named in static pod manifests, in installed command lines, and in charts that may be pinned apart.
PROGRAMS = ["node.monitor", "node.inquiry", "controllers.operator", "controllers.agent"]


def test_every_name_of_the_api_package_can_be_imported(release):
    released = [(module, name) for module, found in release.read("names")["api"].items() for name in found]
    assert [name for name in released if not names.has_name(*name)] == []


def test_every_command_and_option_is_there_and_no_more_are_required(release):
    old, new = release.read("names")["command line"], names.command_line()
    now_optional = {
        path: new[path] for path in old.keys() & new.keys() if old[path] == f"required {new[path]}"
    }
    assert breaks(old | now_optional, new) == []


def test_every_metric_keeps_its_type_and_labels(release):
    today = names.metrics(names.coverage_among(release.read("resources")))
    assert lost(release.read("names")["metrics"], today) == []


def test_annotations_tables_and_files_keep_their_names(release):
    assert lost(release.read("names")["constants"], names.constants()) == []


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_can_be_run_by_its_module_path(program):
    found = importlib.util.find_spec(f"lastgood.{program}")
    if found.submodule_search_locations:  # `python -m` runs a package's __main__
        found = importlib.util.find_spec(f"lastgood.{program}.__main__")
    code = Path(found.origin).read_text()
    assert re.search(r'^if __name__ == "__main__":', code, re.MULTILINE)


def test_the_console_scripts_keep_their_entry_points(source):
    old, new = (tomllib.loads((root / "pyproject.toml").read_text()) for root in (source.root, REPOSITORY))
    assert lost(old["project"]["scripts"], new["project"]["scripts"]) == []

"""docs/cis.md answers every check, and says of the examples what is in them."""

import re

import pytest
import yaml

from lastgood.api.args import flags
from lastgood.api.components import COMPONENT_KINDS
from tests.support.cluster import ROOT

PAGE = ROOT / "docs/cis.md"
CHECKS_IN_SECTION = {"1.1": 21, "1.2": 30, "1.3": 7, "1.4": 2, "2": 7}  # as in kube-bench's cfg/cis-1.12

ROWS = [line.strip("| ").split(" | ") for line in re.findall(r"^\| \d.*", PAGE.read_text(), re.MULTILINE)]
MET_BY_AN_EXAMPLE = [row for row in ROWS if "../examples/" in row[-1]]


def flags_in(example, component):
    kind = COMPONENT_KINDS[component].config
    (config,) = (each for each in yaml.safe_load_all(example.read_text()) if each["kind"] == kind.__name__)
    return flags(kind.model_validate(config).spec.args)


def test_every_check_is_answered_once():
    answered = [number for row in ROWS for number in row[0].split(", ")]
    checks = [f"{section}.{n}" for section, count in CHECKS_IN_SECTION.items() for n in range(1, count + 1)]

    assert sorted(answered) == sorted(checks)


@pytest.mark.parametrize("row", MET_BY_AN_EXAMPLE, ids=lambda row: row[0])
def test_the_example_sets_the_flag_as_the_page_says(row):
    _, _, component, flag, link = row
    name, _, value = flag.strip("`").removeprefix("--").partition("=")

    in_example = flags_in(PAGE.parent / re.search(r"\((.+)\)", link)[1], component)

    assert name in in_example
    assert not value or value in ",".join(in_example[name]).split(",")


def test_the_numbers_in_the_cis_example_are_the_checks_that_the_page_gives_it():
    example = (ROOT / "examples/control-plane/cis.yaml").read_text()

    on_page = [row[0] for row in MET_BY_AN_EXAMPLE if "control-plane/cis.yaml" in row[-1]]

    assert re.findall(r"\b1\.\d\.\d+", example) == on_page

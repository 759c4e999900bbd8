"""What the tests on kind and the benchmark share is in testbed/, and nowhere else."""

import re

import pytest

from testbed import PROJECT


@pytest.mark.parametrize(
    ("package", "forbidden"), [("e2e", "bench"), ("bench", "e2e"), ("testbed", "e2e|bench|tests")]
)
def test_a_package_does_not_import_its_peers_or_its_users(package, forbidden):
    statement = re.compile(rf"^\s*(from|import) ({forbidden})\b", re.MULTILINE)
    assert [
        file.name for file in (PROJECT / package).glob("*.py") if statement.search(file.read_text())
    ] == []

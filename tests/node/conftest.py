import pytest

from tests.node.model import ModelNode


@pytest.fixture
def node(tmp_path):
    return ModelNode(tmp_path)

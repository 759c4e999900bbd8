import pytest

from tests.components.apiserver.faults.rig import Rig, Trial


@pytest.fixture(scope="package")
def base(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("rig")) as rig:
        yield Trial(rig)


@pytest.fixture
def shared(base):
    """One server with kubeadm's flags for all tests here. The candidates that a test starts end with it."""
    yield base
    for candidate in base.rig.servers[1:]:
        candidate.kill()

import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support.cluster import Cluster

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture
def cluster(tmp_path):
    """A PKI and an etcd for one test, which starts the servers that it needs."""
    with Cluster(tmp_path / "cluster") as started:
        yield started


@pytest.fixture(scope="module")
def module_cluster(tmp_path_factory):
    """The same, shared by the tests of one file."""
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


def pytest_configure():
    # A background job ignores SIGINT, and so would every program that a test starts and means to interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)

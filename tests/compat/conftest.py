import pytest

from tests.compat.releases import RELEASES


@pytest.fixture(scope="session", params=RELEASES, ids=str)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def source(release, tmp_path_factory):
    """The release's own files."""
    return release.unpack(tmp_path_factory.mktemp(str(release)))

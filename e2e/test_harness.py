import uuid

import pytest

from testbed import Cluster, Shape, image, run
from testbed.kind import NotOurs

pytestmark = [pytest.mark.core, pytest.mark.rollouts]


def test_a_cluster_that_someone_else_made_is_neither_used_nor_deleted():
    cluster = Cluster(Shape(), f"foreign-{uuid.uuid4().hex[:8]}")
    container = run("docker", "create", "--name", cluster.node.name, image.build()).strip()
    try:
        for use in (cluster.create, cluster.delete, lambda: cluster.start(reuse=True)):
            with pytest.raises(NotOurs, match=cluster.name):
                use()
    finally:
        run("docker", "rm", container)  # fails if the harness has removed it
